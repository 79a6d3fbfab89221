import { jsonEquals } from "../../base/json/stringify.ts";
import { type Json, member } from "../../base/json/value.ts";
import { exampleArgumentsIn } from "../../json-schema/values/example.ts";
import { LISTS, type List } from "../../model/surface.ts";
import { ERROR_CODES } from "../../protocol/session/envelope.ts";
import { readAnnotations } from "../../protocol/session/headers.ts";
import { META } from "../../protocol/session/meta.ts";
import { SESSION_HEADER } from "../../protocol/wire/http/client.ts";
import type { HeaderChanges } from "../../protocol/wire/transport.ts";
import { noCall, runnableTools } from "../calls.ts";
import { type Check, STATELESS } from "../check.ts";
import type { CheckedServer } from "../checked-server.ts";
import { expectError, expectResponse, expectStatus } from "../expect.ts";
import { type Caller, GRACE_MS } from "../link/caller.ts";
import type { Exchange } from "../link/exchange.ts";
import { EXAMPLE_TEXT, type Listing, listed, noneIn, unknownMethod, walk } from "../survey.ts";
import { fail, inconclusive, notApplicable, pass, undeclared, type Verdict } from "../verdict.ts";
import { servedAsUsual, speaksBothEras } from "./discovery.ts";
import { STATELESS_PAGE, STREAMABLE } from "./http.ts";
import { NO_SUCH_VERSION } from "./lifecycle.ts";

const MODERN = { ...STREAMABLE, ...STATELESS, phase: "rude" } as const;
const VALIDATION = { ...MODERN, level: "must", section: `${STATELESS_PAGE}#server-validation` } as const;
const OLDER_TRAFFIC = {
  ...MODERN,
  level: "should",
  phase: "apart",
  section: `${STATELESS_PAGE}#earlier-streamable-http-revisions`,
} as const;

const MISMATCH = { code: ERROR_CODES.headerMismatch, status: 400 };
const NO_SUCH_NAME = "mcp-rigor-no-such-name";
const BOTH_ERAS = notApplicable("The server also has a handshake.");

async function refusesHeaders(server: CheckedServer, what: string, headers: HeaderChanges): Promise<Verdict> {
  return expectError(await (await server.caller()).plain({ headers }), what, MISMATCH);
}

/** Asks for something that does not exist, so that nothing runs whichever of header and body the server believes. */
function requestNamed(server: CheckedServer, header: (name: string) => string | null): Promise<Exchange> {
  const named = (method: string, key: string, name: string): Promise<Exchange> =>
    server.request(method, { [key]: name }, { headers: { "mcp-name": header(name) } });
  if (server.declares("tools")) return named("tools/call", "name", NO_SUCH_NAME);
  if (server.declares("prompts")) return named("prompts/get", "name", NO_SUCH_NAME);
  if (server.declares("resources")) return named("resources/read", "uri", `mcp-rigor://${NO_SUCH_NAME}`);
  throw undeclared("tools, prompts or resources");
}

/** A tool's first string argument that goes in a header too. */
function mirroredText(tool: Json): { header: string; argument?: string } | undefined {
  const schema = member(tool, "inputSchema");
  const { mirrored, problem } = readAnnotations(schema);
  const found = mirrored.find(({ path }) => {
    return path.length === 1 && member(member(member(schema, "properties"), `${path[0]}`), "type") === "string";
  });
  return found && !problem ? { header: found.header, argument: found.path[0] } : undefined;
}

async function refusesParamHeader(server: CheckedServer, text: string | null): Promise<Verdict> {
  for (const { name, value } of await runnableTools(server)) {
    const { header, argument } = mirroredText(value) ?? {};
    if (!header || !argument) continue;
    const input = {
      ...exampleArgumentsIn(server.options.sandbox, member(value, "inputSchema")),
      [argument]: EXAMPLE_TEXT,
    };
    const headers = { [header]: text };
    const exchange = await server.request("tools/call", { name, arguments: input }, { headers });
    const what = text === null ? `without ${header} for` : `with an ${header} that differs from`;
    return expectError(exchange, `${name} ${what} "${argument}"`, MISMATCH);
  }
  const listing = await listed(server, "tool");
  if (!listing.items.some(({ value }) => mirroredText(value))) return noneIn(listing, "string with x-mcp-header");
  return noCall(server, "No tool with x-mcp-header may be run. Name one that is safe with --tools.");
}

/** Lists on one connection, on another, and on the first again, since a list may change over time. */
function listsAlike(server: CheckedServer): Promise<Verdict> {
  return server.alongside(async (first, second) => {
    const namesIn = ({ items }: Listing): string[] => items.map(({ name }) => name).sort();
    const listOn = (caller: Caller, list: List): Promise<Listing> =>
      walk(server, list, {
        async request(method, params) {
          const exchange = await caller.request(method, params);
          // Until its stream has ended, the next request would take a new connection.
          await caller.link.until(() => exchange.ended, GRACE_MS);
          return exchange;
        },
      });
    let verdict = undeclared("tools, prompts or resources");
    for (const list of LISTS.filter(({ kind, capability }) => kind !== "template" && server.declares(capability))) {
      const listings = [await listOn(first, list), await listOn(second, list), await listOn(first, list)];
      const [before = [], other = [], after] = listings.map(namesIn);
      const doubt = listings.find((listing) => listing.doubt)?.doubt;
      if (doubt || !jsonEquals(before, after)) return inconclusive(doubt ?? `${list.method} changes over time.`);
      const pages = listings.flatMap((listing) => listing.pages);
      const odd = [...before, ...other].find((name) => before.includes(name) !== other.includes(name));
      if (odd !== undefined) return fail(`${list.method} has ${odd} on only one of two connections.`, ...pages);
      verdict = pass(...pages);
    }
    return verdict;
  });
}

