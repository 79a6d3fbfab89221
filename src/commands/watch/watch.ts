import { resolve } from "node:path";
import { shownPath } from "../../config/read/text-file.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Redacted } from "../../model/redacted.ts";
import type { RunResult } from "../../model/result.ts";
import type { WatchEvent } from "../../report/terminal/changes.ts";
import { Redactor } from "../../secrets/redactor.ts";
import { changesBetweenRuns, type RunState, runStateOf } from "../../verdict/changes.ts";
import type { MatrixOptions, RunOptions } from "../common/options.ts";
import { redactorFor } from "../common/secrets.ts";
import { type Plan, planMatrix } from "../test/plan.ts";
import { runPlanned } from "../test/test.ts";
import { Builds } from "./builds.ts";
import { EditDetector } from "./edit-detector.ts";
import { Memory } from "./memory.ts";
import { Scope } from "./scope.ts";
import { Watcher } from "./watcher.ts";

export interface WatchHost {
  signal: AbortSignal;
  /** Shows one run. */
  present(run: (hooks: RunOptions) => Promise<RunResult>): Promise<RunResult>;
  /** Something kept a run from happening. The watch goes on. */
  onError(error: unknown): void;
  onEvent(event: Redacted<WatchEvent>): void;
}

/** Output may still land this long after a run, such as our own through `tee`. */
const AFTERGLOW_MS = 500;

/** Runs the matrix, and again after each change. */
export class Watch {
  readonly #options: MatrixOptions;
  readonly #host: WatchHost;
  readonly #cwd: string;
  readonly #scope: Scope;
  readonly #watcher: Watcher;
  readonly #editDetector = new EditDetector();
  readonly #memory = new Memory();
  #redactor = new Redactor();
  #builds = new Builds([]);
  /** The files that changed since the last run began. */
  #pending: string[] = [];
  #everything = false;
  /** When the watch last came to rest, and after its latest run. */
  #atRest: RunState | undefined;
  #latest: RunState | undefined;

  constructor(options: MatrixOptions, host: WatchHost) {
    if (options.updateBaseline) {
      const message = "--watch cannot go with --update-baseline, which would excuse whatever an edit breaks.";
      throw new UsageError({ message, fix: "Update the baseline in a run of its own; the watch then sees the file." });
    }
    this.#options = options;
    this.#host = host;
    this.#cwd = resolve(options.cwd ?? ".");
    this.#scope = new Scope(options);
    this.#watcher = new Watcher(this.#scope, host.signal);
  }

  /** Resolves once the signal has aborted. Rejects where there is nothing to watch. */
  async run(): Promise<void> {
    const { signal } = this.#host;
    try {
      while (!signal.aborted) {
        await this.#runOnce();
        const files = await this.#changesOfRun();
        if (files.length === 0 && !this.#everything && !signal.aborted) files.push(...(await this.#rest()));
        this.#pending.push(...files);
        this.#tell({ type: "rerunning", files: this.#everything ? [] : this.#shown(files) });
      }
    } finally {
      await this.#watcher.close();
    }
  }

  /** Has the next run build and run everything. */
  runEverything(): void {
    this.#everything = true;
    this.#watcher.wake();
  }

  async #runOnce(): Promise<void> {
    this.#watcher.created.clear();
    this.#builds = new Builds([]);
    const planned = await this.#plan();
    const [files, everything] = [this.#pending, this.#everything || this.#watcher.trouble !== undefined];
    this.#everything = false;
    try {
      if (planned instanceof Error) throw planned;
      this.#redactor = redactorFor(planned.project, planned.specs);
      const isTouched = (column: Plan["selected"][number]): boolean => everything || this.#scope.touches(files, column);
      const [plan, shortcut] = this.#memory.recall(planned, this.#options, isTouched);
      this.#pending = [];
      this.#builds = new Builds(plan.selected);
      const result = await this.#host.present(({ signal, reporters = [] }) =>
        runPlanned(plan, { ...this.#options, signal, reporters: [this.#builds, ...reporters] }, shortcut),
      );
      this.#latest = runStateOf(result, this.#latest);
      if (this.#atRest) this.#tell({ type: "compared", changes: changesBetweenRuns(this.#atRest, this.#latest) });
      this.#atRest ??= this.#latest;
    } catch (error) {
      if (this.#scope.isEmpty) throw error;
      this.#host.onError(error);
    }
  }

  /** A file that was read before it was followed is read again, so that no edit falls in between. */
  async #plan(): Promise<Plan | Error> {
    for (let isRetry = false; ; isRetry = true) {
      const planned = await planMatrix(this.#options).catch((error: Error) => error);
      await this.#scope.update(planned instanceof Error ? undefined : planned, planned);
      if (!(await this.#watcher.follow()) || isRetry) return planned;
    }
  }

  async #changesOfRun(): Promise<string[]> {
    const files = await this.#watcher.take();
    const inputs = files.filter((file) => this.#scope.isInput(file));
    const others = files.filter((file) => !this.#scope.isInput(file));
    const { edits, guessed, doubtful } = await this.#editDetector.duringRun(
      others,
      this.#watcher.created,
      this.#builds,
      this.#cwd,
    );
    this.#pending.push(...doubtful);
    if (guessed.length > 0) this.#tell({ type: "passed-over", files: this.#shown(guessed) });
    return [...inputs, ...edits];
  }

  async #rest(): Promise<string[]> {
    this.#atRest = this.#latest;
    this.#tell({ type: "waiting", trouble: this.#watcher.trouble });
    const restedAt = performance.now();
    for (;;) {
      await this.#watcher.next();
      const isAfterglow = performance.now() - restedAt < AFTERGLOW_MS;
      const files = (await this.#watcher.take()).filter((file) => !(isAfterglow && this.#editDetector.isOutput(file)));
      await this.#editDetector.betweenRuns(files);
      if (files.length > 0 || this.#everything || this.#host.signal.aborted) return files;
    }
  }

  #shown(files: string[]): string[] {
    return files.map((file) => shownPath(file, this.#cwd));
  }

  #tell(event: WatchEvent): void {
    if (!this.#host.signal.aborted) this.#host.onEvent(this.#redactor.seal(event));
  }
}
