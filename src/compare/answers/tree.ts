import type { PathKey, PathRoot } from "../../base/json/path.ts";
import { canonicalJson } from "../../base/json/stringify.ts";
import { isObject, type Json, type JsonObject, member, omit } from "../../base/json/value.ts";
import type { Answer, StepAnswer } from "../../model/answer.ts";
import type { Revision } from "../../model/revision.ts";
import type { CompareRules } from "../../model/rules.ts";
import { type List, listOf } from "../../model/surface.ts";
import { filesTree } from "./files.ts";
import { childOf, type Node } from "./node.ts";
import { CutValue, Normalizer } from "./normalize.ts";
import { reachAt } from "./reach.ts";

/** The rules of one case: one block for each step, and one for the files. */
export interface CaseRules {
  steps: CompareRules[];
  files: CompareRules;
  limitMs: number;
}

export interface StepTree {
  method: string;
  /** Such as `success`, `isError` or `error -32602`. Steps with different outcomes are not compared further. */
  outcome: string;
  list?: List;
  roots: Partial<Record<PathRoot, Node>>;
  /** Compared only where both sides have them, since older revisions do not. */
  cacheFields: Map<string, Node>;
}

/** An answer as comparison reads it. */
export interface AnswerTree {
  /** Equal keys mean equal answers, unless one is doubtful. Answers whose keys differ may still agree. */
  key: string;
  doubtful: boolean;
  revision?: Revision;
  steps: (StepTree | null)[];
  files: Node;
  masked: Set<string>;
}

export interface Place {
  /** From 1. Absent for files. */
  step?: number;
  root: PathRoot;
  keys: PathKey[];
}

const CACHE_FIELDS = ["ttlMs", "cacheScope"];
const REVISION_META = ["io.modelcontextprotocol/serverInfo", "io.modelcontextprotocol/subscriptionId"];
const ERROR_WORDING = ['$.content[?(@.type == "text")]', "error.message", "error.data"];
const QUESTION_PLUMBING = ["asked[*].params._meta.progressToken", "asked[*].params.elicitationId"];

export function treeOf(stored: Answer, rules: CaseRules): AnswerTree {
  const answer = withCutValues(stored);
  const masked = new Set<string>();
  const steps = answer.steps.map(
    (step, index) => step && stepTree(step, rules.steps[index] ?? {}, rules.limitMs, masked),
  );
  const files = filesTree(answer.files ?? {}, rules.files, rules.limitMs, masked);
  return {
    key: `${answer.revision}\n${steps.map(stepKey).join("\n")}\n${files.key}`,
    doubtful: files.doubtful || steps.some((step) => Object.values(step?.roots ?? {}).some((root) => root?.doubtful)),
    revision: answer.revision,
    steps,
    files,
    masked,
  };
}

export function nodeAt(tree: AnswerTree, { step, root, keys }: Place): Node | undefined {
  if (step === undefined) return keys.reduce<Node | undefined>(childOf, tree.files);
  const found = tree.steps[step - 1];
  const cacheField = root === "$" && keys.length === 1 ? found?.cacheFields.get(String(keys[0])) : undefined;
  return cacheField ?? keys.reduce(childOf, found?.roots[root]);
}

function stepKey(step: StepTree | null): string {
  if (!step) return "";
  const nodes = [...Object.entries(step.roots), ...step.cacheFields];
  return step.outcome + nodes.map(([name, node]) => `\t${name}=${node?.key}`).join("");
}

function stepTree(step: StepAnswer, rules: CompareRules, limitMs: number, masked: Set<string>): StepTree {
  const tree: StepTree = { method: step.method, outcome: outcomeOf(step, rules), roots: {}, cacheFields: new Map() };
  if (rules.mode === "outcome") {
    masked.add("mode outcome");
    return tree;
  }
  const normalizer = new Normalizer(rules, limitMs, masked);
  const wording = step.outcome.endsWith("-error") && !rules.errorText ? ERROR_WORDING : [];
  const plant = (root: PathRoot, value: Json, defaults: string[]): Node | undefined =>
    normalizer.node(value, reachAt(root, rules, defaults));

  if (step.error !== undefined)
    tree.roots.error = plant("error", isObject(step.error) ? omit(step.error, "code") : step.error, wording);
  if (step.asked) tree.roots.asked = plant("asked", step.asked.map(withoutEmptyParts), QUESTION_PLUMBING);
  // The handshake revisions have no result while they wait for input, so only what was asked can be compared.
  if (step.result === undefined || step.outcome === "input-required") return tree;
  if (!isObject(step.result)) {
    tree.roots.$ = plant("$", step.result, wording);
    return tree;
  }
  tree.list = listOf(step.method);
  const result = withoutRevisionParts(step.result, step.outcome === "tool-error");
  // A cursor's text is the server's own business, but that there is another page is part of the answer.
  const paged = tree.list && typeof result.nextCursor === "string" ? { ...result, nextCursor: "(a cursor)" } : result;
  tree.roots.$ = plant("$", omit(paged, ...CACHE_FIELDS), wording);
  for (const name of CACHE_FIELDS) {
    const value = member(result, name);
    const node = value === undefined ? undefined : childOf(plant("$", { [name]: value }, []), name);
    if (node) tree.cacheFields.set(name, node);
  }
  return tree;
}

function outcomeOf({ outcome, error }: StepAnswer, rules: CompareRules): string {
  if (!outcome.endsWith("-error")) return outcome;
  if (rules.mode === "outcome") return "error";
  if (outcome === "tool-error") return "isError";
  return `${outcome === "http-error" ? "HTTP" : "error"} ${canonicalJson(member(error, "code"))}`;
}

function withoutRevisionParts(result: JsonObject, isToolError: boolean): JsonObject {
  const dropped: string[] = [];
  if (result.isError === isToolError) dropped.push("isError");
  if (result.resultType === "complete") dropped.push("resultType");
  if (!isObject(result._meta)) return omit(result, ...dropped);
  const meta = omit(result._meta, ...REVISION_META);
  return Object.keys(meta).length === 0
    ? omit(result, ...dropped, "_meta")
    : omit({ ...result, _meta: meta }, ...dropped);
}

/** A question is the same with or without the parts that only some revisions or transports give it. */
function withoutEmptyParts(question: JsonObject): JsonObject {
  const params = isObject(question.params) ? question.params : {};
  const meta = params._meta;
  const dropped = params.mode === "form" ? ["mode"] : [];
  if (isObject(meta) && Object.keys(meta).every((key) => key === "progressToken")) dropped.push("_meta");
  return { method: question.method ?? null, params: omit(params, ...dropped) };
}

function withCutValues(answer: Answer): Answer {
  return (answer.cuts ?? []).reduce(
    (whole, cut) => replaceAt(whole, cut.at, (start) => new CutValue(String(start), cut)) as Answer,
    answer,
  );
}

function replaceAt(value: unknown, [key, ...rest]: PathKey[], replace: (old: unknown) => unknown): unknown {
  if (key === undefined) return replace(value);
  if (Array.isArray(value)) return value.with(Number(key), replaceAt(value[Number(key)], rest, replace));
  const object = value as Record<string, unknown>;
  return { ...object, [key]: replaceAt(object[key], rest, replace) };
}
