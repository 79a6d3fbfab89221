import type { MatrixOptions } from "./options.ts";

/** The command that runs these specs again, without what selects cases. There is none for objects. */
export function rerunOf(options: MatrixOptions): string[] | undefined {
  const { program = ["mcp-rigor"], specs = [], config, servers = [], limits = {} } = options;
  if (options.connect || typeof config === "object" || specs.some((spec) => typeof spec !== "string")) return undefined;
  const flags: [string, string | number | undefined][] = [
    ["--config", config],
    ...servers.map((server): [string, string] => ["--server", server]),
    ["-i", options.implementations?.join(",")],
    ["--reference", options.reference],
    ["--baseline", options.baseline],
    ["--against", options.against],
    ["--isolation", options.isolation],
    ["--timeout", options.timeoutMs],
    ["--repeat", options.repeat],
    ...Object.entries(limits).map(([name, value]): [string, string] => ["--limit", `${name}=${value}`]),
  ];
  const words = flags.flatMap(([flag, value]) => (value === undefined ? [] : [flag, String(value)]));
  return [...program, "test", ...(specs as string[]), ...words];
}

/** A job's command, made to run on these implementations and not on the job's own. */
export function rerunOn(rerun: string[] | undefined, ids: string[]): string[] | undefined {
  const at = rerun?.indexOf("-i") ?? -1;
  return rerun && at !== -1 ? rerun.with(at + 1, ids.join(",")) : rerun;
}
