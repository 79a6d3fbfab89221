import { entriesOf, type Json, type JsonObject, member, objectFrom } from "../../base/json/value.ts";

/** A change to one of the lists at the top of a file. Indexes are those of the list as it stands. */
export interface ListChange {
  key: string;
  remove?: ReadonlySet<number>;
  /** New values for some keys of an item. An undefined one removes its key. */
  set?: ReadonlyMap<number, Record<string, Json | undefined>>;
  /** New items, by the index that they go before. The list's length stands for its end. */
  insert?: ReadonlyMap<number, JsonObject[]>;
}

export function listAt(root: Json | undefined, key: string): JsonObject[] {
  const list = member(root, key);
  return Array.isArray(list) ? (list as JsonObject[]) : [];
}

/** What the list holds afterwards. */
export function changedList(root: Json | undefined, { key, remove, set, insert }: ListChange): JsonObject[] {
  const items = listAt(root, key);
  const changed = items.flatMap((item, at) => [
    ...(insert?.get(at) ?? []),
    ...(remove?.has(at) ? [] : [withValues(item, set?.get(at))]),
  ]);
  return [...changed, ...(insert?.get(items.length) ?? [])];
}

export function withValues(item: JsonObject, values: Record<string, Json | undefined> | undefined): JsonObject {
  if (!values) return item;
  const entries = [...new Map([...entriesOf(item), ...Object.entries(values)])];
  return objectFrom(entries.filter((entry): entry is [string, Json] => entry[1] !== undefined));
}
