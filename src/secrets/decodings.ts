import { isUtf8 } from "node:buffer";

/** One way of escaping characters. */
interface Encoding {
  name: "json" | "url" | "form" | "html" | "base64" | "wrapped";
  escapes: RegExp;
  /** Undefined where the match only looks like an escape. */
  decode(found: string): string | undefined;
}

/** An escape: where it stands in the encoded text, and where its characters stand in the decoded one. */
interface Escape {
  from: number;
  to: number;
  start: number;
  end: number;
}

const AFTER_A_BACKSLASH: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
// The bytes of one UTF-8 character.
const PERCENT = /%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|%[0-7][\da-f]/gi;

const ENCODINGS: Encoding[] = [
  {
    name: "json",
    escapes: /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|["'\\/bfnrt])/g,
    decode: (found) =>
      found.length > 2 ? characterOf(found.slice(2), 16) : (AFTER_A_BACKSLASH[found.slice(1)] ?? found.slice(1)),
  },
  { name: "url", escapes: PERCENT, decode: percentDecoded },
  {
    name: "form",
    escapes: new RegExp(`\\+|${PERCENT.source}`, "gi"),
    decode: (found) => (found === "+" ? " " : percentDecoded(found)),
  },
  {
    name: "html",
    escapes: /&(?:#\d{1,7}|#x[\da-f]{1,6}|amp|lt|gt|quot|apos);/gi,
    decode: (found) =>
      /^&#x/i.test(found)
        ? characterOf(found.slice(3), 16)
        : (ENTITIES[found.slice(1, -1)] ?? characterOf(found.slice(2), 10)),
  },
  { name: "wrapped", escapes: /\r?\n(?<=[\w+/]{60}\r?\n)/g, decode: () => "" },
  { name: "base64", escapes: /[\w+/-]{16}[\w+/-]*/g, decode: (found) => textOf(Buffer.from(found, "base64")) },
];

function characterOf(digits: string, radix: number): string | undefined {
  const code = Number.parseInt(digits, radix);
  return code <= 0x10ffff ? String.fromCodePoint(code) : undefined;
}

function percentDecoded(found: string): string | undefined {
  return textOf(Buffer.from(found.replaceAll("%", ""), "hex"));
}

function textOf(bytes: Buffer): string | undefined {
  return isUtf8(bytes) ? bytes.toString() : undefined;
}

/** A text with one kind of escape undone, and the way back to its places in the original. */
export class Decoding {
  readonly encoding: Encoding["name"];
  readonly text: string;
  readonly #escapes: Escape[] = [];

  constructor(original: string, { name, escapes, decode }: Encoding) {
    let shift = 0;
    this.encoding = name;
    this.text = original.replace(escapes, (found: string, from: number) => {
      const decoded = decode(found);
      if (decoded === undefined) return found;
      const start = from + shift;
      this.#escapes.push({ from, to: from + found.length, start, end: start + decoded.length });
      shift += decoded.length - found.length;
      return decoded;
    });
  }

  /** The offset in the original of the start of a decoded character, or of the end of the one before it. */
  originalOffset(offset: number, edge: "start" | "end"): number {
    const last = this.#lastEscapeBefore(edge === "start" ? offset + 1 : offset);
    if (!last) return offset;
    if (offset > last.end || (offset === last.end && edge === "start")) return last.to + offset - last.end;
    if (this.encoding !== "base64") return edge === "start" ? last.from : last.to;
    // A character that is shared with a neighbouring byte stays, so that the neighbour is still compared.
    const characters = (Buffer.byteLength(this.text.slice(last.start, offset)) * 4) / 3;
    return last.from + (edge === "start" ? Math.ceil(characters) : Math.floor(characters));
  }

  #lastEscapeBefore(offset: number): Escape | undefined {
    let [low, high] = [0, this.#escapes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#escapes[middle] as Escape).start < offset) low = middle + 1;
      else high = middle;
    }
    return this.#escapes[low - 1];
  }
}

/** In base64, every fourth character of plain text is one of these, which is seldom so in an id or a digest. */
const LIKELY_ESCAPE = /\\|%[\da-fA-F]{2}|&[#\w]+;|\w\+\w|(?<![\w+/-])(?:[C-Za-f][\w+/-]{3}){4}/;

export function looksEncoded(text: string): boolean {
  return LIKELY_ESCAPE.test(text);
}

/** Each way to read a text with one layer of escapes undone, that gives another text. */
export function* decodingsOf(text: string): Generator<Decoding> {
  for (const encoding of ENCODINGS) {
    if (text.search(encoding.escapes) === -1) continue;
    const decoding = new Decoding(text, encoding);
    if (decoding.text !== text) yield decoding;
  }
}
