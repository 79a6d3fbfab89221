// The one step between what a run saw and what is printed or written. It changes values, and leaves structure alone.

import { spelling } from "../base/json/number.ts";
import { embeddedJson } from "../base/json/parse.ts";
import { stringifyJson } from "../base/json/stringify.ts";
import {
  entriesOf,
  isNumber,
  isObject,
  type Json,
  type JsonNumber,
  keysOf,
  mapItems,
  mapStrings,
  objectFrom,
} from "../base/json/value.ts";
import { sum } from "../base/lists.ts";
import { digestOf } from "../base/text/digest.ts";
import type { Answer } from "../model/answer.ts";
import { textOfAnswer } from "../model/answer-text.ts";
import { mapContent } from "../model/parts.ts";
import { FOUND, REDACTION_MARKS, type Redacted } from "../model/redacted.ts";
import { LISTS } from "../model/surface.ts";
import type { SentRequest } from "../model/upstream.ts";
import {
  type Credential,
  credentialKindOf,
  credentialsUnder,
  decodedOf,
  keyCredentialsIn,
  nameAbove,
  nameBefore,
} from "./credentials.ts";
import { looksEncoded } from "./decodings.ts";
import type { Span } from "./dictionary.ts";
import { FoundSecrets } from "./found.ts";
import { credentialsIn, mayHoldCredentials } from "./in-text.ts";
import { type FindMore, redactionMarkOf, Scrubber } from "./scrubber.ts";
import { mayNameCredential, type Secret } from "./secrets.ts";
import { DATA, redactStructure } from "./structure.ts";
import { columnsAbove, columnsIn } from "./tables.ts";

/** What the user has named. */
export interface UserNames {
  /** Of implementations. Results are keyed by them, so nothing changes them. */
  ids: string[];
  /** Of cases and tools, and the text of rules. */
  others: string[];
}

/**
 * How a text is read. In a `value` that a server chose, whatever has a credential's name is a secret. An `input` or a
 * description loses only known secrets and tokens of known forms. A `name` keeps those that are ordinary words, and
 * what is `made-up` keeps all that are not tokens.
 */
type TextRole = "value" | "input" | "name" | "made-up";

type Distinguish = (safe: string, text: string) => string;

