// Writes, restarts the servers, and reads.

import { stringifyJson } from "../../base/json/stringify.ts";
import { follow } from "../calls/follow.ts";
import { circumstanceOf } from "../circumstances.ts";
import type { Search } from "../context.ts";
import type { Rounds } from "../conversation/rounds.ts";
import { readBackCalls } from "../conversation/sending.ts";
import type { Engine } from "../engine/engine.ts";
import type { Calls, Walk, WalkStep } from "../engine/walk.ts";
import { RESTART } from "../methods.ts";
import { type Operation, seemsToRemove } from "../operations.ts";
import type { Example } from "../progress/tool-progress.ts";
import type { Call } from "../scenario.ts";
import type { Strategy } from "../scheduler.ts";
import { freshNamesIn } from "../values/fresh-names.ts";
import { inWorkingOrder } from "./first-calls.ts";

const MOST_TOGETHER = 8;

export function restart(search: Search, rounds: Rounds): Strategy {
  const { progress, facts, vocabulary } = search;
  const areOurs = search.liveColumns.every(({ implementation }) => implementation.command);
  const [tried, triedLast] = [new Set<Operation>(), new Set<Operation>()];
  /** Some server has been seen to keep something, in its sandbox or elsewhere. */
  let keepsState = false;

  function isWriter(operation: Operation): boolean {
    const { way } = progress.of(operation);
    const isLocal = way?.hadEffect && way.isShared && !way.sentRequests && !circumstanceOf(way.calls);
    return isLocal === true && operation.columns.length > 1 && search.isOpen(operation);
  }

  /** Many share the first restart. But one write may save what another forgot to, so then each gets its own. */
  function nextWriters(): Operation[] {
    const writers = inWorkingOrder(areOurs ? search.targets.filter(isWriter) : []);
    const untried = writers.filter((one) => !tried.has(one) && !seemsToRemove(one));
    if (untried.length > 0) return untried.slice(0, MOST_TOGETHER);
    return keepsState ? writers.filter((one) => !triedLast.has(one)).slice(0, 1) : [];
  }

  function* calls(walk: Walk, writers: Operation[]): Calls {
    const readings = new Map<string, Call>();
    for (const writer of writers) {
      tried.add(writer);
      yield* follow(walk, search, (progress.of(writer).way as Example).calls);
      for (const one of readBackCalls(writer, walk, search))
        readings.set(one.operation.name + stringifyJson(one.input.arguments), one);
      if (!walk.canGoOn) return;
    }
    keepsState ||= walk.steps.some(({ changed }) => [...changed.values()].some(({ length }) => length > 0));
    if (!(yield search.callOf(RESTART))) return;
    facts.starts += walk.columns.length;
    for (const reading of readings.values()) {
      const step = yield reading;
      keepsState ||= step !== undefined && showsAName(step);
    }
  }

  async function turn(engine: Engine): Promise<void> {
    const writers = nextWriters();
    const last = writers.at(-1) as Operation;
    triedLast.add(last);
    const { files, fixture } = writers.length === 1 ? (progress.of(last).way as Example) : vocabulary.contents;
    await engine.walk({ files, fixture }, last.columns, (walk) => calls(walk, writers), "clean");
    // What a server read as it started again may be gone from its sandbox by the next walk.
    engine.spoil();
  }
  const share = (): number => rounds.shareOf(tried.size === 0 ? 3 : 0.5);
  return rounds.watch({
    name: "the restarts",
    share,
    startsMs: () => 2 * facts.startMs,
    tasks: [{ isReady: () => nextWriters().length > 0, turn }],
  });
}

function showsAName({ call, cells, isRefused }: WalkStep): boolean {
  const results = [...cells.values()].map(({ answer }) => answer?.steps[0]?.result ?? null);
  return !isRefused && freshNamesIn(results).length > 0 && !call.operation.changesState;
}
