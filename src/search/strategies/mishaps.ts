// What happens round a valid call: its tool does not exist, the server's own store is damaged, or the server ends.

import { startsInSandbox } from "../../engine/needs.ts";
import type { SandboxEntry } from "../../model/case.ts";
import type { Search } from "../context.ts";
import type { Engine } from "../engine/engine.ts";
import type { Start } from "../engine/workers.ts";
import { isOwnFile } from "../progress/file-effects.ts";
import type { Example } from "../progress/tool-progress.ts";
import { lastCall, type Scenario } from "../scenario.ts";
import { once, type Strategy } from "../scheduler.ts";

/** None of these is a store in one server's format only. */
const DAMAGES: [kind: string, entry: SandboxEntry][] = [
  ["empty store", { kind: "text", text: "" }],
  ["damaged store", { kind: "text", text: "{" }],
  ["unreadable store", { kind: "directory" }],
];
const MOST_STORES = 2;

export function mishaps(search: Search): Strategy {
  const { progress, facts, noise, findings, unlisted } = search;
  const ways = (): Example[] => progress.all.flatMap(({ way }) => (way?.isVaried && way.isShared ? way : []));
  const plainest = (writes: boolean): Example | undefined =>
    ways()
      .filter((way) => lastCall(way).operation.changesState === writes)
      .sort((a, b) => Number(b.hadEffect) - Number(a.hadEffect) || a.calls.length - b.calls.length)[0];

  /** Nothing says how a server must take these, so a failure counts only where another server has none. */
  async function compare(scenario: Scenario, engine: Engine, start: Start): Promise<boolean> {
    const trial = await engine.evaluate(scenario, { start });
    const cells = [...trial.cells.values()];
    if (cells.some(({ cell }) => cell.status === "passed")) findings.addTrial(trial);
    return !cells.some(({ cell }) => cell.reason === "not-started");
  }

  async function ending(engine: Engine): Promise<void> {
    const { calls, files, fixture } = plainest(true) ?? (plainest(false) as Example);
    const running = await engine.evaluate({ calls, files, fixture });
    const ended = await engine.evaluate({ calls, files, fixture, endsSession: true });
    findings.addTrial(ended, noise.deviationsOf(running));
    const left = [...ended.cells.values()].map(({ answer }) => answer?.files ?? {});
    const isOwn = (name: string): boolean =>
      isOwnFile(name, ended.scenario) && left.every((all) => all[name]?.kind === "file");
    for (const store of fixture === undefined
      ? Object.keys(left[0] ?? {})
          .filter(isOwn)
          .slice(0, MOST_STORES)
      : []) {
      for (const [kind, entry] of DAMAGES) damages.push({ kind, files: { ...files, [store]: entry } });
    }
  }

  const damages: { kind: string; files: Scenario["files"] }[] = [];
  async function damage(engine: Engine): Promise<void> {
    const { kind, files } = damages.shift() as (typeof damages)[0];
    const singles = [plainest(false), plainest(true)].filter((way) => way?.calls.length === 1) as Example[];
    for (const [at, way] of singles.entries()) {
      const { operation, input } = lastCall(way);
      const calls = [{ operation, input: { ...input, breach: { at: [], kind } } }];
      // A server may look at its store as it starts, even if it reads it again for each call.
      if (!(await compare({ calls, files }, engine, at === 0 ? "fresh" : "clean"))) return;
    }
  }

  const unlistedCall = unlisted?.isTarget && {
    operation: unlisted,
    input: { arguments: {}, breach: { at: [], kind: "unlisted tool" } },
  };
  const mayLeaveFiles =
    search.liveColumns.length > 1 && search.liveColumns.some(({ implementation }) => startsInSandbox(implementation));
  const hasBestWays = (): boolean => progress.all.every(({ way }) => !way || way.isVaried) && ways().length > 0;
  return {
    name: "the mishaps",
    share: () => (search.isClosing || facts.keepsMemory === undefined ? 0 : 0.7),
    tasks: [
      ...(unlistedCall
        ? [
            once(
              () => true,
              (engine) => compare({ ...search.vocabulary.contents, calls: [unlistedCall] }, engine, "any"),
            ),
          ]
        : []),
      once(() => mayLeaveFiles && facts.lasting.size === 0 && hasBestWays(), ending),
      { isReady: () => damages.length > 0, turn: damage },
    ],
  };
}
