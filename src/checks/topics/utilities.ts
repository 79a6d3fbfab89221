import { toDouble } from "../../base/json/number.ts";
import { jsonEquals } from "../../base/json/stringify.ts";
import { isNumber, type Json, type JsonObject, member } from "../../base/json/value.ts";
import { ERROR_CODES } from "../../protocol/session/envelope.ts";
import { META } from "../../protocol/session/meta.ts";
import { noCall, toolCalls } from "../calls.ts";
import { type Check, HANDSHAKE, STATELESS } from "../check.ts";
import type { CheckedServer } from "../checked-server.ts";
import { expectError, expectShape, unexpected } from "../expect.ts";
import { excerpt, type Heard } from "../link/exchange.ts";
import { notificationsHeard, traffic } from "../traffic.ts";
import { fail, inconclusive, judgeEach, notApplicable, pass, undeclared, type Verdict } from "../verdict.ts";

const moved = (page: string, heading: string): Check["section"] => ({
  "2024-11-05": `basic/utilities/${page}#${heading}`,
  "2026-07-28": `basic/patterns/${page}#${heading}`,
});

const PROGRESS = { level: "must", capability: "tools", phase: "review" } as const;
const LOGS = /^notifications\/message$/;

function paramOf({ message }: Heard, key: string): Json | undefined {
  return member(message?.params, key);
}

/** Each progress notification, with the call whose token it bears and the one before it for that call. */
async function progressReports(server: CheckedServer) {
  const calls = await toolCalls(server);
  const heard = await notificationsHeard(server, /^notifications\/progress$/);
  if (heard.length === 0) {
    throw calls.length > 0 ? notApplicable("No tool that was run reported progress.") : await noCall(server, "");
  }
  const latest = new Map<unknown, Heard>();
  return heard.map((report) => {
    const token = paramOf(report, "progressToken");
    const call = calls.find(({ exchange }) => jsonEquals(member(exchange.params?._meta, "progressToken"), token));
    const previous = call && latest.get(call);
    latest.set(call, report);
    return { report, token, call, previous, frames: [...(previous?.frames ?? []), ...report.frames] };
  });
}

async function ignoresCancellation(server: CheckedServer, what: string, params: JsonObject): Promise<Verdict> {
  if (server.stateless && server.implementation.transport !== "stdio") {
    return notApplicable("Over HTTP this revision cancels by closing the stream.");
  }
  const caller = await server.caller();
  const { sent, drawn, next } = await caller.draw(() => caller.notify("notifications/cancelled", params));
  if (drawn && !sent.refusedByStatus) return fail(`${what} got ${sent.outcome}.`, sent);
  next.frames.unshift(...sent.frames);
  return next.response ? pass(sent) : unexpected(next, `${what} was sent, and then ${next.label}`);
}

export const utilityChecks: Check[] = [
  {
    id: "progress/token",
    title: "Progress bears the token of a request",
    section: moved("progress", "behavior-requirements"),
    ...PROGRESS,
    run: async (server) =>
      judgeEach(
        await progressReports(server),
        pass(),
        ({ call, token }) => !call && `No request had the token ${excerpt(token)}`,
      ),
  },
  {
    id: "progress/increases",
    title: "Progress increases with each notification",
    section: moved("progress", "progress-flow"),
    ...PROGRESS,
    run: async (server) =>
      judgeEach(
        (await progressReports(server)).filter(({ previous }) => previous),
        notApplicable("No tool that was run reported progress twice."),
        ({ call, report, previous }) => {
          const [before, now] = [previous && paramOf(previous, "progress"), paramOf(report, "progress")];
          const fell = isNumber(before) && isNumber(now) && toDouble(now) <= toDouble(before);
          return fell && `${call?.tool.name} reported ${excerpt(now)} after ${excerpt(before)}`;
        },
      ),
  },
  {
    id: "progress/stops",
    title: "No progress follows the response",
    section: moved("progress", "implementation-notes"),
    ...PROGRESS,
    async run(server) {
      const { heard } = await traffic(server);
      const reports = (await progressReports(server)).filter(({ call }) => call?.exchange.response);
      return judgeEach(reports, notApplicable("No call that reported progress finished."), ({ call, report }) => {
        const late = heard.indexOf(report) > heard.findIndex(({ message }) => message === call?.exchange.response);
        return late && `${call?.tool.name} reported progress after its response`;
      });
    },
  },
  {
    id: "cancellation/unknown-request",
    level: "should",
    title: "Cancelling an unknown request is ignored",
    section: moved("cancellation", "error-handling"),
    phase: "rude",
    run: (server) => ignoresCancellation(server, "A cancellation of an unknown request", { requestId: 99 }),
  },
  {
    id: "cancellation/malformed",
    level: "should",
    title: "A malformed cancellation is ignored",
    section: moved("cancellation", "error-handling"),
    phase: "rude",
    run: (server) => ignoresCancellation(server, "A cancellation whose requestId is an object", { requestId: {} }),
  },
  {
    id: "cancellation/race",
    level: "must",
    title: "The server goes on answering after a request is cancelled as it runs",
    section: moved("cancellation", "timing-considerations"),
    phase: "rude",
    async run(server) {
      const caller = await server.caller();
      const cancelled = caller.start(server.callSettings.plainMethod);
      // Over HTTP the request must have arrived before it can be cancelled.
      if (caller.link.isStreamableHttp) {
        await caller.link.until(() => cancelled.http !== undefined || cancelled.ended, server.options.timeoutMs);
      }
      const told = await caller.cancel(cancelled);
      const next = await caller.plain();
      next.frames.unshift(...cancelled.frames, ...(told?.frames ?? []));
      return next.response ? pass(next) : unexpected(next, `After a cancellation, ${next.label}`);
    },
  },
  {
    id: "logging/set-level",
    level: "should",
    title: "A server that declares logging serves `logging/setLevel`",
    section: "server/utilities/logging#setting-log-level",
    ...HANDSHAKE,
    capability: "logging",
    run: async (server) => expectShape(await server.request("logging/setLevel", { level: "debug" }), server.revision),
  },
  {
    id: "logging/invalid-level",
    level: "should",
    title: "An unknown log level gets -32602",
    section: "server/utilities/logging#error-handling",
    capability: "logging",
    phase: "rude",
    async run(server) {
      const caller = await server.caller();
      const exchange = await (server.stateless
        ? caller.plain({}, { _meta: { [META.logLevel]: "loud" } })
        : caller.request("logging/setLevel", { level: "loud" }));
      if (exchange.code === ERROR_CODES.methodNotFound)
        return inconclusive(`${exchange.label} is not served.`, exchange);
      return expectError(exchange, 'The log level "loud"', { code: ERROR_CODES.invalidParams });
    },
  },
  {
    id: "logging/declared",
    level: "must",
    title: "A server that sends log messages declares logging",
    section: "server/utilities/logging#capabilities",
    phase: "review",
    async run(server) {
      if (server.declares("logging")) return pass();
      const [log] = await notificationsHeard(server, LOGS);
      return log ? fail('The server sent a log message, but "logging" is not declared.', log) : undeclared("logging");
    },
  },
  {
    id: "logging/only-on-request",
    level: "must",
    title: "No log message is sent for a request without a log level",
    section: "server/utilities/logging#per-request-log-level",
    ...STATELESS,
    capability: "logging",
    phase: "review",
    async run(server) {
      const [log] = await notificationsHeard(server, LOGS);
      return log ? fail("The server sent a log message that no request asked for.", log) : pass();
    },
  },
];
