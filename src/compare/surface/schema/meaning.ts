import { compareNumbers } from "../../../base/json/decimal.ts";
import type { PathKey } from "../../../base/json/path.ts";
import { jsonEquals } from "../../../base/json/stringify.ts";
import type { Json, JsonNumber, JsonType } from "../../../base/json/value.ts";
import { LOWER_BOUNDS, NEIGHBOURS, TYPE_OF_KEYWORD, UPPER_BOUNDS } from "./keywords.ts";
import { ALL_VALUES, commonValues, membersOf, typeText, type Values } from "./values.ts";

/**
 * One schema with its spelling taken out. `values` alone says whether null is allowed, and the rest speaks only of
 * other values, so "X or null" is X with one more type.
 */
export interface Meaning {
  values: Values;
  notes: Map<string, Json>;
  /** By slot. */
  constraints: Map<string, Json>;
  required: Set<string>;
  /** By slot, the subschemas for what a value holds. They are read later, since they may lead back here. */
  children: Map<string, Json>;
  /** By keyword, the subschemas for the value itself. */
  parts: Map<string, Meaning[]>;
  /** Keywords that cannot be judged. */
  written: Map<string, Json>;
  /** It rests on a schema that is out of reach, so `values` may allow too much. */
  opaque: boolean;
}

/** A keyword, or one name or index under it, as a key for maps. */
export function slotOf(keyword: string, key?: PathKey): string {
  return JSON.stringify(key === undefined ? [keyword] : [keyword, key]);
}

export function keysOfSlot(slot: string): [keyword: string, key?: PathKey] {
  return JSON.parse(slot);
}

export function typeOfSlot(slot: string): JsonType | undefined {
  return TYPE_OF_KEYWORD.get(keysOfSlot(slot)[0]);
}

export function meaningOf(values: Values = ALL_VALUES): Meaning {
  return {
    values,
    notes: new Map(),
    constraints: new Map(),
    required: new Set(),
    children: new Map(),
    parts: new Map(),
    written: new Map(),
    opaque: false,
  };
}

/** Whether it says more about values of this type than `values` does. */
export function restricts(meaning: Meaning, type: JsonType): boolean {
  if (type === "object" && meaning.required.size > 0) return true;
  return [...meaning.constraints.keys(), ...meaning.children.keys()].some((slot) => typeOfSlot(slot) === type);
}

export function allowsEvery(meaning: Meaning, type: JsonType): boolean {
  const { values, notes, parts, written } = meaning;
  return values.get(type) === "all" && notes.size + parts.size + written.size === 0 && !restricts(meaning, type);
}

export function allowsAnything(meaning: Meaning): boolean {
  return [...ALL_VALUES.keys()].every((type) => allowsEvery(meaning, type));
}

export function sameValues(a: Values, b: Values): boolean {
  return typeText(a) === typeText(b) && String(membersOf(a)) === String(membersOf(b));
}

/** Drops what it says about types that it refuses anyway. */
export function pruned(meaning: Meaning): Meaning {
  const applies = ([slot]: [string, Json]): boolean => meaning.values.has(typeOfSlot(slot) as JsonType);
  return {
    ...meaning,
    constraints: new Map([...meaning.constraints].filter(applies)),
    children: new Map([...meaning.children].filter(applies)),
    required: meaning.values.has("object") ? meaning.required : new Set(),
  };
}

/** What both allow. The outer one's notes win, as they do when a generator inlines a definition. */
export function intersect(outer: Meaning, inner: Meaning): Meaning {
  if (allowsAnything(outer)) return inner;
  const values = commonValues(outer.values, inner.values);
  const opaque = outer.opaque || inner.opaque;
  const allOf = new Set(outer.parts.get("allOf"));
  const constraints = mergedConstraints(outer, inner);
  if (!constraints || collides(outer, inner) || collides(inner, outer)) {
    return pruned({ ...outer, values, opaque, parts: new Map(outer.parts).set("allOf", [...allOf.add(inner)]) });
  }
  for (const part of inner.parts.get("allOf") ?? []) allOf.add(part);
  const parts = new Map([...inner.parts, ...outer.parts]);
  if (allOf.size > 0) parts.set("allOf", [...allOf]);
  return pruned({
    values,
    notes: new Map([...inner.notes, ...outer.notes]),
    constraints,
    required: new Set([...inner.required, ...outer.required]),
    children: new Map([...inner.children, ...outer.children]),
    parts,
    written: new Map([...inner.written, ...outer.written]),
    opaque,
  });
}

function mergedConstraints(outer: Meaning, inner: Meaning): Map<string, Json> | undefined {
  const merged = new Map(outer.constraints);
  for (const [slot, operand] of inner.constraints) {
    const other = merged.get(slot);
    const [keyword] = keysOfSlot(slot);
    const direction = Number(LOWER_BOUNDS.has(keyword)) - Number(UPPER_BOUNDS.has(keyword));
    if (other === undefined || jsonEquals(other, operand)) merged.set(slot, operand);
    else if (direction === 0) return undefined;
    else if (compareNumbers(operand as JsonNumber, other as JsonNumber) * direction > 0) merged.set(slot, operand);
  }
  return merged;
}

function keywordsOf({ constraints, children, parts }: Meaning): Set<string> {
  return new Set([...[...constraints.keys(), ...children.keys()].map((slot) => keysOfSlot(slot)[0]), ...parts.keys()]);
}

function collides(a: Meaning, b: Meaning): boolean {
  const [ours, theirs] = [keywordsOf(a), keywordsOf(b)];
  return (
    [...a.children.keys()].some((slot) => b.children.has(slot)) ||
    [...a.parts.keys()].some((keyword) => keyword !== "allOf" && b.parts.has(keyword)) ||
    [...a.written.keys()].some((keyword) => b.written.has(keyword)) ||
    [...NEIGHBOURS].some(
      ([keyword, read]) => ours.has(keyword) && [keyword, ...read].some((other) => theirs.has(other)),
    )
  );
}
