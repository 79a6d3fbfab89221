import { expect, test } from "vitest";
import { ExactNumber } from "../../../src/base/json/value.ts";
import { MirroredHeaders } from "../../../src/protocol/session/headers.ts";
import { call, connect, PATIENT, STATELESS, textOf } from "./servers.ts";

const HTTP = { transport: "streamable-http", protocol: STATELESS };

test("a call mirrors its method, name and annotated arguments", async (t) => {
  const { session } = await connect(t, "plain", HTTP);
  await session.request("tools/list", undefined, PATIENT);
  const mirrored = async (input) => JSON.parse(await textOf(session, "mirror", input));
  const always = { "mcp-protocol-version": STATELESS, "mcp-method": "tools/call", "mcp-name": "mirror" };
  expect(await mirrored({ region: null })).toEqual(always);
  expect(await mirrored({ region: "eu west", page: { size: new ExactNumber("42.0") }, fresh: false })).toEqual({
    ...always,
    "mcp-param-region": "eu west",
    "mcp-param-size": "42",
    "mcp-param-fresh": "false",
  });
  for (const region of ["Grüße, 世界", " padded ", "a\r\nx-injected: 1", "=?base64?literal?="]) {
    expect((await mirrored({ region }))["mcp-param-region"]).toBe(
      `=?base64?${Buffer.from(region).toString("base64")}?=`,
    );
  }
});

test("a name that is not ASCII is encoded", async (t) => {
  const { session, journal } = await connect(t, "plain", HTTP);
  await session.request("resources/read", { uri: "test://é" }, PATIENT);
  expect(journal().findLast(({ http }) => http).headers["mcp-name"]).toBe("=?base64?dGVzdDovL8Op?=");
});

test.for(["tasks/get", "tasks/update", "tasks/cancel"])("%s mirrors the id of its task", (method) => {
  expect(new MirroredHeaders().of(STATELESS, method, { taskId: "t1" })).toMatchObject({ "mcp-name": "t1" });
});

test("a mismatch makes it list the tools and call again, unless the step chose its headers", async (t) => {
  const { session, received } = await connect(t, "plain", HTTP);
  expect(await textOf(session, "mirror", { region: "eu" })).toContain('"mcp-param-region":"eu"');
  const reply = await call(session, "mirror", { region: "eu" }, { headers: { "Mcp-Param-Region": null } });
  expect(reply).toMatchObject({ error: { code: -32020 } });
  expect(received("tools/list")).toHaveLength(1);
});

const annotated = (name, type = "string") => ({ type, "x-mcp-header": name });

test.for([
  [{ a: annotated("") }, /not a header name/],
  [{ a: annotated("A b") }, /not a header name/],
  [{ a: annotated("A"), b: annotated("a") }, /used twice/],
  [{ a: annotated("A", "number") }, /not on a string/],
  [{ a: annotated("A", "null") }, /not on a string/],
  [{ a: { type: "array", items: annotated("A") } }, /"properties" alone/],
])("the annotations in %j are a warning, and mirror nothing", ([properties, message]) => {
  const headers = new MirroredHeaders();
  const warnings = [];
  headers.learn({ tools: [{ name: "t", inputSchema: { properties } }] }, (warning) => warnings.push(warning.message));
  expect(warnings).toEqual([expect.stringMatching(message)]);
  const sent = headers.of(STATELESS, "tools/call", { name: "t", arguments: { a: "x" } });
  expect(Object.keys(sent)).toEqual(["mcp-protocol-version", "mcp-method", "mcp-name"]);
});
