import type { Case } from "../model/case.ts";
import { type Limits, limitAdvice } from "../model/limits.ts";
import type { Attempt } from "./cell.ts";

// One tool that always crashes must not cost the cells of the others.
const TOOLS_BEFORE_ALL = 3;

/** Decides when to stop restarting a server: first for one owner of cases (a tool or a suite), then for all. */
export class RestartLimit {
  readonly #limits: Limits;
  readonly #crashesByOwner = new Map<string | undefined, number>();
  readonly #refusals = new Map<string | undefined, string>();
  #crashesInAll = 0;
  #failedStarts = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  note({ tool, suite }: Case, { cell, fatal }: Attempt): void {
    if (cell.reason === "lost" && !fatal) return;
    const owner = tool ?? suite;
    const crashes = fatal ? (this.#crashesByOwner.get(owner) ?? 0) + 1 : 0;
    this.#crashesByOwner.set(owner, crashes);
    this.#crashesInAll = fatal ? this.#crashesInAll + 1 : 0;
    this.#failedStarts = cell.reason === "not-started" ? this.#failedStarts + 1 : 0;
    if (!fatal) return;
    const { restarts } = this.#limits;
    if (this.#failedStarts > restarts) this.#giveUp(undefined, `${this.#failedStarts} failed starts`);
    else if (this.#crashesInAll > restarts * TOOLS_BEFORE_ALL)
      this.#giveUp(undefined, `${this.#crashesInAll} crashes or hangs`);
    else if (crashes > restarts) this.#giveUp(owner, `${crashes} crashes or hangs`);
  }

  /** Why this case is not to be run, if it is not. */
  refusalOf({ tool, suite }: Case): string | undefined {
    return this.#refusals.get(undefined) ?? this.#refusals.get(tool ?? suite);
  }

  #giveUp(owner: string | undefined, cause: string): void {
    if (this.#refusals.has(owner)) return;
    const message = `${owner ?? "The server"} was given up after ${cause} in a row.`;
    this.#refusals.set(owner, `${message} ${limitAdvice("restarts", this.#limits)}`);
  }
}
