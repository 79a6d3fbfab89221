import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Case } from "../model/case.ts";
import type { Seeded } from "./access.ts";
import { failedToRun } from "./attempts.ts";
import { type Attempt, Cell, INTERRUPTED, unrun } from "./cell.ts";
import type { Column } from "./column.ts";
import { filesLeft } from "./files-left.ts";
import { NO_CAPABILITIES } from "./needs.ts";
import { removeLinksOut, sandboxName, seedSandbox } from "./sandbox.ts";
import { removeTree } from "./scratch.ts";
import { copyAsRoot, StandIns } from "./stand-ins.ts";
import type { ColumnSession } from "./surroundings.ts";

export type SandboxContents = Pick<Case, "files" | "fixture">;

const SANDBOX_NAME = sandboxName("held");

export interface HeldRun {
  timeoutMs: number;
  /** The server is closed after the case, before its files are read. */
  isLast?: boolean;
  /** The sandbox is damaged on purpose, so a server that does not start has no fault. */
  mayNotStart?: boolean;
}

/**
 * A server and its sandbox, as one cell under `isolation: test` has them, kept for as long as the caller wants.
 * Each case that runs on it finds what the earlier ones left.
 */
export class HeldSession {
  readonly #column: Column;
  #root: string;
  #wasStarted = false;
  #session: ColumnSession | undefined;
  #seeded: Seeded | undefined;
  #unprepared: unknown;

  constructor(column: Column) {
    this.#column = column;
    this.#root = column.context.scratch.folder();
  }

  get #sandbox(): string {
    return join(this.#root, SANDBOX_NAME);
  }

  /** False where the next case will start the server. */
  get isOpen(): boolean {
    return this.#session !== undefined;
  }

  /** Puts these contents in place of what the sandbox holds, and takes back what calls did to the server's workplace. */
  refill(contents: SandboxContents): void {
    const { lookup, scratch } = this.#column.context;
    this.#unprepared = undefined;
    try {
      // Two servers never have one path, so what a server makes of its path has to show as noise between its own starts.
      if (this.#wasStarted && !this.isOpen) {
        removeTree(this.#root);
        this.#root = scratch.folder();
        this.#wasStarted = false;
      }
      this.#seeded = seedSandbox(this.#sandbox, contents, (name) =>
        name === "sandbox" ? this.#sandbox : lookup(name),
      );
      if (this.#column.usesScratch) removeLinksOut(this.#sandbox);
      this.#session?.surroundings?.workplace?.rewind();
    } catch (error) {
      this.#unprepared = error;
    }
  }

  /** Runs a case's steps, but leaves its files to `refill`. A server that does not answer is closed. Never rejects. */
  async run(testCase: Case, { timeoutMs, isLast, mayNotStart }: HeldRun): Promise<Attempt> {
    const { limits, signal } = this.#column.context;
    const sandbox = this.#sandbox;
    const standIns = new StandIns([
      [sandbox, "${sandbox}"],
      [this.#root, "${sandbox}/.."],
      ...copyAsRoot(this.#column.implementation),
    ]);
    const cell = new Cell(testCase, this.#column, { sandbox: () => sandbox, standIns, timeoutMs });
    try {
      if (this.#unprepared) throw this.#unprepared;
      this.#wasStarted = true;
      if (!this.#session) {
        this.#session = await this.#column.open({ sandbox, clientCapabilities: NO_CAPABILITIES }, mayNotStart);
        this.#session.surroundings?.workplace?.mark();
      }
      const session = this.#session;
      const earlier = session.stderrPosition();
      await cell.run(session);
      // Stderr has a pipe of its own, which may be read a turn of the event loop after the answer's.
      await nextTurn().then(() => nextTurn());

      const fatal = cell.verdict.status === "error";
      if (isLast) await this.close();
      const attempt = cell.finish(fatal ? undefined : filesLeft(sandbox, limits, this.#seeded));
      const stderr = session.stderr(fatal ? 0 : earlier);
      if (stderr) attempt.cell.stderr = standIns.text(stderr);
      if (fatal) await this.close();
      return attempt;
    } catch (error) {
      await this.close();
      return signal.aborted ? unrun(INTERRUPTED) : failedToRun(error);
    }
  }

  async close(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    await session?.close();
  }
}
