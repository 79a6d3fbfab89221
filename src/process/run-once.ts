import type { Command } from "../model/command.ts";
import type { Diagnosis } from "../model/session.ts";
import { type Exit, startChild } from "./child.ts";
import { onAbort, within } from "./wait.ts";

export interface RunOnceOptions {
  timeoutMs: number;
  signal: AbortSignal;
  /** How much of the end of its output is kept as evidence. */
  tailBytes: number;
  /** Takes stdout, which is otherwise part of that output. */
  onStdout?(chunk: Buffer): void;
}

export interface Ran {
  /** Absent where it had to be stopped. */
  exit?: Exit;
  evidence: Omit<Diagnosis, "message">;
}

/** Runs a command to its end, and leaves nothing of it running. Rejects with a `StartError` if it cannot be started. */
export async function runOnce(command: Command, options: RunOnceOptions): Promise<Ran> {
  const { timeoutMs, signal, tailBytes, onStdout } = options;
  const child = await startChild(command, tailBytes, true);
  if (onStdout) child.stdout.on("data", onStdout);
  else child.tailStdout();
  child.stdin.end();

  const forget = onAbort(signal, () => void child.stop(false));
  const exit = signal.aborted ? undefined : await within(timeoutMs, child.exited);
  const evidence = child.evidence();
  forget();
  await child.stop(false);
  return { exit, evidence };
}
