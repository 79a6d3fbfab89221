// Servers list some tools, and their user interfaces, only to a client that declares that it can use them.

import { placeholderNames } from "../base/json/placeholders.ts";
import { canonicalJson } from "../base/json/stringify.ts";
import type { JsonObject } from "../base/json/value.ts";
import type { Implementation } from "../model/implementation.ts";
import type { Warning } from "../model/session.ts";
import { LISTS, type Surface } from "../model/surface.ts";
import { META } from "../protocol/session/meta.ts";
import { TASKS_EXTENSION } from "../protocol/session/tasks.ts";

export const ALL_CAPABILITIES: JsonObject = {
  elicitation: { form: {}, url: {} },
  sampling: { context: {}, tools: {} },
  roots: { listChanged: true },
  extensions: { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] }, [TASKS_EXTENSION]: {} },
};

/** From 2026-07-28 on each request says who asks, so one session serves both clients. */
export const STATELESS_PARAMS: JsonObject = { _meta: { [META.clientCapabilities]: ALL_CAPABILITIES } };

export const NOT_LISTED: Warning = {
  code: "capable-client",
  message: "It does not start, or lists nothing, for a client with elicitation, sampling, roots and a user interface.",
};

/** Whether a session of that client may be able to start while the first one is open. */
export function startsBeside({ reset, command, url }: Implementation): boolean {
  const hasFixedPort = command !== undefined && url !== undefined && !placeholderNames(url).includes("port");
  return !reset && !hasFixedPort;
}

/** The lists in which `capable` is not like `plain`. Without it, that client is listed nothing. */
export function otherLists(plain: Surface, capable: Surface | undefined): NonNullable<Surface["capable"]> {
  const other = LISTS.filter(({ key }) => canonicalJson(plain[key]) !== canonicalJson(capable?.[key] ?? []));
  return Object.fromEntries(other.map(({ key }) => [key, capable?.[key] ?? []]));
}
