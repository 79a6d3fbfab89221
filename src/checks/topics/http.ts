import { isLoopback } from "../../protocol/wire/port.ts";
import type { Check } from "../check.ts";
import { isExcused, unexpected } from "../expect.ts";
import { excerpt } from "../link/exchange.ts";
import { traffic } from "../traffic.ts";
import { fail, inconclusive, judgeEach, notApplicable, pass } from "../verdict.ts";
import { MESSAGES } from "./jsonrpc.ts";

export const STREAMABLE: Pick<Check, "transports" | "since"> = { transports: ["streamable-http"], since: "2025-03-26" };
export const STATELESS_PAGE = "basic/transports/streamable-http";

const SENDING = {
  "2025-03-26": "basic/transports#sending-messages-to-the-server",
  "2026-07-28": `${STATELESS_PAGE}#sending-messages`,
};

// Only ever the value of a header. The name is reserved, so no server has a reason to trust it.
const FOREIGN_ORIGIN = "https://mcp-rigor.invalid";
const STREAM_END_MS = 1000;

export const httpChecks: Check[] = [
  {
    id: "http/media-type",
    level: "must",
    title: "A response is `application/json` or `text/event-stream`",
    section: SENDING,
    ...STREAMABLE,
    phase: "review",
    run: async (server) =>
      judgeEach(
        (await traffic(server)).exchanges.filter(({ id, http }) => id !== undefined && http && http.status < 300),
        inconclusive("No request was accepted."),
        ({ label, http }) =>
          !/^(application\/json|text\/event-stream)$/.test(http?.mediaType ?? "") &&
          `${label} got ${http?.mediaType || "no Content-Type"}`,
      ),
  },
  {
    id: "http/stream-purity",
    level: "must",
    title: "Each `message` event, and each body that accepts a request, is a JSON-RPC message",
    section: MESSAGES,
    transports: ["streamable-http", "sse"],
    phase: "review",
    run: async (server) =>
      judgeEach(
        (await traffic(server)).heard.filter(
          ({ exchange }) => !exchange || (exchange.id !== undefined && (exchange.http?.status ?? 0) < 300),
        ),
        inconclusive("No request was accepted."),
        ({ message, text }) => !message && `The server sent ${excerpt(text)}`,
      ),
  },
  {
    id: "http/notification-status",
    level: "must",
    title: "An accepted notification gets 202 and no body",
    section: SENDING,
    ...STREAMABLE,
    phase: "rude",
    async run(server) {
      const caller = await server.caller();
      const exchange = server.stateless
        ? await caller.notify("notifications/cancelled", { requestId: "none" })
        : caller.link.exchanges.find(({ label }) => label === "notifications/initialized");
      if (!exchange?.http) return inconclusive("The notification got no HTTP response.");
      const { status, body } = exchange.http;
      if (status >= 400) return notApplicable(`The server refused the notification with HTTP ${status}, as it may.`);
      if (status !== 202) return fail(`${exchange.label} got HTTP ${status}, not 202.`, exchange);
      return body === "" ? pass(exchange) : fail(`${exchange.label} got HTTP 202 with a body.`, exchange);
    },
  },
  {
    id: "http/origin",
    level: "must",
    title: "A foreign `Origin` is refused (with 403 from 2025-11-25 on)",
    section: {
      "2024-11-05": "basic/transports#security-warning",
      "2026-07-28": `${STATELESS_PAGE}#security-%26-endpoint`,
    },
    transports: ["streamable-http", "sse"],
    phase: "rude",
    async run(server) {
      const caller = await server.caller();
      const headers = { origin: FOREIGN_ORIGIN };
      const exchange = await (caller.link.isStreamableHttp ? caller.plain({ headers }) : caller.http("GET", headers));
      exchange.aborter.abort();
      const what = `A request with the Origin ${FOREIGN_ORIGIN}`;
      const status = exchange.http?.status;
      if (status === undefined || isExcused(exchange))
        return inconclusive(`${what} got ${exchange.outcome}.`, exchange);
      if (status === 403 || (status >= 400 && server.revision < "2025-11-25")) return pass(exchange);
      if (status >= 400) return unexpected(exchange, what, "HTTP 403");
      if (isLoopback(caller.link.target.url as URL))
        return fail(`${what} was served, so any web page can call this server.`, exchange);
      return inconclusive(`${what} was served. A public server may mean to allow every origin.`, exchange);
    },
  },
  {
    id: "http/stream-ends",
    level: "should",
    title: "A request's event stream ends after its response",
    section: { ...SENDING, "2026-07-28": `${STATELESS_PAGE}#receiving-messages` },
    ...STREAMABLE,
    async run(server) {
      const caller = await server.caller();
      const exchange = await caller.plain();
      if (!exchange.response) return inconclusive(`${exchange.label} got ${exchange.outcome}.`, exchange);
      if (exchange.http?.mediaType !== "text/event-stream") return notApplicable("The server answers in plain JSON.");
      if (await caller.link.until(() => exchange.ended, STREAM_END_MS)) return pass(exchange);
      return fail(`The stream was still open ${STREAM_END_MS} ms after the response.`, exchange);
    },
  },
  {
    id: "http/reconnection",
    level: "should",
    title: "A client that lost its connection is served on a new one",
    section: { ...SENDING, "2026-07-28": "basic#statelessness" },
    ...STREAMABLE,
    phase: "rude",
    async run(server) {
      const caller = await server.caller();
      const before = await caller.plain();
      if (before.result === undefined) return inconclusive(`${before.label} got ${before.outcome}.`, before);
      caller.link.reconnect();
      const after = await caller.plain();
      if (after.result !== undefined) return pass(after);
      await server.close();
      return unexpected(after, `On a new connection, ${after.label}`);
    },
  },
];
