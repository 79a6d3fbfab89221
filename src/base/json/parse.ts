import { isNumberText } from "./number.ts";
import { ExactNumber, isObject, type Json, mapItems, objectFrom } from "./value.ts";

export const DEFAULT_NESTING = 256;
export const DEFAULT_VALUES = 2_000_000;

export class NestingError extends Error {
  constructor(limit: number) {
    super(`JSON is nested more than ${limit} deep`);
  }
}

// Stands before a token that JSON.parse would change. It is random so that no input can contain it.
const MARK = `\uE000${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}`;

// JavaScript moves only the keys that could be an array's index.
const INDEX = /^(?:\d|\\u003\d){1,16}$/;

/** Like `JSON.parse`, but keeps the digits of numbers and the order of keys. Throws `SyntaxError` or `NestingError`. */
export function parseJson(text: string, maxNesting: number = DEFAULT_NESTING): Json {
  const marked = markFragileTokens(text, maxNesting);
  if (marked === undefined) return JSON.parse(text);
  try {
    return restore(JSON.parse(marked));
  } catch (error) {
    JSON.parse(text); // Its message has the true position, and no marks.
    throw error;
  }
}

/** Counted without parsing, since a value of three characters can take hundreds of bytes to compare. */
export function holdsMoreValues(text: string, most: number): boolean {
  if (text.length <= 2 * most) return false;
  let values = 1;
  for (let at = 0; at < text.length && values <= most; at++) {
    const code = text.charCodeAt(at);
    if (code === 0x22) at = endOfString(text, at);
    // A comma or an opening bracket is followed by a value, unless the bracket closes at once.
    else if (code === 0x2c || ((code === 0x5b || code === 0x7b) && text.charCodeAt(at + 1) !== code + 2)) values++;
  }
  return values > most;
}

/** The object or array that a text holds, if it holds one. With a key twice, it says more than any one value does. */
export function embeddedJson(text: string): Json | undefined {
  if (!/^[ \t\r\n]*[[{]/.test(text) || holdsMoreValues(text, DEFAULT_VALUES)) return undefined;
  try {
    const value = parseJson(text);
    return keysWritten(text) === keysHeld(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function keysWritten(json: string): number {
  let count = 0;
  for (let at = json.indexOf('"'); at !== -1; at = json.indexOf('"', at + 1)) {
    at = endOfString(json, at);
    if (colonFollows(json, at + 1)) count++;
  }
  return count;
}

function keysHeld(value: Json): number {
  const children = Array.isArray(value) ? value : isObject(value) ? Object.values(value) : [];
  return children.reduce<number>((count, child) => count + keysHeld(child), isObject(value) ? children.length : 0);
}

function markFragileTokens(text: string, maxNesting: number): string | undefined {
  let marked = "";
  let copied = 0;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 0x22) {
      const end = endOfString(text, at);
      const first = text.charCodeAt(at + 1);
      if ((isDigit(first) || first === 0x5c) && colonFollows(text, end + 1) && INDEX.test(text.slice(at + 1, end))) {
        marked += text.slice(copied, at + 1) + MARK;
        copied = at + 1;
      }
      at = end;
    } else if (code === 0x7b || code === 0x5b) {
      if (++depth > maxNesting) throw new NestingError(maxNesting);
    } else if (code === 0x7d || code === 0x5d) {
      depth--;
    } else if (isDigit(code) || code === 0x2d) {
      let end = at + 1;
      while (isNumberPart(text.charCodeAt(end))) end++;
      const token = text.slice(at, end);
      if (String(Number(token)) !== token && isNumberText(token) && !colonFollows(text, end)) {
        marked += `${text.slice(copied, at)}"${MARK}${token}"`;
        copied = end;
      }
      at = end - 1;
    }
  }
  return copied === 0 ? undefined : marked + text.slice(copied);
}

export function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(end - 1 - backslashes) === 0x5c) backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

function colonFollows(text: string, from: number): boolean {
  let at = from;
  while (text.charCodeAt(at) <= 0x20) at++;
  return text.charCodeAt(at) === 0x3a;
}

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

function isNumberPart(code: number): boolean {
  return isDigit(code) || code === 0x2e || code === 0x65 || code === 0x45 || code === 0x2b || code === 0x2d;
}

function restore(value: Json): Json {
  if (typeof value === "string") return value.startsWith(MARK) ? new ExactNumber(value.slice(MARK.length)) : value;
  if (Array.isArray(value)) return mapItems(value, restore);
  if (!isObject(value)) return value;
  let hasMarkedKey = false;
  for (const key in value) {
    const item = restore(value[key] as Json);
    if (item !== value[key]) value[key] = item;
    hasMarkedKey ||= key.startsWith(MARK);
  }
  if (!hasMarkedKey) return value;
  const unmark = (key: string): string => (key.startsWith(MARK) ? key.slice(MARK.length) : key);
  return objectFrom(Object.entries(value).map(([key, item]) => [unmark(key), item]));
}
