// The least that a tool gets before it counts as compared: its example again, spoilt on purpose, and with each argument varied.

import { extname } from "node:path";
import { jsonEquals } from "../../base/json/stringify.ts";
import { type Json, member } from "../../base/json/value.ts";
import { fits, formOf, type Shape } from "../../json-schema/read/form.ts";
import { edgesOf, withMember } from "../../json-schema/values/edges.ts";
import { take } from "../../json-schema/values/iterate.ts";
import { ordinary } from "../../json-schema/values/ordinary.ts";
import { SANDBOX } from "../../json-schema/values/places.ts";
import { follow } from "../calls/follow.ts";
import { withReadBack } from "../calls/read-back.ts";
import { Variations } from "../calls/variations.ts";
import type { Search } from "../context.ts";
import type { Engine } from "../engine/engine.ts";
import type { Calls, Step } from "../engine/walk.ts";
import { type Operation, referencesOf, seemsToMake } from "../operations.ts";
import type { Example } from "../progress/tool-progress.ts";
import { NOT_FOUND } from "../replies/failures.ts";
import { type Call, lastCall } from "../scenario.ts";
import type { Strategy, Task } from "../scheduler.ts";
import { linkedCalls, withFewerCalls } from "../shrink/calls.ts";
import { withSlotsChanged } from "../values/slots.ts";
import { inWorkingOrder } from "./first-calls.ts";

const MOST_SHORTER_FORMS = 4;
const MOST_VALUES = 60;
const FAILURES = { beforeAStart: 1, most: 3 };
const NO_SUCH_IDS = [987_654, "00000000-0000-4000-8000-000000000000"];

export function vary(search: Search): Strategy {
  const tasks = inWorkingOrder(search.operations).map((operation) => taskFor(operation, search));
  return { name: "the first variations", share: () => 16, tasks };
}

function taskFor(operation: Operation, search: Search): Task {
  const tool = search.progress.of(operation);
  const random = search.random("vary", operation.name);
  let variations: Variations | undefined;
  let failures = 0;

  async function turn(engine: Engine): Promise<void> {
    const example = tool.way as Example;
    if (!example.isShortened) await shorten(example, engine, search);
    if (tool.way !== example) return;
    if (variations?.example !== example || variations.isDone) {
      variations = new Variations(search, example, proposalsFor(example, search), {
        *send(walk, call) {
          const needsProof = !tool.hasDoneItsWork && call.isInSequence;
          return needsProof ? yield* withReadBack(walk, search, call, random) : yield call;
        },
      });
    }
    await variations.turn(engine, failures > FAILURES.beforeAStart ? "clean" : undefined);
    const hasFailed = variations.isDone && !example.isVaried;
    if (hasFailed && tool.examples.includes(example) && ++failures > FAILURES.most) tool.drop(example);
    tool.chooseWay();
  }
  return {
    subject: operation.name,
    isReady: () => tool.way !== undefined && !tool.way.isVaried && search.isOpen(operation),
    turn,
  };
}

/** The first calls have many before them that they do not need. */
async function shorten(example: Example, engine: Engine, search: Search): Promise<void> {
  const { operation } = lastCall(example);
  const tried = new Set<string>();
  example.isShortened = true;
  const needed = linkedCalls(example);
  for (const shorter of withFewerCalls(example)) {
    const isFit =
      shorter && shorter.calls.length < example.calls.length && needed.every((call) => shorter.calls.includes(call));
    const key = `${shorter?.calls.map((call) => example.calls.indexOf(call))}`;
    if (!isFit || tried.has(key)) continue;
    if (tried.add(key).size > MOST_SHORTER_FORMS) return;
    const walk = await engine.walk(example, operation.columns, function* (own): Calls {
      yield* follow(own, search, shorter.calls);
    });
    const step = walk.steps.at(-1);
    // An effect that only a later read has shown is taken to go with the calls that it is tied to.
    const isTied = needed.length > 0 || seemsToMake(operation);
    const keepsEffect = !example.hadEffect || step?.hadEffect || isTied;
    if (step?.call.operation !== operation || !keepsEffect || !answersAs(example, step, search)) continue;
    if (walk.start === "any") example.longer ??= { ...example };
    example.calls = shorter.calls;
    return;
  }
}

function answersAs({ answers }: Example, step: Step | undefined, search: Search): boolean {
  const now = step ? search.progress.answersTo(step) : [];
  return now.some(({ isMarked }, at) => !isMarked && !answers[at]?.[1].isMarked) && step?.isRefused === false;
}

function* proposalsFor(example: Example, search: Search): Calls {
  const base: Call = { ...lastCall(example), takes: undefined };
  const { operation, input } = base;
  const tool = search.progress.of(operation);
  const first = yield { ...base, isInSequence: true };
  if (!first || search.progress.answersTo(first).every(({ isMarked }) => isMarked)) return;
  const control = controlOf(example, search);
  if (control) yield control;
  if (!tool.examples.includes(example)) return;

  // A read that is now known for a success shows that the writes before it worked.
  if (operation.changesState || (control && example.calls.length > 1)) {
    const second = yield { ...base, isInSequence: true };
    example.isRepeatable = answersAs(example, second, search) && (second?.hadEffect === true || !first.hadEffect);
  }
  for (const [name, shape] of operation.isTarget
    ? (formOf(operation.space.shape, input.arguments)?.properties ?? [])
    : []) {
    for (const value of otherValues(shape, member(input.arguments, name))) {
      if (yield { ...base, input: { ...input, arguments: withMember(input.arguments, name, value) } }) break;
    }
  }
  example.isVaried = true;
}

/** The same call where its API has nothing, or else with every thing that it names replaced by one that cannot exist. */
function controlOf(example: Example, search: Search): Call | undefined {
  const base: Call = { ...lastCall(example), takes: undefined, isControl: true };
  const { operation, input } = base;
  if (example.sentRequests) return { ...base, upstream: NOT_FOUND };
  const references = referencesOf(operation, search.operations, input.arguments).map(({ at }) => `${at}`);
  if (references.length === 0) return undefined;
  const absent = withSlotsChanged(input.arguments, operation.space.shape, ({ at, form, value }) => {
    const name = search.vocabulary.names.next();
    const folder = String(value).startsWith(SANDBOX) ? `${SANDBOX}/` : "";
    const values = form.role ? [folder + name + extname(String(value))] : [name, ...NO_SUCH_IDS];
    return references.includes(`${at}`) ? values.find((one) => fits({ ...form, role: undefined }, one)) : undefined;
  });
  return { ...base, input: { ...input, arguments: absent } };
}

function* otherValues(shape: Shape, value: Json | undefined): Generator<Json> {
  const usual = [1, 0, 2].map((turn) => ordinary(shape, turn, 1));
  for (const values of [usual, take(edgesOf(shape, value, []), MOST_VALUES)]) {
    for (const other of values) if (other !== undefined && !jsonEquals(other, value)) yield other;
  }
}
