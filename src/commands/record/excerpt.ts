import { entriesOf, isObject, type Json, objectFrom } from "../../base/json/value.ts";

const MOST_CHARACTERS = 2 * 1024 * 1024;
const LONGEST_TEXT = 1024 * 1024;
const CHARACTERS_PER_VALUE = 16;

/** As much of an answer as is searched for ids: both ends of a long text, and the first items of long lists. */
export function excerptOf(result: Json): Json {
  let room = MOST_CHARACTERS;
  const cut = (value: Json): Json => {
    room -= CHARACTERS_PER_VALUE;
    if (isObject(value)) return objectFrom(entriesOf(value).map(([key, item]) => [key, cut(item)]));
    if (Array.isArray(value)) {
      const items: Json[] = [];
      for (const item of value) if (room > 0 || items.length === 0) items.push(cut(item));
      return items;
    }
    if (typeof value !== "string") return value;
    const end = value.length > LONGEST_TEXT || room < 0 ? LONGEST_TEXT / 16 : value.length;
    const kept = value.length > 2 * end ? `${value.slice(0, end)}\n${value.slice(-end)}` : value;
    room -= kept.length;
    // A slice would keep the whole message alive.
    return structuredClone(kept);
  };
  return cut(result);
}
