import { sum } from "../base/lists.ts";
import type { Implementation } from "../model/implementation.ts";
import { limitAdvice } from "../model/limits.ts";
import type { CheckResult } from "../model/result.ts";
import type { Revision } from "../model/revision.ts";
import { type Diagnosis, type ServerDescription, StartError } from "../model/session.ts";
import { createConnector } from "../protocol/session/connector.ts";
import { CHECKS } from "./catalog.ts";
import { type Check, type CheckInfo, PHASES, topicOf, urlOf, valueInRevision } from "./check.ts";
import { CheckedServer, type CheckedServerOptions } from "./checked-server.ts";
import { type Profile, selects } from "./profiles.ts";
import { judgeStart } from "./topics/entry.ts";
import { countRefusals, PORTABILITY_CAVEAT, portabilityChecks } from "./topics/portability.ts";
import { inconclusive, notApplicable, undeclared, Verdict } from "./verdict.ts";

export interface CheckOptions extends CheckedServerOptions {
  /** None selects every check of the server's revision. */
  profiles?: Profile[];
  onStarted?(server: ServerDescription, startupMs: number): void;
}

export interface CheckRun {
  checks: CheckResult[];
  server?: ServerDescription;
  /** Why the server could not be started, or kept running. */
  diagnosis?: Diagnosis;
  notes: string[];
}

const MOST_FRAMES = { pass: 2, other: 12 };

/** Checks one implementation that has been built, and leaves nothing running. */
export async function runChecks(implementation: Implementation, options: CheckOptions): Promise<CheckRun> {
  const startedAt = performance.now();
  const { sandbox, profiles = [] } = options;
  // The first connection is the one that `test` makes, so that both give one diagnosis.
  const session = await createConnector(implementation, options)
    .open({ sandbox, clientCapabilities: {} })
    .catch(diagnosisOf);
  if (!("server" in session)) return { checks: failedStart(implementation, session), diagnosis: session, notes: [] };
  const startupMs = Math.round(performance.now() - startedAt);
  options.onStarted?.(session.server, startupMs);
  await session.close();

  const revision = session.server.protocolVersion;
  const server = new CheckedServer(implementation, session.server, options);
  const verdicts = new Map<CheckInfo, Verdict | undefined>(judgeStart(implementation, { startupMs }));
  const selected = CHECKS.filter((check) => selects(profiles, check, revision));
  for (const check of selected) verdicts.set(check, undefined);

  const run: CheckRun = { checks: [], server: session.server, notes: [] };
  try {
    await runInPhases(server, selected, verdicts);
    run.notes = await portabilityNotesFor(server, selected, profiles);
  } catch (error) {
    run.diagnosis = diagnosisOf(error);
  } finally {
    await server.close();
  }

  const unfinished = inconclusive(options.signal.aborted ? "The run was interrupted." : "The server was given up.");
  run.checks = [...verdicts]
    .filter(([check]) => selects(profiles, check, revision))
    .map(([check, verdict]) => resultOf(implementation, check, verdict ?? unfinished, revision));
  return run;
}

async function portabilityNotesFor(server: CheckedServer, selected: Check[], profiles: Profile[]): Promise<string[]> {
  if (selected.some((check) => portabilityChecks.includes(check))) return [PORTABILITY_CAVEAT];
  const isWhole = profiles.every(({ part }) => part === undefined);
  return isWhole && !server.options.signal.aborted ? countRefusals(server) : [];
}

/** The checks of an entry that could not be built or started. */
export function failedStart(implementation: Implementation, diagnosis: Diagnosis): CheckResult[] {
  return judgeStart(implementation, { diagnosis }).map(([check, verdict]) => resultOf(implementation, check, verdict));
}

async function runInPhases(
  server: CheckedServer,
  checks: Check[],
  into: Map<CheckInfo, Verdict | undefined>,
): Promise<void> {
  const { signal, limits } = server.options;
  const inOrder = PHASES.flatMap((phase) => checks.filter((each) => (each.phase ?? "polite") === phase));
  let hangsInARow = 0;
  for (const check of inOrder) {
    const sentBefore = sentBy(server);
    server.rude = check.phase === "rude";
    const verdict = await verdictOf(server, check);
    // An interrupted wait looks like silence, which is not the server's.
    if (signal.aborted) return;
    into.set(check, verdict);

    if (server.rude || sentBy(server) === sentBefore) continue;
    hangsInARow = server.links.at(-1)?.stalled ? hangsInARow + 1 : 0;
    if (hangsInARow > limits.restarts) {
      const message = `The server left ${hangsInARow} checks in a row without an answer, and was given up.`;
      throw new StartError({ stage: "run", message, fix: limitAdvice("restarts", limits) });
    }
  }
}

function sentBy({ links }: CheckedServer): number {
  return sum(links, ({ exchanges }) => exchanges.length);
}

async function verdictOf(server: CheckedServer, check: Check): Promise<Verdict> {
  const { transports, capability } = check;
  if (transports && !transports.includes(server.implementation.transport)) {
    return notApplicable(`It is for ${transports.join(" and ")}.`);
  }
  if (capability && !server.declares(capability)) return undeclared(capability);
  try {
    return await check.run(server);
  } catch (thrown) {
    if (thrown instanceof Verdict) return thrown;
    throw thrown;
  }
}

function resultOf({ id }: Implementation, check: CheckInfo, verdict: Verdict, revision?: Revision): CheckResult {
  const { status, message, frames } = verdict;
  const url = revision && urlOf(check, revision);
  const evidence = frames.length > 0 && excerptOf(frames, MOST_FRAMES[status === "pass" ? "pass" : "other"]);
  return {
    implementation: id,
    id: check.id,
    level: verdict.level ?? valueInRevision(check.level, revision ?? "2024-11-05"),
    status,
    title: check.title,
    profile: revision ? `${revision}/${topicOf(check)}` : topicOf(check),
    ...(url && { url }),
    ...(message && { message }),
    ...(evidence && { evidence }),
  };
}

/** What began it, and how it ended. */
function excerptOf<T>(frames: T[], most: number): T[] {
  return frames.length <= most ? frames : [...frames.slice(0, 1), ...frames.slice(1 - most)];
}

function diagnosisOf(error: unknown): Diagnosis {
  if (error instanceof StartError) return error.diagnosis;
  throw error;
}
