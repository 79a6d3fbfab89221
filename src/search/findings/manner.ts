// How two values differ, in words that do not depend on the values.

import { diffArrays } from "diff";
import { isNumberText, toDouble } from "../../base/json/number.ts";
import { isNumber, type Json } from "../../base/json/value.ts";
import type { Disagreement } from "../../compare/answers/compare.ts";
import type { Node } from "../../compare/answers/node.ts";

export interface Manner {
  words: string;
  /** `size`: one side has more, or accepts what the other refuses. `shape`: it has another type or other fields. */
  sort?: "size" | "shape";
}

const LONGEST_WORDED = 4000;
const MOST_CHANGED_WORDS = 200;
const FAR = 10;

export function mannerOf(disagreement: Disagreement, isDetailed: boolean): Manner {
  const { kind, step, variants } = disagreement;
  if (kind === "outcome") {
    const outcomes = variants.map((variant) => variant.outcomeAt(step));
    return { words: outcomes.join(" against "), sort: outcomes.includes("success") ? "size" : undefined };
  }
  const [a, b] = variants.map((variant) => variant.nodeAt(disagreement));

  // Null for an empty list is a habit, and null for a list with items is a loss.
  const [left, right] = [itemsIn(a), itemsIn(b)];
  if (left !== undefined && right !== undefined && left !== right && (a?.kind === "array" || b?.kind === "array")) {
    // A list that one side has no field for may only go by another name there.
    return { words: left > right ? "more items" : "fewer items", sort: a && b ? "size" : undefined };
  }
  if (kind === "presence") return { words: a ? "has" : "lacks", sort: step === undefined ? "size" : "shape" };
  if (a && b && a.type !== b.type) return { words: `${a.type} against ${b.type}`, sort: "shape" };

  const [one, other] = [leafValue(a), leafValue(b)];
  const texts = [one, other].filter((value) => typeof value === "string");
  const isRespelled =
    texts.length === 2 && texts.every(isNumberText) && Number(one) === Number(other) && /[.e]/i.test(texts.join(""));
  if (isRespelled) return { words: "respelled" };
  return { words: isDetailed && kind === "value" ? `${kind} ${detailOf(one, other)}` : kind };
}

function itemsIn(node: Node | undefined): number | undefined {
  if (node?.kind === "array") return node.children.size;
  return !node || node.type === "null" ? 0 : undefined;
}

function leafValue(node: Node | undefined): Json | undefined {
  return node?.kind === "leaf" ? node.value : undefined;
}

function detailOf(one: Json | undefined, other: Json | undefined): string {
  const [a, b] = [numberIn(one), numberIn(other)];
  if (a !== undefined && b !== undefined) {
    const isFar = Math.abs(a) > FAR * Math.abs(b) || Math.abs(b) > FAR * Math.abs(a);
    return [a > b ? "greater" : "less", Math.sign(a) !== Math.sign(b) && "sign", isFar && "far"].filter(Boolean).join();
  }
  if (typeof one !== "string" || typeof other !== "string") return "";
  const sorts = [one, other].map((text) => (text === "" ? "empty" : isNumberText(text) ? "number" : "text"));
  return `${sorts} ${Math.sign(one.length - other.length)}`;
}

function numberIn(value: Json | undefined): number | undefined {
  if (isNumber(value)) return toDouble(value);
  return typeof value === "string" && isNumberText(value) ? Number(value) : undefined;
}

/** The words in which two texts differ, each marked with its side. Empty for other values. */
export function changedWords(disagreement: Disagreement): string[] {
  const texts = disagreement.variants.map((variant) => leafValue(variant.nodeAt(disagreement)));
  if (!texts.every((text): text is string => typeof text === "string" && text.length <= LONGEST_WORDED)) return [];
  const [before = [], after = []] = texts.map((text) => text.match(/[\p{L}\p{N}]+/gu) ?? []);
  const parts = diffArrays<string>(before, after, { maxEditLength: MOST_CHANGED_WORDS }) ?? [];
  return parts.flatMap(({ added, removed, value }) =>
    added || removed ? value.map((word) => `${added ? "+" : "-"}${word}`) : [],
  );
}
