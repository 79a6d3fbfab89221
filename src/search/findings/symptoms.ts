// What went wrong in a trial, without the values, so that it can be recognized in another.

import { formatPath, type PathKey } from "../../base/json/path.ts";
import { isWrittenAlike, stringifyJson } from "../../base/json/stringify.ts";
import { digestOf } from "../../base/text/digest.ts";
import { compareAnswers, type Disagreement } from "../../compare/answers/compare.ts";
import type { Attempt } from "../../engine/cell.ts";
import { isRefusal } from "../../model/refusal.ts";
import { isAccepted, type Trial } from "../run/sessions.ts";
import { type Call, lastCall } from "../scenario.ts";
import { isIdName } from "../sequences/names.ts";
import { isMishap } from "../values/input.ts";
import { changedWords, mannerOf } from "./manner.ts";
import type { Noise } from "./noise.ts";

export interface Symptom {
  key: string;
  /** The key without its operation, for a difference that many operations may share: of shape, of a header, or of outcome. */
  habit?: string;
  /** The call that shows it, from 0. The last call answers for the files. */
  step: number;
  /** The one implementation that failed, or the two that differ. */
  ids: string[];
  /** Of a difference. */
  difference?: Pick<Disagreement, "step" | "path" | "kind" | "root">;
  /** The server had no answer. */
  fall?: "timeout" | "crash";
  /** Both refuse, in different ways. That seldom depends on what is wrong with the input. */
  bothRefuse?: boolean;
  /** One side refuses what the other accepts. */
  oneRefuses?: boolean;
  /** One side has something that the other lacks, such as a record, an id or a file's content. Later answers may then differ in any way. */
  changesWhatExists?: boolean;
  /** It is in a file that the input names, and not in a store of the server's own. */
  isInUsersFile?: boolean;
  /** The sides differ in their type, or in what fields they have, which seldom has a second cause. */
  isOfShape?: boolean;
  /** The sides have the same items or words in another order. */
  isReordering?: boolean;
  /** Another answer that has one of these shows the same difference again: the same field or the same values. */
  marks: string[];
}

const LONGEST_SENT = 20_000;

export class Symptoms {
  readonly #noise: Noise;
  readonly #isDetailed: boolean;
  /** By operation, then key: the words that differ in its first success. */
  readonly #usualWords = new Map<string, Map<string, string[]>>();
  readonly #fields = new Set(["content", "text", "structuredContent"]);
  readonly #known = new WeakMap<Trial, { version: number; symptoms: Symptom[] }>();

  /** `isDetailed` also tells a value that is too small from one that is too large, and the like. */
  constructor(noise: Noise, isDetailed: boolean) {
    this.#noise = noise;
    this.#isDetailed = isDetailed;
  }

