// When two trials show one cause.

import type { Trial } from "../engine/engine.ts";
import { leavesTraces } from "../operations.ts";
import { blamedCall, keyOfScenario, lastCall, type Scenario } from "../scenario.ts";
import { covers, isOfAnEarlierCall, isOfAnOddValue, isSwitch, type Traits } from "../shrink/traits.ts";
import { hasVariedStore, odditiesOf } from "../stores/varied.ts";
import { argumentsGivenIn } from "./deciding.ts";
import { areTheSame, changedTextsOf, type Deviation, isAmong, isInFiles } from "./deviations.ts";

/** Two mistakes may well need the same call or two before them, but seldom the same three. */
const TELLING_LEAD = 3;

/** A scenario whose last call was seen to deviate. */
export interface DeviatingScenario {
  scenario: Scenario;
  deviation: Deviation;
  traits: Traits;
  /** Arguments of its last call, without any one of which that call has agreed. */
  deciding?: string[];
}

/** One that has shown again, on other processes, with the noise set aside. */
export interface Finding extends DeviatingScenario {
  trial: Trial;
  /** All that its last call shows, but for what only follows from an earlier call. */
  shown: Deviation[];
  /** Its trial differs in nothing but shapes. */
  isOfShapesAlone?: boolean;
  /** How often it has been shrunk. */
  rounds: number;
  /** Shrinking came to its end, so every trait that is left matters. */
  isMinimal: boolean;
  /** The baseline excuses it. Undefined until that is asked. */
  isAccepted?: boolean;
  /** Of one that comes and goes: in how many of its identical calls it showed. */
  rate?: { shown: number; calls: number };
}

/** Whether every input shows it, as far as is known. */
export function isOfAnyInput({ traits }: DeviatingScenario): boolean {
  return [...traits].every(isOfAnEarlierCall);
}

/** What other scenarios have left seldom changes the shape of an answer, and nothing else. */
export function mayOweToItsBatch({ trial, isOfShapesAlone, rate }: Finding): boolean {
  return trial.start === "any" && !isOfShapesAlone && !rate;
}

export function isInvalid({ scenario }: Pick<DeviatingScenario, "scenario">): boolean {
  return lastCall(scenario).input.breach !== undefined;
}

export function sizeOf({ scenario }: Pick<DeviatingScenario, "scenario">): number {
  return keyOfScenario(scenario).length;
}

/**
 * Whether a finding accounts for a deviation of another scenario: it shows the same, with no trait that the other lacks.
 * One that every input shows accounts only for its own words, so that it hides no other. `isDetailed` is for a baseline,
 * whose entry must not stand for what only looks like it.
 */
export function explains(finding: Finding, other: DeviatingScenario, isDetailed: boolean): boolean {
  const { deviation } = other;
  const same = finding.shown.filter((one) => areTheSame(one, deviation));
  if (same.length === 0 || (isDetailed && !same.some(({ detail }) => detail === deviation.detail))) return false;
  // What comes and goes does so with any input.
  if (finding.rate) return true;
  if (deviation.kind === "shape" && !isDetailed) return isInvalid(other) || !isInvalid(finding);
  if (isOfOtherArguments(other, finding)) return false;
  // How an input is invalid says more than whatever else is in it.
  const [own, theirs] = [finding, other].map(({ scenario }) => lastCall(scenario).input.breach?.kind);
  if (own) return own === theirs;
  // Servers that both take it for a valid input go on to the same code.
  if (theirs && deviation.kind !== "refusal" && !isDetailed && isAmong(same, deviation)) return true;
  // The traits of a long scenario say little, and each walk would give another finding.
  if (!finding.isMinimal && finding.scenario.calls.length > 1) return other.scenario.calls.length > 1;
  const { labels = [] } = deviation;
  const isInItsLines = hasReplies(other) && labels.length > 0 && labels.every((one) => one && hasLabel(same, one));
  return covers(other.traits, finding.traits) && (!isOfAnyInput(finding) || isInItsLines || isAmong(same, deviation));
}

