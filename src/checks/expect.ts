import type { PathKey } from "../base/json/path.ts";
import type { Json } from "../base/json/value.ts";
import type { Revision } from "../model/revision.ts";
import { shapeProblems } from "../protocol/shape/result.ts";
import type { ShapeProblem } from "../protocol/shape/rule.ts";
import type { Exchange } from "./link/exchange.ts";
import { fail, inconclusive, judgeEach, pass, type Verdict } from "./verdict.ts";

const NOT_LET_IN = [401, 429, 502, 503, 504];

/** Whether something other than the server's own handling of the request decided its fate. */
export function isExcused({ excused, response, http }: Exchange): boolean {
  return (excused && !response) || NOT_LET_IN.includes(http?.status ?? 0);
}

/** Whether the server owes it a response, and gave neither that nor an HTTP refusal. */
export function isUnanswered(exchange: Exchange): boolean {
  return !exchange.response && !exchange.refusedByStatus && !isExcused(exchange);
}

/** Says what an exchange got in place of what was due. */
export function unexpected(exchange: Exchange, what: string, due?: string): Verdict {
  const got = `${what} got ${exchange.outcome}`;
  return isExcused(exchange)
    ? inconclusive(`${got}.`, exchange)
    : fail(`${got}${due ? `, not ${due}` : ""}.`, exchange);
}

/** Throws the failure where there is no result. */
export function resultOf(exchange: Exchange, what = exchange.label): Json {
  if (exchange.result === undefined) throw unexpected(exchange, what);
  return exchange.result;
}

export function expectResponse(exchange: Exchange, what: string): Verdict {
  return exchange.response && !isExcused(exchange) ? pass(exchange) : unexpected(exchange, what);
}

export function expectError(exchange: Exchange, what: string, due: { code?: number; status?: number } = {}): Verdict {
  const status = exchange.http && due.status;
  const holds =
    exchange.error !== undefined &&
    (due.code === undefined || exchange.code === due.code) &&
    (!status || exchange.http?.status === status);
  if (holds && !isExcused(exchange)) return pass(exchange);
  const error = due.code === undefined ? "a JSON-RPC error" : `the error ${due.code}`;
  if (status && exchange.http?.status === status && !exchange.response) {
    return fail(`${what} got HTTP ${status}, but its body is not ${error}.`, exchange);
  }
  return unexpected(exchange, what, status ? `HTTP ${status} with ${error}` : error);
}

export function expectStatus(exchange: Exchange, what: string, status: number): Verdict {
  return exchange.http?.status === status ? pass(exchange) : unexpected(exchange, what, `HTTP ${status}`);
}

/** The fields that every result of 2026-07-28 has. Each has a check of its own, so that one fault is one failure. */
export const RESULT_TYPE: PathKey[] = ["resultType"];
export const CACHE_HINTS: PathKey[] = ["ttlMs", "cacheScope"];
const CHECKED_APART = [...RESULT_TYPE, ...CACHE_HINTS];

/** The blob of a resource that was read has a check of its own too. */
export function isOfBlob({ keys }: ShapeProblem): boolean {
  return keys[0] === "contents" && keys[2] === "blob";
}

/** How a result breaks its shape: in the given fields, or else in all that have no check of their own. */
export function resultProblems(
  { label, result }: Exchange,
  revision: Revision,
  { fields, name = label }: { fields?: PathKey[]; name?: string } = {},
): string[] {
  return shapeProblems(label, result ?? null, revision)
    .filter(({ keys: [field = ""] }) => (fields ? fields.includes(field) : !CHECKED_APART.includes(field)))
    .filter((problem) => !isOfBlob(problem))
    .map(({ message }) => `${name}: ${message}`);
}

export function expectShape(exchange: Exchange, revision: Revision): Verdict {
  resultOf(exchange);
  return judgeEach([exchange], pass(), () => resultProblems(exchange, revision));
}
