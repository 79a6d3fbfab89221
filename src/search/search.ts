// Sets the search going. docs/architecture.md describes its parts.

import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { plural } from "../base/text/words.ts";
import { Search } from "./context.ts";
import { rememberedOf } from "./corpus.ts";
import { Engine } from "./engine/engine.ts";
import { canRunTwice } from "./engine/workers.ts";
import { operationsOf } from "./operations.ts";
import { type SearchResult, searchResultOf } from "./result.ts";
import { Scheduler } from "./scheduler.ts";
import type { Choice } from "./select.ts";
import type { ExploreSetup } from "./setup.ts";
import { strategiesOf } from "./strategies/all.ts";

const PROGRESS_MS = 100;
/** A search that ends within this share of its budget has had one set of servers, and so one order of calls. */
const SHARE_BEFORE_MORE_SERVERS = 0.1;
const MOST_ENGINES = 4;

export async function search(setup: ExploreSetup, choices: readonly Choice[]): Promise<SearchResult> {
  const { clock, context, started, corpus } = setup;
  const operations = await operationsOf(choices, setup);
  const state = new Search(setup, operations, clock);
  const { facts, vocabulary, findings } = state;
  const remembered = rememberedOf(corpus, operations, vocabulary.contents);
  facts.startMs = Math.max(0, ...state.liveColumns.map(({ result }) => result.startupMs ?? 0));

  let isShown = (): boolean => true;
  const scheduler = new Scheduler(strategiesOf(state, remembered), clock, ({ strategy, task }) => {
    if (!isShown()) return;
    isShown = clock.timer(PROGRESS_MS);
    const found = plural(findings.confirmed.length, "finding");
    context.emit({
      type: "progress",
      message: `${task.subject ? `${task.subject} (${strategy.name})` : strategy.name}; ${found}`,
    });
  });

  const engines: Engine[] = [];
  const newEngine = (): Engine => {
    const engine = new Engine({
      clock,
      facts,
      usualContents: () => vocabulary.contents,
      adapted: (call) => vocabulary.relativePaths.appliedTo(call),
      onStep: state.onStep,
    });
    engines.push(engine);
    return engine;
  };
  const first = newEngine();
  await first.adopt(started, { fixture: setup.fixture });

  const hasServers = (): boolean => state.liveColumns.length > 0;
  const mayShare = (): boolean => hasServers() && state.liveColumns.every((column) => canRunTwice(column, facts));
  const ended = new AbortController();
  async function help(): Promise<void> {
    const waitMs = clock.budgetMs * SHARE_BEFORE_MORE_SERVERS;
    do await sleep(waitMs, undefined, { signal: ended.signal }).catch(() => {});
    while (!ended.signal.aborted && !mayShare());
    if (!ended.signal.aborted) await scheduler.run(newEngine(), mayShare);
  }

  // Each server and the runner take a core.
  const cores = setup.cores ?? availableParallelism();
  const count = Math.min(MOST_ENGINES, Math.floor((cores - 1) / Math.max(1, state.liveColumns.length)));
  const helping = Array.from({ length: Math.max(0, count - 1) }, help);
  try {
    await Promise.all([scheduler.run(first, hasServers).finally(() => ended.abort()), ...helping]);
  } finally {
    await Promise.all([...engines.map(({ workers }) => workers.closeAll()), ...state.closers.map((close) => close())]);
  }
  return searchResultOf(state, choices, remembered, scheduler.unfinished);
}
