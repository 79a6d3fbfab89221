import { type Json, type JsonObject, member, objectFrom } from "../json/value.ts";
import { limitAdvice } from "../model/limits.ts";
import type { Frame } from "../model/session.ts";
import { LISTS, type List } from "../model/surface.ts";
import { EXAMPLE_TEXT, exampleArguments } from "./example.ts";
import type { Exchange, Heard } from "./link/exchange.ts";
import { isOpen } from "./link/link.ts";
import { type Subject, shared } from "./subject.ts";
import { inconclusive, notApplicable, type Verdict } from "./verdict.ts";

/** One entry of a list, with the frames of its page. */
export interface Listed {
  list: List;
  value: Json;
  /** Its name or URI, or its place where it has none. */
  name: string;
  frames: Frame[];
}

export interface Listing {
  list: List;
  pages: Exchange[];
  items: Listed[];
  /** A cursor came twice. */
  loops: boolean;
  /** Why `items` may not be all. */
  doubt?: string;
}

async function walk(subject: Subject, list: List): Promise<Listing> {
  const listing: Listing = { list, pages: [], items: [], loops: false };
  if (!subject.declares(list.capability)) return listing;
  const cursors = new Set<string>();
  for (let params: JsonObject | undefined; ; ) {
    const page = await subject.request(list.method, params);
    listing.pages.push(page);
    const values = member(page.result, list.key);
    if (!Array.isArray(values)) return { ...listing, doubt: `${list.method} gave no list.` };
    if (list.kind === "tool") subject.manners.mirrored.learn(page.result ?? null, () => {});
    const cursor = member(page.result, "nextCursor");
    if (typeof cursor === "string" && cursors.has(cursor)) {
      return { ...listing, loops: true, doubt: `The pages of ${list.method} never end.` };
    }
    for (const value of values) {
      const name = textAt(value, list.identity) ?? `number ${listing.items.length + 1}`;
      listing.items.push({ list, value, name, frames: page.frames });
    }
    if (typeof cursor !== "string") return listing;
    const { limits } = subject.options;
    if (listing.pages.length >= limits.pages) {
      return { ...listing, doubt: `${list.method} has too many pages. ${limitAdvice("pages", limits)}` };
    }
    cursors.add(cursor);
    params = { cursor };
  }
}

const walks = new Map(LISTS.map((list) => [list.kind, shared((subject) => walk(subject, list))]));

/** Every page of a list, or none where the server does not declare it. */
export function listed(subject: Subject, kind: List["kind"]): Promise<Listing> {
  return walks.get(kind)?.(subject) as Promise<Listing>;
}

export async function allListed(subject: Subject): Promise<Listing[]> {
  const listings: Listing[] = [];
  for (const { kind } of LISTS) listings.push(await listed(subject, kind));
  return listings;
}

/** The verdict of a check that found no entry to judge. */
export function noneIn({ doubt, list }: Listing, what: string = list.kind): Verdict {
  return doubt ? inconclusive(doubt) : notApplicable(`The server lists no ${what}.`);
}

export function textAt(value: Json | undefined, key: string): string | undefined {
  const text = member(value, key);
  return typeof text === "string" ? text : undefined;
}

export function arrayAt(value: Json | undefined, key: string): Json[] {
  const array = member(value, key);
  return Array.isArray(array) ? array : [];
}

const MOST_READS = 10;

/** A few resources, the first of each media type. Those on the web are for a client to fetch. */
export const reads = shared(async (subject): Promise<Exchange[]> => {
  const { items } = await listed(subject, "resource");
  const own = items.filter(({ value }) => /^(?!https?:)/.test(textAt(value, "uri") ?? "http:"));
  const byType = new Map(own.toReversed().map(({ value, name }) => [textAt(value, "mimeType"), name]));
  const exchanges: Exchange[] = [];
  for (const uri of [...byType.values()].reverse().slice(0, MOST_READS)) {
    exchanges.push(await subject.request("resources/read", { uri }));
  }
  return exchanges;
});

export function requiredArguments(prompt: Json | undefined): Record<string, string> {
  const required = arrayAt(prompt, "arguments").filter((argument) => member(argument, "required") === true);
  return Object.fromEntries(required.map((argument) => [textAt(argument, "name"), EXAMPLE_TEXT]));
}

