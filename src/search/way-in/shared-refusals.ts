// The tools of one server share their first checks, such as that the file exists. So a refusal that several tools give is
// an early one, and one tool that gets past it shows the others how.

import { Counts } from "../../base/counts.ts";
import type { Search } from "../context.ts";
import type { WalkStep } from "../engine/walk.ts";
import type { Operation } from "../operations.ts";
import { wordsIn } from "../progress/reading.ts";

const LEAST_TOOLS = 3;

export class SharedRefusals {
  /** The sorts of value that have been blamed, with the names of their arguments. */
  readonly sorts = new Counts<string | undefined>();
  readonly #search: Search;
  /** By outline. */
  readonly #givers = new Map<string, Set<Operation>>();
  /** By tool, the others that gave its first refusal too. */
  readonly #refusedAlike = new Map<Operation, Set<Operation>>();

  constructor(search: Search) {
    this.#search = search;
    search.listen((_, step) => {
      const { operation, input } = step.call;
      if (!step.isRefused || input.breach || operation.isMethod) return;
      const outline = this.#outlineOf(step);
      const givers = (this.#givers.get(outline) ?? new Set()).add(operation);
      this.#givers.set(outline, givers);
      if (!this.#refusedAlike.has(operation)) this.#refusedAlike.set(operation, givers);
    });
  }

  /** The tools that have been refused as this step was, where they are several. */
  giversOf(step: WalkStep): ReadonlySet<Operation> | undefined {
    return step.isRefused ? this.#severalGiversOf(step) : undefined;
  }

  isShared(step: WalkStep): boolean {
    return this.#severalGiversOf(step) !== undefined;
  }

  #severalGiversOf(step: WalkStep): ReadonlySet<Operation> | undefined {
    const givers = this.#givers.get(this.#outlineOf(step));
    return givers && givers.size >= LEAST_TOOLS ? givers : undefined;
  }

  /** The tools that were first refused as this one was, itself among them. Empty once one of them has got in. */
  stuckWith(operation: Operation): ReadonlySet<Operation> {
    const alike = this.#refusedAlike.get(operation) ?? new Set();
    return [...alike].some((one) => this.#search.progress.of(one).hasSucceeded) ? new Set() : alike;
  }

  /** Many SDKs put the tool's name in front. */
  #outlineOf(step: WalkStep): string {
    const [{ outline = "" } = {}] = this.#search.progress.answersTo(step);
    return outline.replace(` ${wordsIn(step.call.operation.name).join(" ")}`, "");
  }
}
