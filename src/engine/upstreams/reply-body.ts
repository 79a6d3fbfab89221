// A reply's body as it is sent.

import { stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, isObject, type Json } from "../../base/json/value.ts";
import type { UpstreamReply } from "../../model/upstream.ts";

export function bodyAndType({ json, as, text = "", base64 }: UpstreamReply): [Buffer | string, string] {
  if (base64 !== undefined) return [Buffer.from(base64, "base64"), "application/octet-stream"];
  if (json === undefined) return [text, "text/plain; charset=utf-8"];
  if (as === "xml") return [contentOf(json, ""), "application/xml; charset=utf-8"];
  if (as === "event") return [`data: ${stringifyJson(json)}\n\n`, "text/event-stream"];
  return [stringifyJson(json), "application/json"];
}

/** `inherited` is the namespace of the element that holds it. */
function contentOf(value: Json, inherited: string): string {
  if (!isObject(value)) return escaped(value);
  const children = entriesOf(value).filter(([name]) => !/^[@#]/.test(name));
  const elements = children.flatMap(([name, part]) => [part].flat().map((item) => elementOf(name, item, inherited)));
  return escaped(value["#text"] ?? null) + elements.join("");
}

function elementOf(name: string, value: Json, inherited: string): string {
  const [, namespace = "", tag] = /^(?:\{(.*)\})?(.*)$/s.exec(name) as string[];
  const own = isObject(value) ? entriesOf(value).filter(([key, part]) => key.startsWith("@") && part !== null) : [];
  const all = namespace === inherited ? own : [["@xmlns", namespace] as const, ...own];
  const attributes = all.map(([key, part]) => ` ${key.slice(1)}="${escaped(part)}"`).join("");
  return `<${tag}${attributes}>${contentOf(value, namespace)}</${tag}>`;
}

function escaped(value: Json): string {
  const text = typeof value === "string" ? value : value === null ? "" : stringifyJson(value);
  return text.replace(/[&<>"\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}
