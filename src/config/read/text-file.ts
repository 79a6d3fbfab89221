import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { relative, resolve } from "node:path";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { slashed } from "../../base/folders.ts";
import { messageOf } from "../../base/text/words.ts";
import { type Diagnostic, type SourcePlace, UsageError } from "../../model/diagnostic.ts";
import { DEFAULT_LIMITS, type Limits, limitAdvice } from "../../model/limits.ts";

export interface LoadOptions {
  cwd: string;
  limits?: Partial<Limits>;
}

export function limitsOf({ limits }: LoadOptions): Limits {
  return { ...DEFAULT_LIMITS, ...limits };
}

export function shownPath(path: string, cwd: string): string {
  return slashed(relative(cwd, path)) || ".";
}

/** A file's text, with no BOM and with `\n` for every line end. */
export class TextFile {
  /** As it is shown to the user. */
  readonly file: string;
  readonly text: string;
  #lineStarts: number[] | undefined;

  constructor(file: string, text: string) {
    this.file = file;
    const bare = text.replace(/^\uFEFF+/, "");
    this.text = bare.includes("\r") ? bare.replace(/\r\n?/g, "\n") : bare;
  }

  placeAt(offset: number): SourcePlace {
    this.#lineStarts ??= lineStartsOf(this.text);
    let [low, high] = [0, this.#lineStarts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.#lineStarts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return { file: this.file, line: low + 1, column: offset - (this.#lineStarts[low] as number) + 1 };
  }

  problemAt(offset: number, message: string, fix: string): Diagnostic & { place: SourcePlace; sourceLine: string } {
    const place = this.placeAt(offset);
    const end = this.text.indexOf("\n", offset);
    return { message, fix, place, sourceLine: this.text.slice(offset - place.column + 1, end < 0 ? undefined : end) };
  }
}

function lineStartsOf(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}

/** Reads UTF-8, or UTF-16 with a BOM. Rejects with a `UsageError`. */
export async function readTextFile(path: string, options: LoadOptions): Promise<TextFile> {
  const file = shownPath(resolve(options.cwd, path), options.cwd);
  return new TextFile(file, decode(file, await readBytes(path, options)));
}

/** Rejects with a `UsageError`. */
export async function readBytes(path: string, options: LoadOptions): Promise<Buffer> {
  const absolute = resolve(options.cwd, path);
  const file = shownPath(absolute, options.cwd);
  const limits = limitsOf(options);
  const chunks: Buffer[] = [];
  try {
    // A pipe has no size to ask for, so the read itself stops one byte past the limit.
    for await (const chunk of createReadStream(absolute, { end: limits.specBytes, highWaterMark: 1 << 20 })) {
      chunks.push(chunk);
    }
  } catch (error) {
    throw new UsageError(unreadable(file, error));
  }
  const bytes = Buffer.concat(chunks);
  if (bytes.length > limits.specBytes) {
    throw new UsageError({ message: `${file} is too large.`, fix: limitAdvice("specBytes", limits) });
  }
  return bytes;
}

function unreadable(file: string, error: unknown): Diagnostic {
  const { code } = error as NodeJS.ErrnoException;
  if (code === "ENOENT" || code === "ENOTDIR") return { message: `${file} does not exist.`, fix: "Correct the path." };
  if (code === "EISDIR") return { message: `${file} is a folder.`, fix: "Name a file." };
  return { message: `${file} cannot be read: ${messageOf(error)}`, fix: "Check its permissions." };
}

/** The text with its BOM and line ends. Throws a `UsageError`. */
export function decode(file: string, bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  const broken = encoding === "utf-8" ? !isUtf8(bytes) : bytes.length % 2 === 1;
  const sign = broken ? "\uFFFD" : "\0";
  if (!text.includes(sign)) return text;
  const decoded = new TextFile(file, text);
  const at = decoded.text.indexOf(sign);
  throw new UsageError(
    decoded.problemAt(at, "The file is neither UTF-8 text nor UTF-16 with a BOM.", "Save it as UTF-8."),
  );
}

export function encodingOf(bytes: Buffer): string {
  return getBOMEncoding(bytes) ?? "utf-8";
}
