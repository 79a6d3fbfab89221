// Finds out what it takes to give the servers a clean start, by running what has worked twice on the same ones.

import { isRefusal } from "../../model/refusal.ts";
import { circumstanceOf } from "../circumstances.ts";
import type { Search } from "../context.ts";
import type { Engine, Trial } from "../engine/engine.ts";
import { turnsOf } from "../engine/engine.ts";
import { Repeats } from "../findings/repeats.ts";
import type { Example } from "../progress/tool-progress.ts";
import { lastCall, type Scenario } from "../scenario.ts";
import { FIRST, type Strategy } from "../scheduler.ts";
import { linkedCalls } from "../shrink/calls.ts";
import { renamed } from "../values/fresh-names.ts";

/** It waits for a tool to write something, but no longer than this share of the budget. */
const LATEST_SHARE = { usual: 0.15, withAnApi: 0.7 };
const SHARE_FOR_A_PASS = 0.02;
const LEAST_OF_A_SORT = 3;

export function state(search: Search, isGettingIn: () => boolean): Strategy {
  const { facts, clock, noise, progress, vocabulary } = search;

  /** What reads comes first, to show what the pass before has left. */
  function probes(): Scenario[] {
    const ways = progress.all.flatMap(({ way }) =>
      way?.isShared && !circumstanceOf(way.calls) ? withFewCalls(way) : [],
    );
    const plainestFirst = ways.sort(
      (a, b) => a.calls.length - b.calls.length || Number(b.hadEffect) - Number(a.hadEffect),
    );
    return [false, true].flatMap((writes) => {
      let ms = 0;
      const ofSort = plainestFirst.filter((way) => lastCall(way).operation.changesState === writes);
      const fits = ({ calls }: Scenario, at: number): boolean => {
        for (const { operation } of calls) ms += operation.patience.usualMs;
        return at === 0 || ms < clock.budgetMs * SHARE_FOR_A_PASS * (at < LEAST_OF_A_SORT ? 3 : 0.5);
      };
      return ofSort
        .filter(fits)
        .map(({ calls, files, fixture }) => renamed({ calls, files, fixture }, vocabulary.names));
    });
  }

  async function isRefillEnough(engine: Engine): Promise<boolean> {
    const onUsedServers = new Repeats(probes(), engine, search, "any");
    for (let pass = 0; pass < 2; pass++) await onUsedServers.pass("any");
    // A server may not survive the loss of its files, and a lone one has no other to show its noise up.
    const isInDoubt = !onUsedServers.trials.flat().every(isTaken) || search.liveColumns.length === 1;
    if (!isInDoubt && onUsedServers.trials.every((trials) => noise.varies(trials).length === 0)) return true;

    const repeats = new Repeats(probes(), engine, search, "any");
    for (const start of ["fresh", "any"] as const) await repeats.pass(start);
    if (search.liveColumns.length === 1) await repeats.pass("fresh");
    return repeats.explain();
  }

  async function turn(engine: Engine): Promise<void> {
    const tested = turnsOf(search.liveColumns).length > 1 ? [] : probes();
    facts.isTestingMemory = true;
    facts.keepsMemory = tested.length === 0 || !(await isRefillEnough(engine));
    facts.isTestingMemory = false;
    const writes = tested.some(({ calls }) => calls.some(({ operation }) => operation.changesState));
    facts.readsKeepState = facts.keepsMemory && tested.length > 0 && !writes;
    engine.startSpares(search.liveColumns);
  }

  const isReady = (): boolean => facts.keepsMemory === undefined;
  // Servers that wrap an API have little to test with until replies are learnt, and a restart would hold that up.
  const callsAnApi = (): boolean => search.operations.some(({ replies, awaitsReplies }) => replies || awaitsReplies);
  const isDue = (): boolean =>
    callsAnApi()
      ? clock.shareUsed > LATEST_SHARE.withAnApi
      : progress.all.some(({ way }) => way?.hadEffect) || clock.shareUsed > LATEST_SHARE.usual;
  const hasEnough = (): boolean => isDue() || !isGettingIn();
  const share = (): number => (isReady() && !search.isClosing && hasEnough() ? FIRST : 0);
  return { name: "the test of the servers' state", share, tasks: [{ isReady, turn }] };
}

/** The first calls have many before them that they do not need. */
function withFewCalls(way: Example): Example {
  return way.isShortened || way.calls.length <= 2 ? way : { ...way, calls: [...linkedCalls(way), lastCall(way)] };
}

function isTaken({ cells }: Trial): boolean {
  return [...cells.values()].every(({ answer }) => answer && !isRefusal(answer.steps.at(-1)));
}
