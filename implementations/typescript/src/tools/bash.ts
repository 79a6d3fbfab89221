import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { z } from "zod";
import { TOKEN_VARIABLE } from "../options.ts";
import { Place } from "../place.ts";
import { decodeUtf8 } from "../text.ts";
import { defineTool, integer, Refusal, structuredResult } from "../tool.ts";

// Node gives a child sockets, which Linux cannot open as /dev/stdout or /dev/stderr. Each `cat` puts a pipe between.
const THROUGH_PIPES = 'exec > >(exec cat) 2> >(exec cat >&2); exec bash -c "$1"';

const running = new Set<ChildProcess>();

export const bash = defineTool({
  name: "bash",
  description: "Runs a command with bash.",
  annotations: { readOnlyHint: false },
  inputSchema: z.object({
    command: z.string(),
    cwd: z.string().default("."),
    timeout_ms: integer(1, 60_000).default(10_000),
  }),
  outputSchema: z.object({ exit_code: z.int(), stdout: z.string(), stderr: z.string() }),
  async run({ command, cwd, timeout_ms }, { root, signal }) {
    if (command.includes("\0")) throw new Refusal("Invalid command");
    signal.throwIfAborted();
    const child = spawn("bash", ["-c", THROUGH_PIPES, "bash", command], {
      cwd: Place.inside(root, cwd).directory(),
      env: { ...process.env, [TOKEN_VARIABLE]: undefined },
      stdio: ["ignore", "pipe", "pipe"],
      detached: true,
    });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on("data", (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on("data", (chunk: Buffer) => stderr.push(chunk));
    const exit_code = await exitCode(child, timeout_ms, signal);
    return structuredResult({ exit_code, stdout: decodeOutput(stdout), stderr: decodeOutput(stderr) });
  },
});

/** A command has its own process group, so a signal that ends the server would not reach it. */
export function killCommandsOnExit(): void {
  process.on("exit", () => running.forEach(killGroup));
  for (const name of ["SIGINT", "SIGTERM"] as const) {
    process.on(name, () => process.exit(128 + constants.signals[name]));
  }
}

async function exitCode(child: ChildProcess, timeoutMs: number, cancelled: AbortSignal): Promise<number> {
  const deadline = AbortSignal.timeout(timeoutMs);
  running.add(child);
  try {
    const closed = await once(child, "close", { signal: AbortSignal.any([deadline, cancelled]) });
    const [code, signal] = closed as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } catch (error) {
    killGroup(child);
    throw deadline.aborted ? new Refusal(`Timed out after ${timeoutMs} ms`) : error;
  } finally {
    running.delete(child);
  }
}

function killGroup(child: ChildProcess): void {
  try {
    if (child.pid) process.kill(-child.pid, "SIGKILL");
  } catch {
    // The group has ended already.
  }
  // A process that left the group may still hold these open.
  child.stdout?.destroy();
  child.stderr?.destroy();
}

function decodeOutput(chunks: Buffer[]): string {
  const text = decodeUtf8(Buffer.concat(chunks));
  if (text === undefined) throw new Refusal("Output is not UTF-8");
  return text;
}
