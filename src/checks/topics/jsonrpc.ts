import { jsonEquals } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { ERROR_CODES } from "../../protocol/session/envelope.ts";
import type { Check } from "../check.ts";
import type { CheckedServer } from "../checked-server.ts";
import { expectError, expectResponse, isExcused, unexpected } from "../expect.ts";
import { GRACE_MS } from "../link/caller.ts";
import { excerpt, type Heard, isResponse } from "../link/exchange.ts";
import { isOpen } from "../link/link.ts";
import { unknownMethod } from "../survey.ts";
import { fail, inconclusive, pass, type Verdict } from "../verdict.ts";

export const MESSAGES = { "2024-11-05": "basic/messages", "2025-03-26": "basic#messages" };
export const RESPONSES = { "2024-11-05": "basic/messages#responses", "2025-03-26": "basic#responses" };
export const NOTIFICATIONS = { "2024-11-05": "basic/messages#notifications", "2025-03-26": "basic#notifications" };

const AT_ONCE = 8;

async function echoesIds(server: CheckedServer, ids: Json[]): Promise<Verdict> {
  let verdict = pass();
  for (const id of ids) {
    const caller = await server.caller();
    const { link } = caller;
    const from = link.heard.length;
    const exchange = caller.start(server.callSettings.plainMethod, undefined, { id });
    const stray = (): Heard | undefined =>
      link.heard.slice(from).find((heard) => isResponse(heard) && (heard.exchange ?? exchange) === exchange);
    await link.until(() => !isOpen(exchange) || stray() !== undefined, server.options.timeoutMs);
    await caller.finish(exchange, stray() ? GRACE_MS : 0);
    const what = `The request with the id ${excerpt(id)}`;
    const answer = exchange.response ?? stray()?.message;
    if (answer && !jsonEquals(answer.id, id) && !isExcused(exchange)) {
      return fail(`${what} was answered with ${answer.id === undefined ? "none" : excerpt(answer.id)}.`, exchange);
    }
    verdict = expectResponse(exchange, what);
    if (verdict.status !== "pass") break;
  }
  return verdict;
}

export const jsonRpcChecks: Check[] = [
  {
    id: "jsonrpc/string-id",
    level: "must",
    title: "A string id comes back unchanged",
    section: RESPONSES,
    run: (server) => echoesIds(server, ["7", "é-😀"]),
  },
  {
    id: "jsonrpc/integer-id",
    level: "must",
    title: "The id 0, and one above 2^32, come back unchanged",
    section: RESPONSES,
    run: (server) => echoesIds(server, [0, 2 ** 40 + 5]),
  },
  {
    id: "jsonrpc/concurrent-requests",
    level: "must",
    title: "Requests that are sent together are all answered",
    section: RESPONSES,
    async run(server) {
      const caller = await server.caller();
      const exchanges = Array.from({ length: AT_ONCE }, () => caller.start(server.callSettings.plainMethod));
      await Promise.all(exchanges.map((exchange) => caller.finish(exchange)));
      const lost = exchanges.find((exchange) => !exchange.response);
      return lost ? unexpected(lost, `One of ${AT_ONCE} requests sent together`) : pass(...exchanges.slice(0, 1));
    },
  },
  {
    id: "jsonrpc/notification-silence",
    level: "must",
    title: "An unknown notification gets no response, and does no harm",
    section: NOTIFICATIONS,
    phase: "rude",
    async run(server) {
      const caller = await server.caller();
      const { sent, drawn, next } = await caller.draw(() => caller.notify("notifications/mcp-rigor/no-such-event"));
      if (drawn && !sent.refusedByStatus) return fail(`The notification got ${sent.outcome}.`, sent);
      return next.response ? pass(sent) : unexpected(next, `After the notification, ${next.label}`);
    },
  },
  {
    id: "jsonrpc/unknown-method",
    level: "must",
    title: "An unknown method gets an error",
    section: MESSAGES,
    async run(server) {
      const exchange = await unknownMethod(server);
      // Over HTTP, a server that cannot accept its input may say so with a status alone.
      if (exchange.refusedByStatus && !isExcused(exchange)) return pass(exchange);
      return expectError(exchange, "An unknown method");
    },
  },
  {
    id: "jsonrpc/unknown-method-code",
    level: "should",
    title: "The error for an unknown method is -32601",
    section: MESSAGES,
    async run(server) {
      const exchange = await unknownMethod(server);
      const refused = exchange.error !== undefined || exchange.refusedByStatus;
      if (!refused) return inconclusive("An unknown method got no error.", exchange);
      return expectError(exchange, "An unknown method", { code: ERROR_CODES.methodNotFound });
    },
  },
  {
    id: "jsonrpc/batch",
    level: "must",
    title: "A batch of requests is answered",
    section: "basic#batching",
    since: "2025-03-26",
    until: "2025-03-26",
    phase: "rude",
    async run(server) {
      const caller = await server.caller();
      const parts = [1, 2].map(() => caller.prepare(server.callSettings.plainMethod));
      const text = `[${parts.map((part) => part.text).join(",")}]`;
      const { sent, drawn, next } = await caller.draw(() => caller.write(caller.link.begin("A batch"), text));
      const open = (): boolean => parts.some(({ exchange }) => isOpen(exchange));
      const refused = drawn || sent.refusedByStatus || !next.response;
      await caller.link.until(() => !open(), refused ? 0 : Math.min(server.options.timeoutMs, 6 * GRACE_MS));
      const answered = parts.filter(({ exchange }) => exchange.response);
      if (answered.length === parts.length) return pass(sent, ...answered.map(({ exchange }) => exchange));
      if (drawn || sent.refusedByStatus) return unexpected(sent, "A batch of two requests");
      return fail(`A batch of two requests got ${answered.length === 0 ? "no response" : "one response"}.`, sent);
    },
  },
];
