import { isNumberText } from "../../../base/json/number.ts";
import { formatPath } from "../../../base/json/path.ts";
import { stringifyJson } from "../../../base/json/stringify.ts";
import { mapStrings } from "../../../base/json/value.ts";
import { TimeLimitError } from "../../../base/text/pattern.ts";
import {
  type CompareOptions,
  compareAnswers,
  type Disagreement,
  noiseAmong,
} from "../../../compare/answers/compare.ts";
import type { ColumnAnswer } from "../../../compare/answers/variant.ts";
import type { Answer } from "../../../model/answer.ts";
import type { Case } from "../../../model/case.ts";
import type { Limits } from "../../../model/limits.ts";
import { addRules, type CompareRules } from "../../../model/rules.ts";
import type { Trial } from "./trial.ts";

/** One way in which a trial went wrong, without the values, so that it can be recognized under another input. */
export interface Symptom {
  key: string;
  /** The one implementation that failed, or the two that differ. */
  ids: string[];
  /** Of a difference. */
  path?: string;
  /** The server had no answer. */
  fall?: "timeout" | "crash";
  /** Both refuse, in different ways. That seldom depends on what is wrong with the input. */
  bothRefuse?: boolean;
  /** The text that one side has and the other lacks, where that is all the difference. */
  insertion?: (text?: string) => string | undefined;
}

interface Setting {
  limits: Limits;
  outerRules?: CompareRules;
}

function optionsFor(testCase: Case, { limits, outerRules }: Setting): CompareOptions {
  const compare = addRules(outerRules, testCase.compare) ?? {};
  return { rules: { steps: [compare], files: compare, limitMs: limits.checkMs }, redact: (text) => text };
}

const columnAnswer = (id: string, answer: Answer): ColumnAnswer => ({ id, real: answer, shown: answer });

export function symptomsOf({ testCase, cells }: Trial, setting: Setting): Symptom[] {
  const found: Symptom[] = [];
  const columnAnswers: ColumnAnswer[] = [];
  for (const [id, { cell, answer }] of cells) {
    if (answer) columnAnswers.push(columnAnswer(id, answer));
    if (cell.status === "passed" || cell.status === "skipped" || cell.reason === "not-started") continue;
    const fall = cell.status !== "error" ? undefined : cell.reason === "timeout" ? "timeout" : "crash";
    const flaw = cell.steps[0]?.mismatches?.[0]?.message.replace(/\d+|".*"/g, "") ?? "";
    found.push({ key: `${id} ${cell.reason} ${flaw}`, ids: [id], fall });
  }
  if (new Set(columnAnswers.map(({ shown }) => stringifyJson(shown))).size < 2) return found;
  try {
    const { findings } = compareAnswers(columnAnswers, optionsFor(testCase, setting));
    const sent = textsIn(testCase);
    found.push(
      ...findings.flatMap(({ disagreements }) =>
        disagreements.flatMap((disagreement) => symptomsOfDisagreement(disagreement, sent, columnAnswers)),
      ),
    );
  } catch (error) {
    if (!(error instanceof TimeLimitError)) throw error;
    found.push({ key: "undecided", ids: columnAnswers.map(({ id }) => id) });
  }
  return [...new Map(found.map((symptom) => [symptom.key, symptom])).values()];
}

function textsIn({ steps: [step] }: Case): string {
  let all = "";
  const sent = step?.action.kind === "request" ? step.action.params?.arguments : undefined;
  mapStrings(sent ?? null, (text) => {
    all += `${text.slice(0, 1000)}\n`;
    return text;
  });
  return all.toLowerCase();
}

function symptomsOfDisagreement(disagreement: Disagreement, sent: string, columnAnswers: ColumnAnswer[]): Symptom[] {
  const { kind, root, keys, path, variants } = disagreement;
  // A key that comes from the input is data, like an index.
  const isData = (key: string | number): boolean =>
    typeof key === "number" || root === "files" || !/^[a-z_]\w+$/i.test(key) || sent.includes(key.toLowerCase());
  const place = formatPath(
    root,
    keys.map((key) => (isData(key) ? 0 : key)),
  );
  const outcomes = variants.map((variant) => variant.outcomeAt(1));
  const [a, b] = variants
    .map((variant) => variant.nodeAt(disagreement))
    .map((node) => (node?.kind === "leaf" ? node.value : undefined));
  const texts = typeof a === "string" && typeof b === "string" ? ([a, b] as const) : undefined;
  const isRespelled = texts?.every(isNumberText) && Number(a) === Number(b) && texts.some((text) => /[.e]/i.test(text));
  const rank = (id: string): number => columnAnswers.findIndex((one) => one.id === id);
  return variants[0].ids.flatMap((one) =>
    variants[1].ids.map((other): Symptom => {
      const isInOrder = rank(one) < rank(other);
      const ids = isInOrder ? [one, other] : [other, one];
      const manner =
        kind === "outcome" ? (isInOrder ? outcomes : outcomes.toReversed()) : isRespelled ? "respelled" : "";
      return {
        key: `${ids} ${kind} ${place} ${manner}`,
        ids,
        path,
        bothRefuse: !outcomes.includes("success"),
        insertion: texts && ((text) => insertionBetween(...texts, text)),
      };
    }),
  );
}

/** With `expected`, only that text counts. */
function insertionBetween(a: string, b: string, expected?: string): string | undefined {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  let start = 0;
  while (start < short.length && short[start] === long[start]) start++;
  const length = long.length - short.length;
  const at = expected === undefined ? start : long.lastIndexOf(expected, start);
  const inserted = long.slice(at, at + length);
  const isAll = at >= 0 && long.slice(0, at) + long.slice(at + length) === short;
  return isAll && inserted === (expected ?? inserted) ? inserted : undefined;
}

/** Where each implementation disagrees with itself over several trials of one case. */
export function noiseIn(trials: readonly Trial[], setting: Setting): { id: string; path: string }[] {
  const [first] = trials;
  return [...new Set(trials.flatMap(({ cells }) => [...cells.keys()]))].flatMap((id) => {
    const answers = trials.flatMap(({ cells }) => cells.get(id)?.answer ?? []);
    if (!first || new Set(answers.map((answer) => stringifyJson(answer))).size < 2) return [];
    const repeats = answers.map((answer, at) => columnAnswer(`${at}`, answer));
    try {
      return (noiseAmong(repeats, optionsFor(first.testCase, setting)) ?? []).map(({ path }) => ({ id, path }));
    } catch (error) {
      if (!(error instanceof TimeLimitError)) throw error;
      return [];
    }
  });
}
