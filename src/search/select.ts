import picomatch from "picomatch";
import type { Json, JsonObject } from "../base/json/value.ts";
import { suggest } from "../base/text/words.ts";
import type { Column } from "../engine/column.ts";
import { UsageError } from "../model/diagnostic.ts";
import type { ExploredTool } from "../model/exploration.ts";
import { seemsToRunCode } from "./guards/runs-code.ts";
import { readOnlyHint, refuseUnsafeWrites, whyItMayWrite } from "./guards/writes.ts";

export interface ToolSelection {
  tools?: string[];
  excludeTools?: string[];
  writes?: boolean;
}

export interface Choice {
  tool: string;
  /** Those that list it, and their entries for it. */
  columns: Column[];
  entries: JsonObject[];
  /** Some implementation does not promise that it only reads. */
  writes: boolean;
  /** No server lists it but to a client with every capability. */
  circumstance?: "client";
  leftOut?: string;
  leftOutBy?: ExploredTool["leftOutBy"];
}

/** The tools of each server. */
type Listings = ReadonlyMap<Column, JsonObject[]>;

const NAME_IT = "name a tool with --tools to call it anyway";

/** Every listed tool, or the selected ones, with the reason for each that may not be called. */
export function chooseTools(columns: readonly Column[], selection: ToolSelection = {}): Choice[] {
  const { tools: wanted = [], excludeTools: unwanted = [] } = selection;
  const started = columns.filter(({ server }) => server);
  const isPlain = (name: Json | undefined): boolean => started.some((column) => column.listedTool(name));
  const listings = new Map(
    started.map((column) => {
      const { tools = [], capable } = column.result.surface ?? {};
      return [column, [...tools, ...(capable?.tools ?? []).filter(({ name }) => !isPlain(name))]];
    }),
  );
  // A server that did not start may be the one that has it, and that is the fault to report.
  if (!columns.some(({ result }) => result.status === "error"))
    refuseUnknown([...wanted, ...unwanted], namesIn(listings));
  return chooseAmong(listings, selection).map((one) => (isPlain(one.tool) ? one : { ...one, circumstance: "client" }));
}

function namesIn(listings: Listings): string[] {
  const names = [...listings.values()].flat().map(({ name }) => name);
  return [...new Set(names.filter((name) => typeof name === "string"))];
}

/** The same for these lists. Throws a `UsageError` where `--writes` is not safe. */
export function chooseAmong(listings: Listings, selection: ToolSelection): Choice[] {
  const { tools: wanted = [], excludeTools: unwanted = [] } = selection;
  const [started, listed] = [[...listings.keys()], namesIn(listings)];
  const isAmong = (patterns: string[], tool: string): boolean =>
    patterns.some((pattern) => toolsMatching(pattern, listed).includes(tool));
  const unlockedByWrites: Choice[] = [];

  const choices = listed.map((tool): Choice => {
    const entryOf = (column: Column) => listings.get(column)?.find(({ name }) => name === tool);
    const having = started.filter(entryOf);
    const entries = having.map(entryOf) as JsonObject[];
    const choice = { tool, columns: having, entries, writes: entries.some((entry) => readOnlyHint(entry) !== true) };
    const leftOut = (leftOutBy: Choice["leftOutBy"], reason: string): Choice => ({
      ...choice,
      leftOut: reason,
      leftOutBy,
    });

    if (wanted.length > 0 && !isAmong(wanted, tool)) return leftOut("filter", "not named by --tools");
    if (unwanted.includes(tool)) return leftOut("filter", "excluded by --exclude-tools");
    if (wanted.includes(tool)) return choice;
    if (isAmong(unwanted, tool)) return leftOut("filter", "excluded by --exclude-tools");
    if (entries.some(seemsToRunCode)) return leftOut("runs-code", `seems to run commands or code; ${NAME_IT}`);
    const doubt = whyItMayWrite(
      having.map(({ implementation }) => implementation),
      entries,
    );
    if (doubt === undefined) return choice;
    if (!selection.writes) return leftOut("writes", `${doubt}; pass --writes, or ${NAME_IT}`);
    unlockedByWrites.push(choice);
    return choice;
  });

  if (unlockedByWrites.length > 0) {
    refuseUnsafeWrites(
      started.map(({ implementation }) => implementation),
      unlockedByWrites.map(({ tool }) => tool),
    );
  }
  return choices;
}

/** A tool's own name is never read as a glob. */
function toolsMatching(pattern: string, listed: string[]): string[] {
  if (pattern === "" || listed.includes(pattern)) return listed.filter((tool) => tool === pattern);
  const matches = picomatch(pattern, { bash: true, dot: true, nonegate: true });
  return listed.filter((tool) => matches(tool));
}

/** A misspelt exclusion would leave the real tool in. */
function refuseUnknown(patterns: string[], listed: string[]): void {
  const unknown = patterns.filter((pattern) => toolsMatching(pattern, listed).length === 0);
  if (unknown.length === 0) return;
  throw new UsageError(
    unknown.map((pattern) => ({
      message: `No server lists ${/[*?[{]/.test(pattern) ? "a tool that matches" : "the tool"} "${pattern}".`,
      fix: suggest(pattern, listed),
    })),
  );
}