  /** Those of every call, with the noise that is known by now set aside. */
  of(trial: Trial): Symptom[] {
    const { version } = this.#noise;
    const known = this.#known.get(trial);
    if (known?.version === version) return known.symptoms;
    const failures = [...trial.cells].flatMap(([id, cell]) => failureOf(trial, id, cell));
    // A call that is slow on every server is no difference between them, and the limit is only ours.
    const isSlow =
      trial.cells.size > 1 && failures.filter(({ fall }) => fall === "timeout").length === trial.cells.size;
    const all = isSlow ? [] : [...failures, ...this.#differences(trial)];
    this.#known.set(trial, { version, symptoms: all });
    return all;
  }

  ofLastCall(trial: Trial): Symptom[] {
    return this.of(trial).filter(({ step }) => step === trial.scenario.calls.length - 1);
  }

  shows(trial: Trial, { key }: Symptom): boolean {
    return this.ofLastCall(trial).some((symptom) => symptom.key === key);
  }

  #differences(trial: Trial): Symptom[] {
    const { scenario, cells } = trial;
    const { calls } = scenario;
    const answers = [...cells].flatMap(([id, { answer }]) => (answer ? { id, real: answer, shown: answer } : []));
    // The comparison would apply the rules even then, to say what they hid.
    const areAlike = answers.every(({ real }) => isWrittenAlike(real, answers[0]?.real));
    const findings = areAlike ? [] : compareAnswers(answers, this.#noise.optionsFor(scenario)).findings;
    const order = answers.map(({ id }) => id);

    const name = calls.at(-1)?.operation.name ?? "";
    const isFirstSuccess = calls.length === 1 && !this.#usualWords.has(name) && [...cells.values()].every(isAccepted);
    if (isFirstSuccess) this.#usualWords.set(name, new Map());

    return findings.flatMap(({ disagreements }): Symptom[] => {
      if (disagreements.length === 0)
        return [{ key: `${name} undecided`, step: calls.length - 1, ids: order, marks: [] }];
      return disagreements.flatMap((one) => this.#ofDisagreement(one, trial, order, isFirstSuccess));
    });
  }

  #ofDisagreement(disagreement: Disagreement, trial: Trial, order: string[], isFirstSuccess: boolean): Symptom[] {
    const { calls } = trial.scenario;
    const { root, keys, variants } = disagreement;
    const step = (disagreement.step ?? calls.length) - 1;
    const { operation, input } = calls[step] as Call;
    const sent = stringifyJson(input.arguments).slice(0, LONGEST_SENT).toLowerCase();
    const placeKeys = this.#withoutData(disagreement, sent);
    const place = formatPath(root, placeKeys);
    const isInUsersFile = root === "files" && placeKeys[0] === 0;
    // A store in another format is one difference, whichever tool shows it.
    const isWholeStore = root === "files" && keys.length === 1 && !isInUsersFile;
    const isInHeaders = root === "sent" && keys[1] === "headers";
    const field = root === "files" ? disagreement.path : keys.findLast((key) => typeof key === "string");
    const isInAnswer = root === "$" || root === "error";
    const refuses = (id: string): boolean => isRefusal(trial.cells.get(id)?.answer?.steps[step]);
    const words = changedWords(disagreement);
    const isMoved = (word: string): boolean => words.includes(`${word.startsWith("+") ? "-" : "+"}${word.slice(1)}`);

    return variants[0].ids.flatMap((one) =>
      variants[1].ids.map((other): Symptom => {
        const isInOrder = order.indexOf(one) < order.indexOf(other);
        const ids = isInOrder ? [one, other] : [other, one];
        const sides = isInOrder ? variants : (variants.toReversed() as typeof variants);
        const manner = mannerOf({ ...disagreement, variants: sides }, this.#isDetailed);
        // The words of a refusal must not hide those of a success, which stand at the same place.
        const refusing = isInAnswer && manner.sort !== "shape" ? ids.filter(refuses) : [];
        const habit = `${ids} ${place} ${manner.words}${refusing.map((id) => ` ${id} refuses`)}`;
        const key = `${isWholeStore ? "" : operation.name} ${habit}`;
        const isForAnyInput = manner.sort === "shape" || isInHeaders;

        // A port that words every text in its own way must not hide the texts that are wrong besides.
        const usual = this.#usualWords.get(operation.name);
        if (isFirstSuccess && words.some((word) => /\p{L}/u.test(word))) usual?.set(key, words);
        const isUnusual = (word: string): boolean => !usual?.get(key)?.includes(word) && !isSent(word.slice(1), sent);
        const isBesides = usual?.has(key) && words.some(isUnusual);

        const values = digestOf(sides.map((variant) => variant.pinAt(disagreement)).join("\n"));
        const bothRefuse = disagreement.step !== undefined && ids.every(refuses);
        const oneRefuses = refusing.length === 1;
        const isAnotherId = disagreement.kind === "value" && isIdName(`${field}`);
        const isNamed = field !== undefined && field !== "text" && disagreement.kind !== "outcome";
        return {
          key: isBesides ? `${key} besides` : key,
          habit: isForAnyInput || disagreement.kind === "outcome" ? habit : undefined,
          step,
          ids,
          difference: disagreement,
          bothRefuse,
          oneRefuses,
          changesWhatExists:
            root === "files"
              ? !isWholeStore || manner.sort === "size"
              : root !== "sent" && !bothRefuse && (manner.sort === "size" || isAnotherId || oneRefuses),
          isInUsersFile,
          isReordering: disagreement.kind === "order" || (words.length > 0 && words.every(isMoved)),
          isOfShape: !this.#isDetailed && (isForAnyInput || isWholeStore),
          marks:
            disagreement.kind === "outcome"
              ? []
              : [`${ids} ${values}`, ...(isNamed ? [`${ids} ${field} ${disagreement.kind} ${manner.words}`] : [])],
        };
      }),
    );
  }

  /** A key that comes from the input is data, like an index, unless it has been there without being sent. */
  #withoutData({ root, keys }: Disagreement, sent: string): PathKey[] {
    return keys.map((key, depth) => {
      if (typeof key === "number") return 0;
      if (root === "files" && depth === 0) return sent.includes("${sandbox}") || /\d/.test(key) ? 0 : key;
      const word = key.toLowerCase();
      const isData = isSent(word, sent.replaceAll(`"${word}":`, ""));
      if (!isData && /^[a-z_][\w-]+$/.test(word)) this.#fields.add(key);
      return this.#fields.has(key) ? key : 0;
    });
  }
}

function isSent(word: string, sent: string): boolean {
  return sent.includes(word.toLowerCase());
}

function failureOf({ scenario }: Trial, id: string, { cell }: Attempt): Symptom[] {
  const { status, reason, steps } = cell;
  // A capture that finds nothing is the only expectation here, and says that the scenario no longer fits together.
  if (status === "passed" || status === "skipped" || reason === "expectation") return [];
  // Unless its store was damaged on purpose, a server that does not start has failed its whole column.
  if (reason === "not-started" && !isMishap(lastCall(scenario).input)) return [];
  const failed = steps.findIndex((one) => one.status !== "passed");
  const step = failed === -1 ? scenario.calls.length - 1 : failed;
  const fall = status !== "error" ? undefined : reason === "timeout" ? "timeout" : "crash";
  const flaw = steps[step]?.mismatches?.[0]?.subject.replace(/\d+|".*"/g, "") ?? "";
  return [{ key: `${scenario.calls[step]?.operation.name} ${id} ${reason} ${flaw}`, step, ids: [id], fall, marks: [] }];
}
