import { attempt } from "../../base/attempt.ts";
import { embeddedJson } from "../../base/json/parse.ts";
import { definiteKeys, parsePath } from "../../base/json/path.ts";
import { valueAt } from "../../base/json/places.ts";
import { isObject, type Json, member } from "../../base/json/value.ts";
import type { Node } from "../../compare/answers/node.ts";
import { type AnswerTree, type CaseRules, nodeAt, type Place, treeInTime } from "../../compare/answers/tree.ts";
import { Given } from "../../compare/signature/given.ts";
import type { Answer, StepAnswer } from "../../model/answer.ts";
import { DEFAULT_LIMITS } from "../../model/limits.ts";
import { isCellRoot } from "../../model/parts.ts";
import type { CaseResult, RunRecord } from "../../model/result.ts";
import { addRules, type CompareRules } from "../../model/rules.ts";

/** As much of a run as is needed to read one of its cases. */
export type ComparedRun = Pick<RunRecord, "answers" | "implementations" | "reference">;

/** A case with its answers, as a run has stored them. */
export class StoredCase {
  readonly run: ComparedRun;
  readonly result: CaseResult;
  readonly #trees = new Map<Answer, AnswerTree | undefined>();
  readonly given: Given;

  constructor(run: ComparedRun, result: CaseResult) {
    this.run = run;
    this.result = result;
    const inputs = result.steps.map((_, at) => this.argumentsOf(at + 1));
    const files = Object.entries(result.files ?? {}).flatMap(([name, text]) => [name, recordsIn(text)]);
    this.given = new Given([...inputs, ...files], {
      isMember: (key) => /^[a-z_@$][\w-]*$/i.test(key) && !this.given.has(key),
    });
  }

  answerOf(id: string | undefined): Answer | undefined {
    const key = id === undefined ? undefined : this.result.cells[id]?.answer;
    return key === undefined ? undefined : this.run.answers[key];
  }

  stepOf(id: string | undefined, step = 0): StepAnswer | null | undefined {
    return this.answerOf(id)?.steps[step - 1];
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

  argumentsOf(step: number): Json {
    const { method, params = null } = this.result.steps[step - 1] ?? {};
    return member(params, "arguments") ?? (method === "tools/call" ? null : params);
  }

  get hasMadeUpReplies(): boolean {
    return this.result.steps.some(({ upstream }) => upstream !== undefined);
  }

  /** The status of the first reply that `explore` made up for a step, or its body of `null`. Tools share the code for these. */
  oddityOfReplyAt(step = 0): Json | undefined {
    const reply = valueAt(embeddedJson(this.result.steps[step - 1]?.upstream ?? ""), [0, "reply"]);
    const status = member(reply, "status");
    // Shrinking makes a 404 of any failure that it can, and a 201 may be the usual reply.
    if (status === 404 || status === 201) return undefined;
    return status ?? (member(reply, "json") === null ? null : undefined);
  }

  schemaOf(id: string | undefined, step: number): Json | undefined {
    const { surface } = this.run.implementations.find((one) => one.id === id) ?? {};
    const isCall = this.result.steps[step - 1]?.method === "tools/call";
    const schema = isCall ? surface?.tools.find(({ name }) => name === this.subjectOf(step))?.inputSchema : undefined;
    return isObject(schema) ? schema : undefined;
  }

  schemasOf(step: number): Json[] {
    return Object.keys(this.result.cells).flatMap((id) => this.schemaOf(id, step) ?? []);
  }
}

/** The keys in a store of JSON are the server's own, and only its values are data. */
function recordsIn(text: Json): Json {
  return typeof text === "string"
    ? (embeddedJson(text) ?? text.split("\n").map((line) => embeddedJson(line) ?? line))
    : text;
}

/** Undefined for a path that names no single place, as that of a listed item or one that redaction has changed. */
export function placeAtPath(step: number | undefined, path: string): Place | undefined {
  const parsed = attempt(() => parsePath(path));
  const keys = parsed && definiteKeys(parsed);
  return keys && { step: isCellRoot(parsed.root) ? undefined : step, root: parsed.root, keys };
}
