import type { FinishedCell } from "../../matrix/cells.ts";
import { distinct, type Finding } from "./findings.ts";
import type { Search } from "./search.ts";
import type { Subject } from "./subject.ts";
import { noiseIn } from "./symptoms.ts";
import type { Trial } from "./trial.ts";

/** Runs each finding of a tool once more, and gives those that stand, with all their runs as repeats of one cell. */
export async function confirmed({ subject, triage }: Search, signal: AbortSignal): Promise<Trial[]> {
  const standing = new Map<string, Trial>();
  const findings = [...distinct(triage.findings), ...triage.noisy];
  for (const finding of findings) {
    if (standing.has(finding.trials[0]?.testCase.id ?? "") && !triage.noisy.includes(finding)) continue;
    const trials = signal.aborted ? finding.trials : await lastRuns(subject, finding);
    const trial = asRepeats(trials);
    standing.set(trial.testCase.id, trial);
  }
  return [...standing.values()];
}

async function lastRuns(subject: Subject, finding: Finding): Promise<Trial[]> {
  const again = async ({ input, trials }: Pick<Finding, "input" | "trials">): Promise<Trial[]> => [
    ...trials,
    await subject.call(input),
  ];
  const trials = await again(finding);
  const holds = subject.symptomsOf(trials.at(-1) as Trial).length > 0 || noiseIn(trials, subject.options).length > 0;
  return holds || !finding.origin ? trials : again(finding.origin);
}

/** As with `--repeat`, the latest run that did not pass stands for all, and is flaky if another passed. */
function asRepeats(trials: Trial[]): Trial {
  const last = trials.at(-1) as Trial;
  const ids = new Set(trials.toReversed().flatMap(({ cells }) => [...cells.keys()]));
  const fold = (id: string): FinishedCell => {
    const all = trials.flatMap(({ cells }) => cells.get(id) ?? []);
    const ran = all.filter(({ cell }) => cell.status !== "skipped");
    const worst = (ran.findLast(({ cell }) => cell.status !== "passed") ?? ran.at(-1) ?? all[0]) as FinishedCell;
    const wavers = ran.some(({ cell }) => cell.status !== worst.cell.status);
    const cell = { ...worst.cell, ...(wavers && { flaky: true as const }) };
    return { ...worst, cell, repeats: ran.flatMap(({ answer }) => answer ?? []) };
  };
  return { ...last, cells: new Map([...ids].map((id) => [id, fold(id)])) };
}
