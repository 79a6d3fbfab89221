import { mapped } from "../../base/iterate.ts";
import type { PathKey } from "../../base/json/path.ts";
import { placesIn, withValueAt } from "../../base/json/places.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, type Json, type JsonObject, mapStrings, omit } from "../../base/json/value.ts";
import { startsInSandbox } from "../../engine/needs.ts";
import { formOf, isAlwaysSent } from "../../json-schema/read/form.ts";
import { sandboxPathsIn } from "../../json-schema/values/places.ts";
import { filesReachedBy } from "../../json-schema/values/sample-files.ts";
import { withItsPreviewChanged } from "../calls/previews.ts";
import { CIRCUMSTANCES, type Circumstance, circumstanceOf } from "../circumstances.ts";
import { type Call, columnsFor, lastCall, type Scenario, withCallAt } from "../scenario.ts";
import { hasVariedStore } from "../stores/varied.ts";
import { freshNamesIn, refersTo, withFreshNamesChanged } from "../values/fresh-names.ts";
import type { Input } from "../values/input.ts";
import { textsOf, withFewerCalls } from "./calls.ts";
import { smallerFiles, smallerInputs } from "./candidates.ts";
import { smallerReplies, withPlainerReplies } from "./replies.ts";
import type { Pass, Shrinker } from "./shrink.ts";
import { smallerStores } from "./stores.ts";

const PLAIN_NAMES = [..."abcdefgh"];

const descending =
  (candidates: (from: Scenario) => Iterable<Scenario | undefined>): Pass =>
  (shrinker) =>
    shrinker.descend(candidates);

export const QUICK_PASSES: Pass[] = [descending(withFewerCalls), descending(withPlainerCall)];

/** These leave the names and the files as they are, and so work on a server that remembers earlier tries. */
export const PASSES_ON_ANY_SERVER: Pass[] = [
  ...QUICK_PASSES,
  descending(withoutOptions),
  (shrinker) => shrinker.descend((from) => withSmallerInputAt(from, from.calls.length - 1)),
];

export const PASSES: Pass[] = [
  descending(withFewerCalls),
  descending(withSmallerStore),
  descending(withPlainerCall),
  descending(withoutOptions),
  descending(withPlainerNames),
  descending(withoutUnreachedFiles),
  eachInput,
  descending(withSmallerFiles),
  thresholds,
  smallerReplies,
];

function withAllArguments(scenario: Scenario, change: (call: Call, at: number) => Json): Scenario {
  const calls = scenario.calls.map((call, at) => ({
    ...call,
    input: { ...call.input, arguments: change(call, at) as JsonObject },
  }));
  return { ...scenario, calls };
}

/** Without what is special round a call. */
function* withPlainerCall(scenario: Scenario): Generator<Scenario> {
  const { input, answers, listens, sentAs } = lastCall(scenario);
  const at = scenario.calls.length - 1;
  yield* withPlainerReplies(scenario);
  if (answers) yield withCallAt(scenario, at, { answers: undefined });
  if (sentAs === "task") yield withCallAt(scenario, at, { sentAs: undefined });
  if (listens) yield withCallAt(scenario, at, { listens: undefined });
  if (listens?.logLevel) yield withCallAt(scenario, at, { listens: { ...listens, logLevel: undefined } });
  if (listens?.hasToken) yield withCallAt(scenario, at, { listens: { ...listens, hasToken: undefined } });
  const present = circumstanceOf(scenario.calls);
  for (const circumstance of present ? [undefined, ...(Object.keys(CIRCUMSTANCES) as Circumstance[])] : []) {
    if (circumstance !== present)
      yield { ...scenario, calls: scenario.calls.map((call) => ({ ...call, circumstance })) };
  }
  if (input.omitsArguments) yield withCallAt(scenario, at, { input: { arguments: {} } });
}

/** Most calls need none of their optional arguments, which one run can tell. */
function* withoutOptions(scenario: Scenario): Generator<Scenario> {
  for (const kept of scenario.calls.length > 1 ? [0, 1, 2] : []) yield withoutEarlyOptions(scenario, kept);
}

/** Without the optional arguments of all but the `kept` last calls, unless they link to what another call has made and `keepsLinks`. */
export function withoutEarlyOptions(scenario: Scenario, kept: number, keepsLinks = true): Scenario {
  return withAllArguments(scenario, ({ operation, input }, at) => {
    const form = formOf(operation.space.shape, input.arguments);
    if (!form || input.breach || at >= scenario.calls.length - kept) return input.arguments;
    const named = freshNamesIn(scenario.calls.toSpliced(at, 1).flatMap(textsOf));
    const isIdle = ([name, value]: [string, Json]): boolean =>
      !isAlwaysSent(form, name) && !(keepsLinks && (stringifyJson(value).includes("${") || refersTo(value, named)));
    return omit(
      input.arguments,
      ...entriesOf(input.arguments)
        .filter(isIdle)
        .map(([name]) => name),
    );
  });
}

