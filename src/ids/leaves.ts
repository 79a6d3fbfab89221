import { embeddedJson } from "../base/json/parse.ts";
import type { PathKey } from "../base/json/path.ts";
import { entriesOf, isNumber, isObject, type Json, type JsonObject, member } from "../base/json/value.ts";

/** A text or a number somewhere in an answer or an input. */
export interface NamedValue {
  keys: PathKey[];
  /** The nearest key above it. */
  name: string;
  value: Json;
  /** The nearest object above it. */
  holder?: JsonObject;
  /** It is the text of a block, and not JSON. */
  isProse?: boolean;
}

const MOST_ITEMS = 12;

/** What a result says, without the protocol's own wrapping. JSON in a text is read as JSON. */
export function* leavesOf(result: Json, mostItems = MOST_ITEMS): Generator<NamedValue> {
  yield* valuesIn(member(result, "structuredContent"), mostItems, ["structuredContent"]);
  for (const list of ["content", "contents"]) {
    const blocks = member(result, list);
    for (const [at, block] of (Array.isArray(blocks) ? blocks.slice(0, mostItems) : []).entries()) {
      const text = member(block, "text");
      const keys = [list, at, "text"];
      const held = typeof text === "string" ? embeddedJson(text) : undefined;
      if (held !== undefined) yield* valuesIn(held, mostItems, keys);
      else if (typeof text === "string") yield { keys, name: "text", value: text, isProse: true };
    }
  }
}

export function* valuesIn(
  value: Json | undefined,
  mostItems = MOST_ITEMS,
  keys: PathKey[] = [],
  name = "",
  holder?: JsonObject,
): Generator<NamedValue> {
  if (Array.isArray(value)) {
    // What a call has just added is mostly at the end.
    const items = [...value.entries()].slice(-mostItems);
    for (const [at, item] of items) yield* valuesIn(item, mostItems, [...keys, at], name, holder);
  } else if (isObject(value)) {
    for (const [key, item] of entriesOf(value)) yield* valuesIn(item, mostItems, [...keys, key], key, value);
  } else if (typeof value === "string" || isNumber(value)) {
    yield { keys, name, value, holder };
  }
}
