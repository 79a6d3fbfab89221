// The ways in which an API fails.

import { STATUS_CODES } from "node:http";
import { isObject } from "../../base/json/value.ts";
import type { UpstreamReply } from "../../model/upstream.ts";
import { type Endpoint, routesOf } from "./endpoints.ts";
import type { Learner, Learnt } from "./learner.ts";
import type { Replies } from "./replies.ts";
import { singleChanges } from "./variants.ts";

const REFUSALS = [404, 401, 400, 403, 422, 409];
const DROP: UpstreamReply = { drop: true };

function failure(status: number): UpstreamReply {
  const message = status === 404 ? "Not found" : (STATUS_CODES[status] as string);
  return { status, ...(status === 429 && { headers: { "retry-after": "1" } }), json: { message, error: message } };
}

/** Every request gets this reply. */
export function always(reply: UpstreamReply, name = `${reply.status}`): Replies {
  return {
    name,
    trait: reply.status === 404 ? undefined : `${reply.status}`,
    routes: [{ match: "*", replies: [reply] }],
  };
}

export const NOT_FOUND = always(failure(404));

export function isFailure({ status = 200, drop }: UpstreamReply): boolean {
  return status >= 400 || drop === true;
}

/** Whether no request succeeds. */
export function failsThroughout({ routes: [first] }: Replies): boolean {
  return first?.match === "*" && first.replies.every(isFailure);
}

/** Those that make a server wait come last. Tools begin at different `turn`s, since most share the code that fails. */
export function* failuresOf(
  { endpoints }: Learnt,
  errors: Learner["errors"],
  literals: readonly string[],
  turn: number,
): Generator<Replies> {
  const isFirst = turn < 2;
  const withRead = (status: number): UpstreamReply => {
    const [usual, read] = [failure(status), errors[0]?.reply.json];
    return isObject(read) ? { ...usual, json: { ...(usual.json as object), ...read } } : usual;
  };
  const at = (endpoint: Endpoint, name: string, reply: UpstreamReply, isOnce: boolean): Replies => {
    const later = isOnce ? [endpoint.reply, ...(endpoint.later ?? [])] : undefined;
    const changed = endpoints.map((one) => (one === endpoint ? { ...one, reply, later } : one));
    return { name, trait: name.replace(/ for .*/, ""), routes: routesOf(changed) };
  };

  for (const { reply, read } of isFirst ? errors : []) {
    const endpoint = { match: "*", origin: endpoints[0]?.origin ?? "", path: "", reply };
    const codes = literals.filter((text) => /^[A-Z_]{4,}$|^[a-z]+_[a-z_]+$/.test(text));
    yield always(reply);
    for (const [name, , changed] of singleChanges(endpoint, read, codes)) yield always(changed.reply, `400, ${name}`);
  }
  for (const [count] of REFUSALS.entries())
    yield always(withRead(REFUSALS[(count + turn) % REFUSALS.length] as number));
  for (const endpoint of endpoints.length > 1 ? endpoints : []) {
    for (const status of [404, 403]) yield at(endpoint, `${status} for ${endpoint.match}`, withRead(status), false);
  }
  yield always({ status: 400, text: "Bad Request" }, "400 as text");
  yield always({ status: 404 }, "404 with no body");
  yield always({ status: 422, json: { errors: [{ message: "Not valid" }] } }, "422 with a list of errors");

  const waits: [string, UpstreamReply][] = [500, 503, 429].map((status) => [`${status}`, withRead(status)]);
  for (const [name, reply] of [...waits, ["a dropped connection", DROP] as const]) {
    for (const endpoint of endpoints) {
      yield at(endpoint, `${name} once${endpoints.length > 1 ? ` for ${endpoint.match}` : ""}`, reply, true);
    }
  }
  for (const [, reply] of waits) yield always(reply);
}
