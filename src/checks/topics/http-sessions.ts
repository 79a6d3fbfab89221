import { SESSION_HEADER } from "../../protocol/wire/http/client.ts";
import { type Check, HANDSHAKE } from "../check.ts";
import type { CheckedServer } from "../checked-server.ts";
import { expectStatus, unexpected } from "../expect.ts";
import { type Caller, GRACE_MS } from "../link/caller.ts";
import type { Exchange } from "../link/exchange.ts";
import { traffic } from "../traffic.ts";
import { fail, inconclusive, judgeEach, notApplicable, pass, type Verdict } from "../verdict.ts";
import { STREAMABLE } from "./http.ts";
import { NO_SUCH_VERSION } from "./lifecycle.ts";

const SESSIONS = { ...STREAMABLE, ...HANDSHAKE, section: "basic/transports#session-management" };
const RESUMING = { ...STREAMABLE, ...HANDSHAKE, section: "basic/transports#resumability-and-redelivery" };
const NO_EVENT_IDS = notApplicable("The server gives its events no ids.");

const SHARED_SERVER_ADVICE = "Each session needs a server object and a transport of its own.";

/** Some servers send a stream's headers only with its first event. */
const STREAM_HEADERS_MS = 1000;

async function inSession(server: CheckedServer): Promise<Caller> {
  const caller = await server.caller();
  if (!caller.link.headers[SESSION_HEADER]) throw notApplicable("The server gives no session id.");
  return caller;
}

async function servesBoth(server: CheckedServer): Promise<Verdict> {
  const served = (exchange: Exchange, when: string): Exchange => {
    if (exchange.result !== undefined) return exchange;
    const verdict = unexpected(exchange, `${when}, ${exchange.label}`);
    throw verdict.status === "fail" ? fail(`${verdict.message} ${SHARED_SERVER_ADVICE}`, verdict) : verdict;
  };
  return server.alongside(async (first, second) => {
    served(await second.initialize(server.revision, server.options.timeoutMs), "From a second client");
    await second.notify("notifications/initialized");
    const ofFirst = served(await first.plain(), "From the first client, once a second had connected");
    return pass(ofFirst, served(await second.plain(), "From a second client"));
  });
}

export const httpSessionChecks: Check[] = [
  {
    id: "http/get-stream",
    level: "must",
    title: "GET gives an event stream, or 405",
    ...SESSIONS,
    section: "basic/transports#listening-for-messages-from-the-server",
    phase: "rude",
    async run(server) {
      const exchange = await (await server.caller()).http("GET", {}, STREAM_HEADERS_MS);
      exchange.aborter.abort();
      if (!exchange.http) return inconclusive(`GET got no status within ${STREAM_HEADERS_MS} ms.`, exchange);
      const { status, mediaType } = exchange.http;
      if (status === 405 || (status === 200 && mediaType === "text/event-stream")) return pass(exchange);
      if (status === 200) return fail(`GET got ${mediaType || "no Content-Type"}, not an event stream.`, exchange);
      return unexpected(exchange, "GET", "an event stream or HTTP 405");
    },
  },
  {
    id: "http/version-header",
    level: "must",
    title: "An unknown `MCP-Protocol-Version` gets 400",
    ...SESSIONS,
    since: "2025-06-18",
    section: "basic/transports#protocol-version-header",
    phase: "rude",
    async run(server) {
      const exchange = await (await server.caller()).plain({ headers: { "mcp-protocol-version": NO_SUCH_VERSION } });
      return expectStatus(exchange, `A request for the version ${NO_SUCH_VERSION}`, 400);
    },
  },
  {
    id: "http/session-id",
    level: "must",
    title: "A session id is visible ASCII",
    ...SESSIONS,
    async run(server) {
      const id = (await inSession(server)).link.headers[SESSION_HEADER] ?? "";
      // The id is a credential, so only the character is shown.
      const bad = /[^\x21-\x7e]/.exec(id)?.[0];
      return bad ? fail(`The session id holds the byte 0x${bad.charCodeAt(0).toString(16)}.`) : pass();
    },
  },
  {
    id: "http/session-required",
    level: "should",
    title: "A request without the session id that it needs gets 400",
    ...SESSIONS,
    phase: "rude",
    async run(server) {
      const exchange = await (await inSession(server)).plain({ headers: { [SESSION_HEADER]: null } });
      if (exchange.result !== undefined) return notApplicable("The server does not require its session id.");
      return expectStatus(exchange, "A request without a session id", 400);
    },
  },
  {
    id: "http/session-termination",
    level: "must",
    title: "A session that DELETE has ended gets 404",
    ...SESSIONS,
    phase: "apart",
    async run(server) {
      const caller = await inSession(server);
      caller.link.provoked = true;
      const deleted = await caller.http("DELETE", { accept: "application/json, text/event-stream" });
      const status = deleted.http?.status ?? 0;
      if (status === 405) return notApplicable("The server does not let clients end sessions.");
      if (status < 200 || status >= 300) return inconclusive(`DELETE got ${deleted.outcome}.`, deleted);
      await caller.link.until(() => deleted.ended, GRACE_MS);
      const after = await caller.plain();
      after.frames.unshift(...deleted.frames);
      return expectStatus(after, "After DELETE, a request with the session's id", 404);
    },
  },
  {
    id: "http/two-clients",
    level: "must",
    title: "A second client is served, and the first still is",
    section: { "2024-11-05": "basic/transports#http-with-sse", "2025-03-26": "basic/transports#streamable-http" },
    transports: ["streamable-http", "sse"],
    ...HANDSHAKE,
    phase: "apart",
    async run(server) {
      const usual = await (await server.caller()).plain();
      if (usual.result === undefined) return inconclusive(`${usual.label} got ${usual.outcome}.`, usual);
      return servesBoth(server);
    },
  },
  {
    id: "http/event-ids",
    level: "must",
    title: "Event ids are unique within a session",
    ...RESUMING,
    phase: "review",
    async run(server) {
      await traffic(server);
      // Some servers count the events of `initialize` before the session exists.
      const streams = server.links.flatMap(({ exchanges }) => {
        const own = exchanges.filter(({ http, label }) => http?.eventIds.length && !/^(GET|initialize)$/.test(label));
        const ids = own.flatMap(({ http }) => http?.eventIds ?? []);
        return own.map(({ http, frames }) => ({
          frames,
          repeated: http?.eventIds.find((id) => ids.indexOf(id) !== ids.lastIndexOf(id)),
        }));
      });
      return judgeEach(streams, NO_EVENT_IDS, ({ repeated }) => repeated && `The event id "${repeated}" is used twice`);
    },
  },
  {
    id: "http/resumption",
    level: "must",
    title: "Resuming one stream replays nothing from another",
    ...RESUMING,
    phase: "rude",
    async run(server) {
      const caller = await server.caller();
      const [first, second] = [await caller.plain(), await caller.plain()];
      const lastEventId = first.http?.eventIds[0];
      if (!lastEventId) return NO_EVENT_IDS;
      const from = caller.link.heard.length;
      const resumed = await caller.http("GET", { "last-event-id": lastEventId }, STREAM_HEADERS_MS);
      const crossed = (): boolean => caller.link.heard.slice(from).some(({ exchange }) => exchange === second);
      await caller.link.until(() => crossed() || resumed.ended, GRACE_MS);
      resumed.aborter.abort();
      if (crossed()) return fail("Resuming one request's stream replayed the response to another.", resumed, second);
      if (resumed.http?.status === 200) return pass(resumed);
      return notApplicable(`The server does not resume that stream: GET got ${resumed.outcome}.`);
    },
  },
];
