// Calls a tool that no server lists.

import type { Search } from "../context.ts";
import type { Engine } from "../engine/engine.ts";
import type { Operation } from "../operations.ts";
import { once, type Strategy } from "../scheduler.ts";

export function unlistedTool(search: Search): Strategy {
  const { facts, findings, unlisted } = search;

  /** Nothing says how a server must take this, so a failure counts only where another server has none. */
  async function turn(engine: Engine): Promise<void> {
    const input = { arguments: {}, breach: { at: [], kind: "unlisted tool" } };
    const calls = [{ operation: unlisted as Operation, input }];
    const trial = await engine.evaluate({ ...search.vocabulary.contents, calls }, { start: "any" });
    if ([...trial.cells.values()].some(({ cell }) => cell.status === "passed")) findings.addTrial(trial);
  }

  return {
    name: "the call of an unlisted tool",
    share: () => (search.isClosing || facts.keepsMemory === undefined ? 0 : 0.7),
    tasks: [once(() => unlisted?.isTarget === true, turn)],
  };
}
