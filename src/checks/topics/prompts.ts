import { ERROR_CODES } from "../../protocol/session/envelope.ts";
import type { Check } from "../check.ts";
import type { CheckedServer } from "../checked-server.ts";
import { expectError, resultProblems, unexpected } from "../expect.ts";
import type { Exchange } from "../link/exchange.ts";
import { complete, promptGets, requiredArguments } from "../samples.ts";
import { arrayAt, listed, noneIn, textAt } from "../survey.ts";
import { inconclusive, judgeEach, undeclared } from "../verdict.ts";
import { allWork, areUnique, areWellFormed, haveShape, isServed } from "./lists.ts";

const PROMPTS = { capability: "prompts" };
const ERRORS = { ...PROMPTS, level: "should", section: "server/prompts#error-handling" } as const;
const INVALID_PARAMS = { code: ERROR_CODES.invalidParams };
const MOST_COMPLETED = 20;
const NO_SUCH_PROMPT = "mcp-rigor-no-such-prompt";

/** Asks for the completions of the arguments of prompts and the variables of templates. */
async function completeAll(server: CheckedServer): Promise<[Exchange, ...Exchange[]]> {
  const [prompts, templates] = [await listed(server, "prompt"), await listed(server, "template")];
  const places = [
    ...prompts.items.flatMap(({ name, value }) =>
      arrayAt(value, "arguments").map((each) => ({ ref: { type: "ref/prompt", name }, name: textAt(each, "name") })),
    ),
    ...templates.items.flatMap(({ name: uri }) =>
      [...uri.matchAll(/\{\W?(\w+)/g)].map(([, name]) => ({ ref: { type: "ref/resource", uri }, name })),
    ),
  ];
  const exchanges: Exchange[] = [];
  for (const { ref, name } of places.slice(0, MOST_COMPLETED)) {
    if (!name) continue;
    const exchange = await complete(server, ref, name);
    exchanges.push(exchange);
    if (!exchange.response) break;
  }
  const [first, ...others] = exchanges;
  if (!first) throw noneIn(templates, "prompt or template with an argument");
  return [first, ...others];
}

export const promptChecks: Check[] = [
  {
    id: "prompts/list",
    level: "must",
    title: "A server that declares prompts serves `prompts/list`",
    section: { "2024-11-05": "server/prompts#listing-prompts", "2026-07-28": "server/prompts#capabilities" },
    ...PROMPTS,
    run: (server) => isServed(server, "prompt"),
  },
  {
    id: "prompts/definitions",
    level: "must",
    title: "Each prompt has a name, and fields of the right types",
    section: "server/prompts#prompt",
    ...PROMPTS,
    run: (server) => areWellFormed(server, "prompt"),
  },
  {
    id: "prompts/unique-names",
    level: "should",
    title: "No two prompts share a name",
    section: "server/prompts#prompt",
    ...PROMPTS,
    run: (server) => areUnique(server, "prompt"),
  },
  {
    id: "prompts/get",
    level: "must",
    title: "A listed prompt is given as messages of the right shape",
    section: "server/prompts#getting-a-prompt",
    ...PROMPTS,
    async run(server) {
      const { exchanges } = await promptGets(server);
      const unserved = exchanges.find(({ code }) => code === ERROR_CODES.methodNotFound);
      if (unserved) return unexpected(unserved, "The server lists prompts, but prompts/get");
      return haveShape(server, "prompt", exchanges);
    },
  },
  {
    id: "prompts/usable",
    level: "should",
    title: "Each listed prompt gives a result",
    section: "server/prompts#getting-a-prompt",
    ...PROMPTS,
    run: async (server) => allWork(server, "prompt", await promptGets(server)),
  },
  {
    id: "prompts/unknown-prompt",
    title: "An unknown prompt gets -32602",
    ...ERRORS,
    run: async (server) =>
      expectError(await server.request("prompts/get", { name: NO_SUCH_PROMPT }), "An unknown prompt", INVALID_PARAMS),
  },
  {
    id: "prompts/missing-argument",
    title: "A prompt without a required argument gets -32602",
    ...ERRORS,
    async run(server) {
      const listing = await listed(server, "prompt");
      const name = listing.items.find(({ value }) => Object.keys(requiredArguments(value)).length > 0)?.name;
      if (name === undefined) return noneIn(listing, "prompt with a required argument");
      const exchange = await server.request("prompts/get", { name, arguments: {} });
      return expectError(exchange, `${name} without its required arguments`, INVALID_PARAMS);
    },
  },
  {
    id: "completion/complete",
    level: "must",
    title: "A server that declares completions serves `completion/complete`",
    section: "server/utilities/completion#requesting-completions",
    async run(server) {
      const declared = server.declares("completions");
      // 2024-11-05 has the method, but no capability for it.
      if (!declared && server.revision !== "2024-11-05") return undeclared("completions");
      if (!declared && !server.declares("prompts") && !server.declares("resources")) return undeclared("completions");
      const exchanges = await completeAll(server);
      const [first] = exchanges;
      const served = exchanges.filter(({ result }) => result !== undefined);
      if (!declared && served.length === 0) return undeclared("completions");
      const isUnserved = first.error === undefined || first.code === ERROR_CODES.methodNotFound;
      const none = isUnserved
        ? unexpected(first, first.label)
        : inconclusive(`${first.label} got ${first.outcome}.`, first);
      return judgeEach(served, none, (exchange) => resultProblems(exchange, server.revision));
    },
  },
  {
    id: "completion/unknown-prompt",
    level: "should",
    title: "Completing for an unknown prompt gets -32602",
    section: "server/utilities/completion#error-handling",
    capability: "completions",
    since: "2025-03-26",
    async run(server) {
      if (!server.declares("prompts")) return undeclared("prompts");
      const exchange = await complete(server, { type: "ref/prompt", name: NO_SUCH_PROMPT }, "name");
      return expectError(exchange, "Completing for an unknown prompt", INVALID_PARAMS);
    },
  },
];
