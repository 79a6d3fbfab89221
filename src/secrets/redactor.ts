// The one step between what a run saw and what is printed or written. It changes values, and leaves structure alone.

import { spelling } from "../base/json/number.ts";
import { endOfString } from "../base/json/parse.ts";
import {
  entriesOf,
  isNumber,
  isObject,
  type Json,
  type JsonNumber,
  mapItems,
  mapStrings,
  objectFrom,
} from "../base/json/value.ts";
import type { Answer } from "../model/answer.ts";
import { mapContent } from "../model/parts.ts";
import { REDACTION_MARKS, type Redacted } from "../model/redacted.ts";
import { LISTS } from "../model/surface.ts";
import type { Span } from "./dictionary.ts";
import { DATA, KEPT, NAMING, QUOTING } from "./fields.ts";
import { markOf, Scrubber } from "./scrubber.ts";
import type { Secret } from "./secrets.ts";

/** What the user has named. */
export interface Names {
  /** Of implementations. Results are keyed by them, so nothing changes them. */
  ids: string[];
  /** Of cases and tools, and the text of rules. */
  others: string[];
}

const ORDINARY_WORD = /^[A-Za-z][a-z]{0,9}$/;
/** A longer secret does not stand in a name by chance. */
const LONGEST_BY_CHANCE = 12;
const LIST_KEYS = new Set<string>(LISTS.map(({ key }) => key));
const IDENTITIES = new Set<string>([...LISTS.map(({ identity }) => identity), "required", "$ref"]);

export class Redactor {
  readonly #inValues: Scrubber;
  /** It lacks the secrets that are ordinary words, such as the `postgres` of a test database. */
  readonly #inNames: Scrubber;
  readonly #names: Names;
  readonly #variables = new Map<string, string>();
  readonly #words = new Map<string, string>();
  #hasNumericSecret = false;

  constructor(
    secrets: readonly Secret[] = [],
    patterns: readonly string[] = [],
    limitMs = 1000,
    names: Names = { ids: [], others: [] },
  ) {
    this.#inValues = new Scrubber(patterns, limitMs);
    this.#inNames = new Scrubber(patterns, limitMs);
    this.#names = names;
    for (const secret of secrets) this.add(secret);
  }

