import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import type { Command } from "../model/command.ts";
import type { Diagnosis } from "../model/session.ts";
import { describeCommand, isInstalled, spawnError } from "./command.ts";
import { IS_WINDOWS } from "./environment.ts";
import { Tail } from "./tail.ts";
import { ProcessTree } from "./tree.ts";
import { pause, within } from "./wait.ts";
import { guard, startWatchdog } from "./watchdog.ts";

export type Exit = Pick<Diagnosis, "exitCode" | "signal">;

const EOF_GRACE_MS = 1000;
const SIGNAL_GRACE_MS = [
  ["SIGTERM", 1000],
  ["SIGKILL", 500],
] as const;
const EXECA_OPTIONS = { extendEnv: false, cleanup: false, buffer: false, reject: false };
const DRAIN_MS = 200;
const SURVEY_EVERY_MS = 10;

export function describeExit({ exitCode, signal }: Exit): string {
  return signal ? `was ended by ${signal}` : `exited with code ${exitCode}`;
}

/**
 * Runs a command without a shell, as the leader of a new process group. Rejects with a `StartError`.
 *
 * Loading execa takes longer than most servers take to start, so they go through it only on Windows, where `npx` and
 * its like are .cmd shims that need cmd.exe and its quoting.
 */
export async function startChild(command: Command, tailBytes: number, throughExeca = IS_WINDOWS): Promise<Child> {
  try {
    // execa hands what it cannot find to cmd.exe too, and that hides the cause.
    if (IS_WINDOWS && !isInstalled(command)) throw Object.assign(new Error("not found"), { code: "ENOENT" });
    const execa = throughExeca && (await import("execa")).execa;
    const { file, args, cwd, env } = command;
    // Windows has no groups to signal, and would open a console for a detached process.
    const options = { cwd, env, detached: !IS_WINDOWS };
    startWatchdog();
    const startedAt = performance.now();
    const subprocess = execa ? execa(file, args, { ...options, ...EXECA_OPTIONS }) : spawn(file, args, options);
    if (subprocess.pid === undefined) throw execa ? await subprocess : (await once(subprocess, "error"))[0];
    return new Child(command, subprocess as ChildProcessWithoutNullStreams, startedAt, tailBytes);
  } catch (cause) {
    throw spawnError(command, cause);
  }
}

/** A running command and its descendants. */
export class Child {
  readonly pid: number;
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Settles once the leader has exited and what it wrote has been read. */
  readonly exited: Promise<Exit>;
  readonly #command: Command;
  readonly #tail: Tail;
  readonly #tree: ProcessTree;
  readonly #leaderExited: Promise<Exit>;
  readonly #unguard: () => void;
  readonly #killLeader: () => void;
  #exit: Exit | undefined;
  #stopped: Promise<void> | undefined;

  constructor(command: Command, subprocess: ChildProcessWithoutNullStreams, startedAt: number, tailBytes: number) {
    this.pid = subprocess.pid as number;
    this.#unguard = guard(this.pid);
    this.#killLeader = () => subprocess.on("error", () => {}).kill("SIGKILL");
    this.#command = command;
    this.#tree = new ProcessTree(this.pid, startedAt);
    this.#tail = new Tail(tailBytes);
    this.stdin = subprocess.stdin.on("error", () => {});
    this.stdout = subprocess.stdout;
    this.stderr = subprocess.stderr.on("data", (chunk: Buffer) => this.#tail.push(chunk));
    const drained = new Promise((resolve) => subprocess.once("close", resolve));
    this.#leaderExited = new Promise((resolve) => {
      subprocess.once("exit", (exitCode, signal) => {
        this.#exit = signal ? { signal } : { exitCode: exitCode ?? 0 };
        resolve(this.#exit);
      });
    });
    // A child that it left behind may hold the pipes open for ever.
    this.exited = this.#leaderExited.then((exit) => within(DRAIN_MS, drained).then(() => exit));
  }

  get exit(): Exit | undefined {
    return this.#exit;
  }

  /** Adds stdout to the tail, where it carries no messages. */
  tailStdout(): void {
    this.stdout.on("data", (chunk: Buffer) => this.#tail.push(chunk));
  }

  get tailPosition(): number {
    return this.#tail.position;
  }

  tail(since?: number): string {
    return this.#tail.text(since);
  }

  /** What ran and where, how it exited if it has, and what it said. */
  evidence(): Omit<Diagnosis, "message"> {
    const stderr = this.tail();
    return { ...describeCommand(this.#command), ...this.#exit, ...(stderr && { stderr }) };
  }

  /** Closes stdin, then sends SIGTERM and SIGKILL to whatever is left. `patient` gives it time to notice the first. */
  stop(patient: boolean): Promise<void> {
    this.#stopped ??= this.#stop(patient);
    return this.#stopped;
  }

  async #stop(patient: boolean): Promise<void> {
    await this.#tree.survey();
    this.stdin.end();
    if (patient) await within(EOF_GRACE_MS, this.#leaderExited);
    let running = await this.#running();
    for (const [signal, graceMs] of SIGNAL_GRACE_MS) {
      if (!running) break;
      await this.#tree.signal(signal);
      running = await this.#outlives(graceMs);
    }
    // Where the tree could not be ended, as without taskkill, a leader that lives on would keep us from exiting.
    if (!this.#exit) this.#killLeader();
    this.#unguard();
    if (this.#exit) await this.exited;
    for (const stream of [this.stdin, this.stdout, this.stderr]) stream.destroy();
  }

  async #running(): Promise<boolean> {
    return (await this.#tree.survey()) || !this.#exit;
  }

  async #outlives(ms: number): Promise<boolean> {
    const deadline = performance.now() + ms;
    await within(ms, this.#leaderExited);
    while (await this.#running()) {
      if (performance.now() >= deadline) return true;
      // Only our own child's exit comes as an event.
      await pause(SURVEY_EVERY_MS);
    }
    return false;
  }
}
