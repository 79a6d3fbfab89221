import type { Column } from "../../../engine/column.ts";
import type { Limits } from "../../../model/limits.ts";
import type { CompareRules } from "../../../model/rules.ts";
import { caseOf } from "../case.ts";
import type { Input } from "../inputs/input.ts";
import type { Space } from "../inputs/space.ts";
import { type Symptom, symptomsOf } from "./symptoms.ts";
import { runTrial, type Trial } from "./trial.ts";

export interface ToolCallerOptions {
  tool: string;
  category?: string;
  space: Space;
  /** Those that list the tool. */
  columns: readonly Column[];
  /** The registry's, which count for every case. */
  outerRules?: CompareRules;
  /** For inputs that bring no rules from a case of their own. */
  compare?: CompareRules;
  timeoutMs: number;
  limits: Limits;
}

const LEAST_WAIT_MS = 250;
const TIMES_THE_SLOWEST = 5;

/** One tool on every implementation. Nothing is called but through here. */
export class ToolCaller {
  readonly options: ToolCallerOptions;
  #slowestMs = 0;
  #insertions: Map<string, string | undefined> | undefined;

  constructor(options: ToolCallerOptions) {
    this.options = options;
  }

  /** Those that can still be started. */
  get columns(): Column[] {
    return this.options.columns.filter(({ result }) => result.status === "ran");
  }

  /** `hurried` is for a call that is expected to hang, and whose verdict a patient call will confirm. */
  async call(input: Input, { columns = this.columns, hurried = false } = {}): Promise<Trial> {
    const { space, compare, timeoutMs } = this.options;
    if (!space.admits(input)) throw new Error(`An input for ${this.options.tool} was not admitted.`);
    const brief = Math.min(timeoutMs, Math.max(LEAST_WAIT_MS, Math.ceil(TIMES_THE_SLOWEST * this.#slowestMs)));
    const testCase = caseOf({ ...input, compare: input.compare ?? compare }, this.options);
    const trial = await runTrial(
      { testCase, isInvalid: Boolean(input.breach), timeoutMs: hurried ? brief : timeoutMs },
      columns,
    );
    for (const { cell, answer } of trial.cells.values()) {
      if (answer) this.#slowestMs = Math.max(this.#slowestMs, cell.durationMs);
    }
    return trial;
  }

  /** A port that adds the same words to every text must not hide the texts that are wrong besides. */
  symptomsOf(trial: Trial): Symptom[] {
    const symptoms = symptomsOf(trial, this.options);
    this.#insertions ??= new Map(symptoms.map(({ key, insertion }) => [key, insertion?.()]));
    return symptoms.map((symptom) => {
      const usual = this.#insertions?.get(symptom.key);
      return usual === undefined || symptom.insertion?.(usual)
        ? symptom
        : { ...symptom, key: `${symptom.key} besides` };
    });
  }
}