/** For one that was shrunk on a server that remembers, whose names and files had to stay. Each try costs a start. */
export function plainestFirst(scenario: Scenario): Scenario[] {
  const plain = withPlainNames(scenario);
  const namesNoFile =
    scenario.files && sandboxPathsIn(stringifyJson(plain.calls.map(({ input }) => input.arguments))).length === 0;
  return [...(namesNoFile ? [{ ...plain, files: undefined }] : []), plain, scenario];
}

/** The scenario with a letter for each fresh name, and its captures numbered from 1. */
function withPlainNames(scenario: Scenario): Scenario {
  const texts = scenario.calls.flatMap(textsOf);
  const names = [...new Set(freshNamesIn(texts))];
  const free = PLAIN_NAMES.filter((name) => !texts.includes(name));
  const captures = [...new Set(scenario.calls.flatMap(({ takes = [] }) => takes.map(({ capture }) => capture.name)))];
  const numbered = (name: string): string =>
    captures.includes(name) ? name.replace(/\d+$/, `${captures.indexOf(name) + 1}`) : name;
  const rename = (text: string): string =>
    withFreshNamesChanged(text, (name) => free[names.indexOf(name)] ?? name).replace(
      /(?<=(?<!\$)\$\{)\w+(?=\})/g,
      numbered,
    );
  const { calls } = withAllArguments(scenario, ({ input }) => mapStrings(input.arguments, rename));
  const takesOf = ({ takes }: Call) =>
    takes?.map((one) => ({ ...one, capture: { ...one.capture, name: numbered(one.capture.name) } }));
  return { ...scenario, calls: calls.map((call) => ({ ...call, takes: takesOf(call) })) };
}

/** A name that must be the same in two calls can only change in both at once. */
function* withPlainerNames(scenario: Scenario): Generator<Scenario> {
  yield withPlainNames(scenario);
  const texts = scenario.calls.flatMap(textsOf);
  const plain = PLAIN_NAMES.find((name) => !texts.includes(name));
  const shared = texts.filter((text, at) => texts.indexOf(text) !== at && !text.includes("${"));
  for (const text of plain === undefined ? [] : new Set(shared)) {
    if (PLAIN_NAMES.includes(text)) continue;
    const rename = (one: string): string => (one === text ? (plain as string) : one);
    yield withAllArguments(scenario, ({ input }) => mapStrings(input.arguments, rename));
  }
}

async function eachInput(shrinker: Shrinker): Promise<void> {
  for (let at = shrinker.best.calls.length - 1; at >= 0; at--) {
    await shrinker.descend((from) => withSmallerInputAt(from, at));
  }
}

function withSmallerInputAt(scenario: Scenario, at: number): Iterable<Scenario> {
  const { operation, input } = scenario.calls[at] as Call;
  const inputs = smallerInputs({ ...input, files: scenario.files }, operation.space.shape);
  return mapped(inputs, (smaller: Input) =>
    withItsPreviewChanged(withCallAt(scenario, at, { input: { ...smaller, files: undefined } }), at),
  );
}

function* withoutUnreachedFiles(scenario: Scenario): Generator<Scenario> {
  const { files, fixture, calls } = scenario;
  // A server that is given its sandbox as it starts may not start on an empty one.
  const mayNeedIt = (): boolean => columnsFor(scenario).some(({ implementation }) => startsInSandbox(implementation));
  if (fixture !== undefined && !mayNeedIt()) yield { ...scenario, fixture: undefined };
  if (!files) return;
  yield { ...scenario, files: undefined };
  const reached = filesReachedBy(sandboxPathsIn(stringifyJson(calls.map(({ input }) => input.arguments))), files);
  if (Object.keys(reached).length > 0) yield { ...scenario, files: reached };
}

function withSmallerFiles(scenario: Scenario): Iterable<Scenario> {
  return mapped(smallerFiles(hasVariedStore(scenario) ? {} : (scenario.files ?? {})), (files) => ({
    ...scenario,
    files,
  }));
}

function withSmallerStore(scenario: Scenario): Iterable<Scenario> {
  return mapped(smallerStores(scenario.files ?? {}), (files) => ({ ...scenario, files }));
}

/** Where a bug begins says most about it, so each whole number of the last call is halved towards that point. */
async function thresholds(shrinker: Shrinker): Promise<void> {
  const last = shrinker.best.calls.length - 1;
  for (const [at, number] of integersIn(lastCall(shrinker.best).input.arguments)) {
    const holds = (size: number): Promise<boolean> => {
      const { input } = lastCall(shrinker.best);
      const changed = withValueAt(input.arguments, at, size * Math.sign(number)) as JsonObject;
      return shrinker.consider(withCallAt(shrinker.best, last, { input: { ...input, arguments: changed } }));
    };
    let [low, high] = [1, Math.abs(number) - 1];
    if (!(await holds(high))) continue;
    while (high - low > 1) {
      const middle = low + Math.floor((high - low) / 2);
      if (await holds(middle)) high = middle;
      else low = middle;
    }
  }
}

function integersIn(value: Json): [PathKey[], number][] {
  return [...placesIn(value)].filter(
    (place): place is [PathKey[], number] => Number.isSafeInteger(place[1]) && Math.abs(place[1] as number) > 3,
  );
}
