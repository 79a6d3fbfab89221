import { parse, TomlError } from "smol-toml";
import { isObject, member } from "../../base/json/value.ts";
import { escapePattern } from "../../base/text/pattern.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Limits } from "../../model/limits.ts";
import type { Holder, Parsed } from "./document.ts";
import { jsonFrom } from "./object.ts";
import { slipAt } from "./slips.ts";
import type { TextFile } from "./text-file.ts";

/** The parser keeps no places, so only the table of each server gets one. Throws a `UsageError`. */
export function parseTomlFile(file: TextFile, limits: Limits): Parsed {
  const value = jsonFrom({ mcp_servers: tablesOf(file).mcp_servers }, limits, `${file.file}: `);
  const servers = member(value, "mcp_servers");
  const starts = new Map<Holder, number>();
  for (const [name, server] of isObject(servers) ? Object.entries(servers) : []) {
    const at = file.text.search(new RegExp(`\\[\\s*mcp_servers\\.["']?${escapePattern(name)}["']?\\s*\\]`));
    if (isObject(server) && at !== -1) starts.set(server, at);
  }
  return { value, offsetOf: (holder) => starts.get(holder) };
}

function tablesOf(file: TextFile): Record<string, unknown> {
  try {
    return parse(file.text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const linesBefore = file.text.split("\n", error.line - 1);
    const offset = linesBefore.reduce((sum, line) => sum + line.length + 1, error.column - 1);
    const cause = `${error.message.split("\n")[0]}.`;
    throw new UsageError(slipAt(file, offset) ?? file.problemAt(offset, cause, "Correct the TOML here."));
  }
}
