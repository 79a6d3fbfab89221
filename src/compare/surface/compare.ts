import type { Json } from "../../base/json/value.ts";
import type { SurfaceResult } from "../../model/result.ts";
import type { Revision } from "../../model/revision.ts";
import { LISTS, type List, type Surface } from "../../model/surface.ts";
import { byName, entryFacts, type Listed } from "./entries.ts";
import { type Fact, isDisputed, quoted, verdictOf } from "./fact.ts";
import { itemFacts } from "./item.ts";
import { serverFacts } from "./server.ts";

interface ColumnSurface {
  id: string;
  surface: Surface;
  revision?: Revision;
}

interface ColumnList extends Listed {
  /** What a client with every capability is listed, where one has asked. */
  capable?: readonly Json[];
}

/** A row for the server itself, then one for each tool, resource, template and prompt that any of them lists. */
export function compareSurfaces(surfaces: readonly ColumnSurface[], reference?: string): SurfaceResult[] {
  if (surfaces.length === 0) return [];
  const ids = surfaces.map(({ id }) => id);
  const servers = surfaces.map(({ id, revision, surface: { capabilities, instructions = "" } }) => ({
    id,
    revision,
    value: { capabilities, instructions },
  }));
  return [
    { kind: "server", name: "server", ...verdictOf(ids, serverFacts(servers), reference) },
    ...LISTS.flatMap((list) => compareLists(list, listsOf(list, surfaces), reference)),
  ];
}

export function listsOf({ key }: List, surfaces: readonly ColumnSurface[]): ColumnList[] {
  return surfaces.map(({ id, revision, surface }) => ({
    id,
    revision,
    items: surface[key],
    capable: surface.capable && (surface.capable[key] ?? surface[key]),
  }));
}

/** A row for each name in any of the lists, in order of name. */
export function compareLists(list: List, lists: readonly ColumnList[], reference?: string): SurfaceResult[] {
  const ids = lists.map(({ id }) => id);
  const factsByName = (listed: readonly Listed[]): Map<string, Fact[]> =>
    new Map(
      byName(listed, list.identity).map(([name, same]) => [
        name,
        entryFacts(same, [], `the ${list.kind} ${quoted(name)}`, (holders, keys) => itemFacts(list, holders, keys)),
      ]),
    );
  const plain = factsByName(lists);
  const asked = lists.flatMap(({ capable, ...rest }) => (capable ? { ...rest, items: capable } : []));
  const isOtherwise = lists.some(({ items, capable = items }) => capable !== items);
  const capable = factsByName(isOtherwise ? asked : []);
  return [...new Set([...plain.keys(), ...capable.keys()])].sort().map((name) => {
    const facts = plain.get(name) ?? [];
    const told = new Set(facts.filter(isDisputed).map(contentOf));
    const more = (capable.get(name) ?? []).filter((fact) => isDisputed(fact) && !told.has(contentOf(fact)));
    return { kind: list.kind, name, ...verdictOf(ids, [...facts, ...more.map(forCapableClient)], reference) };
  });

  /** What a fact says of the columns that were asked by both clients. */
  function contentOf({ keys, kind, statements }: Fact): string {
    return JSON.stringify([keys, kind, statements.filter(({ id }) => asked.some((one) => one.id === id))]);
  }
}

function forCapableClient({ subject, message, ...fact }: Fact): Fact {
  const client = "for a client with every capability";
  return { ...fact, subject: `${client}, ${subject}`, message: message && `${message}, ${client}` };
}
