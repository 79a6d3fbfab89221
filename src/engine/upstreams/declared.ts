// The replies that a registry gives, by routes or by an OpenAPI document.

import { escapePlaceholders } from "../../base/json/placeholders.ts";
import { type JsonObject, mapStrings } from "../../base/json/value.ts";
import type { SentRequest, Upstream, UpstreamReply } from "../../model/upstream.ts";
import type { OpenApiReplies } from "./openapi.ts";
import { RouteTable } from "./routes.ts";

const openApis = new WeakMap<JsonObject, Promise<OpenApiReplies>>();

export function openApiOf({ openapi }: Upstream): Promise<OpenApiReplies> | undefined {
  if (!openapi) return undefined;
  const replies = openApis.get(openapi) ?? import("./openapi.ts").then((module) => new module.OpenApiReplies(openapi));
  openApis.set(openapi, replies);
  return replies;
}

/** As a route would have them. Empty where a mock answers, and undefined where nothing does. */
export async function declaredReplies(upstream: Upstream, request: SentRequest): Promise<UpstreamReply[] | undefined> {
  const route = new RouteTable(upstream.routes, () => "").routeFor(request);
  if (route || upstream.command) return route?.replies ?? [];
  const reply = (await openApiOf(upstream))?.replyTo(request);
  return reply && [mapStrings(reply, escapePlaceholders) as UpstreamReply];
}
