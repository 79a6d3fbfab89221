// The last phase: what the servers write on their way out, which no other phase waits for.

import { startsInSandbox } from "../../engine/needs.ts";
import type { Triage } from "../findings/triage.ts";
import { columnsFor, type Scenario } from "../scenario.ts";
import type { SearchState } from "../state.ts";

/** `scenario` is one that leaves something behind, if any does. */
export async function ending(scenario: Scenario, state: SearchState, triage: Triage): Promise<void> {
  const columns = columnsFor(scenario);
  const mayDiffer = columns.length > 1 && columns.some(({ implementation }) => startsInSandbox(implementation));
  if (!mayDiffer || state.signal.aborted) return;
  const { sessions, symptoms } = state;
  const running = await sessions.run(scenario);
  const ended = await sessions.run({ ...scenario, endsSession: true });

  const before = new Set(symptoms.of(running).map(({ difference }) => difference?.path));
  const news = symptoms
    .ofLastCall(ended)
    .filter(({ difference }) => difference?.root === "files" && !before.has(difference.path));
  await triage.examineTrial(ended, news);
}
