// Occurrences that are no cause of their own, since they repeat another, follow from it, or show it by the way.

import { posix } from "node:path";
import { groupBy } from "../../base/lists.ts";
import { wordsIn } from "../../compare/answers/lines.ts";
import { dropsFalsy, spelled } from "../../compare/signature/signature.ts";
import { wordsAmong } from "../../compare/signature/tokens.ts";
import { isRefusal } from "../../model/refusal.ts";
import type { Contrast } from "./contrast.ts";
import { effectsOfDamage, effectsOfMisreading } from "./damage.ts";
import { isOfAValue, traitsOfStep } from "./inputs.ts";
import type { Occurrence } from "./occurrences.ts";
import { FEWEST_TELLING_WORDS, reasonAt } from "./reasons.ts";

/** Equal for the same servers, where the baseline knows both or neither. */
export type SideOf = (one: Occurrence) => string;
type Attach = (one: Occurrence, leader: Occurrence | undefined) => void;

/** From each of them to the one that it goes with. */
export function leadersIn(byCase: Occurrence[][], sideOf: SideOf, areApart: boolean): Map<Occurrence, Occurrence> {
  const leaders = new Map<Occurrence, Occurrence>();
  const attach = (one: Occurrence, leader: Occurrence | undefined): void => {
    let top = leader;
    while (top && top !== one) top = leaders.get(top);
    if (leader && !top && !leaders.has(one)) leaders.set(one, leader);
  };
  const all = byCase.flat();
  for (const one of all) if (one.original && sideOf(one.original) === sideOf(one)) attach(one, one.original);
  attachToFirsts(all, sideOf, attach);
  for (const own of byCase) {
    const earlierThan = (one: Occurrence) => own.find((other) => sideOf(other) === sideOf(one) && follows(one, other));
    for (const one of own) attach(one, earlierThan(one));
  }
  attachToOtherRequests(byCase, sideOf, attach);
  if (areApart) attachToForgetting(all, sideOf, attach);
  for (const same of areApart ? groupBy(all, sideOf) : [])
    for (const pair of [...effectsOfDamage(same), ...effectsOfMisreading(same)]) attach(...pair);
  attachToRefusals(all, sideOf, attach, areApart);
  return leaders;
}

/** What an answer shows only where a request has gone to another path comes from the reply that it got there. */
function attachToOtherRequests(byCase: Occurrence[][], sideOf: SideOf, attach: Attach): void {
  const answers = byCase.flatMap((own) =>
    own.flatMap((one) => {
      const isItsRequest = ({ contrast, difference }: Occurrence): boolean =>
        contrast?.place.root === "sent" && contrast.place.keys[1] === "path" && difference.step === one.difference.step;
      const request = own.find((other) => sideOf(other) === sideOf(one) && isItsRequest(other));
      return one.contrast?.place.root === "$" ? { one, request } : [];
    }),
  );
  for (const same of groupBy(answers, ({ one }) => sideOf(one) + one.description.key))
    if (same.every(({ request }) => request)) for (const { one, request } of same) attach(one, request);
}

/** A server that forgets a plain write at a restart does not read its store, whichever tool asks and whatever is in it. */
function attachToForgetting(all: Occurrence[], sideOf: SideOf, attach: Attach): void {
  for (const forgetting of all.filter(forgetsPlainWrite)) {
    const { stored, shown } = forgetting;
    const stores = Object.keys(stored.answerOf(shown.sides[0]?.implementations[0])?.files ?? {});
    const needsStore = (one: Occurrence): boolean =>
      stepsBeforeRestart(one).length > 0 || stores.some((name) => one.owner.files?.[name] !== undefined);
    for (const one of all) if (sideOf(one) === sideOf(forgetting) && needsStore(one)) attach(one, forgetting);
  }
}

/** A whole item, line or file is gone, or the call that asks for it is refused. A lost field is another mistake. */
function forgetsPlainWrite(one: Occurrence): boolean {
  const { contrast, stored, difference, ids } = one;
  const writes = stepsBeforeRestart(one);
  if (!contrast || writes.length === 0 || writes.some((step) => traitsOfStep(stored, step).some(isOfAValue)))
    return false;
  const { change, place } = contrast;
  if (change.kind === "outcome") return isRefusal(stored.stepOf(ids[0], difference.step));
  const isWhole =
    place.root === "files"
      ? place.keys.length === 1
      : typeof change.keys.at(-1) === "number" || change.line !== undefined;
  return change.kind === "presence" && !change.sides[1] && isWhole;
}

function stepsBeforeRestart({ owner, difference }: Occurrence): number[] {
  const restart = owner.steps.slice(0, difference.step).findIndex(({ method }) => method === "restart");
  return Array.from({ length: Math.max(restart, 0) }, (_, at) => at + 1);
}

/**
 * Where both refuse a call, the words may still show a check that only one has. That one does so whatever the other then
 * goes on to ask its API, to say or to leave behind.
 */
