import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { brotliDecompressSync, unzipSync } from "node:zlib";
import { holdsMoreValues, NestingError, parseJson } from "../../base/json/parse.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { LimitError, type Limits } from "../../model/limits.ts";
import { byName, fieldsIn } from "./url.ts";

/** The types that a file in a form has where its sender gave none. */
const UNSTATED_TYPES = ["", "text/plain", "application/octet-stream"];

/** `what` begins the sentence of the `LimitError`. */
export async function readBody(message: IncomingMessage, what: string, limits: Limits): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of message) {
    length += chunk.length;
    if (length > limits.upstreamBytes) throw new LimitError(`${what} is too large.`, "upstreamBytes", limits);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** What a body means: JSON as its value, a form as its fields, and anything else as its text or its digest. */
export async function bodyOf(sent: Buffer, headers: IncomingHttpHeaders, limits: Limits): Promise<Json> {
  const type = headers["content-type"] ?? "";
  const bytes = unpacked(sent, headers["content-encoding"], limits);
  if (/^multipart\/form-data/i.test(type)) return multipartFields(bytes, type).catch(() => contentOf(bytes));
  if (!isUtf8(bytes)) return contentOf(bytes);

  const text = bytes.toString();
  const isCalledJson = /^[^;]*[/+]json\s*(?:;|$)/i.test(type);
  // JSON under another type is still read as JSON, so that the wrong type is one difference and not two.
  const value = isCalledJson || /^\s*[[{]/.test(text) ? jsonIn(text, limits) : undefined;
  if (value !== undefined) return value;
  if (isCalledJson) return { invalidJson: text };
  return /^application\/x-www-form-urlencoded/i.test(type) ? fieldsIn(text) : text;
}

export function unpacked(bytes: Buffer, encoding: string | undefined, limits: Limits): Buffer {
  if (!encoding) return bytes;
  try {
    return (encoding === "br" ? brotliDecompressSync : unzipSync)(bytes, { maxOutputLength: limits.upstreamBytes });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_BUFFER_TOO_LARGE") return bytes;
    throw new LimitError("A request to an upstream is too large once it is unpacked.", "upstreamBytes", limits);
  }
}

function jsonIn(text: string, limits: Limits): Json | undefined {
  if (holdsMoreValues(text, limits.messageValues)) {
    throw new LimitError("A request to an upstream holds too many values.", "messageValues", limits);
  }
  try {
    return parseJson(text, limits.nesting);
  } catch (error) {
    if (!(error instanceof NestingError)) return undefined;
    throw new LimitError("A request to an upstream is nested too deeply.", "nesting", limits);
  }
}

async function multipartFields(bytes: Buffer, type: string): Promise<JsonObject> {
  const form = await new Response(new Uint8Array(bytes), { headers: { "content-type": type } }).formData();
  const fields: [string, Json][] = [];
  for (const [name, value] of form) {
    if (typeof value === "string") {
      fields.push([name, value]);
      continue;
    }
    const content = contentOf(Buffer.from(await value.arrayBuffer()));
    const [fileType = ""] = value.type.split(";");
    fields.push([
      name,
      { filename: value.name, ...(!UNSTATED_TYPES.includes(fileType) && { type: fileType }), content },
    ]);
  }
  return byName(fields);
}

function contentOf(bytes: Buffer): Json {
  if (isUtf8(bytes)) return bytes.toString();
  return { bytes: bytes.length, digest: createHash("sha256").update(bytes).digest("hex").slice(0, 32) };
}
