// Where a write is shown to store the wrong thing, or a file to be misread, whatever needs such a write or file goes wrong too.

import type { Json } from "../../base/json/value.ts";
import { groupBy } from "../../base/lists.ts";
import { isOfAValue, namedValues, traitsOfStep } from "./inputs.ts";
import type { Occurrence } from "./occurrences.ts";
import { describeEncoding } from "./texts.ts";

interface Damage {
  occurrence: Occurrence;
  tool: string;
  /** The one that goes astray, where that is known. */
  argument?: string;
  /** What the write needs, such as `is not ASCII`. */
  traits: string[];
}

/** Each effect with the occurrence that shows the damage itself. Each case must be as small as it can be. */
export function effectsOfDamage(all: Occurrence[]): [effect: Occurrence, damage: Occurrence][] {
  const damages = damagesIn(all.filter(({ original }) => !original));
  const isUnexplained = ({ source, description, difference }: Occurrence): boolean =>
    (!source || source.isEcho) && (description.isVague || description.harm === "outcome" || !difference.step);
  return all.filter(isUnexplained).flatMap((one) => {
    const damage = damages.find((each) => needs(one, each));
    return damage ? [[one, damage.occurrence]] : [];
  });
}

/** A file that several tools read in another encoding gives other sizes and digests in any tool. */
export function effectsOfMisreading(all: Occurrence[]): [effect: Occurrence, misreading: Occurrence][] {
  // A case with several files may not have been shrunk.
  const needingIt = all.filter(
    ({ owner: { files = {} } }) => Object.keys(files).length === 1 && /\P{ASCII}/u.test(JSON.stringify(files)),
  );
  const misreadings = needingIt.filter((one) => one.contrast && describeEncoding(one.contrast));
  const [first] = misreadings;
  if (!first || misreadings.every(({ subject }) => subject === first.subject)) return [];
  return needingIt.filter(({ description }) => description.isVague).map((one) => [one, first]);
}

/** It mostly takes two tools to show it, since one may be a faulty reader. */
function damagesIn(all: Occurrence[]): Damage[] {
  const shown = all.flatMap((occurrence): Damage[] => {
    const { source, difference, owner, subject } = occurrence;
    if (!difference.step && owner.steps.length === 1)
      return [{ occurrence, tool: subject, traits: oddTraitsOf(occurrence, 1) }];
    if (!source || source.isEcho || source.verb === "keep") return [];
    return [{ occurrence, tool: source.tool, argument: source.argument, traits: oddTraitsOf(occurrence, source.step) }];
  });
  const isPlainToSee = ({ occurrence: { source }, argument, traits }: Damage): boolean =>
    traits.length > 0 && (argument === undefined || source?.verb === "change");
  return groupBy(shown, ({ tool, traits, occurrence }) => `${tool} ${occurrence.source?.verb} ${traits}`)
    .filter((same) => same.some(isPlainToSee) || new Set(same.map(({ occurrence }) => occurrence.subject)).size > 1)
    .map(([first]) => first);
}

function needs(one: Occurrence, { tool, argument, traits }: Damage): boolean {
  const { stored, owner, difference } = one;
  const steps = Array.from({ length: difference.step ?? owner.steps.length }, (_, at) => at + 1);
  const before = steps.slice(0, -1);
  const valuesAt = (step: number): [string, Json][] => namedValues(stored.argumentsOf(step));
  const isSuchAWrite = (step: number): boolean =>
    stored.subjectOf(step) === tool &&
    valuesAt(step).some(([name]) => name === (argument ?? name)) &&
    traits.every((trait) => oddTraitsOf(one, step).includes(trait));
  if (!before.some(isSuchAWrite)) return false;
  // An input that is odd only in another way may be what sets off another mistake.
  const isOtherwiseOdd = (step: number): boolean => {
    const own = oddTraitsOf(one, step);
    return own.length > 0 && !own.some((trait) => traits.includes(trait));
  };
  if ((traits.length === 0 ? steps : steps.slice(-1)).some(isOtherwiseOdd)) return false;
  // So may a search for what was never sent.
  const written = before.flatMap(valuesAt).map(([, value]) => value);
  const isKnown = ([, value]: [string, Json]): boolean => written.includes(value) || String(value).includes("${");
  return !difference.step || one.description.harm === "outcome" || valuesAt(difference.step).every(isKnown);
}

/** Without the names of their arguments. */
function oddTraitsOf({ stored }: Occurrence, step: number): string[] {
  return traitsOfStep(stored, step)
    .filter(isOfAValue)
    .map((trait) => trait.slice(trait.indexOf(" ") + 1));
}
