import { spelling } from "../json/number.ts";
import { entriesOf, isNumber, isObject, type Json, mapStrings, objectFrom } from "../json/value.ts";
import type { Answer, StepAnswer } from "../model/answer.ts";
import { NAMELESS_REDACTION, REDACTION_MARK, type Redacted } from "../model/redacted.ts";
import { ELLIPSIS } from "../text/clip.ts";
import { escapePattern, patternOf } from "../text/pattern.ts";
import type { Secret } from "./secrets.ts";
import { spellingsOf } from "./spellings.ts";

// These hold our own words, or ids that other fields point to. A secret that spells one must not break the result.
const STRUCTURAL = new Set(
  `type status parity kind phase severity level state command transport protocolVersion revision direction stage startedAt
   answer answers digest inputDigest groups against implementation reference columns runner`.split(/\s+/),
);
const SHORTEST_PART = 4;

/** The one step between what a run saw and what is printed or written. */
export class Redactor {
  readonly #names = new Map<string, string>();
  readonly #patterns: string[];
  readonly #limitMs: number;
  #expression: RegExp | undefined;
  #hasNumericSecret = false;

  constructor(secrets: readonly Secret[] = [], patterns: readonly string[] = [], limitMs = 1000) {
    this.#patterns = [...patterns];
    this.#limitMs = limitMs;
    for (const secret of secrets) this.add(secret);
  }

  /** For a secret that appears during the run, such as an access token. */
  add({ name, value }: Secret): void {
    for (const text of spellingsOf(value)) if (!this.#names.has(text)) this.#names.set(text, name);
    this.#hasNumericSecret ||= /^\d+$/.test(value);
    const longestFirst = [...this.#names.keys()].sort((a, b) => b.length - a.length);
    this.#expression = new RegExp(
      [`${escapePattern(REDACTION_MARK)}[\\w.-]+\\]`, ...longestFirst.map(escapePattern)].join("|"),
      "g",
    );
  }

  get #idle(): boolean {
    return !this.#expression && this.#patterns.length === 0;
  }

  readonly text = (text: string): string => {
    let safe = text;
    if (this.#expression) {
      safe = safe.replace(this.#expression, (found) => (this.#names.has(found) ? this.#marker(found) : found));
      if (safe.includes(ELLIPSIS)) safe = this.#withoutCutSecrets(safe);
    }
    for (const pattern of this.#patterns) safe = patternOf(pattern).replace(safe, NAMELESS_REDACTION, this.#limitMs);
    return safe;
  };

  /** Keys are redacted too. The same object comes back where it holds no secret. */
  json<T extends Json>(value: T): T {
    if (this.#idle) return value;
    return mapStrings(this.#hasNumericSecret ? this.#withoutNumbers(value) : value, this.text, this.text) as T;
  }

  answer(answer: Answer): Answer {
    if (this.#idle) return answer;
    const payloads = answer.steps.map((step) => [step?.result ?? null, step?.error ?? null, step?.asked ?? null]);
    const files = Object.entries(answer.files ?? {}).map(([path, file]) => [
      path,
      file.text ?? null,
      file.target ?? null,
    ]);
    const all: Json = [payloads, files];
    if (this.json(all) === all) return answer;
    const redactStep = ({ method, outcome, ...payload }: StepAnswer): StepAnswer => ({
      method,
      outcome,
      ...this.#values(payload),
    });
    const redactedFiles = Object.entries(answer.files ?? {}).map(([path, { kind, ...rest }]) => [
      this.text(path),
      { kind, ...this.#values(rest) },
    ]);
    return {
      ...answer,
      steps: answer.steps.map((step) => step && redactStep(step)),
      ...(answer.files && { files: Object.fromEntries(redactedFiles) }),
    };
  }

  /** Redacts the text in one of our own structures. Its answers have been through `answer`, before they were cut. */
  seal<T>(value: T): Redacted<T> {
    return (this.#idle ? value : this.#structure(value)) as Redacted<T>;
  }

  #values<T extends object>(parts: T): T {
    return Object.fromEntries(Object.entries(parts).map(([key, part]) => [key, this.json(part as Json)])) as T;
  }

  #structure(value: unknown, key = ""): unknown {
    if (typeof value === "string") return this.text(value);
    if (Array.isArray(value)) return value.map((item) => this.#structure(item, key));
    if (!isObject(value)) return value;
    if (key === "params" || key === "serverInfo" || (key === "surface" && "tools" in value)) return this.json(value);
    const keeps = (name: string, part: unknown): boolean =>
      STRUCTURAL.has(name) && !(name === "command" && "stage" in value) && (key !== "cells" || !isObject(part));
    return Object.fromEntries(
      Object.entries(value).map(([name, part]) => [name, keeps(name, part) ? part : this.#structure(part, name)]),
    );
  }

  #marker(found: string): string {
    return `${REDACTION_MARK}${this.#names.get(found)?.replace(/[^\w.-]/g, "_")}]`;
  }

  #withoutNumbers(value: Json): Json {
    if (isNumber(value)) return this.#names.has(spelling(value)) ? this.#marker(spelling(value)) : value;
    const entries = Array.isArray(value) ? [...value.entries()] : isObject(value) ? entriesOf(value) : [];
    const mapped = entries.map(([key, child]) => [String(key), this.#withoutNumbers(child)] as const);
    if (mapped.every(([, child], at) => child === entries[at]?.[1])) return value;
    return Array.isArray(value) ? mapped.map(([, child]) => child) : objectFrom(mapped);
  }

  /** Text that was cut before it came here may end, or begin, inside a secret. */
  #withoutCutSecrets(text: string): string {
    const pieces = text.split(ELLIPSIS);
    const clean = (whole: string, at: number): string => {
      let piece = whole;
      for (const secret of this.#names.keys()) {
        for (let length = Math.min(secret.length - 1, piece.length); length >= SHORTEST_PART; length--) {
          if (at < pieces.length - 1 && piece.endsWith(secret.slice(0, length)))
            piece = piece.slice(0, -length) + this.#marker(secret);
          if (at > 0 && piece.startsWith(secret.slice(-length))) piece = this.#marker(secret) + piece.slice(length);
        }
      }
      return piece;
    };
    return pieces.map(clean).join(ELLIPSIS);
  }
}
