// Noise in what servers list, such as a default that is a set joined with commas.

import { isWrittenAlike } from "../base/json/stringify.ts";
import { entriesOf, isObject, type Json, member, objectFrom } from "../base/json/value.ts";
import { agree } from "../compare/answers/agree.ts";
import { childOf, type Node } from "../compare/answers/node.ts";
import { type AnswerTree, type CaseRules, treeOf } from "../compare/answers/tree.ts";
import type { Answer, CallTime, StepAnswer } from "../model/answer.ts";
import { LISTS, type Surface } from "../model/surface.ts";
import { findNoise, type Noise, withRulesOf } from "./find.ts";
import { samplesOf } from "./rules.ts";
import { type Variation, variationsBetween } from "./variations.ts";

/** What one server listed at each of its starts. */
export interface Listings {
  id: string;
  surfaces: [Surface, ...Surface[]];
  time?: CallTime;
  /** It cannot be started again, so it is not held to have been steady. */
  isRecorded?: boolean;
}

export interface SettledListings {
  /** Of each server. Where only noise parts it from an earlier server's, it has that one's value. */
  surfaces: Surface[];
  noise: Noise[];
  /** What still differs, and another start might show to be noise. A small set often comes in the same order again. */
  doubt?: "order" | "token";
}

const VALUE_KEYWORDS = new Set<unknown>(["default", "examples", "const", "_meta"]);
const PROSE = new Set<unknown>(["description", "instructions"]);

export function settleListings(sides: readonly Listings[], limitMs: number, reference?: string): SettledListings {
  const firsts = sides.map(({ surfaces: [first] }) => first);
  if (firsts.every((first) => isWrittenAlike(first as Json, firsts[0] as Json))) return { surfaces: firsts, noise: [] };

  // What varies for one client is taken to vary for the other too.
  const rulesOf = (known: Noise[]): CaseRules =>
    withRulesOf(
      known.flatMap(({ rule }) => [1, 2].map((step) => ({ step, rule }))),
      { steps: [], files: {}, limitMs },
    );
  const runs = sides.map(({ id, surfaces, time }) => ({
    id,
    answers: surfaces.map((one) => answerOf(one, one.capable ? one : surfaces[0], time)),
  }));
  const noiseAmong = (some: typeof runs, known: Noise[]): Noise[] =>
    findNoise(some, { rules: rulesOf(known), redact: (text) => text }, reference).shared;
  const live = runs.filter((_, at) => !sides[at]?.isRecorded);
  const noise = noiseAmong(runs, []);
  if (live.length < runs.length) noise.push(...noiseAmong(live, noise));

  const trees = runs.map(({ answers: [first] }) => treeOf(first as Answer, rulesOf(noise)));
  const [plain = [], capable = []] = [0, 1].map((step) => settledIn(trees, step));
  const doubts = trees.slice(1).flatMap((tree) => variationsBetween(trees[0] ?? tree, tree).map(doubtIn));
  return {
    surfaces: firsts.map((first, at) => ({
      ...withSettled(first, plain[at]),
      ...(first.capable && { capable: withSettled(first.capable, capable[at]) }),
    })),
    noise,
    doubt: (["order", "token"] as const).find((doubt) => doubts.includes(doubt)),
  };
}

/**
 * The first step has what a plain client is listed, and the second what one with every capability is. Each item stands
 * under its name, so that a rule holds for that item alone.
 */
function answerOf(surface: Surface, asked: Surface, time: CallTime | undefined): Answer {
  const steps = [surface, { ...asked, ...asked.capable }].map((listed): StepAnswer => {
    const lists = LISTS.map(({ key, identity }): [string, Json] => [
      key,
      objectFrom(listed[key].toReversed().map((item) => [String(item[identity]), item])),
    ]);
    const result = { instructions: listed.instructions ?? "", ...objectFrom(lists) };
    return { method: "listings", outcome: "success", result };
  });
  return { steps, ...(time && { time }) };
}

function settledIn(trees: readonly AnswerTree[], step: number): Json[] {
  const settled: Json[] = [];
  for (const { answer, steps } of trees) {
    const unify = (value: Json, earlier: Json, at: number): Json =>
      unified(earlier, value, trees[at]?.steps[step]?.roots.$, steps[step]?.roots.$);
    settled.push(settled.reduce(unify, answer.steps[step]?.result as Json));
  }
  return settled;
}

function withSettled<Listed extends Partial<Surface>>(original: Listed, settled: Json | undefined): Listed {
  const listed = { ...original };
  if (original.instructions) listed.instructions = member(settled, "instructions") as string;
  for (const { key, identity } of LISTS) {
    const names = original[key]?.map((item) => String(item[identity]));
    if (!names) continue;
    listed[key] = original[key]?.map((item, at) => {
      const name = names[at] as string;
      const own = names.indexOf(name) === at && member(member(settled, key), name);
      return isObject(own) ? own : item;
    });
  }
  return listed;
}

/** `own`, with the parts of `earlier` that agree with it. The nodes are the two under the rules. */
function unified(earlier: Json | undefined, own: Json, a: Node | undefined, b: Node | undefined): Json {
  if (earlier === undefined) return own;
  if (agree(a, b)) return earlier;
  const below = (key: string | number, other: Json | undefined, value: Json): Json =>
    unified(other, value, childOf(a, key), childOf(b, key));
  if (Array.isArray(own) && Array.isArray(earlier)) return own.map((item, at) => below(at, earlier[at], item));
  if (!isObject(own)) return own;
  return objectFrom(entriesOf(own).map(([key, value]) => [key, below(key, member(earlier, key), value)]));
}

/** Most differences are plainly meant, such as other words or another bound, and are worth no start. */
function doubtIn(variation: Variation): SettledListings["doubt"] {
  const { kind, keys, nodes } = variation;
  const isValue = keys.some((key) => VALUE_KEYWORDS.has(key));
  if (!isValue && keys[0] !== "resources" && !PROSE.has(keys.at(-1))) return undefined;
  if (kind === "order") return isValue || nodes[0]?.type === "string" ? "order" : undefined;
  if (kind === "listOrder" || kind === "wordOrder") return "order";
  const [a = "", b = ""] = samplesOf([variation]);
  const areWords = /^\S{4,} \S{4,}$/.test(`${a} ${b}`);
  const mayBeMadeUp = /[1-9].*[1-9].*[1-9]/.test(a + b) || (a.length === b.length && a.length >= 6);
  return kind === "clock" || (areWords && mayBeMadeUp) ? "token" : undefined;
}
