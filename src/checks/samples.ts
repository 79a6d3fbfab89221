// Reads the resources and gets the prompts that a server lists.

import { type Json, type JsonObject, member } from "../base/json/value.ts";
import { distinctBy } from "../base/lists.ts";
import { type CheckedServer, shared } from "./checked-server.ts";
import type { Exchange } from "./link/exchange.ts";
import { arrayAt, EXAMPLE_TEXT, listed, textAt } from "./survey.ts";

export const MOST_SAMPLES = 200;
/** No more are begun after this many times the wait for one request. */
const MOST_TIMEOUTS = 3;

export interface Samples {
  exchanges: Exchange[];
  /** How many were left out for one of the two limits. */
  untried: number;
}

/** `again` gives the params of the second try that a refusal gets, since one may be chance. */
async function requestEach(
  server: CheckedServer,
  method: string,
  all: JsonObject[],
  again = async (params: JsonObject): Promise<JsonObject> => params,
): Promise<Samples> {
  const deadline = performance.now() + MOST_TIMEOUTS * server.options.timeoutMs;
  const exchanges: Exchange[] = [];
  for (const params of all.slice(0, MOST_SAMPLES)) {
    if (performance.now() > deadline) break;
    const exchange = await server.request(method, params);
    const isRefused = exchange.error !== undefined || exchange.refusedByStatus;
    exchanges.push(isRefused ? await server.request(method, await again(params)) : exchange);
  }
  return { exchanges, untried: all.length - exchanges.length };
}

export function complete(server: CheckedServer, ref: JsonObject, name: string): Promise<Exchange> {
  return server.request("completion/complete", { ref, argument: { name, value: "" } });
}

/** Takes the server's own first suggestion for each argument of a prompt. A number stands in where it has none. */
async function withSuggestions(
  server: CheckedServer,
  { name = "", arguments: given }: JsonObject,
): Promise<JsonObject> {
  const suggested: [string, Json][] = [];
  for (const argument of Object.keys(given ?? {})) {
    const exchange = server.declares("completions") && (await complete(server, { type: "ref/prompt", name }, argument));
    const [value] = exchange ? arrayAt(member(exchange.result, "completion"), "values") : [];
    suggested.push([argument, typeof value === "string" ? value : "1"]);
  }
  return { name, arguments: Object.fromEntries(suggested) };
}

/** The first of each media type comes first. Resources on the web are for a client to fetch. */
export const reads = shared(async (server): Promise<Samples> => {
  const { items } = await listed(server, "resource");
  const own = items.filter(({ value }) => /^(?!https?:)/.test(textAt(value, "uri") ?? "http:"));
  const firsts = distinctBy(own, ({ value }) => textAt(value, "mimeType") ?? "");
  const uris = new Set([...firsts, ...own].map(({ name }) => name));
  return requestEach(
    server,
    "resources/read",
    [...uris].map((uri) => ({ uri })),
  );
});

export function requiredArguments(prompt: Json | undefined): Record<string, string> {
  const required = arrayAt(prompt, "arguments").filter((argument) => member(argument, "required") === true);
  return Object.fromEntries(required.map((argument) => [textAt(argument, "name"), EXAMPLE_TEXT]));
}

export const promptGets = shared(async (server): Promise<Samples> => {
  const { items } = await listed(server, "prompt");
  const all = items.map(({ name, value }) => ({ name, arguments: requiredArguments(value) }));
  return requestEach(server, "prompts/get", all, (params) => withSuggestions(server, params));
});
