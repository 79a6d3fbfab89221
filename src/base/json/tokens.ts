import { endOfString } from "./parse.ts";

/** A string with its quotes, a number, a literal, or one mark of punctuation. */
export interface JsonToken {
  text: string;
  start: number;
}

/** For changing a few values of valid JSON while all else stays as it was written. */
export function tokensOf(json: string): JsonToken[] {
  const tokens: JsonToken[] = [];
  const next = /[^\s"[\]{}:,]+|\S/g;
  for (let match = next.exec(json); match; match = next.exec(json)) {
    if (match[0] === '"') next.lastIndex = endOfString(json, match.index) + 1;
    tokens.push({ text: json.slice(match.index, next.lastIndex), start: match.index });
  }
  return tokens;
}
