import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { serveHttp } from "../../../fixtures/checks/http.mjs";
import { parseProfile } from "../../../src/checks/profiles.ts";
import { runChecks } from "../../../src/checks/run.ts";
import { DEFAULT_LIMITS } from "../../../src/model/limits.ts";
import { entryFor, temporaryFolder } from "../../protocol/session/servers.ts";

export const SERVER = fileURLToPath(new URL("../../../fixtures/checks/server.mjs", import.meta.url));

/** Runs the checks, and gives the run with its checks by id. */
export async function validate(test, entry, { only = [], limits, ...options } = {}) {
  const run = await runChecks(entry, {
    limits: { ...DEFAULT_LIMITS, ...limits },
    lookup: () => undefined,
    signal: new AbortController().signal,
    warn: () => {},
    sandbox: temporaryFolder(test),
    timeoutMs: 30_000,
    profiles: only.map(parseProfile),
    ...options,
  });
  const having = (status) => run.checks.filter((check) => check.status === status).map(({ id }) => id);
  return { ...run, having, byId: Object.fromEntries(run.checks.map((check) => [check.id, check])) };
}

/** The entry of the fixture as a process of its own. */
export function started({ faults = [], revisions, transport = "stdio", ...entry } = {}) {
  const own = [...faults.flatMap((fault) => ["--fault", fault]), ...(revisions ? ["--revisions", `${revisions}`] : [])];
  return entryFor(SERVER.replace(/\.mjs$/, ""), { flags: own, transport, ...entry });
}

/** The entry of the fixture at a URL that this process serves, which saves its start-ups. */
export async function deployed(test, { faults = [], revisions, record, moreTools, ...entry } = {}) {
  const stop = () => server.close().closeAllConnections();
  const token = "fixture-token";
  const crash = () => stop() ?? {};
  const server = serveHttp({ is: (fault) => faults.includes(fault), revisions, record, crash, moreTools, token });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.onTestFinished(stop);
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  return entryFor(undefined, {
    transport: "streamable-http",
    url,
    headers: { authorization: `Bearer ${token}` },
    ...entry,
  });
}

export function serverOn(test, transport, settings) {
  return transport === "stdio" ? started(settings) : deployed(test, settings);
}
