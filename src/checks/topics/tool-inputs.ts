import { type Json, type JsonObject, member, omit } from "../../base/json/value.ts";
import { exampleArgumentsIn } from "../../json-schema/values/example.ts";
import { ERROR_CODES } from "../../protocol/session/envelope.ts";
import { callAll, isToolError, noCall, runnableTools, succeeded, type ToolCall, toolCalls } from "../calls.ts";
import type { Check } from "../check.ts";
import { type CheckedServer, shared } from "../checked-server.ts";
import { expectError, isUnanswered } from "../expect.ts";
import { arrayAt, type ListItem, listed, noneIn, textAt } from "../survey.ts";
import { fail, inconclusive, judgeEach, pass, type Verdict } from "../verdict.ts";

const ERRORS = { capability: "tools", section: "server/tools#error-handling" };
const INPUTS = { capability: "tools", level: "must", section: "server/tools#security-considerations" } as const;
const PLAIN_TYPES: (Json | undefined)[] = ["string", "number", "integer", "boolean"];
const UNCLEAR = "No tool was seen to refuse a call because of the argument that was spoilt.";

interface SpoiltCall extends ToolCall {
  argument: string;
  what: string;
}

/** Calls each tool that may be run and requires a plain argument, with that argument spoilt. */
function spoiltCalls(how: string, spoil: (input: JsonObject, argument: string) => JsonObject) {
  return shared(async (server): Promise<SpoiltCall[]> => {
    const planned = (await runnableTools(server)).flatMap((tool) => {
      const schema = member(tool.value, "inputSchema");
      const argument = arrayAt(schema, "required")
        .map(String)
        .find((key) => {
          const property = member(member(schema, "properties"), key);
          const special = member(property, "default") !== undefined || member(property, "x-mcp-header") !== undefined;
          return PLAIN_TYPES.includes(member(property, "type")) && !special;
        });
      if (argument === undefined) return [];
      const params = { arguments: spoil(exampleArgumentsIn(server.options.sandbox, schema), argument) };
      return [{ tool, params, argument, what: `${tool.name} ${how} "${argument}"` }];
    });
    if (planned.length > 0) return callAll(server, planned);
    throw await noCall(server, "No tool that may be run requires a string, a number or a boolean.");
  });
}

const withoutArgument = spoiltCalls("without its required", omit);
const withWrongType = spoiltCalls("with an object for", (input, argument) => ({
  ...input,
  [argument]: { wrong: true },
}));

/** A tool that refuses our made-up arguments anyway shows nothing, unless its refusal points at the spoilt one. */
async function refusalsIn(server: CheckedServer, calls: SpoiltCall[]): Promise<SpoiltCall[]> {
  const working = (await toolCalls(server)).filter(({ exchange }) => succeeded(exchange)).map(({ tool }) => tool);
  return calls.filter(({ tool, argument, exchange }) => {
    if (exchange.error === undefined && !isToolError(exchange)) return false;
    const texts = arrayAt(exchange.result, "content").map((block) => textAt(block, "text"));
    const words = [textAt(exchange.error, "message"), ...texts].join(" ").split(/[^\w-]+/);
    return working.includes(tool) || exchange.code === ERROR_CODES.invalidParams || words.includes(argument);
  });
}

function isMishandled({ exchange }: SpoiltCall): boolean {
  return succeeded(exchange) || isUnanswered(exchange);
}

async function areRefused(server: CheckedServer, calls: SpoiltCall[]): Promise<Verdict> {
  return judgeEach(
    [...(await refusalsIn(server, calls)), ...calls.filter(isMishandled)],
    inconclusive(UNCLEAR, ...calls.slice(0, 1)),
    (call) =>
      isMishandled(call) && `${call.what} ${call.exchange.response ? "succeeded" : `got ${call.exchange.outcome}`}`,
  );
}

const EXTRA_ARGUMENT = "mcp_rigor_extra";

function forbidsExtras({ value }: ListItem): boolean {
  const schema = member(value, "inputSchema");
  const isClosed = (member(schema, "additionalProperties") ?? member(schema, "unevaluatedProperties")) === false;
  return isClosed && ["patternProperties", "$ref", "allOf", "anyOf", "oneOf"].every((key) => !member(schema, key));
}

/** Repeats each call that worked, with an argument that the tool's schema forbids. */
async function refusesExtras(server: CheckedServer): Promise<Verdict> {
  const listing = await listed(server, "tool");
  if (!listing.items.some(forbidsExtras)) return noneIn(listing, "tool with additionalProperties: false");
  const planned = (await toolCalls(server))
    .filter(({ tool, exchange }) => forbidsExtras(tool) && succeeded(exchange))
    .map(({ tool, params }) => ({
      tool,
      params: { arguments: { ...(params.arguments as JsonObject), [EXTRA_ARGUMENT]: true } },
    }));
  return judgeEach(
    (await callAll(server, planned)).filter(({ exchange }) => exchange.response),
    await noCall(server, "No tool with additionalProperties: false was run with success."),
    ({ tool, exchange }) => succeeded(exchange) && `${tool.name} succeeded with an argument that its schema forbids`,
  );
}

export const toolInputChecks: Check[] = [
  {
    id: "tools/unknown-tool",
    level: "should",
    title: "An unknown tool gets a JSON-RPC error, not a result",
    ...ERRORS,
    async run(server) {
      const exchange = await server.request("tools/call", { name: "mcp-rigor-no-such-tool", arguments: {} });
      if (isToolError(exchange))
        return fail("An unknown tool got a result with isError, not a JSON-RPC error.", exchange);
      return expectError(exchange, "An unknown tool");
    },
  },
  {
    id: "tools/malformed-call",
    level: "should",
    title: "`tools/call` without a name gets a JSON-RPC error",
    ...ERRORS,
    phase: "rude",
    async run(server) {
      const exchange = await server.request("tools/call", { arguments: {} });
      return exchange.http?.status === 400 ? pass(exchange) : expectError(exchange, "tools/call without a name");
    },
  },
  {
    id: "tools/missing-argument",
    title: "A call without a required argument is refused",
    ...INPUTS,
    run: async (server) => areRefused(server, await withoutArgument(server)),
  },
  {
    id: "tools/argument-type",
    title: "A call with an argument of the wrong type is refused",
    ...INPUTS,
    run: async (server) => areRefused(server, await withWrongType(server)),
  },
  {
    id: "tools/extra-argument",
    title: "A call with an argument that `additionalProperties: false` forbids is refused",
    ...INPUTS,
    level: "should",
    run: refusesExtras,
  },
  {
    id: "tools/input-error-kind",
    level: "should",
    title: "Invalid arguments get a result with `isError`, which a model can read",
    ...ERRORS,
    since: "2025-11-25",
    run: async (server) =>
      judgeEach(
        await refusalsIn(server, await withWrongType(server)),
        inconclusive(UNCLEAR),
        ({ exchange, what }) => !isToolError(exchange) && `${what} got ${exchange.outcome}`,
      ),
  },
];
