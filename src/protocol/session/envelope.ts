import { toDouble } from "../../base/json/number.ts";
import { isNumber, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import type { Message, Reply } from "../../model/session.ts";
import { fault } from "../wire/transport.ts";

export const ERROR_CODES = {
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedVersion: -32022,
} as const;

export function encode(id: number | undefined, method: string, params: string | undefined): string {
  const head = id === undefined ? '{"jsonrpc":"2.0"' : `{"jsonrpc":"2.0","id":${id}`;
  return `${head},"method":${JSON.stringify(method)}${params === undefined ? "" : `,"params":${params}`}}`;
}

/** Tells JSON-RPC, even when it is malformed, from a log line that happens to be JSON. */
export function isEnvelope(value: Json): value is JsonObject {
  if (!isObject(value)) return false;
  return value.jsonrpc !== undefined || (value.id !== undefined && (value.result ?? value.error) !== undefined);
}

/** Our ids are numbers, which a server may spell in its own way. */
export function ownId(id: Json | undefined): number | undefined {
  return isNumber(id) ? toDouble(id) : undefined;
}

export function messageFrom(method: string, params: Json | undefined): Message {
  return isObject(params) ? { method, params } : { method };
}

export function replyOf({ result, error }: JsonObject): Reply {
  if (result !== undefined && (error ?? null) === null) return { kind: "result", result };
  if (error !== undefined && error !== null && (result ?? null) === null) return { kind: "error", error };
  const has = result === undefined ? "neither a result nor an error" : "both a result and an error";
  return fault("protocol", `The server's response has ${has}.`);
}

/** What a strict host would refuse in a response that can still be read. */
export function blemishOf(response: JsonObject): string | undefined {
  if (response.jsonrpc !== "2.0") return 'lacks "jsonrpc": "2.0"';
  const body = (response.error ?? null) === null ? "result" : "error";
  for (const key in response) {
    if (key !== "jsonrpc" && key !== "id" && key !== body) return `has the extra key ${JSON.stringify(key)}`;
  }
  return undefined;
}

export function errorCodeOf(reply: Reply | undefined): number | undefined {
  return reply?.kind === "error" && isObject(reply.error) ? ownId(reply.error.code) : undefined;
}

const VERSION = String.raw`(?:"jsonrpc"\s*:\s*"2\.0"\s*,\s*)?`;
const RESPONSE_START = new RegExp(
  String.raw`^\s*\{\s*${VERSION}(?:"id"\s*:\s*(\d+)\s*,\s*)?${VERSION}"(?:result|error)"`,
);
const RESPONSE_END = /,\s*"id"\s*:\s*(\d+)\s*(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?\}\s*$/;
const GLANCE = 200;

/** Whether text that cannot be parsed was meant as a response, and to which request, judged by its two ends. */
export function glanceAtResponse(text: string, whole: boolean): { id?: number } | undefined {
  const start = RESPONSE_START.exec(text.slice(0, GLANCE));
  if (!start) return undefined;
  const id = start[1] ?? (whole ? RESPONSE_END.exec(text.slice(-GLANCE))?.[1] : undefined);
  return id === undefined ? {} : { id: Number(id) };
}
