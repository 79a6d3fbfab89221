import type { Command } from "commander";
import { plural } from "../../base/text/words.ts";
import type { RecordResult } from "../../commands/record/record.ts";
import { describeDiagnostic } from "../../model/diagnostic.ts";
import type { Limits } from "../../model/limits.ts";
import { visible } from "../../report/visible.ts";
import { examples, limit, registryFlags, repeatable, wholeNumber } from "../flags.ts";
import { interruption } from "../signals.ts";

interface RecordFlags {
  out: string;
  config?: string;
  server?: string[];
  implementations?: string[];
  name?: string;
  upstream?: string[];
  listen?: number;
  limit?: Partial<Limits>;
}

export function addRecord(program: Command): void {
  const command = program
    .command("record")
    .description("stand between a host and a server, and write what passes as a spec")
    .argument("[command...]", "after --, the server's command or URL")
    .requiredOption("--out <file>", "the spec to write or add to");
  registryFlags(command)
    .option("--name <name>", "of the new test (default: recording)")
    .option("--upstream <name=url>", "pass this upstream on to its real address; repeatable", repeatable)
    .option("--listen <port>", "serve a host that speaks HTTP on this port of loopback; 0 is any", wholeNumber(0))
    .option("--limit <name=n>", "change a limit; repeatable", limit)
    .addHelpText(
      "after",
      examples(
        "mcp-rigor record --out specs/session.yaml -- node server.js",
        "mcp-rigor record --out specs/session.yaml -i python --upstream https://api.example.com",
        "mcp-rigor record --out specs/session.yaml --listen 8808 -- http://localhost:3000/mcp",
      ),
    )
    .action(record);
}

async function record(command: string[], flags: RecordFlags): Promise<void> {
  const { server: servers, upstream: upstreams, limit: limits, ...rest } = flags;
  const signal = interruption();
  // The host reads stdout as the server's.
  const say = (line: string): void => void process.stderr.write(`mcp-rigor record: ${visible(line)}\n`);
  const { runRecord } = await import("../../commands/record/record.ts");
  try {
    const result = await runRecord({
      ...rest,
      ...{ command, servers, upstreams, limits, signal },
      ...{
        stdin: flags.listen === undefined ? process.stdin : undefined,
        stdout: process.stdout,
        stderr: process.stderr,
      },
      onListening: (url) => say(`Point the host at ${url}, and press Ctrl-C when you are done.`),
      onWarning: say,
    });
    for (const line of linesOf(result)) say(line);
    process.exitCode = result.exitCode;
  } finally {
    // A host that is still there would keep us alive, with no server behind us.
    if (flags.listen === undefined) process.stdin.destroy();
  }
}

function linesOf({ file, name, steps, unanswered, unsetVariables, problems }: RecordResult): string[] {
  const lines = problems.map(describeDiagnostic);
  if (steps === 0) lines.push("The host made no call, so nothing was written.");
  else if (name !== undefined) lines.push(`Wrote ${plural(steps, "step")} to ${file}, as the test "${name}".`);
  if (unanswered > 0) lines.push(`Left out ${plural(unanswered, "call")} that got no answer.`);
  if (unsetVariables.length > 0)
    lines.push(`Its secrets were left out. To replay it, set ${unsetVariables.join(", ")}.`);
  return lines;
}
