import type { FinishedCell } from "../../../engine/cells.ts";
import { distinct, type FoundCause } from "./findings.ts";
import type { Search } from "./search.ts";
import { noiseIn } from "./symptoms.ts";
import type { ToolCaller } from "./tool-caller.ts";
import type { Trial } from "./trial.ts";

export interface Confirmation {
  /** Each has all its runs as the repeats of its cells. */
  standing: Trial[];
  notes: string[];
}

type Runs = Pick<FoundCause, "input" | "trials">;

/** Runs each finding of a tool once more. After an interruption, what was seen so far stands. */
export async function confirm({ subject, triage }: Search, signal: AbortSignal): Promise<Confirmation> {
  const standing = new Map<string, Trial>();
  const notes: string[] = [];
  for (const finding of new Set([...distinct(triage.findings), ...triage.noisy])) {
    const trial = (await upheld(subject, finding, signal)) ?? (await upheld(subject, finding.origin, signal));
    const id = (finding.origin ?? finding).trials[0]?.testCase.id;
    if (trial) standing.set(trial.testCase.id, trial);
    else notes.push(`${id} timed out once, and answered in time when it was run again.`);
  }
  return { standing: [...standing.values()], notes };
}

async function upheld(subject: ToolCaller, runs: Runs | undefined, signal: AbortSignal): Promise<Trial | undefined> {
  if (!runs) return undefined;
  const last = signal.aborted ? undefined : await subject.call(runs.input);
  if (!last || signal.aborted) return asRepeats(runs.trials);
  // A busy machine can make any call late, so only a timeout that comes again counts. One crash is enough.
  const earlier = runs.trials.map((trial) => ({
    ...trial,
    cells: new Map([...trial.cells].filter(([, { cell }]) => cell.reason !== "timeout")),
  }));
  const trials = [...earlier, last];
  const holds =
    trials.some((trial) => subject.symptomsOf(trial).length > 0) || noiseIn(trials, subject.options).length > 0;
  return holds ? asRepeats(trials) : undefined;
}

/** As with `--repeat`, a run that did not pass stands for all, and is flaky if another passed. */
function asRepeats(trials: Trial[]): Trial {
  const ids = new Set(trials.flatMap(({ cells }) => [...cells.keys()]));
  const fold = (id: string): FinishedCell => {
    const all = trials.flatMap(({ cells }) => cells.get(id) ?? []);
    const ran = all.filter(({ cell }) => cell.status !== "skipped");
    const worst = (ran.findLast(({ cell }) => cell.status !== "passed") ?? ran.at(-1) ?? all[0]) as FinishedCell;
    const wavers = ran.some(({ cell }) => cell.status !== worst.cell.status);
    const cell = { ...worst.cell, ...(wavers && { flaky: true as const }) };
    return { ...worst, cell, repeats: ran.flatMap(({ answer }) => answer ?? []) };
  };
  return { ...(trials.at(-1) as Trial), cells: new Map([...ids].map((id) => [id, fold(id)])) };
}
