// Reads the segments of a JSONPath (RFC 9535). Beyond the RFC, a name after a dot may hold most punctuation or be an
// index, as in `$._meta.trace-id` and `$.content.0`, and a dot may stand before a bracket.

import { parseJson } from "./parse.ts";
import type { Json } from "./value.ts";

export type PathKey = string | number;

/** Stored results hold digests of segments, so a path must always be read as the same fields. */
export interface Segment {
  selector: Selector;
  /** Written with `..`: it matches at any depth. */
  anyDepth: boolean;
}

export type Selector =
  /** `index` is what a name such as the `0` of `.0` means in an array. */
  | { kind: "key"; key: PathKey; index?: number }
  | { kind: "wildcard" }
  | { kind: "slice"; start?: number; end?: number; step: number }
  | { kind: "union"; selectors: Selector[] }
  | Filter;

export type Filter =
  /** `[?@.a.b == 1]` or its `!=`. */
  { kind: "filter"; keys: string[]; negated: boolean; value: Json } | { kind: "condition"; condition: Condition };

export type Condition =
  | { kind: "or" | "and"; parts: Condition[] }
  | { kind: "not"; part: Condition }
  | { kind: "exists"; segments: Segment[] }
  | { kind: "comparison"; operator: Operator; left: Operand; right: Operand };

export type Operator = "==" | "!=" | "<" | "<=" | ">" | ">=";

export type Operand =
  | { kind: "literal"; value: Json }
  | { kind: "query" | "count" | "value"; segments: Segment[] }
  | { kind: "length"; of: Operand };

