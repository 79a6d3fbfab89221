import { spelling } from "../base/json/number.ts";
import { endOfString } from "../base/json/parse.ts";
import { entriesOf, isNumber, isObject, type Json, mapItems, mapStrings, objectFrom } from "../base/json/value.ts";
import type { Answer } from "../model/answer.ts";
import { mapContent } from "../model/parts.ts";
import type { Redacted } from "../model/redacted.ts";
import { markOf, Scrubber } from "./scrubber.ts";
import type { Secret } from "./secrets.ts";

// These hold our own words, or ids that other fields point to. A secret that spells one must not break the result.
const STRUCTURAL = new Set(
  `type status parity kind phase severity level state command transport protocolVersion revision direction stage startedAt
   answer answers digest inputDigest groups against implementation reference columns runner`.split(/\s+/),
);

/** The one step between what a run saw and what is printed or written. */
export class Redactor {
  readonly #scrubber: Scrubber;
  #hasNumericSecret = false;

  constructor(secrets: readonly Secret[] = [], patterns: readonly string[] = [], limitMs = 1000) {
    this.#scrubber = new Scrubber(patterns, limitMs);
    for (const secret of secrets) this.add(secret);
  }

  /** For a secret that appears during the run, such as an access token. */
  add(secret: Secret): void {
    this.#scrubber.add(secret);
    this.#hasNumericSecret ||= /^\d+$/.test(secret.value);
  }

  get #idle(): boolean {
    return this.#scrubber.dictionary.isEmpty && this.#scrubber.patterns.length === 0;
  }

  readonly text = (text: string): string => (this.#idle ? text : this.#scrubber.scrub(text));

  /** Keys are redacted too. The same object comes back where it holds no secret. */
  json<T extends Json>(value: T): T {
    if (this.#idle) return value;
    return mapStrings(this.#hasNumericSecret ? this.#withoutNumbers(value) : value, this.text, this.text) as T;
  }

  answer(answer: Answer): Answer {
    return this.#idle ? answer : mapContent(answer, this);
  }

  /** Redacts the text in one of our own structures. Its answers have been through `answer`, before they were cut. */
  seal<T>(value: T): Redacted<T> {
    return (this.#idle ? value : this.#structure(value)) as Redacted<T>;
  }

  #structure(value: unknown, key = ""): unknown {
    if (typeof value === "string") return this.text(value);
    if (Array.isArray(value)) return mapItems(value, (item) => this.#structure(item, key));
    if (!isObject(value)) return value;
    if (key === "params" || key === "serverInfo" || (key === "surface" && "tools" in value)) return this.json(value);
    if ("direction" in value && typeof value.text === "string") return { ...value, text: this.#frame(value.text) };
    // What holds no secret is shared, since a copy of a large result would double its memory.
    let safe: object = value;
    for (const name in value) {
      const part = value[name];
      const isKept =
        STRUCTURAL.has(name) && !(name === "command" && "stage" in value) && (key !== "cells" || !isObject(part));
      const safePart = isKept ? part : this.#structure(part, name);
      if (safePart !== part) safe = { ...safe, [name]: safePart };
    }
    return safe;
  }

  /** Each string of a frame is searched as it reads, however it was escaped. All else stays as it was sent. */
  #frame(text: string): string {
    if (!/^\s*[[{]/.test(text)) return this.text(text);
    let [safe, copied] = ["", 0];
    for (let at = text.indexOf('"'); at !== -1; at = text.indexOf('"', copied)) {
      const end = endOfString(text, at) + 1;
      safe += text.slice(copied, at) + this.#quoted(text.slice(at, end));
      copied = end;
    }
    return this.text(safe + text.slice(copied));
  }

  #quoted(token: string): string {
    if (this.#scrubber.patterns.length === 0 && !token.includes("\\")) return token;
    try {
      const text: string = JSON.parse(token);
      const safe = this.text(text);
      return safe === text ? token : JSON.stringify(safe);
    } catch {
      return token;
    }
  }

  #withoutNumbers(value: Json): Json {
    if (isNumber(value)) {
      const name = this.#scrubber.dictionary.nameOf(spelling(value));
      return name === undefined ? value : markOf(`${name}.number`);
    }
    const entries = Array.isArray(value) ? [...value.entries()] : isObject(value) ? entriesOf(value) : [];
    const mapped = entries.map(([key, child]) => [String(key), this.#withoutNumbers(child)] as const);
    if (mapped.every(([, child], at) => child === entries[at]?.[1])) return value;
    return Array.isArray(value) ? mapped.map(([, child]) => child) : objectFrom(mapped);
  }
}