const ORDINARY_WORD = /^[A-Za-z][a-z]{0,9}$/;
/** A longer secret does not stand in a name by chance. */
const LONGEST_BY_CHANCE = 12;
/** With more than this beside a named secret, a credential is a secret of its own. */
const LONGEST_AFFIX = 8;
const LONGEST_CLEAN_NAME = 100;
/** Its digest takes a twentieth of the time that searching it does. */
const LONG_TEXT = 2000;
const MOST_CLEAN = 2000;
const NESTED = /^\s*[[{]/;
const LIST_KEYS = new Set<string>(LISTS.map(({ key }) => key));
const IDENTITIES = new Set<string>([...LISTS.map(({ identity }) => identity), "required", "$ref"]);

export class Redactor {
  readonly #inValues: Scrubber;
  /** It lacks the secrets that are ordinary words, such as the `postgres` of a test database. */
  readonly #inNames: Scrubber;
  readonly #names: UserNames;
  readonly #variables = new Map<string, string>();
  readonly #words = new Map<string, string>();
  readonly #found = new FoundSecrets();
  /** Names, lists of tools and the like, and long texts, that held none of the secrets known so far. Answers repeat them. */
  readonly #clean = { names: new Set<string>(), lists: new Set<string>(), texts: new Set<string>() };
  /** The latest long text that held one, such as a page's bundle, which every server gives. */
  #latestLong: { digest: string; safe: string } | undefined;
  readonly #plainAnswers = new WeakSet<Answer>();
  #hasNumericSecret = false;

  constructor(
    secrets: readonly Secret[] = [],
    patterns: readonly string[] = [],
    limitMs = 1000,
    names: UserNames = { ids: [], others: [] },
  ) {
    this.#inValues = new Scrubber(patterns, limitMs);
    this.#inNames = new Scrubber(patterns, limitMs);
    this.#names = names;
    for (const secret of secrets) this.add(secret);
  }

  /** For a secret that appears during the run, such as an access token. */
  add(secret: Secret): void {
    const { name, value, variable } = secret;
    const isWord = this.#isWord(value);
    this.#forgetClean();
    this.#inValues.add(secret, isWord);
    if (isWord) this.#words.set(redactionMarkOf(name), value);
    else this.#inNames.add(secret);
    if (variable !== undefined) this.#variables.set(redactionMarkOf(name), variable);
    this.#hasNumericSecret ||= /^\d+$/.test(value);
  }

  /** Grows with each secret that is found. What was redacted at a lower count may still hold that secret. */
  get foundCount(): number {
    return this.#found.count;
  }

  /** Finds the secrets in what a server said or sent, so that they are replaced wherever else they show. */
  learn(value: Json | undefined): void {
    if (value !== undefined) this.#json(value, "value");
  }

  learnRequest(request: SentRequest): void {
    for (const credential of keyCredentialsIn(request)) this.#spansOf(credential);
    this.learn(request);
  }

  /** Says that the runner made these values up. They are no secrets, under whatever name a server gives them back. */
  madeUp(value: Json | undefined): void {
    if (Array.isArray(value)) for (const item of value) this.madeUp(item);
    else if (isObject(value)) for (const key in value) this.madeUp(value[key]);
    else if (isNumber(value)) this.madeUp(spelling(value));
    else if (typeof value === "string" && this.#found.spansIn(value).length === 0) this.#found.addMadeUp(value);
  }

  /** For a value, or any text that may quote one. */
  readonly text = (text: string): string => this.settled(() => this.#text(text, "value"));

  /** For an id, a key or a path. Two runs give a name the same spelling, so it can be looked up by that. */
  readonly name = (name: string): string => {
    const { names } = this.#clean;
    if (names.has(name)) return name;
    const safe = this.#text(name, "name");
    if (safe === name && name.length <= LONGEST_CLEAN_NAME && names.size < MOST_CLEAN) names.add(name);
    return safe !== name && this.#names.ids.includes(name.replace(/@.*/s, "")) ? name : safe;
  };

  /** Redacts again where that found a secret, which may also stand in what came before. */
  settled<T>(redact: () => T): T {
    const before = this.#found.count;
    const safe = redact();
    return this.#found.count === before ? safe : redact();
  }

  /** A name with its ordinary words put back, where it was redacted as a value is. */
  withWords(name: string): string {
    return name.replace(REDACTION_MARKS, (mark) => this.#words.get(mark) ?? mark);
  }

  /** Where the secrets in a value stand. A pattern's match has an empty name. */
  secretsIn(text: string): Span[] {
    return this.settled(() => this.#inValues.spansIn(text, this.#finderFor(text, "value")));
  }

  /** The parts of a text that an excerpt must not cut, since half of one would not be recognized. */
  readonly uncuttable = (text: string): { start: number; end: number }[] => [
    ...this.#inNames.spansIn(text),
    ...this.#found.spansIn(text),
    ...credentialsIn(text, true),
  ];

  /** The same object comes back where it holds no secret. `distinguish` may change what a text was redacted to. */
  json<T extends Json>(value: T, distinguish?: Distinguish): T {
    return this.settled(() => this.#json(value, "value", distinguish)) as T;
  }

  answer(answer: Answer): Answer {
    if (this.#isPlainlyClean(answer)) return answer;
    for (const step of answer.steps) for (const request of step?.sent ?? []) this.learnRequest(request);
    const json = (value: Json): Json => this.#json(value, "value");
    return this.settled(() => mapContent(answer, { json, text: this.text, name: this.name }));
  }

  /** Redacts one of our own structures. Its answers have been through `answer`, before they were cut. */
  seal<T>(value: T): Redacted<T> {
    return this.settled(() => this.#structure(value, "value")) as Redacted<T>;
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
    return visit(this.#structure(spec, "input"), "") as Redacted<T>;
  }

  #structure(value: unknown, reading: TextRole): unknown {
    const json = (data: Json): Json => this.#json(data, reading);
    const hasPatterns = this.#inValues.patterns.length > 0;
    return redactStructure(value, { name: this.name, text: this.text, json, hasPatterns });
  }

  /** Most runs know of no secret, and one look at an answer's text shows that nothing in it could be one. */
  #isPlainlyClean(answer: Answer): boolean {
    if (!this.#inValues.isIdle || this.#found.count > 0) return false;
    if (this.#plainAnswers.has(answer)) return true;
    const text = textOfAnswer(answer);
    if (text.length > LONG_TEXT) return false;
    if (mayNameCredential(text) || mayHoldCredentials(text, true) || looksEncoded(text)) return false;
    this.#plainAnswers.add(answer);
    return true;
  }

  #isWord(value: string): boolean {
    const spells = (text: string): boolean => text.includes(value);
    const { ids, others } = this.#names;
    return ORDINARY_WORD.test(value) || ids.some(spells) || (value.length <= LONGEST_BY_CHANCE && others.some(spells));
  }

  #text(text: string, reading: TextRole): string {
    return (reading === "name" ? this.#inNames : this.#inValues).scrub(text, this.#finderFor(text, reading));
  }

  #finderFor(whole: string, wanted: TextRole): FindMore | undefined {
    const mayHoldAny =
      mayHoldCredentials(whole, wanted === "value") || looksEncoded(whole) || this.#found.spansIn(whole).length > 0;
    if (!mayHoldAny) return undefined;
    const reading = this.#found.isMadeUp(whole) ? "made-up" : wanted;
    return (text, layers, endsAtMark) => {
      // These two change the characters of a token, and would cut it short.
      const isReadable = layers.every(({ encoding }) => encoding !== "form" && encoding !== "wrapped");
      const credentials = isReadable ? credentialsIn(text, reading === "value") : [];
      const here = credentials.flatMap((one) => (endsAtMark && one.end === text.length ? [] : this.#spansOf(one)));
      const isKept = ({ start, end, name }: Span): boolean =>
        name === FOUND && (reading === "made-up" || (reading === "name" && this.#isWord(text.slice(start, end))));
      return [...this.#found.spansIn(text).filter((span) => !isKept(span)), ...here];
    };
  }

  /** Remembers a credential. One that is made of a named secret keeps that name, by which stored runs compare it. */
  #spansOf(credential: Credential): Span[] {
    const { start, end, value } = credential;
    const named = sum(this.#inValues.spansIn(value), (span) => span.end - span.start);
    const hasUser = (): boolean => (decodedOf(value, "base64") ?? value).includes(":");
    if (named > 0 && (value.length - named < LONGEST_AFFIX || hasUser())) return [];
    const before = this.#found.count;
    const name = this.#found.add(credential);
    if (this.#found.count > before) this.#forgetClean();
    return name === undefined ? [] : [{ start, end, name }];
  }

  #forgetClean(): void {
    for (const known of Object.values(this.#clean)) known.clear();
    this.#latestLong = undefined;
  }

  /** A text or a number with the credentials that its key tells of replaced. */
  #underKey(text: string, key: string): string {
    const kind = credentialKindOf(key);
    if (kind === undefined || kind === "key" || embeddedJson(text) !== undefined) return text;
    return credentialsUnder(kind, text)
      .flatMap((credential) => this.#spansOf(credential))
      .reduceRight(
        (safe, { start, end, name }) => safe.slice(0, start) + redactionMarkOf(name) + safe.slice(end),
        text,
      );
  }

  #value(text: string, key: string): string {
    const digest = text.length > LONG_TEXT && `${digestOf(text)} ${key}`;
    if (digest && this.#clean.texts.has(digest)) return text;
    if (this.#latestLong?.digest === digest) return this.#latestLong.safe;
    const before = this.#found.count;
    // A list or a pair of a name and a value shows only once the text is read as JSON.
    if (NESTED.test(text) && mayHoldCredentials(text, true)) this.learn(embeddedJson(text));
    const safe = this.#text(this.#underKey(text, key), "value");
    if (!digest || this.#found.count > before) return safe;
    if (safe === text) this.#clean.texts.add(digest);
    else this.#latestLong = { digest, safe };
    return safe;
  }

  #json(value: Json, reading: TextRole, distinguish?: Distinguish): Json {
    const told = (safe: string, text: string): string =>
      distinguish && safe !== text ? distinguish(safe, text) : safe;
    // `columns` are those of the table that the item is, or is a row of.
    const visit = (item: Json, key: string, isListed: boolean, columns?: string[]): Json => {
      if (typeof item === "string") {
        if (isListed && key.startsWith("uri")) this.learn(item);
        if (isListed && IDENTITIES.has(key)) return told(this.name(item), item);
        if (reading === "input" || (isListed && key === "description")) return told(this.#text(item, "input"), item);
        return told(this.#value(item, key), item);
      }
      if (isNumber(item)) return this.#number(item, reading === "value" ? key : "");
      if (Array.isArray(item)) {
        const list = LIST_KEYS.has(key) && reading === "value" && digestOf(key + stringifyJson(item));
        if (list && this.#clean.lists.has(list)) return item;
        const before = this.#found.count;
        let at = 0;
        const safe = mapItems(item, (one) => {
          const isRow = Array.isArray(one);
          const column = isRow ? "" : (columns?.[at] ?? "");
          const name = (credentialKindOf(column) ?? "key") === "key" ? (nameBefore(item, at) ?? key) : column;
          at++;
          return visit(
            one,
            name,
            isListed || LIST_KEYS.has(key),
            isRow ? (columns ?? columnsAbove(one, item)) : undefined,
          );
        });
        if (list && safe === item && this.#found.count === before) this.#clean.lists.add(list);
        return safe;
      }
      if (!isObject(item)) return item;
      let entries: [string, Json][] | undefined;
      let at = 0;
      for (const old of keysOf(item)) {
        const name = told(this.name(old), old);
        const part = item[old] as Json;
        const isTable = Array.isArray(part) && Array.isArray(part[0]);
        const child = visit(part, nameAbove(old, item, key), isListed, isTable ? columnsIn(item) : undefined);
        if (name !== old || child !== part) {
          entries ??= entriesOf(item);
          entries[at] = [name, child];
        }
        at++;
      }
      return entries ? objectFrom(withDistinctKeys(entries)) : item;
    };
    return visit(value, "", false);
  }

  #number(value: JsonNumber, key: string): Json {
    const isUnderName = credentialKindOf(key) !== undefined;
    if (!this.#hasNumericSecret && !isUnderName && this.#found.isEmpty) return value;
    const text = spelling(value);
    const isFound = this.#found.has(text) || (isUnderName && this.#underKey(text, key) !== text);
    const name = this.#inValues.dictionary.nameOf(text) ?? (isFound ? FOUND : undefined);
    return name === undefined ? value : redactionMarkOf(`${name}.number`);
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
