// Multipart bodies. `Response.formData` reads only forms, refuses an unquoted name, and garbles a field of bytes.

import type { Json } from "../../base/json/value.ts";
import { fieldsByName, plainPath } from "./url.ts";

/** The types that a file in a form has where its sender gave none. */
const UNSTATED_TYPES = ["", "text/plain", "application/octet-stream"];
const PARAMETER = /;\s*([\w*-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]*))/g;
const NEEDLESS_QUOTES = /(;\s*[\w*-]+=)"([\w.-]+)"(?=;|$)/g;

export interface BodyPart {
  /** By name in lower case. */
  headers: Record<string, string>;
  bytes: Buffer;
}

/** Undefined where the body is not a whole multipart one. */
export function bodyPartsOf(body: Buffer, type: string): BodyPart[] | undefined {
  const boundary = parametersOf(type).get("boundary");
  if (!/^multipart\//i.test(type) || !boundary) return undefined;
  const [, ...pieces] = `\r\n${body.toString("latin1")}`.split(`\r\n--${boundary}`);
  if (!pieces.pop()?.startsWith("--") || !pieces.every((piece) => piece.includes("\r\n\r\n"))) return undefined;
  return pieces.map((piece) => {
    const bytes = Buffer.from(piece, "latin1");
    const end = bytes.indexOf("\r\n\r\n");
    const lines = [...bytes.toString("utf8", 0, end).matchAll(/^([\w-]+):(.*)/gm)];
    const headers = Object.fromEntries(
      lines.map(([, name = "", value = ""]) => [name.toLowerCase(), value.trim().replace(NEEDLESS_QUOTES, "$1$2")]),
    );
    return { headers, bytes: bytes.subarray(end + 4) };
  });
}

export function fieldsOf(parts: BodyPart[], contentOf: (bytes: Buffer) => Json): Json {
  return fieldsByName(
    parts.map(({ headers, bytes }) => {
      const parameters = parametersOf(headers["content-disposition"] ?? "");
      const encoded = parameters.get("filename*")?.replace(/^.*?'.*?'/, "");
      const filename = encoded === undefined ? parameters.get("filename") : plainPath(encoded);
      const [type = ""] = (headers["content-type"] ?? "").toLowerCase().split(";");
      const content = contentOf(bytes);
      const file = filename !== undefined && { filename, ...(!UNSTATED_TYPES.includes(type) && { type }), content };
      return [parameters.get("name") ?? "", file || content];
    }),
  );
}

function parametersOf(header: string): Map<string, string> {
  // A browser writes a quote in a name as %22, and others write \".
  const plain = (value: string): string => value.replace(/\\(["\\])/g, "$1").replace(/%(?:22|0[AD])/gi, decodeURI);
  const found = [...header.matchAll(PARAMETER)];
  return new Map(found.map(([, name = "", quoted, bare = ""]) => [name.toLowerCase(), plain(quoted ?? bare.trim())]));
}
