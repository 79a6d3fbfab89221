// Two languages never word their errors alike, so the words of an error are not compared. But servers that word most of
// their own errors alike are meant to, and then a different wording is a finding.

import { excerpts } from "../../base/text/diff.ts";
import { addRules } from "../../model/rules.ts";
import { wordingOf } from "../../verdict/wording.ts";
import { caseOf } from "../case.ts";
import type { Search } from "../context.ts";
import type { Engine } from "../engine/engine.ts";
import { lastCall, type Scenario } from "../scenario.ts";
import { LAST, type Strategy } from "../scheduler.ts";

const MOST_OF_A_TOOL = 8;
const LONGEST_QUOTE = 100;

interface Reworded {
  scenario: Scenario;
  quotes: string;
  isReported?: boolean;
}

export function wording(search: Search): Strategy {
  const { progress, findings, facts, setup } = search;
  /** By tool and the outlines of its errors. Undefined for those that are worded alike. */
  const errors = new Map<string, Reworded | undefined>();
  const alike = new Set<string>();
  const reworded = (): Reworded[] => [...errors.values()].filter((one) => one !== undefined);

  search.listen((walk, step) => {
    const { operation, input } = step.call;
    const answers = [...step.cells].map(([id, { answer }]) => ({ id, said: wordingOf(answer?.steps[0]) }));
    const { errorText, mode } = addRules(setup.compare, input.compare ?? operation.compare) ?? {};
    // An invalid input gets the SDK's words, and not the server's own.
    if (input.breach || errorText !== undefined || mode === "outcome" || answers.length < 2 || walk.beganParted) return;
    if (answers.some(({ said }) => said === undefined)) return;
    const outlines = progress.answersTo(step).map(({ outline }) => outline.replace(/^\S+/, ""));
    const key = `${operation.name} ${outlines}`;
    if (new Set(outlines).size === 1) alike.add(key);
    const ofTool = reworded().filter(({ scenario }) => lastCall(scenario).operation === operation);
    if (errors.get(key) || ofTool.length >= MOST_OF_A_TOOL) return;
    const other = answers.find(({ said }) => said !== answers[0]?.said);
    const pair = [answers[0], other];
    const parts = excerpts(
      pair.map((one) => one?.said ?? ""),
      LONGEST_QUOTE,
    );
    const quotes = pair.map((one, at) => `${one?.id} says ${JSON.stringify(parts[at])}`);
    errors.set(
      key,
      other && { scenario: { ...walk.contents, calls: walk.callsLeadingTo(step) }, quotes: quotes.join(", and ") },
    );
  });

  const counts = (): boolean => alike.size > errors.size / 2;
  const waiting = (): Reworded[] => reworded().filter(({ isReported }) => !isReported);
  search.notes.push(() => {
    const [first] = waiting();
    if (!first) return [];
    const example = `${caseOf(first.scenario, { steps: [] }).id}: ${first.quotes}`;
    return [
      `Errors that agree are worded differently, as in ${example}. To compare the words too, set \`compare: { errorText: true }\`.`,
    ];
  });

  async function turn(engine: Engine): Promise<void> {
    const [one] = waiting() as [Reworded];
    const { scenario } = one;
    const last = lastCall(scenario);
    const input = {
      ...last.input,
      compare: addRules(last.input.compare ?? last.operation.compare, { errorText: true }),
    };
    one.isReported = true;
    findings.addTrial(
      await engine.evaluate(
        { ...scenario, calls: scenario.calls.with(-1, { ...last, input }) },
        { start: facts.isRefillClean ? "clean" : "any" },
      ),
    );
  }
  // It waits until most errors have been met.
  const share = (): number => (search.clock.shareUsed > 0.5 ? 2 : LAST);
  return { name: "the wording of errors", share, tasks: [{ isReady: () => counts() && waiting().length > 0, turn }] };
}