  /** For a secret that appears during the run, such as an access token. */
  add(secret: Secret): void {
    const { name, value, variable } = secret;
    const spells = (text: string): boolean => text.includes(value);
    const isWord =
      ORDINARY_WORD.test(value) ||
      this.#names.ids.some(spells) ||
      (value.length <= LONGEST_BY_CHANCE && this.#names.others.some(spells));
    this.#inValues.add(secret, isWord);
    if (isWord) this.#words.set(markOf(name), value);
    else this.#inNames.add(secret);
    if (variable !== undefined) this.#variables.set(markOf(name), variable);
    this.#hasNumericSecret ||= /^\d+$/.test(value);
  }

  /** For a value, or a text that quotes one. */
  readonly text = (text: string): string => this.#inValues.scrub(text);

  /** For an id, a key or a path. Two runs give a name the same spelling, so it can be looked up by that. */
  readonly name = (name: string): string =>
    this.#inNames.isIdle || this.#names.ids.includes(name.replace(/@.*/s, "")) ? name : this.#inNames.scrub(name);

  /** A name with its ordinary words put back, where it was redacted as a value is. */
  withWords(name: string): string {
    return name.replace(REDACTION_MARKS, (mark) => this.#words.get(mark) ?? mark);
  }

  /** Where the secrets in a value stand. A pattern's match has an empty name. */
  secretsIn(text: string): Span[] {
    return this.#inValues.spansIn(text);
  }

  /** The parts of a text that an excerpt must not cut, since half of one would not be recognized. */
  readonly uncuttable = (text: string): Span[] => this.#inNames.spansIn(text);

  /** The same object comes back where it holds no secret. `distinguish` may change what a text was redacted to. */
  json<T extends Json>(value: T, distinguish?: (safe: string, text: string) => string): T {
    if (this.#inValues.isIdle) return value;
    const redact = (text: string, isName: boolean): string => {
      const safe = isName ? this.name(text) : this.text(text);
      return distinguish && safe !== text ? distinguish(safe, text) : safe;
    };
    const visit = (item: Json, key: string, isListed: boolean): Json => {
      if (typeof item === "string") return redact(item, isListed && IDENTITIES.has(key));
      if (isNumber(item)) return this.#hasNumericSecret ? this.#number(item) : item;
      if (Array.isArray(item)) return mapItems(item, (one) => visit(one, key, isListed || LIST_KEYS.has(key)));
      if (!isObject(item)) return item;
      const entries = entriesOf(item);
      const safe = mapItems(entries, (entry): [string, Json] => {
        const [name, child] = [redact(entry[0], true), visit(entry[1], entry[0], isListed)];
        return name === entry[0] && child === entry[1] ? entry : [name, child];
      });
      return safe === entries ? item : objectFrom(withDistinctKeys(safe));
    };
    return visit(value, "", false) as T;
  }

  answer(answer: Answer): Answer {
    if (this.#inValues.isIdle) return answer;
    return mapContent(answer, { json: (value) => this.json(value), text: this.text, name: this.name });
  }

  /** Redacts one of our own structures. Its answers have been through `answer`, before they were cut. */
  seal<T>(value: T): Redacted<T> {
    return (this.#inValues.isIdle ? value : this.#structure(value, "", this.name)) as Redacted<T>;
  }

  /** Like `seal`, but a secret that a variable holds becomes `${env.NAME}`, so that the spec still runs. */
  spec<T extends object>(spec: T): Redacted<T> {
    const withVariables = (text: string): string =>
      text.replace(REDACTION_MARKS, (mark, at: number) => {
        const variable = this.#variables.get(mark);
        // After a $, a placeholder would read as an escape.
        return variable === undefined || text[at - 1] === "$" ? mark : `\${env.${variable}}`;
      });
    const visit = (value: unknown, key: string): unknown => {
      if (DATA.has(key)) return mapStrings(value as Json, withVariables, withVariables);
      if (Array.isArray(value)) return value.map((item) => visit(item, ""));
      if (!isObject(value)) return value;
      return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, visit(part, name)]));
    };
    return visit(this.seal(spec), "") as Redacted<T>;
  }

  #structure(value: unknown, key: string, redact: (text: string) => string): unknown {
    if (key === "params" && isObject(value)) return { ...this.json(value), ...this.#called(value) };
    if (DATA.has(key) || (key === "surface" && isObject(value))) return this.json(value as Json);
    if (typeof value === "string") return redact(value);
    if (Array.isArray(value)) {
      if (key === "rerun") return value.map((word, at) => this.#word(word, value[at - 1]));
      return mapItems(value, (item) => this.#structure(item, "", redact));
    }
    if (!isObject(value)) return value;
    if ("direction" in value && typeof value.text === "string") return { ...value, text: this.#frame(value.text) };

    // A cell's, a check's and a diagnostic's message quote what they are about.
    const quotes = (name: string): boolean =>
      QUOTING.has(name) || (name === "message" && ("status" in value || "fix" in value));
    // What holds no secret is shared, since a copy of a large result would double its memory.
    let safe: object = value;
    for (const name in value) {
      const part = value[name];
      // The keys of these are ids, which may spell anything.
      const field = key === "cells" || key === "implementations" ? "" : name;
      if (KEPT.has(field) || (field === "command" && !("stage" in value))) continue;
      const safePart = this.#structure(part, field, quotes(field) ? this.text : NAMING.has(field) ? this.name : redact);
      if (safePart !== part) safe = { ...safe, [name]: safePart };
    }
    return safe;
  }

  /** What a request calls is a name, beside values. */
  #called({ name, uri }: { name?: Json; uri?: Json }): object {
    return typeof name === "string"
      ? { name: this.name(name) }
      : typeof uri === "string"
        ? { uri: this.name(uri) }
        : {};
  }

  /** Of a command line of ours. Only `--server ID=…` holds values. */
  #word(word: string, flag: string | undefined): string {
    const id = flag === "--server" ? /^[\w.-]+=/.exec(word)?.[0] : undefined;
    return id ? id + this.text(word.slice(id.length)) : this.name(word);
  }

  /** A pattern sees each string of a frame alone, as it sees a value. All else stays as it was sent. */
  #frame(text: string): string {
    if (this.#inValues.patterns.length === 0 || !/^\s*[[{]/.test(text)) return this.text(text);
    let [safe, copied] = ["", 0];
    for (let at = text.indexOf('"'); at !== -1; at = text.indexOf('"', copied)) {
      const end = endOfString(text, at);
      safe += text.slice(copied, at + 1) + this.name(text.slice(at + 1, end)) + text.slice(end, end + 1);
      copied = end + 1;
    }
    return this.text(safe + text.slice(copied));
  }

  #number(value: JsonNumber): Json {
    const name = this.#inValues.dictionary.nameOf(spelling(value));
    return name === undefined ? value : markOf(`${name}.number`);
  }
}

/** Two keys that a pattern hid must not become one. */
function withDistinctKeys(entries: [string, Json][]): [string, Json][] {
  const counts = new Map<string, number>();
  return entries.map(([key, value]) => {
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return [count === 1 ? key : `${key} (${count})`, value];
  });
}
