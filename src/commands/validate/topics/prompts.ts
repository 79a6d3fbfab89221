import { ERROR_CODES } from "../../../protocol/session/envelope.ts";
import type { Check } from "../check.ts";
import type { CheckedServer } from "../checked-server.ts";
import { expectError, expectShape, unexpected } from "../expect.ts";
import type { Exchange } from "../link/exchange.ts";
import { arrayAt, listed, noneIn, promptGets, requiredArguments, textAt } from "../survey.ts";
import { inconclusive, undeclared } from "../verdict.ts";
import { areUnique, areWellFormed, haveShape, isServed } from "./lists.ts";

const PROMPTS = { capability: "prompts" };
const ERRORS = { ...PROMPTS, level: "should", section: "server/prompts#error-handling" } as const;
const COMPLETIONS = { capability: "completions", since: "2025-03-26" } as const;
const INVALID_PARAMS = { code: ERROR_CODES.invalidParams };
const NO_SUCH_PROMPT = "mcp-rigor-no-such-prompt";

function complete(server: CheckedServer, ref: Record<string, string>, name: string): Promise<Exchange> {
  return server.request("completion/complete", { ref, argument: { name, value: "" } });
}

async function completeAnything(server: CheckedServer): Promise<Exchange> {
  for (const { name, value } of (await listed(server, "prompt")).items) {
    const argument = textAt(arrayAt(value, "arguments")[0], "name");
    if (argument) return complete(server, { type: "ref/prompt", name }, argument);
  }
  const templates = await listed(server, "template");
  for (const { name: uri } of templates.items) {
    const variable = /\{\W?(\w+)/.exec(uri)?.[1];
    if (variable) return complete(server, { type: "ref/resource", uri }, variable);
  }
  throw noneIn(templates, "prompt or template with an argument");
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
      const exchanges = await promptGets(server);
      const unserved = exchanges.find(({ code }) => code === ERROR_CODES.methodNotFound);
      if (unserved) return unexpected(unserved, "The server lists prompts, but prompts/get");
      return haveShape(server, "prompt", exchanges);
    },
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
    ...COMPLETIONS,
    async run(server) {
      const exchange = await completeAnything(server);
      const refusesThisOne = exchange.error !== undefined && exchange.code !== ERROR_CODES.methodNotFound;
      if (refusesThisOne) return inconclusive(`completion/complete got ${exchange.outcome}.`, exchange);
      return expectShape(exchange, server.revision);
    },
  },
  {
    id: "completion/unknown-prompt",
    level: "should",
    title: "Completing for an unknown prompt gets -32602",
    section: "server/utilities/completion#error-handling",
    ...COMPLETIONS,
    async run(server) {
      if (!server.declares("prompts")) return undeclared("prompts");
      const exchange = await complete(server, { type: "ref/prompt", name: NO_SUCH_PROMPT }, "name");
      return expectError(exchange, "Completing for an unknown prompt", INVALID_PARAMS);
    },
  },
];
