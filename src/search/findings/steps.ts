// Hands in what each step of a walk shows.

import { stringifyJson } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { holdsStandIn } from "../../compare/answers/masks.ts";
import { timeless } from "../../model/answer-text.ts";
import { changedNames, withOnly } from "../engine/changed-files.ts";
import type { ServerFacts } from "../engine/facts.ts";
import type { Walk, WalkStep } from "../engine/walk.ts";
import { leavesTraces } from "../operations.ts";
import { withoutFleeting } from "../progress/reading.ts";
import { lastCall } from "../scenario.ts";
import { decidingArgumentsOf, type EarlierRead } from "./deciding.ts";
import { type Answered, type Deviation, isInFiles } from "./deviations.ts";
import type { Findings } from "./findings.ts";
import type { LearntNoise } from "./noise.ts";
import { Partings } from "./partings.ts";
import type { Occasion } from "./suspect.ts";
import { hasTickedBefore } from "./ticks.ts";

export class StepFindings {
  readonly partings: Partings;
  readonly #findings: Findings;
  readonly #noise: LearntNoise;
  /** The first step of the run, which has shown how the servers differ whenever they start. */
  #first: Answered | undefined;
  /** By walk, its reads since its last write. */
  readonly #reads = new WeakMap<Walk, Answered[]>();

  constructor(findings: Findings, noise: LearntNoise, facts: ServerFacts) {
    this.partings = new Partings(findings, facts);
    this.#findings = findings;
    this.#noise = noise;
  }

  /** Takes a step that every server has answered. */
  add(walk: Walk, step: WalkStep): void {
    const [noise, partings] = [this.#noise, this.partings];
    const { answered, before } = this.#partsToCompare(walk, step);
    const mayBeNoise = (one: Deviation): boolean => one.kind === "value" && !this.#findings.isConfirmed(one.signature);
    if (noise.deviationsSince(before, answered).some(mayBeNoise)) noise.learnFrom([answered]);

    const deviations = noise.deviationsSince(before, answered);
    const atTheStart = { ...answered, cells: walk.before };
    const reads = this.#readsBefore(walk, step, answered);
    const earlier = (): EarlierRead[] =>
      reads.map((one) => ({ call: lastCall(one.scenario), deviations: noise.deviationsOf(one) }));
    const occasion: Occasion | undefined = deviations[0] && {
      answered,
      before,
      scenario: { ...walk.contents, calls: walk.callsLeadingTo(step) },
      history: () => [...walk.history, ...walk.steps.slice(0, walk.steps.indexOf(step))],
      beganClean: walk.start !== "any",
      wasParted: walk.beganParted || walk.hasParted,
      wereFilesApart: () =>
        walk.start === "any" &&
        noise.deviationsOf(atTheStart).some((one) => isInFiles(one) && !partings.isOfTheFormat(one)),
      isLikelyChance:
        deviations.every(isInFileOfAFleetingName) || (walk.start === "any" && areAlikeButForIds(answered.cells)),
      followsATick: () => !step.call.operation.changesState && hasTickedBefore(walk, step),
      after: partings.of(walk),
      deciding: (deviation) => decidingArgumentsOf(step.call, deviation, earlier()),
    };
    partings.hear(walk, step, deviations, noise.deviationsOf(answered).some(isInFiles));
    if (!occasion) return;
    this.#findings.add(occasion);
    if (!occasion.isLikelyChance) partings.add(walk, step, occasion, deviations);
  }

  /** For a read: the others since the last write of its walk. Without a write, shrinking is cheap and needs no such help. */
  #readsBefore(walk: Walk, { call, isRefused }: WalkStep, answered: Answered): Answered[] {
    if (leavesTraces(call.operation)) this.#reads.set(walk, []);
    const reads = this.#reads.get(walk);
    if (!reads || leavesTraces(call.operation) || isRefused || call.upstream) return [];
    this.#reads.set(walk, [...reads, answered]);
    return reads;
  }

  /** All files are compared after a start, and from then on only those that a call changes. */
  #partsToCompare(walk: Walk, step: WalkStep): Pick<Occasion, "answered" | "before"> {
    const scenario = { ...walk.contents, calls: [{ ...step.call, takes: undefined }] };
    const whole = { ...walk.contents, calls: walk.steps.map(({ call }) => call) };
    const previous = walk.steps[walk.steps.indexOf(step) - 1];
    if (!this.#first || (!previous && walk.start === "fresh")) {
      const parts = { answered: { scenario, whole, cells: step.cells }, before: this.#first };
      this.#first ??= parts.answered;
      return parts;
    }
    const earlier = previous?.cells ?? walk.before;
    const names = [...step.changed.values()].flat().length > 0 ? changedNames(earlier, step.cells) : [];
    return {
      answered: { scenario, whole, cells: withOnly(step.cells, names) },
      before: { scenario, whole, cells: withOnly(earlier, names) },
    };
  }
}

/** Whether two writes share a file that is named by the time depends on when the second ticks. */
function isInFileOfAFleetingName(deviation: Deviation): boolean {
  const [file = ""] = deviation.difference?.path.split("]") ?? [];
  return isInFiles(deviation) && (holdsStandIn(file) || withoutFleeting(file) !== file);
}

export function areAlikeButForIds(cells: WalkStep["cells"]): boolean {
  const texts = [...cells.values()].map(
    ({ answer }) => answer && withoutFleeting(stringifyJson(timeless(answer) as Json)),
  );
  return new Set(texts).size === 1;
}