const BLANK = /[ \t\n\r]*/y;
const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/y;
const INTEGER = /0|-?[1-9]\d*/y;
const NAME = /[^.[\] \t\n\r*'"()]+/y;
const NAME_IN_FILTER = /[\w$\u0080-\uffff-]+/y;
const OPERATOR = /[=!]=|[<>]=?/y;
const WORD = /[\w.+-]+/y;

// These also take what stored specs may hold and the RFC refuses: `[01]`, and a filter with one parenthesis.
const LONE_INDEX = /\[\s*(-?\d+)\s*\]/y;
const EQUALITY = new RegExp(
  String.raw`\[\?\s*\(?\s*@((?:\.[\w$-]+)*)\s*([=!])=\s*(${QUOTED.source}|${WORD.source})\s*\)?\s*\]`,
  "y",
);

const DEEPEST = 50;
const SYNTAX = 'a path has .name, ["name"], [0], [-1], [1:3], [0,2], [*], ..name and [?@.name == "x"]';
const ONE_PLACE = "a comparison needs a path to one place, such as @.name or @[0]";

/** Reads from `start` to the end. Throws a `SyntaxError` whose message says what can be written. */
export function readSegments(text: string, start: number): Segment[] {
  return new PathReader(text, start).all();
}

/** Whether the segments can match one place at most. */
export function isDefinite(segments: readonly Segment[]): boolean {
  return segments.every(({ selector, anyDepth }) => selector.kind === "key" && !anyDepth);
}

/** What a name after a dot selects. */
export function dotted(name: string): Selector {
  return /^-?\d+$/.test(name) ? { kind: "key", key: name, index: Number(name) } : { kind: "key", key: name };
}

class PathReader {
  readonly #text: string;
  #at: number;
  /** Where the outermost segment that is being read began. */
  #segmentStart: number;
  /** How many filters, parentheses and functions are open. */
  #depth = 0;

  constructor(text: string, start: number) {
    this.#text = text;
    this.#at = this.#segmentStart = start;
  }

  all(): Segment[] {
    const segments = this.#segments();
    return this.#at < this.#text.length ? this.#refuse() : segments;
  }

  #segments(): Segment[] {
    const segments: Segment[] = [];
    for (;;) {
      if (this.#depth === 0) this.#segmentStart = this.#at;
      if (this.#take(/[ \t\n\r]*(?=[.[])/y) === undefined) return segments;
      const anyDepth = this.#take(/\.\.?/y) === "..";
      segments.push({ selector: this.#text[this.#at] === "[" ? this.#bracketed() : this.#dotted(), anyDepth });
    }
  }

  #dotted(): Selector {
    if (this.#take(/\*/y)) return { kind: "wildcard" };
    return dotted(this.#take(this.#depth === 0 ? NAME : NAME_IN_FILTER) ?? this.#refuse());
  }

  #bracketed(): Selector {
    const simple = this.#depth === 0 && this.#simpleSelector();
    if (simple) return simple;
    this.#expect("[");
    const selectors = this.#separated(",", () => this.#selector());
    this.#expect("]");
    return selectors.length > 1 ? { kind: "union", selectors } : (selectors[0] as Selector);
  }

  #simpleSelector(): Selector | undefined {
    const index = this.#match(LONE_INDEX);
    if (index) return { kind: "key", key: Number(index[1]) };
    const [, keys = "", operator, operand] = this.#match(EQUALITY) ?? [];
    if (operand === undefined) return undefined;
    return { kind: "filter", keys: keys.split(".").slice(1), negated: operator === "!", value: literalOf(operand) };
  }

  #selector(): Selector {
    if (this.#skip("*")) return { kind: "wildcard" };
    if (this.#skip("?")) return { kind: "condition", condition: this.#nested(() => this.#condition()) };
    const quoted = this.#take(QUOTED);
    if (quoted) return { kind: "key", key: literalOf(quoted) as string };
    const start = this.#integer();
    if (!this.#skip(":")) return { kind: "key", key: start ?? this.#refuse() };
    const end = this.#integer();
    const step = this.#skip(":") ? this.#integer() : undefined;
    return { kind: "slice", start, end, step: step ?? 1 };
  }

  #integer(): number | undefined {
    this.#take(BLANK);
    const digits = this.#take(INTEGER);
    if (digits === undefined) return undefined;
    return Number.isSafeInteger(Number(digits)) ? Number(digits) : this.#refuse("the number is too large");
  }

  #condition(): Condition {
    const conjunction = (): Condition => ({ kind: "and", parts: this.#separated("&&", () => this.#simpleCondition()) });
    return { kind: "or", parts: this.#separated("||", conjunction) };
  }

  #simpleCondition(): Condition {
    if (this.#skip("!")) return { kind: "not", part: this.#parenthesized() ?? this.#exists(this.#operand()) };
    const parenthesized = this.#parenthesized();
    if (parenthesized) return parenthesized;
    const left = this.#operand();
    this.#take(BLANK);
    const operator = this.#take(OPERATOR) as Operator | undefined;
    if (!operator) return this.#exists(left);
    return { kind: "comparison", operator, left: this.#single(left), right: this.#single(this.#operand()) };
  }

  #parenthesized(): Condition | undefined {
    if (!this.#skip("(")) return undefined;
    const condition = this.#nested(() => this.#condition());
    this.#expect(")");
    return condition;
  }

  #exists(operand: Operand): Condition {
    if (operand.kind !== "query") return this.#refuse("compare the value with another, as in [?@.count > 1]");
    return { kind: "exists", segments: operand.segments };
  }

  #single(operand: Operand): Operand {
    return operand.kind !== "query" || isDefinite(operand.segments) ? operand : this.#refuse(ONE_PLACE);
  }

  #operand(): Operand {
    if (this.#skip("@")) return { kind: "query", segments: this.#segments() };
    if (this.#skip("$")) return this.#refuse("$ is not supported inside a filter, where a path starts with @");
    const name = this.#take(/[a-z]\w*(?=\()/y);
    if (name) return this.#nested(() => this.#call(name));
    return { kind: "literal", value: literalOf(this.#take(QUOTED) ?? this.#take(WORD) ?? this.#refuse()) };
  }

  #call(name: string): Operand {
    if (name !== "length" && name !== "count" && name !== "value") {
      return this.#refuse(`${name}() is not supported; the functions are length(), count() and value()`);
    }
    this.#expect("(");
    const argument = this.#operand();
    this.#expect(")");
    if (name === "length") return { kind: name, of: this.#single(argument) };
    if (argument.kind !== "query") return this.#refuse(`${name}() takes a path that starts with @`);
    return { kind: name, segments: argument.segments };
  }

  #separated<T>(separator: string, read: () => T): T[] {
    const items = [read()];
    while (this.#skip(separator)) items.push(read());
    return items;
  }

  #nested<T>(read: () => T): T {
    if (++this.#depth > DEEPEST) this.#refuse(`a filter may be nested ${DEEPEST} deep`);
    const inner = read();
    this.#depth--;
    return inner;
  }

  /** Passes blanks, and then the token if that comes next. */
  #skip(token: string): boolean {
    this.#take(/\s*/y);
    const found = this.#text.startsWith(token, this.#at);
    if (found) this.#at += token.length;
    return found;
  }

  #expect(token: string): void {
    if (!this.#skip(token)) this.#refuse();
  }

  #take(pattern: RegExp): string | undefined {
    return this.#match(pattern)?.[0];
  }

  #match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#text) ?? undefined;
    if (match) this.#at = pattern.lastIndex;
    return match;
  }

  #refuse(why = SYNTAX): never {
    throw new SyntaxError(`cannot read ${this.#text.slice(this.#segmentStart)}; ${why}`);
  }
}

function literalOf(text: string): Json {
  const requote = (part: string): string => (part === "\\'" ? "'" : part === '"' ? '\\"' : part);
  try {
    return parseJson(text.startsWith("'") ? `"${text.slice(1, -1).replace(/\\.|"/g, requote)}"` : text);
  } catch {
    throw new SyntaxError(`cannot read ${text}; put text in quotes, with JSON's escapes`);
  }
}
