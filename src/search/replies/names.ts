// For a server whose reading cannot be watched: the members that its source and its tool's `outputSchema` name.

import { placesIn } from "../../base/json/places.ts";
import { isObject, keysOf, member } from "../../base/json/value.ts";
import type { Operation } from "../operations.ts";
import { type Draft, keyOfMember } from "./draft.ts";
import type { Hint } from "./hints.ts";

/** As Go, serde, Jackson and .NET tie a field to a member. */
const TAG = /(?:\bjson:|\brename = |\bJsonProperty(?:Name)?\()"([\w@$][\w@.$-]*)/g;
const MOST_NAMES = 40;
const DEEPEST = 3;

export function namesInSource(sources: readonly string[]): string[] {
  return sources.flatMap((source) => [...source.matchAll(TAG)].map(([, name]) => name as string));
}

export function namesInOutput({ name, columns }: Operation): string[] {
  const properties = columns.map((column) => member(column.listedTool(name)?.outputSchema, "properties"));
  return properties.flatMap((members) => (isObject(members) ? keysOf(members) : []));
}

/** As if each name had been read in each reply, and in each object of it that a decoder has asked for. */
export function hintsOfNames(names: readonly string[], { endpoints, read }: Draft): Hint[] {
  const demanded = new Set([...read].filter(({ isRequired }) => isRequired).map(keyOfMember));
  const some = [...new Set(names)].slice(0, MOST_NAMES);
  return endpoints.flatMap(({ match, reply: { json } }, reply) =>
    [...placesIn(json)].flatMap(([at, value]) => {
      const holder = at.at(-1) === 0 ? at.slice(0, -1) : at;
      const isWanted = holder.length === 0 || demanded.has(keyOfMember({ match, at: holder }));
      return isObject(value) && isWanted && at.length <= DEEPEST
        ? some.map((name) => ({ reply, at: [...at, name] }))
        : [];
    }),
  );
}
