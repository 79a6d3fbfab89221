// What follows from hashes of names lasts as long as a database does, and so seems steady. It changes when the names do,
// even if they keep their lengths and their alphabetical order.

import { type Json, type JsonObject, mapStrings } from "../../base/json/value.ts";
import type { Answer } from "../../model/answer.ts";
import type { Search } from "../context.ts";
import type { Engine } from "../engine/engine.ts";
import type { Scenario } from "../scenario.ts";
import { freshNamesIn } from "../values/fresh-names.ts";
import type { Answered } from "./deviations.ts";
import { repeatedAnswers } from "./noise.ts";

/** Every fresh name begins with the first. */
const STEMS = ["abc", "abq", "abv", "abw", "abx", "abz"] as const;

/** Sets aside an order of that kind. True if hashes also choose which names every server gives, as on a page of a scan. */
export async function dependsOnHashes(scenario: Scenario, engine: Engine, { noise }: Search): Promise<boolean> {
  if (freshNamesIn(scenario.calls.map(({ input }) => input.arguments)).length === 0) return false;
  const runs: Answered[] = [];
  for (const stem of STEMS) {
    const calls = scenario.calls.map((call) => ({
      ...call,
      input: { ...call.input, arguments: withStem(call.input.arguments, STEMS[0], stem) as JsonObject },
    }));
    const trial = await engine.evaluate({ ...scenario, calls }, { start: "any" });
    const results = [...trial.cells.values()].map(({ answer }) => answer?.steps.at(-1)?.result ?? null);
    // A server that remembers other runs gives their names too, which says nothing of hashes.
    if (stem !== STEMS[0] && freshNamesIn(results).length > 0) return false;
    const cells = [...trial.cells].map(
      ([id, { cell, answer }]) =>
        [id, { cell, answer: answer && (withStem(answer as Json, stem, STEMS[0]) as Answer) }] as const,
    );
    runs.push({ scenario, cells: new Map(cells) });
  }
  noise.learnFrom(runs, ({ rule }) => /unordered|listOrder/.test(JSON.stringify(rule ?? {})));
  const namesOn = (id: string): string[] =>
    repeatedAnswers(runs, id).map(({ steps }) => `${freshNamesIn(steps.at(-1)?.result ?? null).sort()}`);
  return [...(runs[0]?.cells.keys() ?? [])].every((id) => new Set(namesOn(id)).size > 1);
}

function withStem(value: Json, from: string, to: string): Json {
  const change = (text: string): string => text.replace(new RegExp(`(?<![a-z])${from}(?=[a-z])`, "g"), to);
  return mapStrings(value, change, change);
}
