import { definiteKeys, type PathKey, type PathRoot, parsePath } from "../../base/json/path.ts";
import { canonicalJson } from "../../base/json/stringify.ts";
import { isObject, type Json, type JsonObject, member, omit } from "../../base/json/value.ts";
import { TimeLimitError } from "../../base/text/pattern.ts";
import type { Answer, CallTime, FileState, OpaqueCapture, StepAnswer } from "../../model/answer.ts";
import { CELL_PARTS, holdsRequests, mapParts, STEP_PARTS } from "../../model/parts.ts";
import type { Revision } from "../../model/revision.ts";
import type { CompareRules } from "../../model/rules.ts";
import { type List, listOf } from "../../model/surface.ts";
import type { SentRequest } from "../../model/upstream.ts";
import { filesTree } from "./files.ts";
import { childOf, type Node } from "./node.ts";
import { CutValue, Normalizer } from "./normalize.ts";
import { arrived, reachAt, reachBelow } from "./reach.ts";
import { plainRequest, withReadsSorted } from "./sent.ts";

/** The rules of one case: one block for each step, and one for the files and the other parts of the whole cell. */
export interface CaseRules {
  steps: CompareRules[];
  files: CompareRules;
  limitMs: number;
}

type Roots = Partial<Record<PathRoot, Node>>;

export interface StepTree {
  method: string;
  /** Such as `success`, `isError` or `error -32602`. Steps with different outcomes are not compared further. */
  outcome: string;
  list?: List;
  roots: Roots;
  /** Compared only where both sides have them, since older revisions do not. */
  cacheFields: Map<string, Node>;
}

/** An answer as comparison reads it. */
export interface AnswerTree {
  answer: Answer;
  /** Equal keys mean equal answers, unless one is doubtful. Answers whose keys differ may still agree. */
  key: string;
  doubtful: boolean;
  revision?: Revision;
  steps: (StepTree | null)[];
  /** The parts that belong to no step. */
  roots: Roots;
  /** The opaque captures whose place is compared. */
  opaque: OpaqueCapture[];
  masked: Set<string>;
}

export interface Place {
  /** From 1. Absent for a part of the whole cell, such as the files. */
  step?: number;
  root: PathRoot;
  keys: PathKey[];
}

const CACHE_FIELDS = ["ttlMs", "cacheScope"];
const REVISION_META = ["io.modelcontextprotocol/serverInfo", "io.modelcontextprotocol/subscriptionId"];
const ERROR_WORDING = ['$.content[?(@.type == "text")]', "error.message", "error.data"];

export function treeOf(stored: Answer, rules: CaseRules, read = withPlainRequests): AnswerTree {
  const answer = read(withCutValues(stored));
  const masked = new Set<string>();
  const steps = answer.steps.map(
    (step, index) => step && stepTree(step, rules.steps[index] ?? {}, rules.limitMs, masked, answer.time),
  );
  const roots = cellRoots(answer, rules.files, rules.limitMs, masked);
  const opaque = (answer.opaque ?? []).filter((capture) => isCompared(capture, rules));
  const isDoubtful = (owner: Roots = {}): boolean => Object.values(owner).some((root) => root?.doubtful);
  return {
    answer: stored,
    key: `${answer.revision}\n${steps.map(stepKey).join("\n")}\n${keyOfAll(Object.entries(roots))}\n${opaque.map(({ name, type }) => name + type)}`,
    doubtful: isDoubtful(roots) || steps.some((step) => isDoubtful(step?.roots)),
    revision: answer.revision,
    steps,
    roots,
    opaque,
    masked,
  };
}

function withPlainRequests(answer: Answer): Answer {
  return mapParts(answer, (value, { root }) =>
    holdsRequests(root) ? (value as SentRequest[]).map(plainRequest) : value,
  );
}

export function nodeAt(tree: AnswerTree, { step, root, keys }: Place): Node | undefined {
  if (step === undefined) return keys.reduce(childOf, tree.roots[root]);
  const found = tree.steps[step - 1];
  const cacheField = root === "$" && keys.length === 1 ? found?.cacheFields.get(String(keys[0])) : undefined;
  return cacheField ?? keys.reduce(childOf, found?.roots[root]);
}

