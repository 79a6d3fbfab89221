// What a server says by itself during a call: progress, logs, changes of its lists, and updates of what is subscribed to.

import { take } from "../../base/iterate.ts";
import { isObject } from "../../base/json/value.ts";
import { approach } from "../calls/follow.ts";
import { readBackCall } from "../calls/read-back.ts";
import type { Search } from "../context.ts";
import { Lists } from "../conversation/lists.ts";
import type { Rounds } from "../conversation/rounds.ts";
import { compareTwice, handIn, withLastCall } from "../conversation/sending.ts";
import type { Engine, Trial } from "../engine/engine.ts";
import type { Calls } from "../engine/walk.ts";
import type { Operation } from "../operations.ts";
import type { Example } from "../progress/tool-progress.ts";
import { type Call, lastCall, type Scenario, withoutIdleCaptures } from "../scenario.ts";
import type { Strategy } from "../scheduler.ts";
import { boundariesOf } from "../values/boundaries.ts";
import { renamed } from "../values/fresh-names.ts";
import { seenIn } from "../values/seen.ts";

const MOST_SUBSCRIPTIONS = 20;
const MOST_SWITCHINGS = 12;
const SPEAKS_OF_TOOLS = /tool(s\b|set|box| ?group)|\b(enable|activate|unlock)/i;

/** `onTools` is given the tools that have come to be listed. */
export function notifications(search: Search, rounds: Rounds, onTools: (added: Operation[]) => void): Strategy[] {
  const lists = new Lists(search, onTools);

  async function listen(sample: Scenario, engine: Engine): Promise<boolean> {
    const listens = { hasToken: true, logLevel: "debug", isHurried: true };
    const scenario = renamed(withLastCall(sample, { listens }), search.vocabulary.names);
    const trial = await engine.evaluate(scenario, { start: "any" });
    const hasChanged = await lists.lookAfter(withLastCall(scenario, { listens: undefined }), engine);
    if (hasChanged) search.progress.creditLastCall(trial);
    await handIn(trial, engine, search, hasChanged ? "fresh" : "any");
    if (kindsIn(trial).some((kind) => /^(progress|log)/.test(kind))) {
      const quiet = { logLevel: "error", isHurried: true };
      await compareTwice(withLastCall(sample, { listens: quiet }), engine, search);
    }
    return hasChanged;
  }

  return [
    rounds.strategyOf({
      name: "the notifications",
      share: 2,
      explores: ["logging", "tools.listChanged", "prompts.listChanged", "resources.listChanged"],
      isFor: ({ kind }) => !kind,
      begin: (engine) => lists.begin(engine),
      async visit(operation, engine) {
        const [way] = rounds.taken(operation);
        const [refused] = rounds.samples(operation).slice(rounds.taken(operation).length);
        let switches = SPEAKS_OF_TOOLS.test(`${operation.name.replaceAll("_", " ")} ${operation.description}`);
        for (const sample of [way, refused]) if (sample && (await listen(sample, engine))) switches = true;
        for (const other of way && switches ? withOtherInputs(way) : []) await listen(other, engine);
      },
    }),
    rounds.strategyOf({
      name: "the subscriptions",
      share: 1,
      explores: ["resources.subscribe"],
      isFor: (operation) =>
        rounds.doAllDeclare("resources", "subscribe") &&
        operation.changesState &&
        search.progress.of(operation).way !== undefined &&
        search.operations.some(isResource),
      visit: (operation, engine) => subscribeAndWrite(search.progress.of(operation).way as Example, engine, search),
    }),
  ];
}

function kindsIn({ cells }: Trial): string[] {
  return [...cells.values()].flatMap(({ answer }) => Object.keys(answer?.steps.at(-1)?.notified ?? {}));
}

/** Each value of an argument may switch other tools on. */
function withOtherInputs(way: Scenario): Scenario[] {
  const { operation, input } = lastCall(way);
  const others = [...take(boundariesOf(operation.space.shape, input.arguments), MOST_SWITCHINGS)].filter(isObject);
  return others.map((other) => withLastCall(way, { input: { arguments: other } }));
}

function isResource({ kind }: Operation): boolean {
  return kind === "resource" || kind === "template";
}

async function subscribeAndWrite(way: Example, engine: Engine, search: Search): Promise<void> {
  const calls: Call[] = [];
  // A walk finds the addresses of what the way has made.
  await engine.walk(way, lastCall(way).operation.columns, function* (walk): Calls {
    const write = yield* approach(walk, search, way, () => undefined);
    const shared = search.operations.filter(
      (one) => isResource(one) && walk.columns.every((column) => one.columns.includes(column)),
    );
    const readings = shared.slice(-MOST_SUBSCRIPTIONS).flatMap((one) => readBackCall(one, seenIn(walk), search) ?? []);
    calls.push(
      ...walk.steps.map(({ call }) => call),
      ...readings.map((reading): Call => ({ ...reading, sentAs: "subscription" })),
      { ...write, listens: {} },
    );
  });
  await compareTwice(withoutIdleCaptures({ files: way.files, fixture: way.fixture, calls }), engine, search);
}
