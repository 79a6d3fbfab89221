import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DEFAULT_LIMITS } from "../../../src/model/limits.ts";
import { StartError } from "../../../src/model/session.ts";
import { createConnector } from "../../../src/protocol/session/connector.ts";

export const SERVERS = fileURLToPath(new URL("../../../fixtures/servers", import.meta.url));
export const HANDSHAKE = "2025-11-25";
export const STATELESS = "2026-07-28";
export const PATIENT = { timeoutMs: 30_000 };

/** Every pair of a transport and an era that exists. */
export const WAYS = [
  { transport: "stdio", protocol: HANDSHAKE },
  { transport: "stdio", protocol: STATELESS },
  { transport: "streamable-http", protocol: HANDSHAKE },
  { transport: "streamable-http", protocol: STATELESS },
  { transport: "sse", protocol: HANDSHAKE },
];

const ENDPOINTS = {
  "streamable-http": { flag: "--http", url: "http://127.0.0.1:${port}/mcp" },
  sse: { flag: "--sse", url: "http://127.0.0.1:${port}/sse" },
};

export function entryFor(name, { flags = [], transport = "stdio", ...rest } = {}) {
  const endpoint = ENDPOINTS[transport];
  return {
    ...{ id: "fixture", entryId: "fixture", role: "server", enabled: true, optional: false, toolNames: {} },
    ...{ cwd: SERVERS, env: {}, inheritEnv: false, headers: {}, framing: "newline", protocol: "auto" },
    startupTimeoutMs: 30_000,
    transport,
    command: name && process.execPath,
    args: [`${name}.mjs`, ...flags, ...(endpoint ? [endpoint.flag, "${port}"] : [])],
    url: endpoint?.url,
    ...rest,
  };
}

export function temporaryFolder({ onTestFinished }) {
  const folder = mkdtempSync(join(tmpdir(), "mcp-rigor-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A connector to a fixture server, whose sessions end with the test. Without a name there is only the `url`. */
export function fixture(test, name, { flags = [], limits, signal, authorization, ...entry } = {}) {
  const sandbox = temporaryFolder(test);
  const file = join(sandbox, "journal");
  const warnings = [];
  const connector = createConnector(entryFor(name, { flags: [...flags, "--journal", file], ...entry }), {
    limits: { ...DEFAULT_LIMITS, ...limits },
    lookup: (key) => (key === "env.TOKEN" ? "open-sesame" : undefined),
    signal: signal ?? new AbortController().signal,
    warn: (warning) => warnings.push(warning),
    authorization,
  });
  const journal = () =>
    (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : []).map((line) => JSON.parse(line));
  const open = async (options = {}) => {
    const session = await connector.open({ sandbox, clientCapabilities: {}, ...options });
    test.onTestFinished(() => session.close());
    return session;
  };
  return {
    open,
    warnings,
    journal,
    sandbox,
    received: (method) => journal().filter((entry) => entry.method === method),
    starts: () => journal().flatMap(({ started }) => started ?? []),
    /** Why it cannot be opened. */
    async diagnosis() {
      const outcome = await open().catch((error) => error);
      if (outcome instanceof StartError) return outcome.diagnosis;
      throw outcome instanceof Error ? outcome : new Error("The session opened.");
    },
  };
}

export async function connect(test, name, options = {}) {
  const server = fixture(test, name, options);
  return { ...server, session: await server.open() };
}

export function call(session, name, input = {}, options = {}) {
  return session.request("tools/call", { name, arguments: input }, { ...PATIENT, ...options });
}

/** The text of a tool's result, or else the whole reply, so that a failure shows it. */
export async function textOf(session, name, input = {}, options = {}) {
  const reply = await call(session, name, input, options);
  return reply.result?.content?.[0]?.text ?? reply;
}

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // A container may have nothing that reaps orphans.
    return !existsSync("/proc/self") || !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
