import { type JsonObject, member } from "../base/json/value.ts";
import { exampleArgumentsIn } from "../json-schema/values/example.ts";
import { type CheckedServer, shared } from "./checked-server.ts";
import { isUnanswered } from "./expect.ts";
import type { Caller } from "./link/caller.ts";
import type { Exchange } from "./link/exchange.ts";
import { isOpen } from "./link/link.ts";
import { type ListItem, listed, noneIn } from "./survey.ts";
import { type Framed, inconclusive, type Verdict } from "./verdict.ts";

const MOST_READ_ONLY_TOOLS = 20;
/** How long a tool that nobody named may keep the run waiting, once another has answered. */
const WAIT_MS = 700;

function isNamed({ options, implementation }: CheckedServer, name: string): boolean {
  return (options.tools ?? []).some((named) => named === name || implementation.toolNames[named] === name);
}

export function isReadOnly({ value }: ListItem): boolean {
  return member(member(value, "annotations"), "readOnlyHint") === true;
}

/** The only tools that any check runs: those that the user named, then those marked read-only. */
export async function runnableTools(server: CheckedServer): Promise<ListItem[]> {
  const { items } = await listed(server, "tool");
  // Where two tools share a name, the call could reach either.
  const unsafe = new Set(items.filter((tool) => !isReadOnly(tool)).map(({ name }) => name));
  const readOnly = items.filter(({ name }) => !unsafe.has(name) && !isNamed(server, name));
  return [...items.filter(({ name }) => isNamed(server, name)), ...readOnly.slice(0, MOST_READ_ONLY_TOOLS)];
}

/** The verdict of a check that found no call to judge. */
export async function noCall(server: CheckedServer, why: string): Promise<Verdict> {
  const listing = await listed(server, "tool");
  if (listing.items.length === 0) return noneIn(listing);
  if ((await runnableTools(server)).length > 0) return inconclusive(why);
  return inconclusive("No tool is marked readOnlyHint. Name one that is safe to run with --tools.");
}

export interface PlannedCall {
  tool: ListItem;
  params: JsonObject;
}

export interface ToolCall extends PlannedCall, Framed {
  exchange: Exchange;
}

/** Makes the calls all at once. Those that a crash takes with it are made again alone, to find the one to blame. */
export async function callAll<T extends PlannedCall>(server: CheckedServer, planned: T[]): Promise<(T & ToolCall)[]> {
  if (planned.length === 0) return [];
  const caller = await server.caller();
  const started = planned.map((call) => ({
    ...call,
    exchange: caller.start("tools/call", { name: call.tool.name, ...call.params }),
  }));
  await awaitOrCancel(server, caller, started);

  const calls = await Promise.all(
    started.map(async (call) => {
      const exchange = await caller.retried(call.exchange);
      return { ...call, exchange, frames: exchange.frames };
    }),
  );
  // One more round trip lets progress that comes too late be heard.
  if (!caller.link.stalled && !caller.link.lost) await caller.plain();

  const lost = calls.filter(({ exchange }) => isUnanswered(exchange));
  if (lost.length < 2) return calls;
  for (const call of lost) {
    call.exchange.excused = true;
    const [alone] = await callAll(server, [call]);
    Object.assign(call, alone);
  }
  return calls;
}

/** Waits in full for the first answer and for the tools that the user named, and only briefly for the others. */
async function awaitOrCancel(server: CheckedServer, caller: Caller, calls: Omit<ToolCall, "frames">[]): Promise<void> {
  const { link } = caller;
  const open = (): typeof calls => calls.filter(({ exchange }) => isOpen(exchange));
  const hasEnough = (): boolean =>
    open().length < calls.length && !open().some(({ tool }) => isNamed(server, tool.name));
  await link.until(hasEnough, server.options.timeoutMs);
  await link.until(() => open().length === 0, WAIT_MS);

  // A tool may take as long as it likes, but no later check should wait behind it.
  for (const { exchange } of open()) {
    await caller.cancel(exchange);
    link.stalled = true;
  }
  for (const { exchange } of calls) {
    if (!exchange.excused) await caller.finish(exchange);
  }
}

/** A call of every tool that may be run, each with a progress token. */
export const toolCalls = shared(async (server): Promise<ToolCall[]> => {
  const planned = (await runnableTools(server)).map((tool, index) => {
    const input = exampleArgumentsIn(server.options.sandbox, member(tool.value, "inputSchema"));
    return { tool, params: { arguments: input, _meta: { progressToken: `progress-${index}` } } };
  });
  return callAll(server, planned);
});

export function isToolError({ result }: Exchange): boolean {
  return member(result, "isError") === true;
}

export function succeeded(exchange: Exchange): boolean {
  const complete = (member(exchange.result, "resultType") ?? "complete") === "complete";
  return exchange.result !== undefined && complete && !isToolError(exchange);
}
