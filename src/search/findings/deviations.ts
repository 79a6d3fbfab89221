// What went wrong in a trial, described so that it can be recognized in another. It depends on nothing but the trial.

import { take } from "../../base/iterate.ts";
import { formatPath } from "../../base/json/path.ts";
import { isWrittenAlike } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { groupBy } from "../../base/lists.ts";
import { type Change, changesBetween } from "../../compare/answers/changes.ts";
import { type CompareOptions, compareAnswers } from "../../compare/answers/compare.ts";
import type { Disagreement } from "../../compare/answers/disagreement.ts";
import { jsonInProse } from "../../compare/answers/json-in-prose.ts";
import { labelled } from "../../compare/answers/lines.ts";
import { Given } from "../../compare/signature/given.ts";
import { placeIn, type Signature, signatureOf, spelled } from "../../compare/signature/signature.ts";
import { accountsFor } from "../../compare/signature/tokens.ts";
import type { Attempt } from "../../engine/cell.ts";
import { upstreamsOf } from "../../engine/column.ts";
import { timeless } from "../../model/answer-text.ts";
import { isRefusal } from "../../model/refusal.ts";
import type { Difference } from "../../model/result.ts";
import { hasNoReplies } from "../../model/upstream.ts";
import { circumstanceOf } from "../circumstances.ts";
import { type Call, lastCall, type Scenario } from "../scenario.ts";
import { hasVariedStore, isVaried } from "../stores/varied.ts";
import { FRESH_NAME } from "../values/fresh-names.ts";

/** A difference between two servers, or a failure of one. */
export interface Deviation extends Pick<Signature, "tokens" | "detail"> {
  /** The tool, the servers, the place and the manner. It has no value, index or name that came with the input. */
  signature: string;
  /** The same without the tool. */
  manner: string;
  /** The signature with the keys as they are. An input may hold the name of one of the server's own fields by chance. */
  literal?: string;
  /** `refusal`: only one side refuses. Two refusals of different sorts are a `shape`. */
  kind: "crash" | "timeout" | "failure" | "refusal" | Signature["sort"];
  /** A text has one place for all of its mistakes. These are the labels of its changed lines, with `""` for none. */
  labels?: string[];
  /** The call that shows it, from 0. The last call answers for the files. */
  step: number;
  /** The one implementation that failed, or the two that differ. */
  ids: string[];
  difference?: Pick<Difference, "step" | "path" | "kind">;
}

/** The answers to some calls. `whole` has the calls before them too, whose inputs may come back in those answers. */
export interface Answered {
  scenario: Scenario;
  cells: Map<string, Attempt>;
  whole?: Scenario;
}

const MOST_CHANGES = 30;
/** For each step. A limit for all would make a steady difference in a repeated call seem to come and go. */
const MOST_DISAGREEMENTS = 200;

export function isInFiles({ difference }: Deviation): boolean {
  return difference !== undefined && difference.step === undefined;
}

export function areTheSame(a: Deviation, b: Pick<Deviation, "signature" | "literal">): boolean {
  return a.signature === b.signature || (a.literal !== undefined && a.literal === b.literal);
}

/** Equal for deviations by the very same words. */
export function changedTextsOf({ tokens }: Deviation): string {
  return `${tokens.map(({ text }) => text)}`;
}

/** An answer often says the same twice, as text and as `structuredContent`. */
export function isCopy(a: Deviation, b: Deviation): boolean {
  const areInAnAnswer = [a, b].every(({ difference }) => difference?.path.startsWith("$"));
  return areInAnAnswer && a.step === b.step && a.detail === b.detail && changedTextsOf(a) === changedTextsOf(b);
}

/** Whether it is in the manner of some of these, and by no other words. */
export function isAmong(known: readonly Deviation[] | undefined, { manner, tokens }: Deviation): boolean {
  const alike = known?.filter((one) => one.manner === manner) ?? [];
  return (
    alike.length > 0 &&
    accountsFor(
      alike.flatMap((one) => one.tokens),
      tokens,
    )
  );
}

