import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { brotliDecompressSync, unzipSync } from "node:zlib";
import { holdsMoreValues, NestingError, parseJson } from "../../base/json/parse.ts";
import type { Json } from "../../base/json/value.ts";
import { LimitError, type Limits } from "../../model/limits.ts";
import { type BodyPart, bodyPartsOf, fieldsOf } from "./multipart.ts";
import { fieldsIn } from "./url.ts";

const DEEPEST_PART = 4;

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

/** What a body means: JSON as its value, a form as its fields, other multipart as its parts, and anything else as its text or its digest. */
export function bodyOf(sent: Buffer, headers: IncomingHttpHeaders, limits: Limits, depth = 0): Json {
  const type = headers["content-type"] ?? "";
  const bytes = depth === 0 ? unpacked(sent, headers["content-encoding"], limits) : sent;
  const parts = depth < DEEPEST_PART ? bodyPartsOf(bytes, type) : undefined;
  if (parts && /^multipart\/form-data/i.test(type)) return fieldsOf(parts, contentOf);
  if (parts) return parts.map((part) => partOf(part, limits, depth));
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

export function plainContentType(value: string): string {
  const [type = "", ...parameters] = value.split(";").map((part) => part.trim());
  const telling = parameters.filter((parameter) => !/^(?:|charset="?utf-?8"?|boundary=.*)$/i.test(parameter));
  return [type.toLowerCase(), ...telling].join("; ");
}

/** A part of a body that is not a form, such as `multipart/related`. */
function partOf({ headers, bytes }: BodyPart, limits: Limits, depth: number): Json {
  const kept = Object.entries(headers)
    .filter(
      ([name, value]) =>
        !/^(?:content-length|mime-version|content-transfer-encoding: (?:binary|[78]bit)$)/i.test(`${name}: ${value}`),
    )
    .map(([name, value]) => [name, name === "content-type" ? plainContentType(value) : value]);
  return { headers: Object.fromEntries(kept), body: bodyOf(bytes, headers, limits, depth + 1) };
}

function contentOf(bytes: Buffer): Json {
  if (isUtf8(bytes)) return bytes.toString();
  return { bytes: bytes.length, digest: createHash("sha256").update(bytes).digest("hex").slice(0, 32) };
}