function attachToRefusals(all: Occurrence[], sideOf: SideOf, attach: Attach, areApart: boolean): void {
  const reasonsAt = (one: Occurrence, step: number): (string | undefined)[] =>
    (one.contrast?.sides ?? []).map(({ implementations: [id] }) => reasonAt(one.stored, id, step)?.key);
  /** A long reason is that of one check, whichever tool meets it. Each status of an API may have a check of its own. */
  const namesAt = (one: Occurrence, step: number): string[] =>
    reasonsAt(one, step).flatMap((key, at) => {
      const isTelling = wordsIn(key ?? "").length >= FEWEST_TELLING_WORDS;
      return key
        ? `${sideOf(one)} ${isTelling ? "" : one.stored.subjectOf(step)} ${at} ${key} ${one.stored.oddityOfReplyAt(step)}`
        : [];
    });
  const checks = new Map<string | undefined, Occurrence>();
  for (const one of all.filter(({ description }) => description.harm === "outcome").reverse()) {
    const { step = 0 } = one.difference;
    if (reasonsAt(one, step).includes(undefined)) for (const name of namesAt(one, step)) checks.set(name, one);
  }
  for (const one of checks.size > 0 ? all : []) {
    const { contrast, description, difference, owner } = one;
    // The form of a refusal is no habit where the two refuse for different reasons.
    if (!contrast || (description.scope === "anywhere" && contrast.change.kind !== "outcome")) continue;
    const { place, change } = contrast;
    const isWholeOrWords =
      ["$", "error"].includes(place.root) || (place.keys.length === 1 && change.kind === "presence");
    const last = difference.step ?? owner.steps.length;
    for (let step = areApart ? 1 : last; isWholeOrWords && step <= last; step++) {
      const [usual, odd] = reasonsAt(one, step);
      if (usual !== undefined && odd !== undefined && !beginAlike(usual, odd))
        for (const name of namesAt(one, step).reverse()) attach(one, checks.get(name));
    }
  }
}

/** Such reasons come from one check, which both servers have. */
function beginAlike(...reasons: string[]): boolean {
  return new Set(reasons.map((reason) => `${wordsIn(reason).slice(0, FEWEST_TELLING_WORDS)}`)).size === 1;
}

/** What a case only meets on its way is another case's. And a key that is lost whatever its value is not lost for being 0. */
function attachToFirsts(all: Occurrence[], sideOf: SideOf, attach: Attach): void {
  const isFalsy = ({ contrast }: Occurrence): boolean =>
    contrast !== undefined && dropsFalsy(contrast.change, contrast.place.root);
  const isSecond = (one: Occurrence): boolean => one.difference.incidental === true || isFalsy(one);
  const namesOf = (one: Occurrence): string[] => {
    const { subject, description, contrast } = one;
    const place = `${subject} ${contrast?.signature.place} ${contrast?.change.sides.map(Boolean)}`;
    return (isFalsy(one) ? [place] : [place, description.key]).map((name) => sideOf(one) + name);
  };
  const seconds = all.filter(isSecond);
  const named = seconds.length > 0 ? all.filter((one) => !isSecond(one)).toReversed() : [];
  const firsts = new Map(named.flatMap((one) => namesOf(one).map((name) => [name, one])));
  for (const one of seconds) attach(one, firsts.get(namesOf(one).find((name) => firsts.has(name)) ?? ""));
}

export function changedWordsOf({ contrast }: Occurrence): string[] {
  return wordsAmong(contrast?.signature.tokens ?? []);
}

/** Once the servers have parted, what they say later may only tell of that. A file comes before the call that reads it. */
function follows(one: Occurrence, earlier: Occurrence): boolean {
  const [own, other] = [one.contrast, earlier.contrast];
  if (!own || !other || earlier.original || one === earlier) return false;
  const orderOf = ({ place, stored }: typeof own): number =>
    place.step === undefined
      ? Math.max(stored.result.steps.length - 0.5, 1.5)
      : place.step - (place.root === "sent" ? 0.25 : 0);
  const [, part = "method"] = other.place.keys;
  const isTelling = !earlier.description.isVague || one.description.harm === "outcome";
  const isOtherRequest = other.place.root === "sent" && (part === "method" || part === "path") && isTelling;
  // The answer, and what later requests hold, may come from the reply to a request that only one side sent.
  if (isOtherRequest && own.place.step === other.place.step)
    return own.place.root !== "sent" || (other.place.keys.length === 1 && own.place.keys.length > 2);
  // What a server does next depends on the answer to a question that only it has asked.
  if (other.place.root === "asked" && other.place.keys.length <= 1 && other.change.kind === "presence")
    return own.place.root !== "asked" && orderOf(own) >= orderOf(other) - 0.25 && one.description.scope !== "anywhere";
  const isOfOutcome = earlier.description.harm === "outcome" || other.change.kind === "outcome";
  if (isOfOutcome && own.place.step === undefined) return true;
  if (orderOf(other) >= orderOf(own)) return false;
  if (isSameField(own, other) || isNamedIn(own, other)) return true;
  if (!(one.description.isVague || one.source)) return false;
  if (isOfOutcome) return one.source?.tool === earlier.subject;
  const [words, known] = [changedWordsOf(one), changedWordsOf(earlier)];
  return words.length > 0 && words.every((word) => known.includes(word));
}

/** A field that is wrong in one answer, and wrong by the same words in another that holds the same record. */
function isSameField(own: Contrast, other: Contrast): boolean {
  const [a, b] = [own, other].map(({ change, signature: { how, tokens } }) =>
    JSON.stringify([change.keys.at(-1), how, tokens.map(({ text }) => text)]),
  );
  return a === b && own.change.keys.length > 1 && own.change.keys.at(-1) !== "text";
}

/** A file that only one side has, and that only its answer names. */
function isNamedIn({ place, change }: Contrast, answer: Contrast): boolean {
  if (place.root !== "files" || place.keys.length > 1 || change.kind !== "presence") return false;
  const { base, name } = posix.parse(String(place.keys[0]));
  const texts = answer.change.kind === "value" ? answer.change.sides.map(spelled) : [];
  return (
    texts.length > 0 && texts.every((text, at) => (text === name || text.includes(base)) === Boolean(change.sides[at]))
  );
}
