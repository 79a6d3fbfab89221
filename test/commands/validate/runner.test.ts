import { describe, test } from "vitest";
import { CATALOG } from "../../../src/checks/catalog.ts";
import { parseProfile } from "../../../src/checks/profiles.ts";
import { UsageError } from "../../../src/model/diagnostic.ts";
import { HANDSHAKE, STATELESS } from "../../protocol/session/servers.ts";
import { deployed, started, validate } from "./support.ts";

const TRANSPORTS = ["stdio", "streamable-http"];

describe.concurrent("tools", () => {
  async function toolsRun(t, faults, options = {}) {
    const ran = new Set();
    const entry = await deployed(t, { faults, record: (name) => ran.add(name), toolNames: { remove: "erase" } });
    return { ...(await validate(t, entry, options)), ran: [...ran].sort() };
  }

  test("run only when they are marked read-only", async (t) => {
    t.expect((await toolsRun(t, [])).ran).toEqual(["count", "echo"]);
  });

  test("do not run when none is marked, and what needs one is inconclusive", async (t) => {
    const { ran, byId, having } = await toolsRun(t, ["no-read-only"]);
    t.expect(ran).toEqual([]);
    t.expect(having("fail")).toEqual([]);
    for (const id of ["tools/result-shape", "tools/missing-argument", "progress/token", "http/param-mismatch"]) {
      t.expect(byId[id]).toMatchObject({ status: "inconclusive", message: t.expect.stringContaining("--tools") });
    }
  });

  test("run when the user names them, by the name in the specs too", async (t) => {
    const { ran } = await toolsRun(t, ["no-read-only"], { tools: ["remove", "count"], only: ["tools"] });
    t.expect(ran).toEqual(["count", "erase"]);
  });

  test("that refuse everything do not show that they check their input", async (t) => {
    const { byId } = await toolsRun(t, ["always-refuses"], { only: ["tools"] });
    t.expect(byId["tools/missing-argument"].status).toBe("inconclusive");
    t.expect(byId["tools/argument-type"].status).toBe("inconclusive");
  });

  test("may take long", async (t) => {
    const { having } = await toolsRun(t, ["hang/tool"], { only: ["tools", "jsonrpc/requests-answered"] });
    t.expect(having("fail")).toEqual([]);
    t.expect(having("pass")).toContain("tools/structured-content");
  });
});

describe.concurrent("a check that kills or stalls the server spoils no other", () => {
  const only = ["jsonrpc", "tools", "prompts", "progress", "cancellation"];

  test.for(TRANSPORTS)("a crash on an unknown method, on %s", async (transport, t) => {
    const run = await validate(t, started({ faults: ["crash/unknown-method"], transport }), { only });
    t.expect(run.having("fail")).toEqual(["jsonrpc/unknown-method", "jsonrpc/requests-answered"]);
    t.expect(run.having("inconclusive")).toEqual(["jsonrpc/unknown-method-code"]);
    const { message, evidence } = run.byId["jsonrpc/unknown-method"];
    t.expect(message).toContain("exited with code 70");
    t.expect(evidence.at(-1).text).toBe("stderr: panic: the fixture was told to crash");
  });

  test.for(TRANSPORTS)("a crash on bad input, on %s", async (transport, t) => {
    const run = await validate(t, started({ faults: ["crash/bad-input"], transport }), { only });
    t.expect(run.having("fail")).toEqual([
      "jsonrpc/survives-bad-input",
      "jsonrpc/parse-error",
      "jsonrpc/invalid-request",
    ]);
    t.expect(run.having("inconclusive")).toEqual([]);
  });

  test.for(TRANSPORTS)("a crash in one tool blames that tool alone, on %s", async (transport, t) => {
    const run = await validate(t, started({ faults: ["crash/tool"], transport }), { only });
    t.expect(run.having("fail")).toEqual(["jsonrpc/requests-answered"]);
    t.expect(run.byId["jsonrpc/requests-answered"].message).toMatch(/^tools\/call of echo got no response [^;]*$/);
    t.expect(run.having("pass")).toContain("tools/structured-content");
  });

  test("silence", async (t) => {
    const run = await validate(t, await deployed(t, { faults: ["hang/unknown-method"] }), { only, timeoutMs: 2000 });
    t.expect(run.having("fail")).toEqual(["jsonrpc/unknown-method", "jsonrpc/requests-answered"]);
  });

  test("a server that cannot be started again is given up, and accused of nothing more", async (t) => {
    const run = await validate(t, await deployed(t, { faults: ["crash/unknown-method"] }), { only });
    t.expect(run.diagnosis).toMatchObject({ stage: "run" });
    t.expect(run.having("fail")).toEqual(["jsonrpc/unknown-method"]);
    t.expect(run.byId["tools/list"]).toMatchObject({ status: "inconclusive", message: "The server was given up." });
  });
});

