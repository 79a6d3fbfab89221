import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { Column } from "../../engine/column.ts";
import type { CheckResult } from "../../model/result.ts";
import { StartError } from "../../model/session.ts";
import { resultsOf } from "./checks.ts";
import { clientTarget } from "./client.ts";
import type { Scenarios, SuiteScenario } from "./scenarios.ts";
import { serverTarget } from "./server.ts";
import type { OfficialSuite } from "./suite.ts";
import type { SuiteTarget } from "./target.ts";

/** Gives what runs one column's scenarios. All columns together have one process of the suite to a core. */
export function columnChecker(suite: OfficialSuite, scenarios: Scenarios): (column: Column) => Promise<CheckResult[]> {
  const onCore = pLimit(availableParallelism());
  return async (column) => {
    if (!goesOn(column)) return [];
    const { role } = column.implementation;
    const targetOf = role === "client" ? clientTarget : serverTarget;
    const target = await targetOf(column, suite).catch((error: unknown) => fail(column, error));
    if (!target) return [];
    const inTurn = pLimit(target.concurrent ? Number.POSITIVE_INFINITY : 1);
    try {
      const chosen = scenarios.of(role, target.revision);
      return (await inTurn.map(chosen, (scenario) => onCore(check, column, target, scenario))).flat();
    } finally {
      await target.close();
    }
  };
}

async function check(column: Column, target: SuiteTarget, scenario: SuiteScenario): Promise<CheckResult[]> {
  if (!goesOn(column)) return [];
  column.context.emit({ type: "progress", message: `${column.id}: ${scenario.name}` });
  const findings = await target.run(scenario.name).catch((error: unknown) => fail(column, error));
  // What an interrupted scenario found says nothing of the implementation.
  return findings && goesOn(column) ? resultsOf(column.id, scenario, findings) : [];
}

function goesOn({ result, context }: Column): boolean {
  return result.status === "ran" && !context.signal.aborted;
}

function fail(column: Column, error: unknown): undefined {
  if (!(error instanceof StartError)) throw error;
  column.fail(error.diagnosis);
}
