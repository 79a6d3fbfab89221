import { describe, test } from "vitest";
import { MACHINE } from "../../../fixtures/oauth/server.mjs";
import { runValidate } from "../../../src/index.ts";
import { protectedServer } from "../../protocol/auth/support.ts";
import { HANDSHAKE, STATELESS } from "../../protocol/session/servers.ts";
import { project } from "../../support/cli.ts";
import { deployed, validate } from "./support.ts";

const DRAFT_07 = "http://json-schema.org/draft-07/schema#";

async function resultOf(t, id, settings) {
  return (await validate(t, await deployed(t, settings), { only: [id] })).byId[id];
}

const toolGiving = (result, more) => ({
  ...{ name: "odd", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } },
  ...{ result, ...more },
});

describe.concurrent("a right server is not refused", () => {
  test.for([
    ["pass", { $schema: DRAFT_07, properties: { a: { enum: [1, 1] }, b: { enum: [] } } }],
    ["pass", { $defs: { a: {} }, properties: { a: { $dynamicRef: "#/$defs/a" } } }],
    ["inconclusive", { "x-a": { $id: "urn:a", type: "string" }, "x-b": { $id: "urn:a" } }],
    ["inconclusive", { properties: { a: { pattern: "(?P<python>a)" } } }],
    ["inconclusive", { $anchor: "top", properties: { a: { $ref: "#top" } } }],
    ["fail", { $schema: "http://json-schema.org/draft-04/schema#", properties: { a: { enum: [] } } }],
    ["fail", { properties: { a: { $ref: "#/$defs/none" } } }],
  ])("%s: the schema %j", async ([status, schema], t) => {
    const moreTools = [{ name: "odd", inputSchema: { type: "object", ...schema } }];
    t.expect(await resultOf(t, "tools/input-schemas", { moreTools })).toMatchObject({ status });
  });

  test.for([
    ["closes each stream for the client to resume", "closes-streams", HANDSHAKE],
    ["asks for each call to be repeated", "busy-at-first", STATELESS],
  ])("one that %s", async ([, fault, revision], t) => {
    const run = await validate(t, await deployed(t, { faults: [fault], revisions: [revision] }));
    t.expect(run.diagnosis).toBeUndefined();
    t.expect(run.checks.filter(({ status }) => status === "fail" || status === "inconclusive")).toEqual([]);
    t.expect(run.having("pass")).toContain("tools/structured-content");
  });

  test("a prompt is tried again with the value that the server suggests", async (t) => {
    t.expect((await resultOf(t, "prompts/usable", { faults: ["known-paths-only"] })).status).toBe("pass");
  });

  test("a prompt may refuse a made-up argument", async (t) => {
    t.expect(await resultOf(t, "prompts/usable", { faults: ["picky-prompt"] })).toMatchObject({
      status: "inconclusive",
      message: t.expect.stringContaining("prompts/get of review got the error -32602 (No such path)"),
    });
  });
});

describe.concurrent("a wrong server does not pass", () => {
  test.for([
    ["tools/list", ["closes-streams", "never-resumes"], HANDSHAKE, "Resuming it got HTTP 405"],
    ["completion/complete", ["many-completions"], "2024-11-05", "at most 100 items, not 150"],
    ["completion/complete", ["many-completions"], HANDSHAKE, "at most 100 items, not 150"],
    ["resources/readable", ["resources/readable"], HANDSHAKE, "note://logo got the error -32603 (The disk is gone)"],
    ["prompts/usable", ["prompts/usable"], HANDSHAKE, "of greet got the error -32603"],
    ["http/two-clients", ["one-client-only"], HANDSHAKE, "From a second client, initialize got HTTP 500"],
    ["stateless/missing-capability", ["missing-capability-status"], STATELESS, "HTTP 200, not 400"],
  ])("%s with %s in %s", async ([id, faults, revision, why], t) => {
    const result = await resultOf(t, id, { faults, revisions: [revision] });
    t.expect(result).toMatchObject({ status: "fail", message: t.expect.stringContaining(why) });
  });

  test.for([
    { type: "image", data: "data:image/png;base64,AAAA", mimeType: "image/png" },
    { type: "audio", data: "_-AA", mimeType: "audio/wav" },
    { type: "resource", resource: { uri: "a:b", blob: "A" } },
  ])("%j is not Base64", async (block, t) => {
    const result = await resultOf(t, "tools/result-shape", { moreTools: [toolGiving({ content: [block] })] });
    t.expect(result).toMatchObject({ status: "fail", message: t.expect.stringContaining("must be Base64") });
  });

  test("a header on a nullable argument", async (t) => {
    const properties = { a: { type: ["string", "null"], "x-mcp-header": "A" } };
    const moreTools = [{ name: "odd", inputSchema: { type: "object", properties } }];
    t.expect((await resultOf(t, "tools/header-annotations", { moreTools })).status).toBe("fail");
  });

  test("a result that only the official clients refuse", async (t) => {
    const outputSchema = { type: "object", properties: { at: { type: "string", format: "date-time" } } };
    const moreTools = [toolGiving({ content: [], structuredContent: { at: "noon" } }, { outputSchema })];
    const entry = await deployed(t, { moreTools, faults: ["one-page"] });
    const { checks } = await validate(t, entry, { only: ["hosts"] });
    t.expect(checks.map(({ message }) => message)).toEqual([
      t.expect.stringMatching(/tools\/call of odd: .*date-time/),
      t.expect.stringMatching(/tools\/call of odd: .*date-time/),
    ]);
  });

  test("resources past the limit are counted", async (t) => {
    t.expect(await resultOf(t, "resources/readable", { faults: ["many-resources"] })).toMatchObject({
      status: "inconclusive",
      message: t.expect.stringContaining("200 of 252 resources were tried"),
    });
  });

  test("a fixed token that may be the server's own key gets a warning, unless it goes unchecked", async (t) => {
    const id = "authorization/invalid-token";
    t.expect(await resultOf(t, id, { faults: ["forbids-bad-tokens"] })).toMatchObject({
      status: "fail",
      level: "should",
    });
    t.expect(await resultOf(t, id, { faults: [id] })).toMatchObject({ status: "fail", level: "must" });
  });
});

test("a server with OAuth must refuse a bad token with 401", async (t) => {
  const server = await protectedServer(t);
  const oauth = { clientId: MACHINE.id, clientSecret: MACHINE.secret };
  const folder = project({ "mcp-rigor.yaml": { version: 1, implementations: [{ id: "a", url: server.url, oauth }] } });
  const run = async () => (await runValidate({ cwd: folder.dir, profiles: ["authorization"] })).checks;
  t.expect(await run()).toMatchObject([{ status: "pass" }, { status: "pass" }]);
  server.settings.badTokenStatus = 500;
  t.expect((await run())[0]).toMatchObject({ id: "authorization/invalid-token", status: "fail", level: "must" });
});