describe.concurrent("verdicts", () => {
  test("a feature that was never claimed is skipped", async (t) => {
    const { checks, having } = await validate(t, await deployed(t, { faults: ["tools-only"], revisions: [HANDSHAKE] }));
    const unclaimed = checks.filter(({ id }) => /^(resources|prompts|completion|logging)\//.test(id));
    t.expect([...new Set(unclaimed.map(({ status }) => status))]).toEqual(["capability-skipped"]);
    t.expect(having("fail")).toEqual([]);
  });

  test("a client with no revision in common does not apply", async (t) => {
    const { byId } = await validate(t, await deployed(t, { revisions: [STATELESS] }), { only: ["hosts"] });
    t.expect(byId["hosts/sdk-1"].status).toBe("not-applicable");
    t.expect(byId["hosts/client-2"].status).toBe("pass");
  });

  test("a host says what it refuses, and takes a server without templates", async (t) => {
    const refused = await validate(t, await deployed(t, { faults: ["resources/definitions"] }), { only: ["hosts"] });
    for (const { message } of refused.checks) t.expect(message).toMatch(/at resources\/list: resources\.0\.name: /);
    const taken = await validate(t, await deployed(t, { faults: ["resources/templates-list"] }), { only: ["hosts"] });
    t.expect(taken.having("pass")).toEqual(["hosts/sdk-1", "hosts/client-2"]);
  });

  test("a byte order mark is named, and hides nothing else", async (t) => {
    const run = await validate(t, started({ faults: ["byte-order-mark"] }), { only: ["jsonrpc/utf-8", "tools"] });
    t.expect(run.having("fail")).toEqual(["jsonrpc/utf-8"]);
    t.expect(run.byId["jsonrpc/utf-8"].message).toContain("byte order mark");
  });

  test("a server that checks only its first request's version is told so", async (t) => {
    const only = ["lifecycle/unsupported-version"];
    const { checks } = await validate(t, started({ faults: ["first-version-only"] }), { only });
    t.expect(checks).toMatchObject([{ status: "fail", message: t.expect.stringContaining("first request only") }]);
  });

  test("level, profile and link follow the revision", async (t) => {
    const at = async (revision) =>
      (await validate(t, await deployed(t, { revisions: [revision] }), { only: ["resources/not-found"] })).checks[0];
    t.expect(await at(HANDSHAKE)).toMatchObject({ level: "should", profile: "2025-11-25/resources" });
    t.expect(await at(STATELESS)).toMatchObject({
      level: "must",
      url: "https://modelcontextprotocol.io/specification/2026-07-28/server/resources#error-handling",
    });
  });

  test("an interruption accuses the server of nothing", async (t) => {
    const controller = new AbortController();
    const entry = await deployed(t, { faults: ["hang/tool"], record: () => controller.abort() });
    const { having } = await validate(t, entry, { signal: controller.signal });
    t.expect(having("fail")).toEqual([]);
    t.expect(having("inconclusive")).toContain("hosts/client-2");
  });
});

test("ids are unique, and a wrong profile gets a suggestion", (t) => {
  t.expect(new Set(CATALOG.map(({ id }) => id)).size).toBe(CATALOG.length);
  t.expect(parseProfile("2025-03-26/lifecycle")).toEqual({ revision: "2025-03-26", part: "lifecycle" });
  t.expect(() => parseProfile("2026-07-28/tool")).toThrow(/tools/);
  t.expect(() => parseProfile("2025-01-01")).toThrow(/Revisions are 2024-11-05/);
  t.expect(() => parseProfile("2025-03-26/stateless")).toThrow(UsageError);
});
