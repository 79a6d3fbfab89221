// A first value for a member of a reply, by its name.

import type { PathKey } from "../../base/json/path.ts";
import { type Json, typeOf } from "../../base/json/value.ts";
import { digestOf } from "../../base/text/digest.ts";
import { LEADING_DATE } from "../../base/text/times.ts";
import { wordsOfName } from "../../base/text/words.ts";
import { singularWordsOf } from "../../ids/names.ts";
import type { MemberKind } from "./hints.ts";

/** Each is tried on the name's words, in lower case with spaces between. */
const KINDS_BY_NAME: [RegExp, MemberKind][] = [
  [/^(?:is|has|can) |^(?:ok|success|active|enabled|deleted|dead|archived|private|draft|done)$|\bmore$/, "boolean"],
  [
    /\b(?:count|total|size|number|limit|seconds|millis|ms|position|start at|max results|start|score|points|amount|price|rating|expires in)$|^num |^number of /,
    "number",
  ],
  [/\b(?:url|uri|href|link|self)$/, "url"],
  [/\b(?:at|date|time|timestamp|created|updated|modified|started)$|(?<!up|vali|candi|man)date$/, "date"],
  [/\bemail(?: address)?$/, "email"],
  [/^(?:data|links|fields|properties|attributes|details|options|settings)$/, "object"],
  [/(?<!s|u|alia)s$|^children$/, "array"],
];
const OF_TEXTS = /\b(?:ids|keys|names|tags|scopes|error messages|warnings)$/;
const OF_A_PAGE = /\b(?:next|cursor|offset|more|continuation|page token|after|is last|last page)\b/;
const OF_A_FAILURE = /\b(?:errors?|err(?:no|code)?|fault|exception|failures?)\b/;
const OF_AN_ADDRESS = /\b(?:host|hostname|domain|subdomain|server|endpoint|address|ip|port|region|site)$/;

/** OAuth fixes these. A token that expired during a run would be asked for again at any time. */
const OF_A_TOKEN: Record<string, Json> = { "token type": "Bearer", "expires in": 86_400 };

export function nameAt(at: readonly PathKey[]): string {
  return wordsOfName(namesIn(at).at(-1) ?? "").join(" ");
}

/** The text of an XML element goes by the element's name, without its namespace. */
function namesIn(at: readonly PathKey[]): string[] {
  return at.flatMap((key) => (typeof key === "string" && key !== "#text" ? key.replace(/^\{.*\}/, "") : []));
}

/** Whether it may lead to another page. A reply that always has it never ends. */
export function isOfAPage(at: readonly PathKey[]): boolean {
  return OF_A_PAGE.test(nameAt(at));
}

export function isOfAFailure(at: readonly PathKey[]): boolean {
  return OF_A_FAILURE.test(nameAt(at));
}

/** Code often has a branch for each of its values. */
export function isOfASort(at: readonly PathKey[]): boolean {
  return /\b(?:type|kind|status|state|result|code)$/.test(nameAt(at));
}

export function isOfProse(at: readonly PathKey[]): boolean {
  return /\b(?:text|content|body|description|markdown|html|notes?|summary)$/.test(nameAt(at));
}

/** A server may connect to it, so it is never varied. */
export function isAddress(at: readonly PathKey[]): boolean {
  return OF_AN_ADDRESS.test(nameAt(at));
}

export function kindByName(at: readonly PathKey[]): MemberKind {
  if (typeof at.at(-1) !== "string") return "object";
  return KINDS_BY_NAME.find(([pattern]) => pattern.test(nameAt(at)))?.[1] ?? "string";
}

export function kindOfValue(value: Json): MemberKind | "null" {
  if (typeof value !== "string") return typeOf(value);
  if (/^(?:https?:|\$\{upstream)/.test(value)) return "url";
  if (LEADING_DATE.test(value)) return "date";
  return value.includes("@") ? "email" : /^[\da-f]{8}-/.test(value) ? "uuid" : "string";
}

/** No two members have the same text, so that one shows where it stands for another. `origin` is the stand-in's. */
export function guess(at: readonly PathKey[], kind: MemberKind, origin: string): Json {
  const name = nameAt(at);
  const names = namesIn(at).slice(-2);
  const text = `${names.flatMap(wordsOfName).join("-") || "item"}-1`;
  const day = 10 + (text.length % 18);
  const date = `2020-01-${day}T03:04:05.000Z`;
  const values: Record<MemberKind, () => Json> = {
    // With a space, it is the name of no machine.
    string: () => (isAddress(at) ? `no ${text}` : /\bids?$/.test(name) ? numeralFor(text) : text),
    number: () => {
      if (/\b(?:total|size|count)$/.test(name)) return 1;
      if (/\b(?:start|offset)\b/.test(name) && !/\b(?:time|date)$/.test(name)) return 0;
      return kindByName(at) === "date" ? Date.parse(date) / 1000 : day;
    },
    boolean: () => /^(?:ok|success|active|enabled|is last)$/.test(name),
    array: () => [guess([...at, 0], OF_TEXTS.test(name) ? "string" : "object", origin)],
    // To Python, an empty one is as good as none.
    object: () => ({ id: guess([...at, "id"], "string", origin) }),
    url: () => `${origin}/${text}`,
    date: () => date,
    email: () => `${text}@example.invalid`,
    uuid: () => `00000000-0000-4000-8000-0000000000${day}`,
  };
  return typeof OF_A_TOKEN[name] === kind ? (OF_A_TOKEN[name] as Json) : values[kind]();
}

/** Code that takes an id as a text often makes a number of it. */
function numeralFor(text: string): string {
  return String(10_000 + (Number.parseInt(digestOf(text).slice(0, 6), 16) % 90_000));
}

/** The members in which an API is likely to put what was asked for, as `results`, or `task` for `GET /tasks/*`. */
export function wrappersOf(match: string): string[] {
  const nouns = match.match(/(?<=\/)[a-z]+s(?=\/|$)/g)?.slice(-1) ?? [];
  return ["results", "data", ...nouns, ...nouns.flatMap(singularWordsOf)];
}