const MOST_PROMPTS = 5;

export const promptGets = shared(async (subject): Promise<Exchange[]> => {
  const exchanges: Exchange[] = [];
  for (const { name, value } of (await listed(subject, "prompt")).items.slice(0, MOST_PROMPTS)) {
    exchanges.push(await subject.request("prompts/get", { name, arguments: requiredArguments(value) }));
  }
  return exchanges;
});

const MOST_READ_ONLY_TOOLS = 20;
/** How long a tool that nobody named may keep the run waiting, once another has answered. */
const PATIENCE_MS = 700;

export const NO_TOOL_TO_RUN = "No tool is marked readOnlyHint. Name one that is safe to run with --tools.";

function isNamed({ options, implementation }: Subject, name: string): boolean {
  return (options.tools ?? []).some((named) => named === name || implementation.toolNames[named] === name);
}

/** The only tools that any check runs: those that the user named, then those marked read-only. */
export async function runnableTools(subject: Subject): Promise<Listed[]> {
  const { items } = await listed(subject, "tool");
  const isReadOnly = ({ value }: Listed): boolean => member(member(value, "annotations"), "readOnlyHint") === true;
  // Where two tools share a name, the call could reach either.
  const unsafe = new Set(items.filter((tool) => !isReadOnly(tool)).map(({ name }) => name));
  const readOnly = items.filter(({ name }) => !unsafe.has(name) && !isNamed(subject, name));
  return [...items.filter(({ name }) => isNamed(subject, name)), ...readOnly.slice(0, MOST_READ_ONLY_TOOLS)];
}

export interface ToolCall {
  tool: Listed;
  exchange: Exchange;
  frames: Frame[];
}

/** Calls every tool that may be run, all at once and each with a progress token. */
export const toolCalls = shared(async (subject): Promise<ToolCall[]> => {
  const tools = await runnableTools(subject);
  if (tools.length === 0) return [];
  const caller = await subject.caller();
  const calls = tools.map((tool, index) => {
    const input = exampleArguments(member(tool.value, "inputSchema"));
    const _meta = objectFrom([["progressToken", `progress-${index}`]]);
    const exchange = caller.start("tools/call", { name: tool.name, arguments: input, _meta });
    return { tool, exchange, frames: exchange.frames };
  });
  const open = (): ToolCall[] => calls.filter(({ exchange }) => isOpen(exchange));
  const awaited = (): boolean =>
    open().length === calls.length || open().some(({ tool }) => isNamed(subject, tool.name));
  await caller.link.until(() => !awaited(), subject.options.timeoutMs);
  await caller.link.until(() => open().length === 0, PATIENCE_MS);
  // A tool may take as long as it likes, but no later check should wait behind it.
  for (const { exchange } of open()) {
    await caller.cancel(exchange);
    caller.link.stalled = true;
  }
  for (const { exchange } of calls) if (!exchange.excused) await caller.finish(exchange);
  // One more round trip lets progress that comes too late be heard.
  if (!caller.link.stalled && !caller.link.lost) await caller.plain();
  return calls;
});

export const unknownMethod = shared((subject) => subject.request("mcp-rigor/no-such-method"));

export interface Traffic {
  exchanges: Exchange[];
  heard: Heard[];
}

/** All that well-behaved requests have drawn, once a host's usual ones have been made. */
export async function traffic(subject: Subject): Promise<Traffic> {
  for (const step of [allListed, reads, promptGets, unknownMethod, toolCalls]) await step(subject);
  return {
    exchanges: subject.links.flatMap(({ exchanges }) => exchanges).filter(({ provoked }) => !provoked),
    heard: subject.links.flatMap(({ heard }) => heard).filter(({ provoked }) => !provoked),
  };
}

export async function results(subject: Subject): Promise<Exchange[]> {
  return (await traffic(subject)).exchanges.filter(({ result }) => result !== undefined);
}

export async function notifications(subject: Subject, method: RegExp): Promise<Heard[]> {
  return (await traffic(subject)).heard.filter(({ message }) => method.test(textAt(message, "method") ?? ""));
}

/** The server's answer to `initialize` or `server/discover`. */
export async function greeting(subject: Subject): Promise<Exchange> {
  return (await subject.caller()).link.exchanges[0] as Exchange;
}