/** Whether either is known to need an argument that has no part in the other. */
export function isOfOtherArguments(a: DeviatingScenario, b: DeviatingScenario): boolean {
  const needsMore = ({ deciding = [] }: DeviatingScenario, other: DeviatingScenario): boolean =>
    deciding.length > 0 &&
    !(other.deciding?.length ? other.deciding : argumentsGivenIn(other.scenario)).some((name) =>
      deciding.includes(name),
    );
  return needsMore(a, b) || needsMore(b, a);
}

/** Whether it changes other lines of a text than these findings do, and lacks the odd value that any of them needs. */
export function isInOtherLines(
  { scenario, deviation, traits }: DeviatingScenario,
  findings: readonly Finding[],
): boolean {
  // A line with no label and none of the server's own words is data that has a line end in it.
  const hasOwnWords = deviation.tokens.some(({ text, isData }) => !isData && /\p{L}/u.test(text));
  const labels = (deviation.labels ?? []).filter((label) => label !== "" || hasOwnWords);
  const isAtItsPlace = (one: Deviation): boolean =>
    labels.length > 0 && Boolean(one.labels?.length) && areTheSame(one, deviation);
  const there = findings.filter(({ shown }) => shown.some(isAtItsPlace));
  const mayBeIt = ({ rate, traits: needed }: Finding): boolean => {
    const odd = [...needed].filter(isOfAnOddValue);
    return rate !== undefined || (odd.length > 0 && covers(traits, new Set(odd)));
  };
  if (there.length === 0 || there.some(mayBeIt)) return false;
  const known = there.flatMap(({ shown }) => shown.filter(isAtItsPlace));
  const goesByWords = labels.includes("") && !hasReplies({ scenario });
  return labels.some((label) => !hasLabel(known, label)) || (goesByWords && !isAmong(known, deviation));
}

function hasLabel(deviations: readonly Deviation[], label: string): boolean {
  return deviations.some(({ labels }) => labels?.includes(label));
}

/** The words of an API's replies would pass for the server's own. */
function hasReplies({ scenario }: Pick<DeviatingScenario, "scenario">): boolean {
  return lastCall(scenario).upstream !== undefined;
}

/** The same, of a finding that has been shrunk. If it has kept a setting of an enum or a flag, it needs that. */
export function repeats(finding: Finding, others: readonly Finding[], isDetailed: boolean): boolean {
  const switches = new Set(finding.isMinimal ? [...finding.traits].filter(isSwitch) : []);
  const showsTheSame = (other: Finding, deviation: Deviation): boolean =>
    blamedCall(other.scenario).operation === blamedCall(finding.scenario).operation &&
    other.shown.some((one) => areTheSame(one, deviation));
  const accountsForIt = (other: Finding, deviation: Deviation): boolean => {
    if ((finding.rate && !other.rate) || isOfOtherArguments(finding, other)) return false;
    const isOfItsStore = isOnAPlainStore(finding) && !isOnAPlainStore(other) && showsTheSame(other, deviation);
    if (isLeftBy(other, finding, deviation)) return true;
    // Two replies with other traits may shrink to the same.
    if (showsTheSame(other, deviation) && keyOfScenario(other.scenario) === keyOfScenario(finding.scenario))
      return true;
    if (!isDetailed && (isOfItsStore || showsStateOf(other, finding))) return true;
    if (deviation.kind === "shape" && sizeOf(other) > sizeOf(finding)) return false;
    // Two plain inputs that differ in other words at one place are a value that is simply another.
    const isAsPlain = isOfAnyInput(finding) && isOfAnyInput(other) && !isDetailed;
    const deviating = { ...finding, deviation: isAsPlain ? { ...deviation, tokens: [] } : deviation };
    const rest = others.filter((one) => one !== finding);
    if (isInOtherLines(deviating, rest)) return false;
    return explains(other, deviating, isDetailed) && (deviation.kind === "shape" || covers(other.traits, switches));
  };
  return finding.shown.every((deviation) =>
    others.some((other) => other !== finding && accountsForIt(other, deviation)),
  );
}

