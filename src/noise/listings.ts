// Noise in what servers list, such as a default that is a set joined with commas.

import { isWrittenAlike } from "../base/json/stringify.ts";
import { entriesOf, isObject, type Json, member, objectFrom } from "../base/json/value.ts";
import { agree } from "../compare/answers/agree.ts";
import { childOf, type Node } from "../compare/answers/node.ts";
import { type CaseRules, treeOf } from "../compare/answers/tree.ts";
import type { Answer, CallTime } from "../model/answer.ts";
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
  const plain: CaseRules = { steps: [], files: {}, limitMs };
  const runs = sides.map(({ id, surfaces, time }) => ({ id, answers: surfaces.map((one) => answerOf(one, time)) }));
  const noiseAmong = (some: typeof runs, known: Noise[]): Noise[] =>
    findNoise(some, { rules: withRulesOf(known, plain), redact: (text) => text }, reference).shared;
  const live = runs.filter((_, at) => !sides[at]?.isRecorded);
  if (sides.every(({ surfaces }) => isWrittenAlike(surfaces[0] as Json, sides[0]?.surfaces[0] as Json))) {
    return { surfaces: sides.map(({ surfaces }) => surfaces[0]), noise: [] };
  }
  const noise = noiseAmong(runs, []);
  if (live.length < runs.length) noise.push(...noiseAmong(live, noise));

  const trees = runs.map(({ answers: [first] }) => treeOf(first as Answer, withRulesOf(noise, plain)));
  const settled: Json[] = [];
  for (const { answer, steps } of trees) {
    const own = answer.steps[0]?.result as Json;
    const unify = (value: Json, earlier: Json, at: number): Json =>
      unified(earlier, value, trees[at]?.steps[0]?.roots.$, steps[0]?.roots.$);
    settled.push(noise.length > 0 ? settled.reduce(unify, own) : own);
  }
  const doubts = trees.slice(1).flatMap((tree) => variationsBetween(trees[0] ?? tree, tree).map(doubtIn));
  return {
    surfaces: sides.map(({ surfaces: [first] }, at) =>
      noise.length > 0 ? surfaceOf(settled[at] as Json, first) : first,
    ),
    noise,
    doubt: (["order", "token"] as const).find((doubt) => doubts.includes(doubt)),
  };
}

/** Each item stands under its name, so that a rule holds for that item alone. */
function answerOf(surface: Surface, time: CallTime | undefined): Answer {
  const lists = LISTS.map(({ key, identity }): [string, Json] => [
    key,
    objectFrom(surface[key].toReversed().map((item) => [String(item[identity]), item])),
  ]);
  const result = { instructions: surface.instructions ?? "", ...objectFrom(lists) };
  return { steps: [{ method: "listings", outcome: "success", result }], ...(time && { time }) };
}

function surfaceOf(result: Json, original: Surface): Surface {
  const surface = { ...original };
  if (original.instructions) surface.instructions = member(result, "instructions") as string;
  for (const { key, identity } of LISTS) {
    const byName = member(result, key);
    const isFirst = (item: Json, at: number): boolean =>
      original[key].findIndex((other) => other[identity] === member(item, identity)) === at;
    surface[key] = original[key].map((item, at) => {
      const settled = member(byName, String(item[identity]));
      return isObject(settled) && isFirst(item, at) ? settled : item;
    });
  }
  return surface;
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
