import type { Column } from "../../engine/column.ts";
import { matchesGlob } from "../../verdict/baseline/patterns.ts";
import type { Use } from "../../verdict/surface.ts";
import type { ExploreOptions } from "../common/options.ts";

/** Puts under test the tools that only a client with every capability is listed, unless a filter leaves them out. */
export function capableUses(columns: Column[], { tools = [], excludeTools = [] }: ExploreOptions): Use[] {
  const isAmong = (patterns: string[], name: string): boolean => patterns.some((one) => matchesGlob(one, name));
  return columns
    .flatMap(({ result }) => result.surface?.capable?.tools ?? [])
    .flatMap(({ name }) => (columns.some((column) => column.listedTool(name)) ? [] : String(name)))
    .filter((name) => (tools.length === 0 || isAmong(tools, name)) && !isAmong(excludeTools, name))
    .flatMap((name) => columns.map(({ id }) => ({ item: `tool/${name}`, by: id, skipped: false })));
}
