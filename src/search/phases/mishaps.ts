// What goes wrong around a valid call: its tool does not exist, or the server's own store is damaged.

import { stringifyJson } from "../../base/json/stringify.ts";
import type { SandboxEntry } from "../../model/case.ts";
import type { Triage } from "../findings/triage.ts";
import type { Operation } from "../operations.ts";
import type { Start, Trial } from "../run/sessions.ts";
import { type Call, lastCall, type Scenario } from "../scenario.ts";
import type { SearchState } from "../state.ts";

/** None of these is a store in one server's format only. */
const DAMAGES: [kind: string, entry: SandboxEntry][] = [
  ["empty store", { kind: "text", text: "" }],
  ["damaged store", { kind: "text", text: "{" }],
  ["unreadable store", { kind: "directory" }],
];
const MOST_STORES = 2;

export async function unlistedTool(operation: Operation, state: SearchState, triage: Triage): Promise<void> {
  const input = { arguments: {}, breach: { at: [], kind: "unlisted tool" } };
  await compare({ calls: [{ operation, input }] }, state, triage);
}

/** `opening` is a trial in which the servers have stored something, if they ever do. */
export async function damagedStores(opening: Trial, state: SearchState, triage: Triage): Promise<void> {
  if (opening.cells.size < 2 || state.unsteadiness.keepingState.size > 0) return;
  const working = opening.scenario.calls.flatMap(({ operation }): Call | [] => {
    const input = operation.inputs.base();
    return input ? { operation, input } : [];
  });
  const reading = working.find(({ operation }) => !operation.changesState);
  const writing = working.find(({ operation }) => operation.changesState);

  for (const store of storesOf(opening)) {
    for (const [kind, entry] of DAMAGES) {
      for (const [at, { operation, input }] of [reading, writing].filter((call) => call !== undefined).entries()) {
        if (state.isOver()) return;
        state.showProgress(`${operation.name}: ${kind}`);
        const calls = [{ operation, input: { ...input, breach: { at: [], kind } } }];
        // A server may look at its store as it starts, even if it reads it again for each call.
        const trial = await compare(
          { calls, files: { ...input.files, [store]: entry } },
          state,
          triage,
          at === 0 ? "fresh" : "clean",
        );
        if ([...(trial?.cells.values() ?? [])].some(({ cell }) => cell.reason === "not-started")) break;
      }
    }
  }
}

/** The files that every server made of its own accord. */
function storesOf({ scenario, cells }: Trial): string[] {
  const sent = stringifyJson(scenario.calls.map(({ input }) => input.arguments));
  const left = [...cells.values()].map(({ answer }) => answer?.files ?? {});
  const isOwn = (name: string): boolean => {
    const [top = name] = name.split("/");
    return !scenario.files?.[name] && !scenario.files?.[top] && !sent.includes(`/${top}`);
  };
  return Object.keys(left[0] ?? {})
    .filter((name) => isOwn(name) && left.every((files) => files[name]?.kind === "file"))
    .slice(0, MOST_STORES);
}

/** Nothing says how a server must take these, so a failure counts only where another server has none. */
async function compare(
  scenario: Scenario,
  state: SearchState,
  triage: Triage,
  start: Start = "clean",
): Promise<Trial | undefined> {
  if (state.isOver() || state.findings.isSwamped(lastCall(scenario).operation)) return undefined;
  const trial = await state.sessions.run(scenario, { start });
  const doAllFail = [...trial.cells.values()].every(({ cell }) => cell.status !== "passed");
  if (!doAllFail) await triage.examineTrial(trial, state.symptoms.ofLastCall(trial));
  return trial;
}
