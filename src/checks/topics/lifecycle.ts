import { entriesOf, isObject, member } from "../../base/json/value.ts";
import { LISTS, type List, listOf } from "../../model/surface.ts";
import { type Check, HANDSHAKE } from "../check.ts";
import { shared } from "../checked-server.ts";
import { expectShape, resultOf, unexpected } from "../expect.ts";
import { GRACE_MS } from "../link/caller.ts";
import { excerpt } from "../link/exchange.ts";
import { isOpen } from "../link/link.ts";
import { arrayAt, greeting, textAt } from "../survey.ts";
import { traffic } from "../traffic.ts";
import { fail, inconclusive, judgeEach, notApplicable, pass } from "../verdict.ts";

export const NO_SUCH_VERSION = "1999-01-01";

/** An `initialize` for a version that never was, with no `initialized` after it. */
const negotiation = shared(async (server) => {
  const caller = await server.fresh();
  const exchange = await caller.initialize(NO_SUCH_VERSION, server.implementation.startupTimeoutMs);
  const asked = () => caller.link.heard.filter(({ message }) => message?.method && message.id !== undefined);
  await caller.link.until(() => asked().length > 0, GRACE_MS);
  return { exchange, version: textAt(exchange.result, "protocolVersion"), asked: asked() };
});

const CLIENT_FEATURE = /^(sampling|roots|elicitation)\//;

export const lifecycleChecks: Check[] = [
  {
    id: "lifecycle/initialize-result",
    level: "must",
    title: "`initialize` gives a version, capabilities and `serverInfo`",
    section: "basic/lifecycle#initialization",
    ...HANDSHAKE,
    run: async (server) => expectShape(await greeting(server), server.revision),
  },
  {
    id: "lifecycle/version-negotiation",
    level: "must",
    title: "An unknown version is answered with one that the server supports",
    section: "basic/lifecycle#version-negotiation",
    ...HANDSHAKE,
    phase: "apart",
    async run(server) {
      const { exchange, version } = await negotiation(server);
      // The specification's own example of an error names the supported versions in this way.
      if (arrayAt(member(exchange.error, "data"), "supported").length > 0) return pass(exchange);
      if (!version) return unexpected(exchange, `initialize for ${NO_SUCH_VERSION}`, "another version");
      if (version !== NO_SUCH_VERSION) return pass(exchange);
      return fail(`The server agreed to ${version}, which does not exist: it echoes what it is sent.`, exchange);
    },
  },
  {
    id: "lifecycle/latest-version",
    level: "should",
    title: "The version offered in place of an unknown one is the server's latest",
    section: "basic/lifecycle#version-negotiation",
    ...HANDSHAKE,
    phase: "apart",
    async run(server) {
      const { exchange, version } = await negotiation(server);
      if (!version || version === NO_SUCH_VERSION) return inconclusive("The server offered no version.", exchange);
      if (version >= server.revision) return pass(exchange);
      return fail(`The server offered ${excerpt(version)}, though it also speaks ${server.revision}.`, exchange);
    },
  },
  {
    id: "lifecycle/no-early-requests",
    level: "should",
    title: "The server sends no request but `ping` before `notifications/initialized`",
    section: "basic/lifecycle#initialization",
    ...HANDSHAKE,
    phase: "apart",
    async run(server) {
      const { exchange, version, asked } = await negotiation(server);
      if (!version) return inconclusive("The server offered no version.", exchange);
      const early = asked.find(({ message }) => message?.method !== "ping");
      return early ? fail(`The server sent ${excerpt(early.message?.method)} too early.`, early) : pass(exchange);
    },
  },
  {
    id: "lifecycle/ping",
    level: "must",
    title: "`ping` gets an empty result",
    section: "basic/utilities/ping#behavior-requirements",
    ...HANDSHAKE,
    async run(server) {
      const exchange = await server.request("ping");
      const result = resultOf(exchange);
      const empty = isObject(result) && Object.keys(result).every((key) => key === "_meta");
      return empty ? pass(exchange) : fail(`ping got ${excerpt(result)}, not {}.`, exchange);
    },
  },
  {
    id: "lifecycle/lists-declared",
    level: "must",
    title: "A server that lists tools, resources or prompts declares that capability",
    section: "server/tools#capabilities",
    phase: "rude",
    async run(server) {
      const lists = LISTS.filter(({ capability }) => !server.declares(capability));
      if (lists.length === 0) return pass();
      const caller = await server.caller();
      const exchanges = lists.map(({ method }) => caller.start(method));
      // A server owes no answer about what it did not declare, so none is waited for long.
      await caller.plain();
      await caller.link.until(() => !exchanges.some(isOpen), GRACE_MS);
      return judgeEach(exchanges, pass(), ({ label, result }) => {
        const { key, capability } = listOf(label) as List;
        const served = arrayAt(result, key).length > 0;
        return served && `${label} has entries, but hosts will not ask for them: "${capability}" is not declared`;
      });
    },
  },
  {
    id: "lifecycle/client-capabilities",
    level: { "2024-11-05": "should", "2025-06-18": "must" },
    title: "The server asks for no sampling, roots or elicitation that the client did not declare",
    section: {
      "2024-11-05": "basic/lifecycle#operation",
      "2026-07-28": "basic/patterns/mrtr#server-requirements-basic-workflow",
    },
    phase: "review",
    async run(server) {
      return judgeEach((await traffic(server)).heard, notApplicable("The server said nothing."), ({ message }) => {
        const embedded = member(message?.result, "inputRequests");
        const requests = [message, ...(isObject(embedded) ? entriesOf(embedded).map(([, request]) => request) : [])];
        return requests
          .map((request) => textAt(request, "method") ?? "")
          .filter((method) => CLIENT_FEATURE.test(method))
          .map((method) => `The server asked for ${method}, though the client declared no capabilities`);
      });
    },
  },
];
