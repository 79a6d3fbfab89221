// How much memory the tree of an answer would take, counted before it is built.

import { DEFAULT_VALUES, endOfString, holdsMoreValues } from "../../base/json/parse.ts";
import { isObject, type Json } from "../../base/json/value.ts";
import type { Answer, FileState } from "../../model/answer.ts";
import { MOST_KEPT_ROWS } from "./database.ts";

/** A list or an object takes about three times the memory of another value. */
const PER_CONTAINER = 3;

/** In the unit of `limits.comparedValues`. JSON held in text counts too. */
export function sizeOfAnswer(answer: Answer): number {
  const { files = {}, ...rest } = answer;
  return Object.values(files).reduce((size, file) => size + sizeOfFile(file), sizeOfValue(rest as Json));
}

/** A row of a large table keeps only its key. */
function sizeOfFile({ database, ...file }: FileState): number {
  const sizeOfTable = (rows: Json[]): number =>
    Array.isArray(rows) && rows.length > MOST_KEPT_ROWS ? rows.length : sizeOfValue(rows);
  return Object.values(database?.tables ?? {}).reduce((size, rows) => size + sizeOfTable(rows), sizeOfValue(file));
}

function sizeOfValue(value: Json | undefined): number {
  if (typeof value === "string") return value.length > 2 ? sizeOfText(value) : 1;
  if (typeof value !== "object" || value === null) return 1;
  let size = PER_CONTAINER;
  if (Array.isArray(value)) for (const item of value) size += sizeOfValue(item);
  else if (isObject(value)) for (const key in value) size += sizeOfValue(value[key]);
  else return 1;
  return size;
}

function sizeOfText(text: string): number {
  if (!/^[ \t\r\n]*[[{]/.test(text) || !/[\]}]/.test(text.trimEnd().slice(-1))) return 1;
  // With more values than any message may have, it is compared as plain text.
  if (holdsMoreValues(text, DEFAULT_VALUES)) return 1;
  let size = 1;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === ",") size++;
    else if (character === "[" || character === "{") size += PER_CONTAINER;
  }
  return size;
}
