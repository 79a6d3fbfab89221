import { basename, delimiter, dirname, relative, sep } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { ProjectOptions } from "../commands/common/options.ts";
import type { Shard } from "../model/exploration.ts";
import { DEFAULT_LIMITS, type Limits } from "../model/limits.ts";

/** The flags that several commands share, as commander gives them. */
export interface SharedFlags
  extends Pick<
    ProjectOptions,
    "implementations" | "strict" | "verbose" | "reference" | "baseline" | "updateBaseline" | "parallelImpls"
  > {
  config?: string;
  server?: string[];
  outputDir: string;
  format?: "text" | "json";
  limit?: Partial<Limits>;
}

export function examples(...lines: string[]): string {
  return `\n${lines.length === 1 ? "Example" : "Examples"}:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

/** A list takes spaces or commas, and the flag may be given again. */
export function list(text: string, earlier: string[] = []): string[] {
  const items = text.split(",").flatMap((item) => item.trim() || []);
  if (items.length === 0) throw new InvalidArgumentError("It is empty.");
  return [...earlier, ...items];
}

export function repeatable(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };
}

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000 };
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function milliseconds(text: string): number {
  const [, amount, unit = "ms"] = /^(\d+(?:\.\d+)?)(ms|s|m)?$/.exec(text) ?? [];
  const value = Math.round(Number(amount) * (UNITS[unit] ?? 1));
  if (value >= 1 && value <= LONGEST_TIMER_MS) return value;
  throw new InvalidArgumentError("Give milliseconds, or a time such as 5s or 2m.");
}

export function limit(text: string, earlier: Partial<Limits> = {}): Partial<Limits> {
  const [name = "", value = ""] = text.split("=");
  if (Object.hasOwn(DEFAULT_LIMITS, name))
    return { ...earlier, [name]: wholeNumber(name === "restarts" ? 0 : 1)(value) };
  throw new InvalidArgumentError(`Write NAME=N, where NAME is one of ${Object.keys(DEFAULT_LIMITS).join(", ")}.`);
}

export function registryFlags(command: Command): Command {
  return command
    .option(
      "--config <file>",
      "the registry, or a host's file (default: mcp-rigor.yaml, then configs/implementations.yaml)",
    )
    .option("--server <id=command|url>", "a server that needs no registry; repeatable", repeatable)
    .option("-i, --implementations <ids...>", "only these implementations", list);
}

export function outputFlags(command: Command): Command {
  return command
    .option("--output-dir <dir>", "where the reports go", "test-results")
    .addOption(
      new Option("--format <kind>", "print the report as text, or the findings as JSON")
        .choices(["text", "json"])
        .conflicts("watch"),
    )
    .option("-v, --verbose", "show whole answers and stderr")
    .option("--limit <name=n>", "change a limit; repeatable", limit);
}

export function verdictFlags(command: Command): Command {
  return command
    .option("--strict", "fail on warnings, minor differences and skipped implementations too")
    .option("--reference <id>", "the implementation that defines what is right")
    .option("--baseline <file>", "known failures and accepted differences")
    .option("--update-baseline", "write what fails or differs now to the baseline");
}

export function coverageFlags(command: Command): Command {
  const least = new Option("--min-coverage <percent>", "the same, and the run is inconclusive below this share");
  return command
    .addOption(new Option("--coverage", "measure which lines of each server ran").conflicts("watch"))
    .addOption(least.argParser(percent).conflicts("watch"));
}

function percent(text: string): number {
  if (/^\d+(?:\.\d+)?%?$/.test(text) && Number.parseFloat(text) <= 100) return Number.parseFloat(text);
  throw new InvalidArgumentError("Give a number from 0 to 100.");
}

/** Every flag of a command that starts servers and gives a verdict. */
export function sharedFlags(command: Command): Command {
  return outputFlags(verdictFlags(registryFlags(command)));
}

/** The flags under the library's names. */
export function optionsOf<T extends SharedFlags>({
  server,
  limit: limits,
  format: _,
  ...flags
}: T): Omit<T, "server" | "limit" | "format"> & ProjectOptions {
  return { ...flags, servers: server, limits, program: programWords() };
}

/** What starts this program again, from the same folder. */
function programWords(): string[] {
  // Under npm, the command may be only in the project's own node_modules.
  if (process.env.npm_command) return ["npx", "mcp-rigor"];
  const script = process.argv[1] ?? "";
  const [name, folder] = [basename(script), dirname(script)];
  if (name === "mcp-rigor" && process.env.PATH?.split(delimiter).includes(folder)) return [name];
  const fromHere = relative("", script);
  const path = fromHere.startsWith("..") ? script : `.${sep}${fromHere}`;
  // The script starts with a line that names Node, which only Windows does not read.
  return process.platform === "win32" ? ["node", path] : [path];
}

export function shard(text: string): Shard {
  const [, index = 0, count = 0] = (/^(\d{1,6})\/(\d{1,6})$/.exec(text) ?? []).map(Number);
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError("Write K/N, with K from 1 to N, such as 2/4.");
}
