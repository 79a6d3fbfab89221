// A GraphQL request says what its reply must hold, which serves where no probe can watch what is read.

import { type FieldNode, Kind, parse, type SelectionSetNode } from "graphql";
import { attempt } from "../../base/attempt.ts";
import type { PathKey } from "../../base/json/path.ts";
import { valueAt } from "../../base/json/places.ts";
import { type Json, member } from "../../base/json/value.ts";
import type { SentRequest } from "../../model/upstream.ts";
import { kindByName } from "./guesses.ts";
import type { Hint } from "./hints.ts";

/** A field with one of these is a page of a list, and no list itself. */
const OF_A_CONNECTION = ["nodes", "edges", "items", "pageInfo"];
const MOST_FIELDS = 300;

interface Query {
  selection: SelectionSetNode;
  fragments: Map<string, SelectionSetNode>;
}

export function isGraphql(request: SentRequest): boolean {
  return queryOf(request) !== undefined;
}

/** As if each field that it asks for had been read. `json` is the present reply, whose lists stay lists. */
export function hintsOfQuery(request: SentRequest, reply: number, json: Json | undefined): Hint[] {
  const query = queryOf(request);
  if (!query) return [];
  const hints: Hint[] = [{ reply, at: ["data"], type: "object" }];
  // The outermost come first, and fragments may hold one another without end.
  const open: [PathKey[], FieldNode[]][] = [[["data"], fieldsOf(query.selection, query)]];
  for (const [above, fields] of open) {
    for (const { alias, name, selectionSet } of fields) {
      if (hints.length >= MOST_FIELDS) return hints;
      const at = [...above, (alias ?? name).value];
      const below = selectionSet ? fieldsOf(selectionSet, query) : [];
      const present = valueAt(json, at);
      const seemsAList = kindByName(at) === "array" && !below.some((one) => OF_A_CONNECTION.includes(one.name.value));
      const isList = typeof present === "object" && present !== null ? Array.isArray(present) : seemsAList;
      hints.push({ reply, at, ...(selectionSet && { type: isList ? "array" : "object" }) });
      if (selectionSet) open.push([isList ? [...at, 0] : at, below]);
    }
  }
  return hints;
}

function queryOf({ body, query }: SentRequest): Query | undefined {
  const text = member(body, "query") ?? query.query;
  const definitions = typeof text === "string" ? (attempt(() => parse(text))?.definitions ?? []) : [];
  const selection = definitions.find((one) => one.kind === Kind.OPERATION_DEFINITION)?.selectionSet;
  const fragments = definitions.flatMap((one) =>
    one.kind === Kind.FRAGMENT_DEFINITION ? [[one.name.value, one.selectionSet] as const] : [],
  );
  return selection && { selection, fragments: new Map(fragments) };
}

function fieldsOf({ selections }: SelectionSetNode, query: Query, spread: string[] = []): FieldNode[] {
  return selections.flatMap((one) => {
    if (one.kind === Kind.FIELD) return one;
    if (one.kind === Kind.INLINE_FRAGMENT) return fieldsOf(one.selectionSet, query, spread);
    const fragment = spread.includes(one.name.value) ? undefined : query.fragments.get(one.name.value);
    return fragment ? fieldsOf(fragment, query, [...spread, one.name.value]) : [];
  });
}
