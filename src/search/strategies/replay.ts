// What the last run learnt: its findings come first, and then the calls that got into each tool.

import { follow } from "../calls/follow.ts";
import type { Search } from "../context.ts";
import type { Remembered } from "../corpus.ts";
import type { Engine } from "../engine/engine.ts";
import type { Calls } from "../engine/walk.ts";
import { lastCall } from "../scenario.ts";
import { FIRST, type Strategy } from "../scheduler.ts";

export function replay(search: Search, { findings: earlier, ways }: Remembered): Strategy[] {
  const { findings, noise, progress, facts, clock } = search;
  const waiting = [...earlier];

  async function replayFinding(engine: Engine, start: "any" | "clean", one: (typeof earlier)[0]): Promise<void> {
    const trial = await engine.evaluate(one.scenario, { start });
    const shows = noise.deviationsOf(trial).some(({ signature }) => signature === one.signature);
    if (shows && one.isSpecial) findings.confirmAsItIs(trial, one.signature);
    else findings.addTrial(trial);
    if (shows) one.status = "open";
    else if (trial.start !== "any" && trial.cells.size > 0) one.status = "mended";
  }

  /** On a server that remembers, a finding that does not show may only have been hindered. */
  const inDoubt = (): typeof earlier =>
    earlier.filter((one) => !one.status && !waiting.includes(one) && !one.wasRetried);
  const needsWay = (): number => ways.findIndex((way) => !progress.of(lastCall(way).operation).hasDoneItsWork);
  return [
    {
      name: "the replay",
      share: () => (clock.shareUsed < 0.25 ? FIRST : 2),
      tasks: [
        {
          isReady: () => waiting.length > 0,
          turn: (engine) => replayFinding(engine, "any", waiting.shift() as (typeof earlier)[0]),
        },
      ],
    },
    {
      name: "the replay",
      share: () => (facts.keepsMemory === undefined ? 0 : 2),
      tasks: [
        {
          isReady: () => inDoubt().length > 0,
          turn: (engine) =>
            replayFinding(engine, "clean", Object.assign(inDoubt()[0] as (typeof earlier)[0], { wasRetried: true })),
        },
      ],
    },
    {
      name: "the replay",
      share: () => (progress.all.every(({ wasTried, operation }) => wasTried || !operation.isTarget) ? FIRST : 0),
      tasks: [
        {
          isReady: () => needsWay() !== -1,
          turn(engine) {
            const [way] = ways.splice(needsWay(), 1) as [(typeof ways)[0]];
            return engine.walk(way, lastCall(way).operation.columns, function* (walk): Calls {
              yield* follow(walk, search, way.calls);
            });
          },
        },
      ],
    },
  ];
}
