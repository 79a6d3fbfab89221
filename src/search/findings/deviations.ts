// What went wrong in a trial, described so that it can be recognized in another. It depends on nothing but the trial.

import { isNumberText } from "../../base/json/number.ts";
import { formatPath, type PathKey } from "../../base/json/path.ts";
import { isWrittenAlike, stringifyJson } from "../../base/json/stringify.ts";
import { type Json, mapStrings } from "../../base/json/value.ts";
import { type Change, changesBetween } from "../../compare/answers/changes.ts";
import { type CompareOptions, compareAnswers, type Disagreement } from "../../compare/answers/compare.ts";
import { type Node, pinOfNode, textOf } from "../../compare/answers/node.ts";
import type { Attempt } from "../../engine/cell.ts";
import { take } from "../../json-schema/values/iterate.ts";
import { timeless } from "../../model/answer-text.ts";
import { isRefusal } from "../../model/refusal.ts";
import type { Difference } from "../../model/result.ts";
import { type Call, lastCall, type Scenario } from "../scenario.ts";
import { hasVariedStore, isVaried } from "../stores/varied.ts";
import { FRESH_NAME } from "../values/fresh-names.ts";
import { accountsFor, changedTokens, type Token, tokensIn } from "./tokens.ts";

/** A difference between two servers, or a failure of one. */
export interface Deviation {
  /** The tool, the servers, the place and the manner. It has no value, index or name that came with the input. */
  signature: string;
  /** The same without the tool. */
  manner: string;
  /**
   * `refusal`: only one side refuses. `shape`: another type or other fields, or two refusals of different sorts, which
   * seldom depends on the input. `order`: the same items or words in another order.
   */
  kind: "crash" | "timeout" | "failure" | "refusal" | "shape" | "order" | "value";
  /** The call that shows it, from 0. The last call answers for the files. */
  step: number;
  /** The one implementation that failed, or the two that differ. */
  ids: string[];
  tokens: Token[];
  /** Tells a value that is too small from one that is too large, and the like. */
  detail: string;
  difference?: Pick<Difference, "step" | "path" | "kind">;
}

/** The answers to some calls. `whole` has the calls before them too, whose inputs may come back in those answers. */
export interface Answered {
  scenario: Scenario;
  cells: Map<string, Attempt>;
  whole?: Scenario;
}

const MOST_CHANGES = 30;
const MOST_DISAGREEMENTS = 200;
const FAR = 10;

