import { expandText, type Lookup } from "../base/json/placeholders.ts";
import { messageOf, shellLine } from "../base/text/words.ts";
import type { BuildStep, Command } from "../model/command.ts";
import type { Limits } from "../model/limits.ts";
import { StartError } from "../model/session.ts";
import { describeExit } from "./child.ts";
import { environmentOf } from "./environment.ts";
import { runOnce } from "./run-once.ts";

export interface BuildContext {
  lookup: Lookup;
  limits: Limits;
  signal: AbortSignal;
}

const COMMAND_NOT_FOUND = 127;
const INTERRUPTED = "The build was interrupted.";

/** Rejects with a `StartError`, and leaves nothing running either way. */
export async function runBuild(step: BuildStep, { lookup, limits, signal }: BuildContext): Promise<void> {
  if (signal.aborted) throw new StartError({ stage: "build", message: INTERRUPTED });
  const { exit, evidence } = await runOnce(commandOf(step, "build", lookup), {
    timeoutMs: step.timeoutMs,
    signal,
    tailBytes: limits.stderrBytes,
  });
  if (signal.aborted) throw new StartError({ ...evidence, message: INTERRUPTED });
  if (!exit) {
    const message = `The build did not finish in ${step.timeoutMs} ms.`;
    throw new StartError({ ...evidence, message, fix: "Raise the build's timeout, or build it beforehand." });
  }
  if (exit.exitCode === 0) return;
  const missing = exit.exitCode === COMMAND_NOT_FOUND;
  throw new StartError({
    ...evidence,
    message: `The build ${describeExit(exit)}.`,
    fix: missing ? "Install the program that it could not find." : "Run the command in that folder to see all of it.",
    ...(missing && { toolchainMissing: true }),
  });
}

/** It sees all of our environment. Throws a `StartError`. */
export function commandOf({ command, args, cwd, env }: BuildStep, stage: Command["stage"], lookup: Lookup): Command {
  try {
    return {
      stage,
      file: expandText(command, lookup),
      args: args.map((arg) => expandText(arg, lookup)),
      cwd,
      env: environmentOf(env, true, lookup),
    };
  } catch (error) {
    throw new StartError({ stage, message: messageOf(error), command: shellLine([command, ...args]), cwd });
  }
}
