import type { Case } from "../model/case.ts";
import { type Limits, limitAdvice } from "../model/limits.ts";
import type { Attempt } from "./cell.ts";

// One tool that always crashes must not cost the cells of the others.
const TOOLS_BEFORE_ALL = 3;

/** Decides when to stop restarting a server: first for one tool or suite, then for all. */
export class RestartLimit {
  readonly #limits: Limits;
  readonly #inARow = new Map<string | undefined, number>();
  readonly #refusals = new Map<string | undefined, string>();
  #falls = 0;
  #failedStarts = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  note({ tool, suite }: Case, { cell, fatal }: Attempt): void {
    if (cell.reason === "lost" && !fatal) return;
    const subject = tool ?? suite;
    const falls = fatal ? (this.#inARow.get(subject) ?? 0) + 1 : 0;
    this.#inARow.set(subject, falls);
    this.#falls = fatal ? this.#falls + 1 : 0;
    this.#failedStarts = cell.reason === "not-started" ? this.#failedStarts + 1 : 0;
    if (!fatal) return;
    const { restarts } = this.#limits;
    if (this.#failedStarts > restarts) this.#giveUp(undefined, `${this.#failedStarts} failed starts`);
    else if (this.#falls > restarts * TOOLS_BEFORE_ALL) this.#giveUp(undefined, `${this.#falls} crashes or hangs`);
    else if (falls > restarts) this.#giveUp(subject, `${falls} crashes or hangs`);
  }

  /** Why this case is not to be run, if it is not. */
  refusalOf({ tool, suite }: Case): string | undefined {
    return this.#refusals.get(undefined) ?? this.#refusals.get(tool ?? suite);
  }

  #giveUp(subject: string | undefined, cause: string): void {
    if (this.#refusals.has(subject)) return;
    const message = `${subject ?? "The server"} was given up after ${cause} in a row.`;
    this.#refusals.set(subject, `${message} ${limitAdvice("restarts", this.#limits)}`);
  }
}