export const httpStatelessChecks: Check[] = [
  {
    id: "http/unknown-method-status",
    level: "must",
    title: "An unknown method gets 404 with -32601",
    section: `${STATELESS_PAGE}#protocol-version-header`,
    ...MODERN,
    phase: "polite",
    run: async (server) =>
      expectError(await unknownMethod(server), "An unknown method", { code: ERROR_CODES.methodNotFound, status: 404 }),
  },
  {
    id: "http/version-mismatch",
    title: "An `MCP-Protocol-Version` that differs from the body gets 400 with -32020",
    ...VALIDATION,
    async run(server) {
      const headers = { "mcp-protocol-version": server.revision };
      const _meta = { [META.protocolVersion]: NO_SUCH_VERSION };
      const exchange = await (await server.caller()).plain({ headers }, { _meta });
      return expectError(exchange, "A version header that differs from the body", MISMATCH);
    },
  },
  {
    id: "http/version-required",
    title: "A request without `MCP-Protocol-Version` gets 400 with -32020",
    ...VALIDATION,
    phase: "apart",
    async run(server) {
      const caller = await server.caller();
      caller.link.provoked = true;
      const exchange = await caller.plain({ headers: { "mcp-protocol-version": null } });
      const refusal = expectError(exchange, "A request without MCP-Protocol-Version", MISMATCH);
      if (refusal.status !== "fail" || !(await speaksBothEras(server))) return refusal;
      return notApplicable("The server also has a handshake, and may take the request for an older client's.");
    },
  },
  {
    id: "http/method-mismatch",
    title: "An `Mcp-Method` that differs from the body gets 400 with -32020",
    ...VALIDATION,
    run: (server) =>
      refusesHeaders(server, "An Mcp-Method that differs from the body", { "mcp-method": "resources/templates/list" }),
  },
  {
    id: "http/method-required",
    title: "A request without `Mcp-Method` gets 400 with -32020",
    ...VALIDATION,
    run: (server) => refusesHeaders(server, "A request without Mcp-Method", { "mcp-method": null }),
  },
  {
    id: "http/name-mismatch",
    title: "An `Mcp-Name` that differs from the body gets 400 with -32020",
    ...VALIDATION,
    run: async (server) =>
      expectError(
        await requestNamed(server, (name) => `${name}-2`),
        "An Mcp-Name that differs from the body",
        MISMATCH,
      ),
  },
  {
    id: "http/name-required",
    title: "A request without the `Mcp-Name` that it needs gets 400 with -32020",
    ...VALIDATION,
    run: async (server) => expectError(await requestNamed(server, () => null), "A request without Mcp-Name", MISMATCH),
  },
  {
    id: "http/encoded-name",
    title: "An `Mcp-Name` in Base64 is decoded before it is compared",
    ...VALIDATION,
    async run(server) {
      const exchange = await requestNamed(server, (name) => `=?base64?${Buffer.from(name).toString("base64")}?=`);
      if (exchange.code === ERROR_CODES.headerMismatch)
        return fail("The body's own name in Base64 got the error -32020.", exchange);
      return expectResponse(exchange, "A request with its name in Base64");
    },
  },
  {
    id: "http/param-mismatch",
    title: "An `Mcp-Param-*` that differs from its argument gets 400 with -32020",
    ...VALIDATION,
    capability: "tools",
    run: (server) => refusesParamHeader(server, `${EXAMPLE_TEXT}-2`),
  },
  {
    id: "http/param-required",
    title: "A call without the `Mcp-Param-*` of an argument gets 400 with -32020",
    ...VALIDATION,
    capability: "tools",
    run: (server) => refusesParamHeader(server, null),
  },
  {
    id: "http/same-lists",
    level: "must",
    title: "Lists do not vary by connection",
    section: "server/tools#capabilities",
    ...MODERN,
    phase: "apart",
    run: listsAlike,
  },
  {
    id: "http/get-refused",
    title: "A server without a handshake answers GET with 405",
    ...OLDER_TRAFFIC,
    async run(server) {
      if (await speaksBothEras(server)) return BOTH_ERAS;
      const exchange = await (await server.caller()).http("GET");
      exchange.aborter.abort();
      return expectStatus(exchange, "GET", 405);
    },
  },
  {
    id: "http/session-ignored",
    title: "A server without a handshake ignores `Mcp-Session-Id`, and sends none",
    ...OLDER_TRAFFIC,
    async run(server) {
      if (await speaksBothEras(server)) return BOTH_ERAS;
      const exchange = await (await server.caller()).plain({ headers: { [SESSION_HEADER]: "mcp-rigor" } });
      if (exchange.http?.headers[SESSION_HEADER]) return fail("The response has an Mcp-Session-Id.", exchange);
      return servedAsUsual(server, exchange, "A request with a session id");
    },
  },
];
