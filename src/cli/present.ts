import { existsSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import type { Reporter } from "../model/event.ts";
import type { RunResult } from "../model/result.ts";
import { findingsJson } from "../report/findings-json.ts";
import { renderAnnotations } from "../report/github.ts";
import { createProgress } from "../report/terminal/progress.ts";
import { renderResult } from "../report/terminal/result.ts";
import { wantsColor } from "../report/terminal/style.ts";
import { visible } from "../report/visible.ts";
import type { SharedFlags } from "./flags.ts";
import { stdoutLook } from "./look.ts";
import { interruption } from "./signals.ts";

export interface Hooks {
  signal: AbortSignal;
  reporters: Reporter[];
}

type Flags = Pick<SharedFlags, "outputDir" | "verbose" | "format">;

/** Runs a command with progress on stderr and its report on stdout, and sets the exit code. */
export async function present(
  flags: Flags,
  run: (hooks: Hooks) => Promise<RunResult>,
  signal = interruption(),
): Promise<RunResult> {
  // By default V8 inlines so much that compiling takes nearly as long as a run of 10,000 cells, on cores that servers need.
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=100");
  const { stderr, env } = process;
  const tty = stderr.isTTY === true && !env.CI && env.TERM !== "dumb";
  const progress = createProgress({ stream: stderr, tty, color: wantsColor(stderr, env) });
  try {
    const reporters = [progress, printer(flags)].map(({ onEvent }) => ({ onEvent, ignoresCases: true }));
    const result = await run({ signal, reporters });
    process.exitCode = result.exitCode;
    return result;
  } finally {
    await progress.stop();
  }
}

function printer({ outputDir, verbose, format }: Flags): Reporter {
  const { stdout, env } = process;
  return {
    onEvent(event) {
      if (event.type !== "run-finished") return;
      if (format === "json") return void stdout.write(findingsJson(event.result));
      const page = join(outputDir, "report.html");
      if (env.GITHUB_ACTIONS === "true") stdout.write(renderAnnotations(event.result, env.GITHUB_WORKSPACE));
      stdout.write(`\n${renderResult(event.result, { ...stdoutLook(), verbose })}`);
      if (existsSync(page)) stdout.write(`Dashboard: ${visible(page)}\n`);
    },
  };
}
