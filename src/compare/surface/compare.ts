import type { Json } from "../../base/json/value.ts";
import type { SurfaceResult } from "../../model/result.ts";
import type { Revision } from "../../model/revision.ts";
import { LISTS, type List, type Surface } from "../../model/surface.ts";
import { byName, entryFacts } from "./entries.ts";
import { quoted, verdictOf } from "./fact.ts";
import { itemFacts } from "./item.ts";
import { serverFacts } from "./server.ts";

/** A row for the server itself, then one for each tool, resource, template and prompt that any of them lists. */
export function compareSurfaces(
  surfaces: readonly { id: string; surface: Surface; revision?: Revision }[],
  reference?: string,
): SurfaceResult[] {
  if (surfaces.length === 0) return [];
  const ids = surfaces.map(({ id }) => id);
  const servers = surfaces.map(({ id, revision, surface: { capabilities, instructions = "" } }) => ({
    id,
    revision,
    value: { capabilities, instructions },
  }));
  return [
    { kind: "server", name: "server", ...verdictOf(ids, serverFacts(servers), reference) },
    ...LISTS.flatMap((list) =>
      compareLists(
        list,
        surfaces.map(({ id, revision, surface }) => ({ id, revision, items: surface[list.key] })),
        reference,
      ),
    ),
  ];
}

/** A row for each name in any of the lists, in order of name. */
export function compareLists(
  list: List,
  lists: readonly { id: string; items: readonly Json[]; revision?: Revision }[],
  reference?: string,
): SurfaceResult[] {
  const ids = lists.map(({ id }) => id);
  return byName(lists, list.identity).map(([name, listed]) => {
    const facts = entryFacts(listed, [], `the ${list.kind} ${quoted(name)}`, (holders, keys) =>
      itemFacts(list, holders, keys),
    );
    return { kind: list.kind, name, ...verdictOf(ids, facts, reference) };
  });
}
