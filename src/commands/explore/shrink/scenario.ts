// Makes a scenario as small as it can be while it still shows a finding: first its calls, then their values.

import { type Json, type JsonObject, mapStrings } from "../../../base/json/value.ts";
import type { Input } from "../inputs/input.ts";
import type { Space } from "../inputs/space.ts";
import {
  blamedCall,
  type Call,
  keyOfScenario,
  lastCall,
  type Scenario,
  withCalls,
  withExamples,
  withoutIdleCaptures,
} from "../scenario.ts";
import { valuesIn } from "../sequences/leaves.ts";
import { shorter } from "./scalars.ts";
import { neededSwitches, shrink } from "./shrink.ts";

type Test = (scenario: Scenario) => Promise<boolean>;

const PLAIN_NAMES = ["a", "b", "c", "d"];

/** Its last call stays the last. */
export async function shrinkScenario(start: Scenario, stillShows: Test, isOver: () => boolean): Promise<Scenario> {
  const tried = new Set([keyOfScenario(start)]);
  let small = start;

  /** Takes the first candidate that shows the finding, again and again. */
  async function descend(candidates: (from: Scenario) => Iterable<Scenario | undefined>, leastTries = 0) {
    let tries = 0;
    for (let before: Scenario | undefined; before !== small; ) {
      before = small;
      for (const candidate of candidates(small)) {
        if (isOver() && tries >= leastTries) return;
        if (!candidate || tried.size === tried.add(keyOfScenario(candidate)).size || !isAdmitted(candidate)) continue;
        tries++;
        if (!(await stillShows(withoutIdleCaptures(candidate)))) continue;
        small = candidate;
        break;
      }
    }
  }

  // A long walk is no use to a reader, so the first guesses are made even when time is up.
  await descend(withFewerCalls, 4);
  if (small.calls.length > 1) await descend(withPlainerNames);
  for (let at = small.calls.length - 1; at >= 0; at--) {
    const from = small;
    const shows = (input: Input): Promise<boolean> => stillShows(withoutIdleCaptures(withInput(from, at, input)));
    small = withInput(from, at, await shrink(inputAt(from, at), spaceAt(from, at), shows, isOver));
  }
  if (small.calls.length > 1) for (const candidates of [withFewerCalls, withPlainerNames]) await descend(candidates);
  return withoutIdleCaptures(small);
}

/** The enums and flags of the last call that must keep their plain setting for a finding to show. */
export function neededSwitchesIn(scenario: Scenario, stillShows: Test, isOver: () => boolean): Promise<Set<string>> {
  const at = scenario.calls.length - 1;
  const shows = (input: Input): Promise<boolean> => stillShows(withInput(scenario, at, input));
  return neededSwitches(inputAt(scenario, at), spaceAt(scenario, at), shows, isOver);
}

/** The sandbox shrinks with the last call. */
function inputAt({ calls, files, fixture }: Scenario, at: number): Input {
  const { input } = calls[at] as Call;
  return at === calls.length - 1 ? { ...input, files, fixture } : { ...input, files: undefined };
}

function withInput(scenario: Scenario, at: number, input: Input): Scenario {
  const calls = scenario.calls.with(at, { ...(scenario.calls[at] as Call), input });
  return at === calls.length - 1 ? { ...scenario, calls, files: input.files } : { ...scenario, calls };
}

function spaceAt({ calls }: Scenario, at: number): Pick<Space, "shape" | "admits"> {
  const { space } = (calls[at] as Call).operation.inputs;
  return { shape: space.shape, admits: (input) => space.admits(withExamples(input, calls.slice(0, at))) };
}

function isAdmitted(scenario: Scenario): boolean {
  return scenario.calls.every(({ input }, at) => spaceAt(scenario, at).admits(input));
}

/** The likeliest come first, since each may cost a restart. */
function* withFewerCalls(scenario: Scenario): Generator<Scenario | undefined> {
  const last = lastCall(scenario);
  const before = scenario.calls.slice(0, -1);
  if (last.upstream) yield { ...scenario, calls: [...before, { ...last, upstream: undefined }] };
  if (last.input.omitsArguments) yield withInput(scenario, before.length, { arguments: {} });
  if (before.length === 0) return;
  const keeping = (kept: Call[]): Scenario | undefined => withCalls(scenario, [...kept, last]);
  const changing = before.filter(({ operation, takes }) => operation.changesState || takes);
  const blamed = blamedCall(scenario);

  yield keeping([]);
  if (blamed !== last) yield keeping([blamed]);
  yield keeping(relatedTo([last, blamed], changing, (value) => value.startsWith("${")));
  yield keeping(relatedTo([last, blamed], changing, () => true));
  yield keeping(changing);
  for (const fewer of shorter(before)) yield keeping(fewer);
}

/** The calls that send or give a text of these calls, or of one another. `counts` says which texts matter. */
function relatedTo(roots: Call[], calls: Call[], counts: (text: string) => boolean): Call[] {
  const wanted = new Set(roots.flatMap(textsOf));
  const kept = calls.toReversed().filter((call) => {
    const given = (call.takes ?? []).map(({ capture }) => `\${${capture.name}}`);
    const own = [...textsOf(call), ...given].filter(counts);
    if (!roots.includes(call) && !own.some((text) => wanted.has(text))) return false;
    for (const text of own) wanted.add(text);
    return true;
  });
  return kept.reverse();
}

function textsOf({ input }: Call): string[] {
  return [...valuesIn(input.arguments)].flatMap(({ value }) => (typeof value === "string" ? value : []));
}

/** A name that must be the same in two calls can only change in both at once. */
function* withPlainerNames(scenario: Scenario): Generator<Scenario> {
  const texts = scenario.calls.flatMap((call) => [...new Set(textsOf(call))]);
  const plain = PLAIN_NAMES.find((name) => !texts.includes(name));
  const shared = texts.filter((text, at) => texts.indexOf(text) !== at && !text.includes("${"));
  for (const text of plain === undefined ? [] : new Set(shared)) {
    if (PLAIN_NAMES.includes(text)) continue;
    const rename = (value: Json): JsonObject =>
      mapStrings(value, (one) => (one === text ? (plain as string) : one)) as JsonObject;
    const calls = scenario.calls.map((call) => ({
      ...call,
      input: { ...call.input, arguments: rename(call.input.arguments) },
    }));
    yield { ...scenario, calls };
  }
}
