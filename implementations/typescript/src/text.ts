import { isUtf8 } from "node:buffer";

/** Keeps a BOM, which `TextDecoder` would drop. */
export function decodeUtf8(bytes: Buffer): string | undefined {
  return isUtf8(bytes) ? bytes.toString("utf8") : undefined;
}

/** Each line keeps its end. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** UTF-8 bytes sort as code points do. JavaScript's own order, by UTF-16 unit, does not. */
export function byCodePoint(left: string, right: string): number {
  return Buffer.compare(Buffer.from(left), Buffer.from(right));
}
