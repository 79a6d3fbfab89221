// Makes a scenario as small as it can be while it still shows a finding: first its calls, then their values.

import { type Json, type JsonObject, mapStrings, omit } from "../../base/json/value.ts";
import { formOf, isAlwaysSent } from "../../json-schema/read/form.ts";
import { SANDBOX } from "../../json-schema/values/places.ts";
import {
  blamedCall,
  type Call,
  keyOfScenario,
  lastCall,
  namesAnIdOutright,
  type Scenario,
  withCalls,
  withExamples,
  withoutIdleCaptures,
} from "../scenario.ts";
import { valuesIn } from "../sequences/leaves.ts";
import type { Input } from "../values/input.ts";
import type { Space } from "../values/space.ts";
import { shorter } from "./scalars.ts";
import { neededSwitches, shrink } from "./shrink.ts";

type Test = (scenario: Scenario) => Promise<boolean>;

const LEAST_TRIES = 6;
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
  await descend(withFewerCalls, LEAST_TRIES);
  if (small.calls.length > 1) for (const candidates of [withoutOptions, withPlainerNames]) await descend(candidates);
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
  const before = calls.slice(0, at);
  const admits = (input: Input): boolean =>
    space.admits(withExamples(input, before)) && !namesAnIdOutright({ ...(calls[at] as Call), input }, before);
  return { shape: space.shape, admits };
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
  const changing = before.filter(
    ({ operation, takes, wasRefused }) => (operation.changesState && !wasRefused) || takes,
  );
  const roots = [last, blamedCall(scenario)];
  const byId = relatedTo(roots, changing, (a, b) => a === b && a.startsWith("${"));
  const byText = relatedTo(roots, changing, (a, b) => a === b && a.startsWith("${"), isLike);

  yield keeping(byId);
  if (byText.length > byId.length) {
    const latest = byText.findLast((call) => !byId.includes(call));
    yield keeping(byText.filter((call) => byId.includes(call) || call === latest));
  }
  yield keeping(byText);
  yield keeping(relatedTo(roots, changing, isLike));
  yield keeping(changing);
  yield keeping([]);
  for (const fewer of shorter(before)) yield keeping(fewer);
}

type Relation = (a: string, b: string) => boolean;

/** Whether one text may be a near miss of the other, or a path below it. */
function isLike(a: string, b: string): boolean {
  const [short = "", long = ""] = [a, b].map((text) => text.toLowerCase().trim()).sort((x, y) => x.length - y.length);
  return short !== "" && short !== SANDBOX && long.includes(short);
}

/** The calls that are related to the roots through their texts, or to one another. `toRoots` holds for one hop only. */
function relatedTo(roots: Call[], calls: Call[], isRelated: Relation, toRoots = isRelated): Call[] {
  const ofRoots = roots.flatMap(textsOf);
  const wanted = [...ofRoots];
  const kept = calls.toReversed().filter((call) => {
    const own = [...textsOf(call), ...(call.takes ?? []).map(({ capture }) => `\${${capture.name}}`)];
    const touches = (texts: string[], relation: Relation): boolean =>
      own.some((text) => texts.some((other) => relation(text, other)));
    const isKept = roots.includes(call) || touches(wanted, isRelated) || touches(ofRoots, toRoots);
    if (isKept) wanted.push(...own);
    return isKept;
  });
  return kept.reverse();
}

function textsOf({ input }: Call): string[] {
  return [...valuesIn(input.arguments)].flatMap(({ value }) => (typeof value === "string" ? value : []));
}

/** Most calls need none of their optional arguments, which one run can tell. */
function* withoutOptions(scenario: Scenario): Generator<Scenario> {
  for (const kept of [0, 1, 2]) {
    const calls = scenario.calls.map((call, at) => {
      const form = formOf(call.operation.inputs.space.shape, call.input.arguments);
      if (!form || call.input.breach || at >= scenario.calls.length - kept) return call;
      const optional = Object.keys(call.input.arguments).filter((name) => !isAlwaysSent(form, name));
      return { ...call, input: { ...call.input, arguments: omit(call.input.arguments, ...optional) } };
    });
    yield { ...scenario, calls };
  }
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
