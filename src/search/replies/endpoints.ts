// The requests of a tool, each with the reply that it gets.

import type { PathKey } from "../../base/json/path.ts";
import { placesIn, withValueAt } from "../../base/json/places.ts";
import { isObject, type Json, member } from "../../base/json/value.ts";
import { valuesIn } from "../../ids/leaves.ts";
import type { Route, SentRequest, UpstreamReply } from "../../model/upstream.ts";

export interface Endpoint extends Omit<Route, "replies"> {
  /** Of the request that it was first seen in. The origin leads to the stand-in. */
  origin: string;
  path: string;
  reply: UpstreamReply;
  /** For the requests after the first. */
  later?: UpstreamReply[];
  /** What the registry or the OpenAPI document gives. While `reply` is this, it needs no route. */
  declared?: UpstreamReply;
}

export const FIRST_XML: UpstreamReply = { json: { result: { item: [{ "#text": "item-1" }] } }, as: "xml" };

const NAMING_A_PROCEDURE = ["method", "action", "operationName", "cmd", "command", "function"];
const WORD = /[\p{L}\d]+/gu;

/** A segment that holds one of these values is left open, and so are several that are all one value. */
export function matchOf(request: SentRequest, values: readonly Json[]): string {
  const { method, path } = request;
  const texts = [...valuesIn([...values])].map(({ value }) => String(value));
  const spanning = texts.filter((text) => /\w\/\w/.test(text)).map((text) => text.replace(/^\/|\/$/g, ""));
  const whole = new Set(texts.flatMap((text) => text.toLowerCase().split("/")));
  const isOpen = (segment: string): boolean =>
    /[*{}$%]/.test(segment) ||
    [segment, segment.replace(/\.\w+$/, ""), ...(segment.match(WORD) ?? [])].some((word) =>
      whole.has(word.toLowerCase()),
    );
  const segments = spanning.reduce((rest, text) => rest.replace(`/${text}`, "/\0"), path).split("/");
  const open = segments.map((one) => (/\0|\$\{sandbox/.test(one) ? "**" : one && isOpen(one) ? "*" : one));
  return `${method} ${open.join("/").replace(/\*\*(?:\/\*+)+/g, "**")}${procedureOf(request, texts)}`;
}

/** Many APIs have one address, and a field that says what is asked. One that repeats an argument is left open too. */
function procedureOf({ query, body }: SentRequest, open: readonly string[]): string {
  const fieldIn = (fields: Json | undefined): string | undefined =>
    NAMING_A_PROCEDURE.map((name) => [name, member(fields, name)])
      .find(([, value]) => typeof value === "string" && /^[a-z][\w./-]*$/i.test(value) && !open.includes(value))
      ?.join("=");
  const [inQuery, inBody] = [fieldIn(query), fieldIn(body)];
  return inQuery ? `?${inQuery}` : inBody ? ` with ${inBody}` : "";
}

/** The first route that matches answers, so the most exact comes first. */
export function byExactness(a: { match: string }, b: { match: string }): number {
  return b.match.replaceAll("*", "").length - a.match.replaceAll("*", "").length;
}

export function routesOfEndpoints(endpoints: readonly Endpoint[]): Route[] {
  return endpoints
    .filter(({ reply, declared, later }) => reply !== declared || later)
    .toSorted(byExactness)
    .map(({ match, upstream, reply, later = [] }) => ({
      match,
      ...(upstream && { upstream }),
      replies: [reply, ...later],
    }));
}

/** Without a value, the member goes. Undefined where there is no such place. */
export function replyWith(reply: UpstreamReply, at: PathKey[], value: Json | undefined): UpstreamReply | undefined {
  const json = at.length > 0 ? withValueAt(reply.json, at, value) : value;
  return json === undefined ? undefined : { ...reply, json };
}

/** With each value replaced for which `change` gives another. */
export function replyWithEach(
  reply: UpstreamReply,
  change: (value: Json, at: PathKey[]) => Json | undefined,
): UpstreamReply {
  return [...placesIn(reply.json)].reduce((changed, [at, value]) => {
    const other = change(value, at);
    return (other !== undefined && replyWith(changed, at, other)) || changed;
  }, reply);
}

/** The page after the last. */
export function emptied(reply: UpstreamReply): UpstreamReply {
  return replyWithEach(reply, (value) => (Array.isArray(value) ? [] : undefined));
}

export function hasMembers({ json }: UpstreamReply): boolean {
  return isObject(json) || Array.isArray(json);
}