export function isInFiles({ difference }: Deviation): boolean {
  return difference !== undefined && difference.step === undefined;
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

export function deviationsIn(answered: Answered, options: () => CompareOptions): Deviation[] {
  const { cells } = answered;
  const failures = [...cells].flatMap(([id, attempt]) => failureOf(answered.scenario, id, attempt));
  // A call that is slow on every server is no difference between them, and the limit is only ours.
  if (cells.size > 1 && failures.filter(({ kind }) => kind === "timeout").length === cells.size) return [];

  // Nothing says how a server must take such a store, so a failure counts only where another server has none.
  if (cells.size > 1 && failures.length === cells.size && hasVariedStore(answered.scenario)) return [];

  const answers = [...cells].flatMap(([id, { answer }]) => (answer ? { id, real: answer, shown: answer } : []));
  if (answers.every(({ real }) => isWrittenAlike(timeless(real), timeless(answers[0]?.real ?? real)))) return failures;
  const { findings } = compareAnswers(answers, options());
  if (findings.length === 0) return failures;

  const describer = new Describer(answered);
  const disagreements = findings.flatMap((finding) => finding.disagreements).slice(0, MOST_DISAGREEMENTS);
  const differences = disagreements.length > 0 ? disagreements.flatMap(describer.describe) : [describer.undecided()];
  return [...failures, ...joined(differences)];
}

/** One for each step and signature. */
function joined(all: Deviation[]): Deviation[] {
  const byKey = new Map<string, Deviation>();
  for (const one of all) {
    const key = `${one.step} ${one.signature} ${one.difference?.path}`;
    const known = byKey.get(key);
    byKey.set(key, known ? { ...known, tokens: [...known.tokens, ...one.tokens] } : one);
  }
  return [...byKey.values()];
}

function failureOf(scenario: Scenario, id: string, { cell }: Attempt): Deviation[] {
  const { calls } = scenario;
  const { status, reason, steps } = cell;
  // A capture that finds nothing is the only expectation here, and says that the scenario no longer fits together.
  if (status === "passed" || status === "skipped" || reason === "expectation") return [];
  // Unless its store was varied on purpose, a server that does not start has failed its whole column.
  if (reason === "not-started" && !hasVariedStore(scenario)) return [];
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
  /** Every token of the texts that were sent or put in the sandbox, and every such text, in lower case. */
  readonly #sent = new Set<string>();

  constructor(answered: Answered) {
    this.#answered = answered;
    const { calls, files = {} } = answered.whole ?? answered.scenario;
    const note = (text: string): string => {
      for (const token of [text, ...tokensIn(text)]) this.#sent.add(token.toLowerCase());
      return text;
    };
    const texts = Object.entries(files).flatMap(([name, entry]) => [
      // A store's name is the server's own.
      isVaried(entry) ? "" : name,
      entry.kind === "text" ? entry.text : "",
    ]);
    mapStrings([...calls.map(({ input }) => input.arguments), ...texts] as Json, note);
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
    const { operation } = scenario.calls[step] as Call;
    const isInAnswer = root === "$" || root === "error";
    const refusing = isInAnswer ? ids.filter((id) => isRefusal(cells.get(id)?.answer?.steps[step])) : [];
    const deviation = (
      place: PathKey[],
      how: string,
      own: Pick<Deviation, "kind" | "tokens" | "detail">,
    ): Deviation => {
      // The words of a refusal must not hide those of a success, which stand at the same place.
      const refusals = own.kind === "shape" && kind !== "outcome" ? [] : refusing;
      const manner = `${ids} ${formatPath(root, this.#withoutData(root, place))} ${how} ${refusals}`;
      const difference = { step: disagreement.step, path, kind };
      const isRefused = refusals.length === 1;
      return {
        ...own,
        ...(isRefused && { kind: "refusal" }),
        signature: `${operation.name} ${manner}`,
        manner,
        step,
        ids,
        difference,
      };
    };

    if (kind === "outcome") {
      const outcomes = variants.map((variant) => variant.outcomeAt(disagreement.step));
      return [deviation(keys, outcomes.join(" against "), { kind: "shape", tokens: [], detail: "" })];
    }
    const [a, b] = variants.map((variant) => variant.nodeAt(disagreement));
    const changes = [...take(changesBetween(a, b, keys), MOST_CHANGES)];
    const isGeneral =
      root === "error" && refusing.length === 2 ? keys[0] === "code" : keys[1] === "headers" && root === "sent";
    return (changes.length > 0 ? changes : [{ kind, keys, sides: [a, b] } satisfies Change]).map((change) => {
      const [left = "", right = ""] = change.sides.map(spelled);
      const tokens = changedTokens(left, right, this.#sent).map(this.#withFreshNames);
      const [how, sort] = mannerOf(change, root === "files" && change.keys.length === 1);
      const isMoved = sort === "value" && tokens.length === 0;
      const own = {
        kind: isGeneral ? "shape" : isMoved ? "order" : sort,
        tokens,
        detail: detailOf(left, right),
      } as const;
      return deviation(change.keys, how, own);
    });
  }

  readonly #withFreshNames = (token: Token): Token =>
    token.text.match(FRESH_NAME) ? { ...token, isData: true } : token;

  /** A key that comes from the input is data, like an index. */
  #withoutData(root: string, keys: PathKey[]): PathKey[] {
    const { calls } = this.#answered.whole ?? this.#answered.scenario;
    const isMember = (key: string): boolean => calls.some(({ operation }) => operation.space.memberNames.has(key));
    const isSentKey = (key: string): boolean => calls.some(({ input }) => hasKey(input.arguments, key));
    return keys.map((key, depth) => {
      if (typeof key === "number" || key.match(FRESH_NAME)) return 0;
      const isSent = this.#sent.has(key.toLowerCase());
      if (root === "files" && depth === 0) return isSent || /[\d/]/.test(key) || this.#sent.has("sandbox") ? 0 : key;
      const isOwn =
        PROTOCOL_KEYS.includes(key) || isMember(key) || (/^[a-z_@$][\w-]+$/i.test(key) && !isSent && !isSentKey(key));
      return isOwn ? key : 0;
    });
  }
}

const PROTOCOL_KEYS = ["content", "text", "structuredContent", "type", "message", "code"];

function hasKey(value: Json, key: string): boolean {
  return stringifyJson(value).includes(`${JSON.stringify(key)}:`);
}

function spelled(side: Node | string | undefined): string {
  return typeof side === "string" ? side : side ? (textOf(side) ?? pinOfNode(side)) : "";
}

function mannerOf({ kind, keys, sides: [a, b], line }: Change, isAFile: boolean): [string, Deviation["kind"]] {
  if (kind === "order" || kind === "key-order") return ["order", "order"];
  if (typeof a === "string" || typeof b === "string" || line !== undefined) return ["value", "value"];
  // Null for an empty list is a habit, and null for a list with items is a loss.
  const [left, right] = [a, b].map((node) => (node?.kind === "array" ? node.children.size : 0));
  if (a && b && a.type !== b.type) return [`${a.type} against ${b.type} ${left || right ? "with items" : ""}`, "shape"];
  if (a && b) return ["value", "value"];
  return [a ? "has" : "lacks", isAFile || typeof keys.at(-1) === "number" ? "value" : "shape"];
}

function detailOf(left: string, right: string): string {
  if (!isNumberText(left) || !isNumberText(right))
    return `${left === ""} ${right === ""} ${Math.sign(left.length - right.length)}`;
  const [a, b] = [Number(left), Number(right)];
  const isFar = Math.abs(a) > FAR * Math.abs(b) || Math.abs(b) > FAR * Math.abs(a);
  return `${a > b} ${Math.sign(a) === Math.sign(b)} ${isFar}`;
}
