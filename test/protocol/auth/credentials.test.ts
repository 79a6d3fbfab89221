import { expect, test, vi } from "vitest";
import { MACHINE } from "../../../fixtures/oauth/server.mjs";
import { createAuthorization } from "../../../src/protocol/auth/authorization.ts";
import { checkAddress, checkRecipient } from "../../../src/protocol/auth/fetch.ts";
import { withBrowser, withClientCredentials } from "../../../src/protocol/auth/flows.ts";
import * as wire from "../../../src/protocol/wire/http/fetch.ts";
import { Redactor } from "../../../src/secrets/redactor.ts";
import { call, entryFor, fixture, textOf } from "../session/servers.ts";
import { protectedServer } from "./support.ts";

function machine(t, { url }, settings = {}) {
  const oauth = { grant: "client-credentials", clientId: MACHINE.id, clientSecret: "${env.SECRET}", ...settings };
  const redactor = new Redactor();
  const lookup = (name) => (name === "env.SECRET" ? MACHINE.secret : undefined);
  const context = { lookup, redactor, signal: new AbortController().signal, warn: () => {} };
  const authorization = createAuthorization(entryFor(undefined, { url, oauth }), context);
  return { ...fixture(t, undefined, { transport: "streamable-http", url, oauth, authorization }), redactor };
}

test("sessions share one token, which is redacted and never stored", async (t) => {
  const server = await protectedServer(t);
  const { open, redactor } = machine(t, server);
  const [session] = await Promise.all([open(), open(), open()]);
  expect(redactor.text(await textOf(session, "whoami"))).toBe("You are [redacted:access-token]");
  expect(server.grants).toEqual([{ grant_type: "client_credentials", scope: "read", resource: server.url }]);
  expect(server.files).toThrow(/ENOENT/);
});

test("requests that meet an ended token wait for one new one", async (t) => {
  const server = await protectedServer(t);
  const session = await machine(t, server).open();
  server.expire();
  const texts = await Promise.all([1, 2, 3, 4].map(() => textOf(session, "whoami")));
  expect(texts).toEqual(Array(4).fill(`You are ${server.secrets[1]}`));
  expect(server.grants).toHaveLength(2);
});

test("a token is renewed shortly before it expires", async (t) => {
  const server = await protectedServer(t, { lifetime: 600 });
  const session = await machine(t, server).open();
  const now = Date.now();
  const clock = vi.spyOn(Date, "now").mockReturnValue(now + 500_000);
  t.onTestFinished(() => clock.mockRestore());
  expect(await textOf(session, "whoami")).toBe(`You are ${server.secrets[0]}`);
  clock.mockReturnValue(now + 590_000);
  expect(await textOf(session, "whoami")).toBe(`You are ${server.secrets[1]}`);
});

test("a scope that the server asks for is added, unless the registry fixes the scope", async (t) => {
  const server = await protectedServer(t);
  expect(await call(await machine(t, server).open(), "erase")).toMatchObject({ kind: "result" });
  expect(await call(await machine(t, server, { scope: "read" }).open(), "erase")).toMatchObject({ httpStatus: 403 });
  expect(server.grants.map(({ scope }) => scope)).toEqual(["read", "read write", "read"]);
});

test("a wrong secret is named as the cause, is not repeated, and is not tried for each session", async (t) => {
  const server = await protectedServer(t);
  const { diagnosis, redactor } = machine(t, server, { clientSecret: "not-the-secret" });
  const { message, fix } = await diagnosis();
  expect(redactor.text(message)).toBe(
    "There is no OAuth token: Unknown: Basic [redacted:client-credentials] (invalid_client).",
  );
  expect(fix).toContain("`oauth`");
  const tries = server.grants.length;
  await diagnosis();
  expect(server.grants).toHaveLength(tries);
});

test("a variable without a value is named", async (t) => {
  const { diagnosis } = machine(t, await protectedServer(t), { clientSecret: "${env.NONE}" });
  expect((await diagnosis()).message).toContain("${env.NONE} has no value");
});

test("the secret goes only to the issuer that the registry names", async (t) => {
  const other = await protectedServer(t);
  const server = await protectedServer(t, { trusted: other.issuer });
  expect((await machine(t, server, { issuer: server.issuer }).diagnosis()).message).toMatch(/server mismatch/);
  expect(other.grants).toEqual([]);
});

test("without an issuer, no server can have the secret sent off this machine", async (t) => {
  const check = (server, named, more = {}) =>
    checkRecipient({ server: new URL(server), clientSecret: "s", ...more }, named);
  expect(() => check("https://mcp.test/mcp", "https://mcp.test")).toThrow("name it as oauth.issuer");
  expect(() => check("https://mcp.test/mcp", "https://auth.test", { issuer: "https://auth.test" })).not.toThrow();
  expect(() => check("https://mcp.test/mcp", "https://auth.test", { clientSecret: undefined })).not.toThrow();

  // Every answer is made here, and nothing is sent.
  const [server, issuer] = [new URL("https://mcp.test/mcp"), "https://auth.test"];
  const endpoints = { authorization_endpoint: `${issuer}/a`, token_endpoint: `${issuer}/token` };
  const metadata = { resource: server, authorization_servers: [issuer], issuer, response_types_supported: [] };
  const sent = vi
    .spyOn(wire, "fetchWithProxy")
    .mockImplementation(async () => Response.json({ ...metadata, ...endpoints }));
  t.onTestFinished(() => sent.mockRestore());
  const client = { server, clientId: "c", clientSecret: "s", context: { signal: t.signal } };
  await expect(withClientCredentials(client, {})).rejects.toThrow(`secret sent to ${issuer}.`);
  await expect(withBrowser(client, {}, { redirectUrl: "http://127.0.0.1/back" })).rejects.toThrow("oauth.issuer");
  expect(sent.mock.calls.filter(([, { method }]) => method === "POST")).toEqual([]);
});

test("a token that cannot be renewed is a fault, and not the server's error", async (t) => {
  const server = await protectedServer(t);
  const gone = await protectedServer(t);
  gone.close();
  const session = await machine(t, server).open();
  server.settings.trusted = gone.issuer;
  server.expire();
  expect(await call(session, "whoami")).toMatchObject({
    kind: "fault",
    message: expect.stringContaining("Could not reach 127.0.0.1"),
  });
});

// Nothing is fetched here.
test.for([
  ["https://mcp.test/mcp", "https://auth.test/token", true],
  ["https://mcp.test/mcp", "http://auth.test/token", false],
  ["https://mcp.test/mcp", "https://localhost:8443/token", false],
  ["https://mcp.test/mcp", "file:///page.html", false],
  ["http://mcp.test/mcp", "http://mcp.test/.well-known/oauth-protected-resource", true],
  ["http://127.0.0.1:1/mcp", "http://localhost:2/token", true],
])("a server at %s may point at %s: %s", ([server, address, allowed]) => {
  const check = () => checkAddress(new URL(address), { server: new URL(server) });
  if (allowed) expect(check).not.toThrow();
  else expect(check).toThrow(/OAuth settings lead to/);
});
