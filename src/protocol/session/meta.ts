import { stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, isObject, type JsonObject, objectFrom } from "../../base/json/value.ts";
import { RUNNER } from "../../model/package.ts";
import type { Revision } from "../../model/revision.ts";

export const META = {
  protocolVersion: "io.modelcontextprotocol/protocolVersion",
  clientInfo: "io.modelcontextprotocol/clientInfo",
  clientCapabilities: "io.modelcontextprotocol/clientCapabilities",
  logLevel: "io.modelcontextprotocol/logLevel",
  serverInfo: "io.modelcontextprotocol/serverInfo",
  subscriptionId: "io.modelcontextprotocol/subscriptionId",
  relatedTask: "io.modelcontextprotocol/related-task",
} as const;

/** What every request carries from 2026-07-28 on. */
export function statelessMeta(revision: Revision, capabilities: JsonObject): JsonObject {
  return { [META.protocolVersion]: revision, [META.clientInfo]: RUNNER, [META.clientCapabilities]: capabilities };
}

/** Adds to `_meta`. What the spec wrote there wins, so that it can send a wrong one on purpose. */
export function withMeta(params: JsonObject | undefined, meta: JsonObject): JsonObject {
  const { _meta: own = {} } = params ?? {};
  if (!isObject(own)) return params as JsonObject;
  return objectFrom([...entriesOf(params ?? {}), ["_meta", objectFrom([...entriesOf(meta), ...entriesOf(own)])]]);
}

export function paramsText(params: JsonObject | undefined): string | undefined {
  return params && stringifyJson(params);
}
