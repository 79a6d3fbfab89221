import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { Column } from "../matrix/column.ts";
import type { CheckResult } from "../model/result.ts";
import { StartError } from "../model/session.ts";
import { resultsOf } from "./checks.ts";
import { clientSubject } from "./client.ts";
import type { Scenario, Scenarios } from "./scenarios.ts";
import { serverSubject } from "./server.ts";
import type { Subject } from "./subject.ts";
import type { Suite } from "./suite.ts";

/** Runs each column's scenarios, one process of the suite to a core. The checks are in the order of the columns. */
export async function checkColumns(columns: readonly Column[], suite: Suite, all: Scenarios): Promise<CheckResult[]> {
  const onCore = pLimit(availableParallelism());

  async function check(column: Column, subject: Subject, scenario: Scenario): Promise<CheckResult[]> {
    const { signal, emit } = column.context;
    if (signal.aborted || column.result.status !== "ran") return [];
    emit({ type: "progress", message: `${column.id}: ${scenario.name}` });
    const findings = await subject.run(scenario.name).catch((error: unknown) => fail(column, error) ?? []);
    // What an interrupted scenario found says nothing of the implementation.
    return signal.aborted ? [] : resultsOf(column.id, scenario, findings);
  }

  async function checkColumn(column: Column): Promise<CheckResult[]> {
    const { id, implementation, context } = column;
    if (column.result.status !== "ran" || context.signal.aborted) return [];
    const make = async (): Promise<Subject | undefined> =>
      implementation.role === "client" ? clientSubject(column, suite) : serverSubject(column, suite);
    const subject = await make().catch((error: unknown) => fail(column, error));
    if (!subject) return [];
    context.emit({ type: "implementation-changed", implementation: id, phase: "running" });
    try {
      const inTurn = pLimit(subject.concurrent ? Number.POSITIVE_INFINITY : 1);
      const scenarios = all.of(implementation.role, subject.revision);
      return (await inTurn.map(scenarios, (scenario) => onCore(check, column, subject, scenario))).flat();
    } finally {
      await subject.close?.();
      const phase = column.result.status === "ran" ? "done" : "error";
      context.emit({ type: "implementation-changed", implementation: id, phase });
    }
  }

  return (await Promise.all(columns.map(checkColumn))).flat();
}

function fail(column: Column, error: unknown): undefined {
  if (!(error instanceof StartError)) throw error;
  column.fail(error.diagnosis);
}
