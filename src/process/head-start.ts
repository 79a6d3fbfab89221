// Processes that were started before anyone asked for them, so that they boot while this thread is busy.

import type { Command } from "../model/command.ts";
import { type Child, startChild } from "./child.ts";
import { stopWatchdog } from "./watchdog.ts";

const waiting = new Map<Child, string>();

/** The processes that one run started ahead. */
export class HeadStart {
  readonly #children: Child[] = [];

  /** Rejects with a `StartError`. */
  async start(command: Command, tailBytes: number): Promise<void> {
    const child = await startChild(command, tailBytes);
    this.#children.push(child);
    waiting.set(child, JSON.stringify(command));
  }

  /** Ends those that nobody took. */
  async close(): Promise<void> {
    const left = this.#children.filter((child) => waiting.delete(child));
    await Promise.all(left.map((child) => child.stop(false)));
    if (left.length > 0) await stopWatchdog();
  }
}

/** A waiting process of this very command. One that has ended is not handed out, since its output is gone. */
export function takeStarted(command: Command): Child | undefined {
  if (waiting.size === 0) return undefined;
  const wanted = JSON.stringify(command);
  const [child] = [...waiting].find(([one, key]) => key === wanted && !one.exit) ?? [];
  if (child) waiting.delete(child);
  return child;
}
