import { canonicalJson } from "../../../base/json/stringify.ts";
import { type Json, omit } from "../../../base/json/value.ts";
import { dialectOf } from "../../../json-schema/check/dialect.ts";
import { mapSchemas } from "../../../json-schema/check/walk.ts";
import { type Fact, isDisputed } from "../fact.ts";
import { branchesOf } from "./below.ts";
import { budgetOf, TooComplexError } from "./budget.ts";
import { withUnionsNarrowed } from "./gained-choice.ts";
import { nodesOf, rank, type SchemaNode } from "./graph.ts";
import { factsAt, type SchemaPlace } from "./place.ts";
import { SchemaReader } from "./read.ts";

export interface HeldSchema {
  id: string;
  schema: Json;
}

type Root = Pick<SchemaPlace, "keys" | "role">;

const MOST_PLACES_BY_EVERY_PATH = 2000;
const MOST_PLACES = 20_000;

/** Where the schemas part in meaning. */
export function schemaFacts(schemas: readonly HeldSchema[], root: Root): Fact[] {
  if (new Set(schemas.map(({ schema }) => canonicalJson(schema))).size < 2) return [];
  return withinBudget(() => factsByMeaning(schemas, root)) ?? [asWritten(schemas, root, () => true)];
}

function withinBudget<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof TooComplexError) return undefined;
    throw error;
  }
}

function factsByMeaning(schemas: readonly HeldSchema[], root: Root): Fact[] {
  const graphs = schemas.map(({ id, schema }) => {
    const reader = new SchemaReader(schema);
    return { id, reader, nodes: nodesOf(reader) };
  });
  const [anything] = nodesOf(new SchemaReader(true));
  rank([anything, ...graphs.flatMap(({ nodes }) => nodes)]);
  const start: SchemaPlace = {
    ...root,
    name: "",
    inCondition: false,
    holders: graphs.map(({ id, nodes }) => ({ id, node: nodes[0] })),
  };
  // A definition used twice differs in two places. Where that would be too many, each is shown at its nearest only.
  const facts = withinBudget(() => walk(start, anything, "every path")) ?? walk(start, anything, "nearest path");
  const doubtful = graphs.filter(({ reader }) => !reader.understoodAll).map(({ id }) => id);
  return doubtful.length > 0 ? [...facts, asWritten(schemas, root, (id) => doubtful.includes(id))] : facts;
}

interface Visit {
  place: SchemaPlace;
  parent?: Visit;
  contents?: string;
}

function walk(start: SchemaPlace, anything: SchemaNode, reach: "every path" | "nearest path"): Fact[] {
  const spend = budgetOf(reach === "every path" ? MOST_PLACES_BY_EVERY_PATH : MOST_PLACES);
  const facts: Fact[] = [];
  const entered = new Set<string>();
  const queue: Visit[] = [{ place: start }];
  for (const visit of queue) {
    const narrowed = withUnionsNarrowed(visit.place);
    for (const fact of factsAt(narrowed)) if (isDisputed(fact)) facts.push(fact);
    visit.contents = contentsOf(visit.place);
    if (reach === "every path" ? repeatsAncestor(visit) : entered.has(visit.contents)) continue;
    entered.add(visit.contents);
    for (const branch of branchesOf(narrowed, anything)) {
      spend(0.1);
      facts.push(...branch.facts.filter(isDisputed));
      for (const place of branch.places.filter(({ holders }) =>
        holders.some(({ node }) => node.rank !== holders[0]?.node.rank),
      )) {
        spend(1 + place.keys.length / 20);
        queue.push({ place, parent: visit });
      }
    }
  }
  return facts;
}

/** Equal for two places below which the same differences lie, such as a tree and its nullable subtree. */
function contentsOf({ holders, inCondition }: SchemaPlace): string {
  const contents = holders.map(({ id, node: { values, children, choices, required } }) => [
    id,
    [values.has("object"), values.has("array")],
    [...required].sort(),
    [...children].map(([slot, child]) => [slot, child.rank]),
    [...choices].map(([keyword, list]) => [keyword, list.map((choice) => choice.rank).sort()]),
  ]);
  return JSON.stringify([inCondition, contents]);
}

function repeatsAncestor(visit: Visit): boolean {
  for (let above = visit.parent; above; above = above.parent) if (above.contents === visit.contents) return true;
  return false;
}

function asWritten(schemas: readonly HeldSchema[], { keys, role }: Root, applies: (id: string) => boolean): Fact {
  return {
    keys,
    kind: "value",
    subject: `the ${role} schema, compared as written,`,
    statements: schemas.map(({ id, schema }) => {
      if (!applies(id)) return { id, value: "(compared by meaning)" };
      const dialect = dialectOf(schema);
      const without = (...keywords: string[]): string =>
        `${dialect ?? "unknown dialect"} ${canonicalJson(mapSchemas(schema, (part) => omit(part, ...keywords)))}`;
      const cosmetic = ["title", "$comment", ...(dialect ? ["$schema"] : [])];
      return { id, value: without(...cosmetic), essence: without(...cosmetic, "description") };
    }),
  };
}