export function rulesAt(rules: CaseRules, step: number | undefined): CompareRules {
  return step === undefined ? rules.files : (rules.steps[step - 1] ?? {});
}

function isCompared({ step, path }: OpaqueCapture, caseRules: CaseRules): boolean {
  const rules = rulesAt(caseRules, step);
  let reach = reachAt("$", rules);
  for (const key of definiteKeys(parsePath(path)) ?? []) {
    if (!arrived(reach, "ignore")) reach = reachBelow(reach, key, null, 0);
  }
  return rules.mode !== "outcome" && !arrived(reach, "ignore");
}

function stepKey(step: StepTree | null): string {
  return step ? step.outcome + keyOfAll([...Object.entries(step.roots), ...step.cacheFields]) : "";
}

function keyOfAll(nodes: [name: string, Node | undefined][]): string {
  return nodes.map(([name, node]) => `\t${name}=${node?.key}`).join("");
}

function cellRoots(answer: Answer, rules: CompareRules, limitMs: number, masked: Set<string>): Roots {
  const roots: Roots = {};
  if (rules.mode === "outcome") return roots;
  const normalizer = new Normalizer(rules, limitMs, masked, answer.time);
  for (const { name, root, ignored } of CELL_PARTS) {
    const value: Json = answer[name] ?? (holdsRequests(root) ? [] : {});
    roots[root] =
      name === "files"
        ? filesTree(value as Record<string, FileState>, rules, normalizer, masked)
        : normalizer.node(value, reachAt(root, rules, ignored), !holdsRequests(root));
  }
  return roots;
}

function stepTree(
  step: StepAnswer,
  rules: CompareRules,
  limitMs: number,
  masked: Set<string>,
  time?: CallTime,
): StepTree {
  const tree: StepTree = { method: step.method, outcome: outcomeOf(step, rules), roots: {}, cacheFields: new Map() };
  if (rules.mode === "outcome") {
    masked.add("mode outcome");
    return tree;
  }
  const normalizer = new Normalizer(rules, limitMs, masked, time);
  const wording = step.outcome.endsWith("-error") && !rules.errorText ? ERROR_WORDING : [];
  const comparable = comparableStep(step);
  for (const { name, root, ignored = wording } of STEP_PARTS) {
    const value = comparable[name];
    // A field of a request that is called `text` is the user's own text, which an API takes as it is.
    if (value !== undefined) tree.roots[root] = normalizer.node(value, reachAt(root, rules, ignored), name !== "sent");
  }
  if (tree.roots.sent?.kind === "array") tree.roots.sent = withReadsSorted(tree.roots.sent);
  if (!isObject(comparable.result)) return tree;
  tree.list = listOf(step.method);
  for (const name of CACHE_FIELDS) {
    const value = member(step.result, name);
    const node = value !== undefined && childOf(normalizer.node({ [name]: value }, reachAt("$", rules)), name);
    if (node) tree.cacheFields.set(name, node);
  }
  return tree;
}

/** The step without what its outcome says already, and without what only the revision changes. */
function comparableStep(step: StepAnswer): StepAnswer {
  const { error, asked } = step;
  return {
    ...step,
    error: isObject(error) ? omit(error, "code") : error,
    asked: asked?.map(withoutEmptyParts),
    result: comparableResult(step),
  };
}

function comparableResult({ method, outcome, result }: StepAnswer): Json | undefined {
  // The handshake revisions have no result while they wait for input, so only what was asked can be compared.
  if (outcome === "input-required") return undefined;
  if (!isObject(result)) return result;
  const plain = omit(withoutRevisionParts(result, outcome === "tool-error"), ...CACHE_FIELDS);
  // A cursor's text is the server's own business, but that there is another page is part of the answer.
  return listOf(method) && typeof plain.nextCursor === "string" ? { ...plain, nextCursor: "(a cursor)" } : plain;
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

/** Undefined where a pattern of the rules takes too long. */
export function treeInTime(answer: Answer, rules: CaseRules): AnswerTree | undefined {
  try {
    return treeOf(answer, rules);
  } catch (error) {
    if (error instanceof TimeLimitError) return undefined;
    throw error;
  }
}
