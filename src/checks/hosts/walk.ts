// Asks the official TypeScript clients whether they accept a server.

import { type Json, member } from "../../base/json/value.ts";
import type { Revision } from "../../model/revision.ts";
import type { Frame } from "../../model/session.ts";
import { within } from "../../process/wait.ts";
import { isReadOnly, succeeded, toolCalls } from "../calls.ts";
import type { CheckedServer } from "../checked-server.ts";
import type { Exchange } from "../link/exchange.ts";
import { promptGets, reads } from "../samples.ts";
import { fail, pass, type Verdict } from "../verdict.ts";
import type { AskOptions, OfficialClient } from "./clients.ts";
import { describeHostError, isServersError } from "./errors.ts";
import { transportFor } from "./transport.ts";

const FAREWELL_MS = 400;

const MOST_REPEATED = 20;

/** Some reads, prompts and calls of read-only tools that got a result, for a client to repeat and judge. */
async function requestsThatWorked(server: CheckedServer): Promise<Exchange[]> {
  const calls = (await toolCalls(server)).filter(({ tool }) => isReadOnly(tool)).map(({ exchange }) => exchange);
  const kinds = [(await reads(server)).exchanges, (await promptGets(server)).exchanges, calls];
  return kinds.flatMap((exchanges) => exchanges.filter(succeeded).slice(0, MOST_REPEATED));
}

/** Does what a host does when it meets a server, with an official client, and fails at the first step that it rejects. */
export async function walkAsHost(
  server: CheckedServer,
  load: (revision: Revision) => Promise<OfficialClient>,
): Promise<Verdict> {
  const { implementation, options } = server;
  if (implementation.transport === "stdio" && implementation.framing !== "newline") {
    return fail("The client reads one message on each line, and has no Content-Length framing.");
  }
  const worked = await requestsThatWorked(server);
  const frames: Frame[] = [];
  // The client loads while the server starts.
  const target = await server.restart();
  const host = await load(server.revision);
  const { client } = host;
  const transport = await transportFor(host, server, target, frames);
  let gotResult = false;
  const record = transport.onmessage;
  transport.onmessage = (message) => {
    record?.(message);
    gotResult ||= member(message as Json, "result") !== undefined;
  };
  let complaint: unknown;
  client.onerror = (error) => {
    complaint = error;
  };

  /** With `mayRefuse`, an error from the server is an answer that a host takes. */
  async function step<T>(
    name: string,
    ask: (options: AskOptions) => Promise<T>,
    { mayRefuse = false, timeout = options.timeoutMs } = {},
  ): Promise<T | undefined> {
    const from = frames.length;
    complaint = undefined;
    gotResult = false;
    try {
      // The client's own deadline does not cover the opening of a transport.
      const answer = await within(
        timeout + FAREWELL_MS,
        ask({ timeout, signal: AbortSignal.any([options.signal]) }).then((value) => ({ value })),
      );
      if (!answer) throw new Error(`No answer within ${timeout} ms.`);
      return answer.value;
    } catch (error) {
      if (mayRefuse && !gotResult && isServersError(error)) return undefined;
      const cause = complaint && complaint !== error ? ` Before that: ${describeHostError(complaint)}` : "";
      throw fail(`The client failed at ${name}: ${describeHostError(error)}${cause}`, { frames: frames.slice(from) });
    }
  }

  try {
    await step("connecting", (given) => client.connect(transport, given), { timeout: implementation.startupTimeoutMs });
    if (host.hasPing) await step("ping", (given) => client.ping(given));
    const { tools, resources, prompts } = client.getServerCapabilities() ?? {};
    const lenient = { mayRefuse: true };
    if (tools) await step("tools/list", (given) => client.listTools(undefined, given));
    if (resources) {
      await step("resources/list", (given) => client.listResources(undefined, given));
      await step("resources/templates/list", (given) => client.listResourceTemplates(undefined, given), lenient);
    }
    if (prompts) await step("prompts/list", (given) => client.listPrompts(undefined, given));
    for (const { label, params } of worked) {
      const { uri = "", name = uri, arguments: input } = JSON.parse(JSON.stringify(params));
      const ask = (given: AskOptions): Promise<unknown> => {
        if (label === "resources/read") return client.readResource({ uri }, given);
        if (label === "prompts/get") return client.getPrompt({ name, arguments: input }, given);
        return host.callTool({ name, arguments: input }, given);
      };
      await step(`${label} of ${name}`, ask, lenient);
    }
    return pass({ frames });
  } finally {
    if (!implementation.command)
      await within(FAREWELL_MS, Promise.resolve(transport.terminateSession?.())).catch(() => {});
    await client.close().catch(() => {});
    await server.close();
  }
}