/** Its store only holds what calls could have made. */
function isOnAPlainStore({ scenario }: Finding): boolean {
  return hasVariedStore(scenario) && odditiesOf(scenario).length === 0;
}

/** Files are compared at the end, so the last call of a scenario shows what an earlier one has left there. */
function isLeftBy(other: Finding, { scenario: { calls } }: Finding, deviation: Deviation): boolean {
  const wordsOf = (one: Deviation): string => `${one.manner} ${changedTextsOf(one)}`;
  return (
    isInFiles(deviation) &&
    other.scenario.calls.length < calls.length &&
    calls.slice(0, -1).some(({ operation }) => operation === lastCall(other.scenario).operation) &&
    other.shown.some((one) => wordsOf(one) === wordsOf(deviation))
  );
}

/** It shows another part of the wrong state that a plain read shows: by that read with arguments, or after calls that begin with the very same. */
function showsStateOf(other: Finding, finding: Finding): boolean {
  const read = lastCall(other.scenario);
  const leadOf = ({ scenario }: Finding): string[] => scenario.calls.slice(0, -1).map((call) => call.operation.name);
  const hasItsLead =
    other.isMinimal &&
    leadOf(other).length >= TELLING_LEAD &&
    leadOf(other).every((name, at) => name === leadOf(finding)[at]);
  return (
    finding.isMinimal &&
    blamedCall(other.scenario) !== read &&
    (blamedCall(finding.scenario).operation === read.operation || hasItsLead) &&
    covers(finding.traits, other.traits)
  );
}

/** Of a trial's deviations, those of its last call that are more than what an earlier write has left behind. */
export function ownDeviations({ scenario, cells }: Trial, all: readonly Deviation[]): Deviation[] {
  const { calls, endsSession } = scenario;
  const readsLast = !endsSession && !leavesTraces(lastCall(scenario).operation);
  const hasWrites = calls.some(({ operation }) => leavesTraces(operation));
  const isEarlier = (one: Deviation): boolean =>
    one.step < calls.length - 1 || (readsLast && hasWrites && isInFiles(one));
  const earlier = all.filter(isEarlier);
  const ofWrites = earlier.filter((one) => isInFiles(one) || calls[one.step]?.operation.changesState || !hasWrites);
  const left = new Set(ofWrites.flatMap(({ tokens }) => tokens.map(({ text }) => text)));
  // A server may do its work, and then fail to say so.
  const haveStoredAlike =
    !all.some(isInFiles) &&
    [...cells.values()].every(({ answer }) => Object.keys(answer?.files ?? {}).some((name) => !scenario.files?.[name]));
  const followsARefusal = !haveStoredAlike && ofWrites.some((one) => one.kind === "refusal");
  const follows = ({ difference, tokens, kind }: Deviation): boolean => {
    const words = tokens.filter(({ text }) => /[\p{L}\d]/u.test(text));
    if (!difference || followsARefusal) return difference !== undefined;
    return hasWrites && kind !== "shape" && words.length > 0 && words.every(({ text }) => left.has(text));
  };
  return all.filter((one) => !isEarlier(one) && !follows(one));
}

/** The trial as if it had ended after this step. */
export function upTo(trial: Trial, step: number): Trial {
  return withSteps(trial, [...trial.scenario.calls.keys()].slice(0, step + 1));
}

/** The trial as if it had had only these steps. */
export function withSteps(trial: Trial, steps: readonly number[]): Trial {
  const kept = <T>(all: T[]): T[] => all.filter((_, at) => steps.includes(at));
  const cells = [...trial.cells].map(([id, { cell, answer }]) => {
    const own = { ...cell, steps: kept(cell.steps) };
    return [id, { cell: own, answer: answer && { ...answer, steps: kept(answer.steps) } }] as const;
  });
  const scenario = { ...trial.scenario, calls: kept(trial.scenario.calls), repeats: undefined };
  return { ...trial, scenario, cells: new Map(cells) };
}
