import { definiteKeys, parsePath } from "../../base/json/path.ts";
import { type Json, mapStrings, member } from "../../base/json/value.ts";
import { TimeLimitError } from "../../base/text/pattern.ts";
import { WORD, wordsIn } from "../../compare/answers/lines.ts";
import type { Node } from "../../compare/answers/node.ts";
import { type AnswerTree, type CaseRules, nodeAt, type Place, treeOf } from "../../compare/answers/tree.ts";
import type { Answer } from "../../model/answer.ts";
import { DEFAULT_LIMITS } from "../../model/limits.ts";
import type { CaseResult, RunRecord } from "../../model/result.ts";
import { addRules, type CompareRules } from "../../model/rules.ts";

/** As much of a run as is needed to tell its causes. */
export type ComparedRun = Pick<RunRecord, "cases" | "answers" | "implementations" | "reference">;

const LONGEST_READ = 2000;

/** A case with its answers, as a run has stored them. */
export class StoredCase {
  readonly run: ComparedRun;
  readonly result: CaseResult;
  readonly #trees = new Map<Answer, AnswerTree | undefined>();
  #inputWords: Set<string> | undefined;

  constructor(run: ComparedRun, result: CaseResult) {
    this.run = run;
    this.result = result;
  }

  answerOf(id: string | undefined): Answer | undefined {
    const key = id === undefined ? undefined : this.result.cells[id]?.answer;
    return key === undefined ? undefined : this.run.answers[key];
  }

  rulesWith(added?: CompareRules): CaseRules {
    const { steps, compare } = this.result;
    return {
      steps: steps.map((step) => addRules(step.compare, added) ?? {}),
      files: addRules(compare, added) ?? {},
      limitMs: DEFAULT_LIMITS.checkMs,
    };
  }

  treeOf(id: string | undefined): AnswerTree | undefined {
    const answer = this.answerOf(id);
    if (answer && !this.#trees.has(answer)) this.#trees.set(answer, treeInTime(answer, this.rulesWith()));
    return answer && this.#trees.get(answer);
  }

  nodeOf(id: string | undefined, place: Place | undefined): Node | undefined {
    const tree = place && this.treeOf(id);
    return tree && nodeAt(tree, place);
  }

  /** The tool or prompt that a step calls, else its method. What belongs to no step is the whole case's. */
  subjectOf(step: number | undefined): string {
    const { steps, tool, suite, id } = this.result;
    const summary = steps[(step ?? (steps.length === 1 ? 1 : 0)) - 1];
    const name = member(summary?.params, "name");
    return typeof name === "string" ? name : (tool ?? summary?.method ?? suite ?? id);
  }

  isFromInput(word: string): boolean {
    this.#inputWords ??= wordsOfAll(
      this.result.steps.map(({ params }) => member(params, "arguments") ?? params ?? null),
    );
    return this.#inputWords.has(word);
  }

  /** A text without its numbers and the words of the input, so that it reads the same in another case. */
  skeletonOf(text: string): string {
    return text
      .slice(0, LONGEST_READ)
      .replaceAll("${sandbox}", "…")
      .replace(WORD, (word) => (/\d/.test(word) || this.isFromInput(word) ? "…" : word))
      .replace(/…(?:[^\p{L}…]*…)+/gu, "…");
  }
}

/** Undefined for a path that names no single place, as that of a listed item or one that redaction has changed. */
export function placeOf(step: number | undefined, path: string): Place | undefined {
  try {
    const parsed = parsePath(path);
    const keys = definiteKeys(parsed);
    return keys && { step, root: parsed.root, keys };
  } catch {
    return undefined;
  }
}

function treeInTime(answer: Answer, rules: CaseRules): AnswerTree | undefined {
  try {
    return treeOf(answer, rules);
  } catch (error) {
    if (error instanceof TimeLimitError) return undefined;
    throw error;
  }
}

function wordsOfAll(value: Json): Set<string> {
  const words = new Set<string>();
  mapStrings(value, (text) => {
    for (const word of wordsIn(text.slice(0, LONGEST_READ))) words.add(word);
    return text;
  });
  return words;
}
