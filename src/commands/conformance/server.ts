import type { Column } from "../../engine/column.ts";
import { StartError } from "../../model/session.ts";
import { LISTS } from "../../model/surface.ts";
import { describeExit } from "../../process/child.ts";
import { createAuthorization } from "../../protocol/auth/authorization.ts";
import { probeAccess } from "../../protocol/auth/probe.ts";
import { addressOf } from "../../protocol/wire/http/client.ts";
import { faultOf } from "../../protocol/wire/http/failure.ts";
import { launch, retryingTakenPorts, type Target } from "../../protocol/wire/target.ts";
import { lastLines, scenarioChecksOf, WHOLE_SCENARIO } from "./checks.ts";
import { excuseFor, type ServerOffer, unmetNeed } from "./needs.ts";
import type { OfficialSuite } from "./suite.ts";
import type { SuiteTarget } from "./target.ts";

/** Learns the server's revision and lists, then keeps one running for the suite. Undefined where the column has failed. */
export async function serverTarget(column: Column, suite: OfficialSuite): Promise<SuiteTarget | undefined> {
  await column.start(false);
  const { implementation, server } = column;
  if (!server) return undefined;
  const own = { ...column.context, warn: column.warn.bind(column) };
  const additions = (await column.surround(own.scratch.folder()))?.upstreams;
  if (column.result.status !== "ran") return undefined;
  const context = { ...own, additions, authorization: createAuthorization(implementation, own) };
  const start = (): Promise<Target> =>
    retryingTakenPorts(implementation, () => launch(implementation, context, context.scratch.folder()));
  let target = await start();
  const offer: ServerOffer = {
    url: target.url as URL,
    capabilities: server.capabilities,
    names: namesOf(column),
    guardedTools: implementation.disposable ? undefined : column.result.surface?.tools,
  };

  // The suite cannot answer a challenge, and would hold a refusal against the server.
  async function address(): Promise<ReturnType<typeof addressOf>> {
    const { url, headers } = addressOf(target);
    try {
      if ((await context.authorization?.token(url)) ?? implementation.oauth)
        await probeAccess(implementation, target, context);
      const token = await context.authorization?.token(url);
      return { url, headers: token ? { ...headers, authorization: `Bearer ${token}` } : headers };
    } catch (error) {
      const { message, fix } = faultOf(error);
      throw new StartError({ stage: "connect", command: url.href, message, fix });
    }
  }

  return {
    revision: server.protocolVersion,
    concurrent: false,
    async run(scenario) {
      const unmet = unmetNeed(scenario, offer);
      if (unmet) return [unmet];
      if (target.child?.exit) {
        await target.child.stop(false);
        target = await start();
      }
      const { url, headers } = await address();
      const outcome = await suite.testServer(url, headers, scenario, server.protocolVersion);
      const findings = scenarioChecksOf(outcome, excuseFor(offer));
      const { child } = target;
      if (!child?.exit) return findings;
      const message = `The server ${describeExit(await child.exited)}.`;
      const crash = { ...WHOLE_SCENARIO, status: "fail", message, evidence: lastLines(child.tail()) } as const;
      return [...findings.filter(({ id }) => id !== WHOLE_SCENARIO.id), crash];
    },
    close: async () => target.child?.stop(false),
  };
}

function namesOf({ result, implementation: { toolNames } }: Column): string[] | undefined {
  if (result.warnings.some(({ code }) => code.startsWith("list-failed/"))) return undefined;
  const renamed = new Map(Object.entries(toolNames));
  return LISTS.flatMap(({ key, identity }) => result.surface?.[key].map((item) => String(item[identity])) ?? []).map(
    (name) => renamed.get(name) ?? name,
  );
}