/** The same, where not even a number or a datum is another. */
export function isRepeatedFrom(known: readonly Deviation[], { manner, tokens }: Deviation): boolean {
  const alike = known.filter((one) => one.manner === manner);
  const texts = new Set(alike.flatMap((one) => one.tokens.map(({ text }) => text)));
  return alike.length > 0 && tokens.every(({ text }) => texts.has(text));
}

export function deviationsIn(answered: Answered, options: () => CompareOptions): Deviation[] {
  const { cells } = answered;
  const failures = [...cells].flatMap(([id, attempt]) => failureOf(answered.scenario, id, attempt));
  // A call that is slow on every server is no difference between them, and the limit is only ours.
  if (cells.size > 1 && failures.filter(({ kind }) => kind === "timeout").length === cells.size) return [];

  // Nothing says how a server must take such a store or reply, so a failure counts only where another server has none.
  const haveAllFailed = cells.size > 1 && failures.length === cells.size;
  if (haveAllFailed && (hasVariedStore(answered.scenario) || hasMadeUpReplies(answered))) return [];

  // With another client or zone, none may start, or all may ask for roots more often than our limit allows.
  const allFail = (reason: string): boolean => [...cells.values()].every(({ cell }) => cell.reason === reason);
  if (["not-started", "limit"].some(allFail) && circumstanceOf(answered.scenario.calls)) return [];

  const answers = [...cells].flatMap(([id, { answer }]) => (answer ? { id, real: answer, shown: answer } : []));
  if (answers.every(({ real }) => isWrittenAlike(timeless(real), timeless(answers[0]?.real ?? real)))) return failures;
  const { findings } = compareAnswers(answers, { ...options(), isUnread: true });
  if (findings.length === 0) return failures;

  const describer = new Describer(answered);
  const disagreements = groupBy(
    findings.flatMap((finding) => finding.disagreements),
    ({ step }) => step,
  ).flatMap((ofOneStep) => ofOneStep.slice(0, MOST_DISAGREEMENTS));
  const differences = disagreements.length > 0 ? disagreements.flatMap(describer.describe) : [describer.undecided()];
  return [...failures, ...joined(differences)];
}

/** An upstream that is told no replies makes up `{}`. */
function hasMadeUpReplies({ scenario: { calls }, cells }: Answered): boolean {
  const declared = upstreamsOf(calls[0]?.operation.columns ?? []);
  const sent = [...cells.values()].flatMap(
    ({ answer, sentInVain }) => sentInVain ?? answer?.steps.flatMap((step) => step?.sent ?? []) ?? [],
  );
  return (
    calls.some(({ upstream }) => upstream) ||
    declared.some((one) => hasNoReplies(one) && sent.some(({ upstream }) => upstream === one.name))
  );
}

/** One for each step and signature. */
function joined(all: Deviation[]): Deviation[] {
  const byKey = new Map<string, Deviation>();
  for (const one of all) {
    const key = `${one.step} ${one.signature} ${one.difference?.path}`;
    const known = byKey.get(key);
    byKey.set(
      key,
      known
        ? {
            ...known,
            tokens: [...known.tokens, ...one.tokens],
            labels: [...(known.labels ?? []), ...(one.labels ?? [])],
          }
        : one,
    );
  }
  return [...byKey.values()];
}

/** With `byFirstWord`, a line that has no label goes by the word with which both sides begin. */
function labelOf({ sides }: Change, byFirstWord: boolean): string {
  const [left, right] = sides.map((side) => /^\W*(\p{L}+)/u.exec(spelled(side))?.[1]);
  return labelled(spelled(sides[0] ?? sides[1]))?.label ?? ((byFirstWord && left === right && left) || "");
}

function failureOf(scenario: Scenario, id: string, { cell }: Attempt): Deviation[] {
  const { calls } = scenario;
  const { status, reason, steps } = cell;
  // A capture that finds nothing is the only expectation here, and says that the scenario no longer fits together.
  if (status === "passed" || status === "skipped" || reason === "expectation") return [];
  // Unless its store or its circumstance was varied on purpose, a server that does not start has failed its whole column.
  if (reason === "not-started" && !hasVariedStore(scenario) && !circumstanceOf(calls)) return [];
  const failed = steps.findIndex((one) => one.status !== "passed");
  const step = failed === -1 ? calls.length - 1 : failed;
  const kind = status !== "error" ? "failure" : reason === "timeout" ? "timeout" : "crash";
  const manner = `${id} ${reason} ${steps[step]?.mismatches?.[0]?.subject.replace(/\d+|".*"/g, "") ?? ""}`;
  return [
    { signature: `${calls[step]?.operation.name} ${manner}`, manner, kind, step, ids: [id], tokens: [], detail: "" },
  ];
}

