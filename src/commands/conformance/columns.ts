import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { Column } from "../../engine/column.ts";
import type { CheckResult } from "../../model/result.ts";
import { StartError } from "../../model/session.ts";
import { resultsOf } from "./checks.ts";
import { clientTarget } from "./client.ts";
import type { Scenario, Scenarios } from "./scenarios.ts";
import { serverTarget } from "./server.ts";
import type { OfficialSuite } from "./suite.ts";
import type { SuiteTarget } from "./target.ts";

/** Gives what runs one column's scenarios. All columns together have one process of the suite to a core. */
export function columnChecker(suite: OfficialSuite, scenarios: Scenarios): (column: Column) => Promise<CheckResult[]> {
  const onCore = pLimit(availableParallelism());
  return async (column) => {
    if (!goesOn(column)) return [];
    const { role } = column.implementation;
    const subjectOf = role === "client" ? clientTarget : serverTarget;
    const subject = await subjectOf(column, suite).catch((error: unknown) => fail(column, error));
    if (!subject) return [];
    const inTurn = pLimit(subject.concurrent ? Number.POSITIVE_INFINITY : 1);
    try {
      const chosen = scenarios.of(role, subject.revision);
      return (await inTurn.map(chosen, (scenario) => onCore(check, column, subject, scenario))).flat();
    } finally {
      await subject.close();
    }
  };
}

async function check(column: Column, subject: SuiteTarget, scenario: Scenario): Promise<CheckResult[]> {
  if (!goesOn(column)) return [];
  column.context.emit({ type: "progress", message: `${column.id}: ${scenario.name}` });
  const findings = await subject.run(scenario.name).catch((error: unknown) => fail(column, error));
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
