import { statSync } from "node:fs";
import { resolve } from "node:path";
import { attempt } from "../../base/attempt.ts";
import { isInFolder } from "../../base/folders.ts";
import type { Reporter, RunEvent } from "../../model/event.ts";
import type { Implementation } from "../../model/implementation.ts";

/** What one run's builds can have written. They all end before any server starts. */
export class Builds implements Reporter {
  readonly #built: Implementation[];
  #endedAt: number | undefined;

  constructor(columns: readonly Implementation[]) {
    this.#built = columns.filter(({ build }) => build);
  }

  onEvent(event: RunEvent): void {
    const isStart = event.type === "implementation-changed" && event.phase === "starting";
    if (isStart || event.type === "run-finished") this.#endedAt ??= Date.now();
  }

  mayHaveWritten(file: string): boolean {
    const isNear = ({ cwd, build }: Implementation): boolean =>
      [cwd, build?.cwd ?? cwd].some((to) => isInFolder(file, to));
    return (
      attempt(() => this.#built.some(isNear) && Math.floor(statSync(file).ctimeMs) <= (this.#endedAt ?? 0)) ?? false
    );
  }

  /** Whether a built entry's command line names the file, so that its server has seen whatever was written by then. */
  isStarted(file: string): boolean {
    return this.#built.some(({ cwd, command = "", args }) =>
      [command, ...args].some((to) => resolve(cwd, to) === file),
    );
  }
}