class Describer {
  readonly #answered: Answered;
  readonly #given: Given;

  constructor(answered: Answered) {
    this.#answered = answered;
    const { calls, files = {} } = answered.whole ?? answered.scenario;
    const texts = Object.entries(files).flatMap(([name, entry]) => [
      // A store's name is the server's own.
      isVaried(entry) ? "" : name,
      entry.kind === "text" ? entry.text : "",
    ]);
    this.#given = new Given([...calls.map(({ input }) => input.arguments), ...texts] as Json, {
      isMember: (key) => calls.some(({ operation }) => operation.space.memberNames.has(key)),
      isMadeUp: (text) => text.match(FRESH_NAME) !== null,
    });
  }

  undecided(): Deviation {
    const { scenario, cells } = this.#answered;
    const signature = `${lastCall(scenario).operation.name} undecided`;
    const step = scenario.calls.length - 1;
    return { signature, manner: "undecided", kind: "value", step, ids: [...cells.keys()], tokens: [], detail: "" };
  }

  readonly describe = (disagreement: Disagreement): Deviation[] => {
    const order = [...this.#answered.cells.keys()];
    const [first, second] = disagreement.variants;
    return first.ids.flatMap((one) =>
      second.ids.flatMap((other) =>
        order.indexOf(one) < order.indexOf(other)
          ? this.#ofPair(disagreement, [one, other])
          : this.#ofPair({ ...disagreement, variants: [second, first] }, [other, one]),
      ),
    );
  };

  #ofPair(disagreement: Disagreement, ids: string[]): Deviation[] {
    const { scenario, cells } = this.#answered;
    const { root, keys, kind, variants, path } = disagreement;
    const step = (disagreement.step ?? scenario.calls.length) - 1;
    const { operation, upstream } = scenario.calls[step] as Call;
    const isInAnswer = root === "$" || root === "error";
    const refusing = isInAnswer ? ids.filter((id) => isRefusal(cells.get(id)?.answer?.steps[step])) : [];
    const deviation = ({ place, how, sort, tokens, detail }: Signature, at = keys): Deviation => {
      // The words of a refusal must not hide those of a success, which stand at the same place.
      const refusals = sort === "shape" && kind !== "outcome" ? [] : refusing;
      const manner = `${ids} ${place} ${how} ${refusals}`;
      return {
        signature: `${operation.name} ${manner}`,
        manner,
        literal: `${operation.name} ${ids} ${formatPath(root, at)} ${how} ${refusals}`,
        kind: refusals.length === 1 ? "refusal" : sort,
        step,
        ids,
        tokens,
        detail,
        difference: { step: disagreement.step, path, kind },
      };
    };

    if (kind === "outcome") {
      const how = variants.map((variant) => variant.outcomeAt(disagreement.step)).join(" against ");
      return [deviation({ place: placeIn(root, keys, this.#given), how, sort: "shape", tokens: [], detail: "" })];
    }
    const [a, b] = variants.map((variant) => variant.nodeAt(disagreement));
    const [left, right] = (root === "$" && a && b && jsonInProse(a, b)) || [a, b];
    const changes = [...take(changesBetween(left, right, keys), MOST_CHANGES)];
    const isGeneral =
      root === "error" && refusing.length === 2 ? keys[0] === "code" : keys[1] === "headers" && root === "sent";
    // The changed words tell lines apart only where none of them comes from an API's reply.
    const byFirstWord = upstream !== undefined;
    return (changes.length > 0 ? changes : [{ kind, keys, sides: [a, b] } as Change]).map((change) => ({
      ...deviation({ ...signatureOf(change, root, this.#given), ...(isGeneral && { sort: "shape" }) }, change.keys),
      labels: change.line === undefined ? [] : [this.#given.skeletonOf(labelOf(change, byFirstWord))],
    }));
  }
}
