import { type JsonObject, member } from "../../base/json/value.ts";
import { suggest } from "../../base/text/words.ts";
import type { Column } from "../../engine/column.ts";
import { UsageError } from "../../model/diagnostic.ts";

export interface Choice {
  tool: string;
  /** Those that list it, and their entries for it. */
  columns: Column[];
  entries: JsonObject[];
  /** Some implementation does not promise that it only reads. */
  writes: boolean;
  leftOut?: string;
}

/** Every listed tool, or the named ones, with the reason for each that may not be called. */
export function chooseTools(columns: readonly Column[], named: readonly string[] = []): Choice[] {
  const started = columns.filter(({ server }) => server);
  const names = started.flatMap(({ result }) => result.surface?.tools ?? []).map(({ name }) => name);
  const listed = [...new Set(names.filter((name) => typeof name === "string"))];
  const unknown = named.filter((tool) => !listed.includes(tool));
  // A server that did not start may be the one that has it, and that is the fault to report.
  if (unknown.length > 0 && !columns.some(({ result }) => result.status === "error")) {
    throw new UsageError(
      unknown.map((tool) => ({ message: `No server lists the tool "${tool}".`, fix: suggest(tool, listed) })),
    );
  }
  return listed
    .filter((tool) => named.length === 0 || named.includes(tool))
    .map((tool) => {
      const having = started.filter((column) => column.listedTool(tool));
      const entries = having.map((column) => column.listedTool(tool) as JsonObject);
      const unmarked = having.filter((_, at) => member(entries[at]?.annotations, "readOnlyHint") !== true);
      const by = unmarked.length < having.length ? ` by ${unmarked.map(({ id }) => id).join(", ")}` : "";
      const isBarred = unmarked.length > 0 && !named.includes(tool);
      const leftOut = isBarred ? `not marked readOnlyHint${by}; name a tool with --tools to call it anyway` : undefined;
      return { tool, columns: having, entries, writes: unmarked.length > 0, leftOut };
    });
}
