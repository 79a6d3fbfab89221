import { plural } from "../base/text/words.ts";
import { UsageError } from "../model/diagnostic.ts";
import type { CaseResult, CellResult, ImplementationResult } from "../model/result.ts";
import type { CaseHead, Entry } from "./judge.ts";
import type { StoredRun } from "./read.ts";

/** A stored cell as it was before it was judged. */
export function storedEntry(id: string, { known: _, ...cell }: CellResult, { result }: StoredRun): Entry {
  return { id, cell, stored: true, answer: cell.answer === undefined ? undefined : result.answers[cell.answer] };
}

/** The columns that `--against` adds to a run. */
export class Recording {
  readonly columns: ImplementationResult[];
  readonly #run: StoredRun;
  readonly #cases: Map<string, CaseResult>;
  /** From each column's id in this run to its id in the stored one. */
  readonly #storedIds = new Map<string, string>();
  readonly #unrecorded: string[] = [];

  /** A stored id that is among `taken` becomes `ID@recorded`. */
  constructor(run: StoredRun, taken: readonly string[]) {
    const { implementations, cases } = run.result;
    this.#run = run;
    this.#cases = new Map(cases.map((one) => [one.id, one]));
    this.columns = implementations
      .filter(({ id, status }) => status === "ran" && cases.some(({ cells }) => cells[id]?.answer))
      .map(({ id: storedId, parityPercent: _, ...column }) => {
        const id = taken.includes(storedId) ? `${storedId}@recorded` : storedId;
        this.#storedIds.set(id, storedId);
        return { id, ...column, status: "recorded", warnings: [] };
      });
    if (this.columns.length === 0) {
      const fix = "Record with `mcp-rigor test -i ID`, and name the results.json that it writes.";
      throw new UsageError({ message: `${run.file} holds no answers to compare with.`, fix });
    }
  }

  entriesOf({ id: caseId, inputDigest }: CaseHead): Entry[] {
    const stored = this.#cases.get(caseId);
    const isCurrent = stored?.inputDigest === inputDigest;
    if (!isCurrent) this.#unrecorded.push(caseId);
    return [...this.#storedIds].map(([id, storedId]) => {
      const cell = isCurrent ? stored.cells[storedId] : undefined;
      if (cell?.answer) return storedEntry(id, { ...cell, trace: undefined }, this.#run);
      const message = !stored
        ? "It is not in the recorded run."
        : isCurrent
          ? "No answer was recorded."
          : "Its input has changed since it was recorded.";
      return { id, cell: { status: "skipped", reason: "not-recorded", message, durationMs: 0, steps: [] } };
    });
  }

  /** Warns of the cases that were left without a recorded answer. */
  close(): void {
    if (this.#unrecorded.length === 0) return;
    const [first] = this.#unrecorded.sort();
    const message = `${plural(this.#unrecorded.length, "case is", "cases are")} not recorded in ${this.#run.file}, such as "${first}". Record again to compare them.`;
    for (const { warnings } of this.columns) warnings.push({ code: "not-recorded", message });
  }
}
