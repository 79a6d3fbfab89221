// Version 0.1.0 observed less. Where one of two answers was stored by it, both are compared on what it knew.

import { embeddedJson } from "../../base/json/parse.ts";
import { isObject, type Json, type JsonObject, member, omit } from "../../base/json/value.ts";
import type { Answer, Database, FileState } from "../../model/answer.ts";
import { mapParts } from "../../model/parts.ts";
import type { SentRequest } from "../../model/upstream.ts";

export function isOfFirstRelease(stored: Answer): boolean {
  return !stored.detailed && (stored.files !== undefined || stored.steps.some((step) => step?.sent));
}

export function asInFirstRelease(answer: Answer): Answer {
  return mapParts(answer, (value, { name }) => {
    if (name === "startup") return [];
    if (name === "sent") return (value as SentRequest[]).map(requestOf);
    if (name !== "files") return value;
    const files = Object.entries(value as Record<string, FileState>);
    return Object.fromEntries(
      files.map(([path, { access: _, database, ...file }]) => [
        path,
        database ? { ...file, database: rowsOf(database) } : file,
      ]),
    );
  });
}

function rowsOf({ tables, columns = {}, unread }: Database): Database {
  const withoutRowids = ([name, rows]: [string, JsonObject[]]): [string, JsonObject[]] => [
    name,
    Array.isArray(rows) && !columns[name]?.includes("rowid")
      ? rows.map((row) => (isObject(row) ? omit(row, "rowid") : row))
      : rows,
  ];
  return tables ? { tables: Object.fromEntries(Object.entries(tables).map(withoutRowids)), columns } : { unread };
}

function requestOf({ scheme: _, port: __, ...request }: SentRequest): SentRequest {
  const headers = omit(request.headers, "user-agent") as SentRequest["headers"];
  const type = String(member(headers, "content-type"));
  if (!type.startsWith("multipart/")) return { ...request, headers };
  return {
    ...request,
    headers,
    body: multipartOf(request.body),
  };
}

/** It kept the fields of a form, with U+FFFD for bytes that are not text, and any other body as its text or digest. */
function multipartOf(body: Json = ""): Json {
  const plain = (field: Json): Json => {
    if (Array.isArray(field)) return field.map(plain);
    const isBytes = typeof field === "string" ? field.includes("\ufffd") : member(field, "digest") !== undefined;
    return isBytes ? "(bytes)" : field;
  };
  if (Array.isArray(body)) {
    const contents = body.map((part) => plain(member(part, "body") ?? ""));
    return contents.includes("(bytes)") ? "(bytes)" : contents;
  }
  if (typeof body === "string") return partsIn(body) ?? body;
  if (!isObject(body) || "digest" in body) return plain(body);
  return Object.fromEntries(Object.entries(body).map(([name, field]) => [name, plain(field)]));
}

/** A form has come as text where its names had no quotes. */
function partsIn(body: string): Json | undefined {
  const pieces = `\r\n${body}`.split(`\r\n${/--.*/.exec(body)?.[0]}`).slice(1, -1);
  const parts = pieces.map((piece) => {
    const [head = "", content = ""] = piece.split(/\r\n\r\n(.*)/s);
    const [name, filename] = [/form-data; *name="?([^";\r]*)/, /filename="?([^";\r]*)/].map(
      (key) => key.exec(head)?.[1],
    );
    return {
      name,
      value: name === undefined ? (embeddedJson(content) ?? content) : filename ? { filename, content } : content,
    };
  });
  if (parts.length === 0) return undefined;
  const isForm = parts.every(({ name }) => name !== undefined);
  return isForm ? Object.fromEntries(parts.map(({ name, value }) => [name, value])) : parts.map(({ value }) => value);
}
