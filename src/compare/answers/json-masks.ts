// Masks whose pattern is written for JSON as it reads, such as `"pid": [0-9]+`, and so matches in no single string.

import { type JsonToken, tokensOf } from "../../base/json/tokens.ts";
import { patternOf } from "../../base/text/pattern.ts";
import { pendingStandIn } from "./masks.ts";
import { sparingMarks } from "./secrets.ts";

/** What two writers put after a colon or a comma. A mask must not depend on which of them a server uses. */
const SPACINGS = ["", " "];

/** The part of a token that a pattern covers. */
interface Cover {
  from: number;
  to: number;
  pattern: number;
}

/**
 * Puts a stand-in for each value, or part of one, that a match covers. Keys and punctuation stay, so it is still JSON.
 * `json` must be valid, and `onUse` gets the index of each pattern that covered something.
 */
export function maskJsonText(
  json: string,
  patterns: string[],
  limitMs: number,
  onUse: (pattern: number) => void,
): string {
  const inAStandIn = (masked: string, marks: string): string =>
    masked.replace(pendingStandIn(0).slice(0, -1), (start) => marks + start);
  return sparingMarks(json, (plain) => withStandIns(plain, patterns, limitMs, onUse), inAStandIn);
}

function withStandIns(json: string, patterns: string[], limitMs: number, onUse: (pattern: number) => void): string {
  const tokens = tokensOf(json);
  const layouts = [{ text: json, tokens }, ...SPACINGS.map((spacing) => layOut(tokens, spacing))];
  const covers = new Map<number, Cover>();
  const dropped = new Set<number>();
  for (const [pattern, source] of patterns.entries()) {
    for (const layout of layouts) {
      let first = 0;
      for (const [start, end] of patternOf(source).spans(layout.text, limitMs)) {
        while (first < tokens.length && endOf(layout.tokens[first] as JsonToken) <= start) first++;
        if (!isMeantForJson(layout.tokens, first, end)) continue;
        for (let at = first; (layout.tokens[at]?.start ?? end) < end; at++) {
          const token = layout.tokens[at] as JsonToken;
          const closer = closerWithin(layout.tokens, at, end);
          const cover = { from: Math.max(start - token.start, 0), to: end - token.start, pattern };
          if (closer === undefined && !isValueCovered(token, tokens[at + 1], start, end)) continue;
          if (!covers.has(at)) covers.set(at, cover);
          onUse(pattern);
          while (at < (closer ?? 0)) dropped.add(++at);
        }
      }
    }
  }
  if (covers.size === 0) return json;
  return tokens.map(({ text }, at) => (dropped.has(at) ? "" : covered(text, covers.get(at)))).join("");
}

function layOut(tokens: JsonToken[], spacing: string): { text: string; tokens: JsonToken[] } {
  let text = "";
  const placed = tokens.map((token) => {
    const start = text.length;
    text += token.text === ":" || token.text === "," ? token.text + spacing : token.text;
    return { text: token.text, start };
  });
  return { text, tokens: placed };
}

/**
 * A match must begin at a key, or lie within one number. A pattern for prose, such as one for `[12:00]`, would
 * otherwise hide every list.
 */
function isMeantForJson(tokens: JsonToken[], first: number, end: number): boolean {
  const [token, next, third] = tokens.slice(first, first + 3);
  if (!token) return false;
  if (token.text === ":" || next?.text === ":" || (token.text === "," && third?.text === ":")) return true;
  return /^[\d-]/.test(token.text) && end <= endOf(token);
}

function endOf({ text, start }: JsonToken): number {
  return start + text.length;
}

/** The index of the bracket that closes a list or object, where the match holds the whole of it. */
function closerWithin(tokens: JsonToken[], opener: number, end: number): number | undefined {
  if (!"[{".includes((tokens[opener] as JsonToken).text)) return undefined;
  let depth = 0;
  for (let at = opener; (tokens[at]?.start ?? end) < end; at++) {
    const { text } = tokens[at] as JsonToken;
    if ("[{".includes(text)) depth++;
    else if ("]}".includes(text) && --depth === 0) return at;
  }
  return undefined;
}

function isValueCovered(token: JsonToken, next: JsonToken | undefined, start: number, end: number): boolean {
  if (next?.text === ":" || "[]{}:,".includes(token.text)) return false;
  if (!token.text.startsWith('"')) return true;
  const [inside, insideEnd] = [token.start + 1, endOf(token) - 1];
  // A match within one string is masked later, when its escapes have been read.
  return (start < inside || end > insideEnd) && (inside === insideEnd || (start < insideEnd && end > inside));
}

function covered(token: string, cover: Cover | undefined): string {
  if (!cover) return token;
  const quote = token.startsWith('"') ? 1 : 0;
  const before = token.slice(quote, Math.max(cover.from, quote));
  const after = token.slice(Math.min(cover.to, token.length - quote), token.length - quote);
  return `"${before}${pendingStandIn(cover.pattern)}${after}"`;
}
