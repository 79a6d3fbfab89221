import { endOfString, NestingError, parseJson } from "../../base/json/parse.ts";
import type { PathKey } from "../../base/json/path.ts";
import { isObject, type Json, keysOf } from "../../base/json/value.ts";
import { type Diagnostic, UsageError } from "../../model/diagnostic.ts";
import { type Limits, limitAdvice } from "../../model/limits.ts";
import type { Holder, Parsed } from "./document.ts";
import type { TextFile } from "./text-file.ts";

/** Reads JSON, with or without comments and trailing commas. Rejects with a `UsageError`. */
export async function parseJsonFile(file: TextFile, limits: Limits): Promise<Parsed> {
  let { text } = file;
  let value: Json;
  try {
    try {
      value = parseJson(text, limits.nesting);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      text = (await import("./json-syntax.ts")).strictJson(file, limits);
      value = parseJson(text, limits.nesting);
    }
  } catch (error) {
    if (!(error instanceof NestingError)) throw error;
    throw new UsageError(file.problemAt(0, "The file is nested too deeply.", limitAdvice("nesting", limits)));
  }
  const starts = holderStarts(file, text, value);
  const members = new Map<number, JsonMember[]>();
  const offsetOf = (holder: Holder, key?: PathKey, part?: "key"): number | undefined => {
    const start = starts.get(holder);
    if (start === undefined || key === undefined) return start;
    if (!members.has(start)) members.set(start, membersAt(text, start));
    const found = members.get(start)?.find((member) => member.key === key);
    return (part ? found?.keyAt : found?.valueAt) ?? start;
  };
  return { value, offsetOf };
}

// Brackets open in the text in the order in which a walk of the value meets its holders.
function holderStarts(file: TextFile, text: string, root: Json): Map<Holder, number> {
  const opens: number[] = [];
  let colons = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 0x22) at = endOfString(text, at);
    else if (code === 0x7b || code === 0x5b) opens.push(at);
    else if (code === 0x3a) colons++;
  }
  const starts = new Map<Holder, number>();
  const visit = (value: Json | undefined): void => {
    if (Array.isArray(value)) {
      starts.set(value, opens[starts.size] as number);
      for (const item of value) visit(item);
    } else if (isObject(value)) {
      starts.set(value, opens[starts.size] as number);
      for (const key of keysOf(value)) {
        colons--;
        visit(value[key]);
      }
    }
  };
  visit(root);
  // A colon that is left over belongs to a key that a later one replaced.
  if (colons > 0) throw new UsageError(opens.flatMap((start) => repeatedKeys(file, membersAt(text, start))));
  return starts;
}

function repeatedKeys(file: TextFile, members: JsonMember[]): Diagnostic[] {
  const seen = new Set<PathKey>();
  return members
    .filter(({ key }) => seen.has(key) || !seen.add(key))
    .map(({ key, keyAt }) => file.problemAt(keyAt, `Duplicate key "${key}".`, "Keep one of the two."));
}

interface JsonMember {
  key: PathKey;
  keyAt: number;
  valueAt: number;
}

const NOT_BLANK = /[^\s:]/g;

function membersAt(text: string, start: number): JsonMember[] {
  const nextFrom = (at: number): number => {
    NOT_BLANK.lastIndex = at;
    return NOT_BLANK.exec(text)?.index ?? at;
  };
  const members: JsonMember[] = [];
  for (let at = start, depth = 0; at === start || depth > 0; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === "{" || character === "[") depth++;
    else if (character === "}" || character === "]") depth--;
    if (at !== start && (character !== "," || depth !== 1)) continue;
    const keyAt = nextFrom(at + 1);
    if (text[start] === "[") members.push({ key: members.length, keyAt, valueAt: keyAt });
    else if (text[keyAt] === '"') {
      const end = endOfString(text, keyAt) + 1;
      members.push({ key: JSON.parse(text.slice(keyAt, end)), keyAt, valueAt: nextFrom(end) });
    }
  }
  return members;
}
