import { stringifyJson } from "../base/json/stringify.ts";
import { isObject, type Json, type JsonObject, member } from "../base/json/value.ts";
import { clip } from "../base/text/clip.ts";
import type { Implementation } from "../model/implementation.ts";
import type { Limits } from "../model/limits.ts";
import type { Reply, RequestOptions, Session, Warning } from "../model/session.ts";
import { LISTS, type List, type Surface } from "../model/surface.ts";
import { requestAllPages } from "../protocol/session/pages.ts";
import { itemProblems } from "../protocol/shape/list-item.ts";
import type { Fault } from "../protocol/wire/transport.ts";
import { withSpecNames } from "./names.ts";

const METHOD_NOT_FOUND = -32601;

export interface ListingContext {
  implementation: Implementation;
  limits: Limits;
  options: RequestOptions;
  params?: JsonObject;
  warn(warning: Warning): void;
}

/** A list could not be read, so nothing can be said of what the server has. */
export class ListError extends Error {
  /** Set where no answer came. */
  readonly fault: Fault | undefined;

  constructor(message: string, reply: Reply) {
    super(message);
    this.fault = reply.kind === "fault" ? { ...reply, message } : undefined;
  }
}

/** Everything that a server lists. Rejects with a `ListError`. */
export async function readSurface(session: Session, context: ListingContext): Promise<Surface> {
  const { capabilities, instructions } = session.server;
  const surface: Surface = { capabilities, instructions, tools: [], resources: [], resourceTemplates: [], prompts: [] };
  for (const list of LISTS) surface[list.key] = await readList(session, list, context);
  return surface;
}

export async function readList(session: Session, list: List, context: ListingContext): Promise<JsonObject[]> {
  const { implementation, limits, options, params, warn } = context;
  const declared = member(session.server.capabilities, list.capability) !== undefined;
  // Hosts ask for tools whatever a server declares, so many servers get away with declaring nothing.
  if (!declared && list.kind !== "tool") return [];
  const reply = await requestAllPages(session, list.method, params, options, limits);
  const items = reply.kind === "result" ? member(withSpecNames(reply.result, implementation), list.key) : undefined;
  if (!Array.isArray(items)) {
    const unknownMethod = reply.kind === "error" && member(reply.error, "code") === METHOD_NOT_FOUND;
    if (session.alive && (!declared || (unknownMethod && list.kind === "template"))) return [];
    const message = `${list.method} failed: ${describeFailure(reply, list)}`;
    if (list.kind === "tool" || reply.kind === "fault") throw new ListError(message, reply);
    warn({ code: `list-failed/${list.kind}`, message });
    return [];
  }
  if (!declared && items.length > 0) {
    warn({ code: "undeclared-tools", message: "It lists tools without declaring the tools capability." });
  }
  const seen = new Set<Json | undefined>();
  for (const [index, item] of items.entries()) {
    const name = member(item, list.identity);
    const label = `${list.method} has ${typeof name === "string" ? `"${clip(name, 100)}"` : `entry ${index}`}`;
    const [problem] = itemProblems(list, item, session.server.protocolVersion);
    if (problem) warn({ code: `malformed-${list.kind}`, message: `${label}, which is malformed: ${problem.message}` });
    else if (seen.has(name)) warn({ code: `duplicate-${list.kind}`, message: `${label} more than once.` });
    seen.add(name);
  }
  return items.filter(isObject);
}

function describeFailure(reply: Reply, list: List): string {
  if (reply.kind === "result") return `its result has no "${list.key}" array.`;
  if (reply.kind === "error") return `the server answered ${clip(stringifyJson(reply.error), 200)}`;
  return reply.kind === "input-required" ? "the server asked for input." : reply.message;
}

export function toolsByName(tools: JsonObject[]): Map<Json | undefined, JsonObject> {
  return new Map(tools.toReversed().map((tool) => [tool.name, tool]));
}
