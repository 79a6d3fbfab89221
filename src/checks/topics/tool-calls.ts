import { parseJson } from "../../json/parse.ts";
import { jsonEquals } from "../../json/stringify.ts";
import { type Json, type JsonObject, member, omit } from "../../json/value.ts";
import { compileSchema } from "../../schema/validate.ts";
import type { Check } from "../check.ts";
import { exampleArguments, requiredOf } from "../example.ts";
import { expectError, resultProblems } from "../expect.ts";
import type { Exchange } from "../link/exchange.ts";
import { type Subject, shared } from "../subject.ts";
import { arrayAt, listed, NO_TOOL_TO_RUN, noneIn, runnableTools, type ToolCall, textAt, toolCalls } from "../survey.ts";
import { fail, inconclusive, judgeEach, notApplicable, pass, type Verdict } from "../verdict.ts";

const ERRORS = { capability: "tools", section: "server/tools#error-handling" };
const INPUTS = { capability: "tools", level: "must", section: "server/tools#security-considerations" } as const;
const PLAIN_TYPES: (Json | undefined)[] = ["string", "number", "integer", "boolean"];

function isToolError({ result }: Exchange): boolean {
  return member(result, "isError") === true;
}

function isFinished(exchange: Exchange): boolean {
  const complete = (member(exchange.result, "resultType") ?? "complete") === "complete";
  return exchange.result !== undefined && complete && !isToolError(exchange);
}

/** The verdict of a check that found no call to judge. */
export async function noCall(subject: Subject, why: string): Promise<Verdict> {
  const listing = await listed(subject, "tool");
  if (listing.items.length === 0) return noneIn(listing);
  return inconclusive((await runnableTools(subject)).length === 0 ? NO_TOOL_TO_RUN : why);
}

/** Calls the first tool that may be run and requires a plain argument, with that argument spoilt. */
function spoiltCall(how: string, spoil: (input: JsonObject, argument: string) => JsonObject) {
  return shared(async (subject) => {
    for (const { name, value } of await runnableTools(subject)) {
      const schema = member(value, "inputSchema");
      const argument = requiredOf(schema).find((key) => {
        const property = member(member(schema, "properties"), key);
        const special = member(property, "default") !== undefined || member(property, "x-mcp-header") !== undefined;
        return PLAIN_TYPES.includes(member(property, "type")) && !special;
      });
      if (argument === undefined) continue;
      const exchange = await subject.request("tools/call", {
        name,
        arguments: spoil(exampleArguments(schema), argument),
      });
      return { exchange, what: `${name} ${how} "${argument}"` };
    }
    throw await noCall(subject, "No tool that may be run requires a string, a number or a boolean.");
  });
}

const withoutArgument = spoiltCall("without its required", omit);
const withWrongType = spoiltCall("with an object for", (input, argument) => ({
  ...input,
  [argument]: { wrong: true },
}));

function isRefused({ exchange, what }: { exchange: Exchange; what: string }): Verdict {
  if (isFinished(exchange)) return fail(`${what} succeeded.`, exchange);
  if (exchange.error !== undefined || isToolError(exchange)) return pass(exchange);
  return inconclusive(`${what} got ${exchange.outcome}.`, exchange);
}

async function structuredProblems({ tool, exchange }: ToolCall, { options }: Subject): Promise<string[] | undefined> {
  const value = member(exchange.result, "structuredContent");
  if (value === undefined) return ["it has an outputSchema, but gave no structuredContent"];
  try {
    return (await compileSchema(member(tool.value, "outputSchema") ?? {}, options.limits))(value);
  } catch {
    // A schema that cannot be used is the matter of tools/output-schemas.
    return undefined;
  }
}

function holds(block: Json, value: Json | undefined): boolean {
  try {
    return jsonEquals(parseJson(textAt(block, "text") ?? ""), value);
  } catch {
    return false;
  }
}

export const toolCallChecks: Check[] = [
  {
    id: "tools/unknown-tool",
    level: "should",
    title: "An unknown tool gets a JSON-RPC error, not a result",
    ...ERRORS,
    async run(subject) {
      const exchange = await subject.request("tools/call", { name: "mcp-rigor-no-such-tool", arguments: {} });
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
    async run(subject) {
      const exchange = await subject.request("tools/call", { arguments: {} });
      return exchange.http?.status === 400 ? pass(exchange) : expectError(exchange, "tools/call without a name");
    },
  },
  {
    id: "tools/missing-argument",
    title: "A call without a required argument is refused",
    ...INPUTS,
    run: async (subject) => isRefused(await withoutArgument(subject)),
  },
  {
    id: "tools/argument-type",
    title: "A call with an argument of the wrong type is refused",
    ...INPUTS,
    run: async (subject) => isRefused(await withWrongType(subject)),
  },
  {
    id: "tools/input-error-kind",
    level: "should",
    title: "Invalid arguments get a result with `isError`, which a model can read",
    ...ERRORS,
    since: "2025-11-25",
    async run(subject) {
      const { exchange, what } = await withWrongType(subject);
      if (isToolError(exchange)) return pass(exchange);
      if (exchange.error === undefined) return inconclusive(`${what} was not refused.`, exchange);
      return fail(`${what} got ${exchange.outcome}, not a result with isError.`, exchange);
    },
  },
  {
    id: "tools/result-shape",
    level: "must",
    title: "A tool's result has its revision's shape",
    section: "server/tools#tool-result",
    capability: "tools",
    run: async (subject) =>
      judgeEach(
        (await toolCalls(subject)).filter(({ exchange }) => exchange.result !== undefined),
        await noCall(subject, "No call got a result."),
        ({ tool, exchange }) =>
          resultProblems(exchange, subject.revision).map((problem) => problem.replace(exchange.label, () => tool.name)),
      ),
  },
  {
    id: "tools/structured-content",
    level: "must",
    title: "A tool with an `outputSchema` gives `structuredContent` that fits it",
    section: "server/tools#output-schema",
    since: "2025-06-18",
    capability: "tools",
    async run(subject) {
      const listing = await listed(subject, "tool");
      const hasSchema = (tool: Json): boolean => Boolean(member(tool, "outputSchema"));
      if (!listing.items.some(({ value }) => hasSchema(value))) return noneIn(listing, "tool with an outputSchema");
      const judged = [];
      for (const call of await toolCalls(subject)) {
        const problems =
          hasSchema(call.tool.value) && isFinished(call.exchange) && (await structuredProblems(call, subject));
        if (problems) judged.push({ ...call, problems });
      }
      return judgeEach(judged, await noCall(subject, "No tool with an outputSchema was run with success."), (call) =>
        call.problems.map((problem) => `${call.tool.name}: ${problem}`),
      );
    },
  },
  {
    id: "tools/structured-text",
    level: "should",
    title: "`structuredContent` is also given as JSON in a text block",
    section: "server/tools#structured-content",
    since: "2025-06-18",
    capability: "tools",
    async run(subject) {
      const calls = (await toolCalls(subject)).filter(({ exchange }) => isFinished(exchange));
      if (calls.length === 0) return noCall(subject, "No tool was run with success.");
      const structuredOf = ({ exchange }: ToolCall): Json | undefined => member(exchange.result, "structuredContent");
      return judgeEach(
        calls.filter((call) => structuredOf(call) !== undefined),
        notApplicable("No tool that was run gave structuredContent."),
        (call) =>
          !arrayAt(call.exchange.result, "content").some((block) => holds(block, structuredOf(call))) &&
          `No text block of ${call.tool.name} holds its structuredContent`,
      );
    },
  },
];
