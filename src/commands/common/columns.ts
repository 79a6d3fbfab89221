import pLimit from "p-limit";
import { buildColumns } from "../../engine/builds.ts";
import { Column, type Connect } from "../../engine/column.ts";
import type { RunContext } from "../../engine/context.ts";
import { storeOf } from "../../engine/store.ts";
import { describeDiagnostic } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";
import { createAuthorization } from "../../protocol/auth/authorization.ts";
import { createConnector } from "../../protocol/session/connector.ts";
import type { WireContext } from "../../protocol/wire/transport.ts";
import type { CoverageOptions, DiffOptions, ProjectOptions } from "./options.ts";
import type { Run } from "./run.ts";
import { environmentProblemsOf } from "./secrets.ts";

/** What every connection to one implementation shares, its tokens included. */
export function wireOf(context: RunContext, implementation: Implementation, warn: WireContext["warn"]): WireContext {
  const { limits, lookup, signal } = context;
  return { limits, lookup, signal, warn, authorization: createAuthorization(implementation, { ...context, warn }) };
}

/** The connectors of a run's columns. */
function connectorsOf({ context }: Run, { connect = {} }: ProjectOptions): Connect {
  const serves = new Map(Object.entries(connect));
  return (implementation, warn) => {
    const serve = serves.get(implementation.entryId);
    return createConnector(implementation, { ...wireOf(context, implementation, warn), serve });
  };
}

/** Asks the server where its transport is only a guess. */
export async function withTransportFound(
  implementation: Implementation,
  context: WireContext,
): Promise<Implementation> {
  if (!implementation.isTransportGuessed || environmentProblemsOf(implementation).length > 0) return implementation;
  const { findTransport } = await import("../../protocol/wire/http/find-transport.ts");
  return { ...implementation, transport: (await findTransport(implementation, context)) ?? implementation.transport };
}

/** Announces the columns, and builds them. None has been started. */
export async function builtColumns(
  run: Run,
  implementations: readonly Implementation[],
  options: DiffOptions & CoverageOptions,
  cellsOf: (id: string) => number = () => 0,
): Promise<Column[]> {
  const connect = connectorsOf(run, options);
  const found = await Promise.all(
    implementations.map((one) =>
      withTransportFound(
        one,
        wireOf(run.context, one, () => {}),
      ),
    ),
  );
  const watching = found.some(({ earlier }) => earlier) && (await import("./earlier/watched-column.ts"));
  const isMeasured = options.coverage || options.minCoverage !== undefined;
  const connected = Object.keys(options.connect ?? {});
  const prepared = isMeasured ? await (await import("./coverage.ts")).withCoverage(run, found, connected) : found;
  const columns = prepared.map((implementation) => {
    const optional = implementation.optional && !run.strict && implementation.id !== run.reference;
    const Kind = watching && implementation.earlier ? watching.WatchedColumn : Column;
    return new Kind({ ...implementation, optional }, run.context, connect);
  });
  run.judge.implementations.push(...columns.map(({ result }) => result));
  run.context.emit({ type: "run-started", implementations: columns.map(({ id }) => ({ id, cells: cellsOf(id) })) });
  // Otherwise only what the cases use can fail the run, which is not worth a second start.
  const comparesAllLists = run.command === "diff" || run.strict || options.against !== undefined;
  for (const column of columns) {
    column.asksCapableClient =
      ["diff", "test", "explore"].includes(run.command) &&
      (comparesAllLists || (run.command === "explore" && run.columns.length > 1));
    const [problem] = environmentProblemsOf(column.implementation);
    if (problem)
      column.fail({ stage: "start", message: describeDiagnostic({ ...problem, fix: undefined }), fix: problem.fix });
  }
  const earlier = columns.filter(({ implementation }) => implementation.earlier);
  // Today's builds come last, so that what a build links or installs outside the repository is left as today's.
  if (earlier.length > 0) run.notes.push(...(await (await import("./earlier/builds.ts")).buildEarlier(earlier)));
  await buildColumns(
    columns.filter((column) => !earlier.includes(column)),
    options.parallelImpls,
  );
  return columns;
}

/** Works on each column, and closes it. Should one throw, the others are still closed first. */
export async function forEachColumn(
  columns: readonly Column[],
  { parallelImpls }: ProjectOptions,
  work: (column: Column) => Promise<void>,
): Promise<void> {
  const limit = pLimit(parallelImpls ?? Number.POSITIVE_INFINITY);
  // Columns that may share a store take turns.
  const turnsByStore = new Map(columns.map(({ implementation }) => [storeOf(implementation), pLimit(1)]));
  const outcomes = await Promise.allSettled(
    columns.map((column) => {
      const store = storeOf(column.implementation);
      const run = (): Promise<void> => limit(() => work(column).finally(() => column.close()));
      return store === undefined ? run() : turnsByStore.get(store)?.(run);
    }),
  );
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
}
