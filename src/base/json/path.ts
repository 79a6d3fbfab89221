import { parseJson } from "./parse.ts";
import type { Json } from "./value.ts";

export type PathKey = string | number;

export type Selector =
  | { kind: "key"; key: PathKey }
  | { kind: "wildcard" }
  | { kind: "filter"; keys: string[]; negated: boolean; value: Json };

export interface Segment {
  selector: Selector;
  /** Written with `..`: it matches at any depth. */
  anyDepth: boolean;
}

/** `$`, or a word that names another value than the main one. */
export type PathRoot = string;

export interface JsonPath {
  root: PathRoot;
  segments: Segment[];
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const DOTTED = /(\.\.?)(\*|[^.[\]\s*'"()]+)/y;
const BRACKETED = new RegExp(String.raw`(\.\.|\.)?\[\s*(\*|-?\d+|${QUOTED})\s*\]`, "y");
const FILTER = new RegExp(
  String.raw`(\.\.)?\[\?\s*\(?\s*@((?:\.[\w$-]+)*)\s*([=!])=\s*(${QUOTED}|[\w.+-]+)\s*\)?\s*\]`,
  "y",
);

const NO_ROOT = "a path starts with $, as in $.content[0].text";

const parsed = new Map<string, JsonPath>();

/** Throws a `SyntaxError` whose message says what can be written. With `roots`, it must start at one of them. */
export function parsePath(text: string, roots?: readonly PathRoot[]): JsonPath {
  if (roots && !roots.includes(rootOf(text))) throw new SyntaxError(NO_ROOT);
  let path = parsed.get(text);
  if (!path) {
    path = readPath(text);
    parsed.set(text, path);
  }
  return path;
}

export function rootOf(path: string): PathRoot {
  return /^(?:\$|[a-z]*)/.exec(path)?.[0] ?? "";
}

function readPath(text: string): JsonPath {
  const root = rootOf(text);
  if (!root) throw new SyntaxError(NO_ROOT);
  const segments: Segment[] = [];
  for (let at = root.length; at < text.length; ) {
    const match = matchAt(DOTTED, text, at) ?? matchAt(BRACKETED, text, at) ?? matchAt(FILTER, text, at);
    if (!match) {
      throw new SyntaxError(
        `cannot read ${text.slice(at)}; a path has .name, ["name"], [0], [-1], [*], ..name and [?(@.name == "x")]`,
      );
    }
    segments.push({ selector: selectorOf(match), anyDepth: match[1] === ".." });
    at += match[0].length;
  }
  return { root, segments };
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function selectorOf([whole, , body = "", operator, operand = ""]: RegExpExecArray): Selector {
  if (operator) {
    return { kind: "filter", keys: body.split(".").slice(1), negated: operator === "!", value: literal(operand) };
  }
  if (body === "*") return { kind: "wildcard" };
  if (!whole.endsWith("]")) return { kind: "key", key: body };
  return { kind: "key", key: /^-?\d/.test(body) ? Number(body) : (literal(body) as string) };
}

function literal(text: string): Json {
  const requote = (part: string): string => (part === "\\'" ? "'" : part === '"' ? '\\"' : part);
  try {
    return parseJson(text.startsWith("'") ? `"${text.slice(1, -1).replace(/\\.|"/g, requote)}"` : text);
  } catch {
    throw new SyntaxError(`cannot read ${text}; put text in quotes, with JSON's escapes`);
  }
}

export function formatPath(root: PathRoot, keys: readonly PathKey[]): string {
  return keys.reduce<string>((path, key) => {
    if (typeof key === "number") return `${path}[${key}]`;
    return path !== "files" && /^[A-Za-z_][\w]*$/.test(key) ? `${path}.${key}` : `${path}[${JSON.stringify(key)}]`;
  }, root);
}

/** The keys of a path that names exactly one place, else undefined. */
export function definiteKeys({ segments }: JsonPath): PathKey[] | undefined {
  const keys = segments.flatMap(({ selector, anyDepth }) =>
    selector.kind === "key" && !anyDepth ? [selector.key] : [],
  );
  return keys.length === segments.length ? keys : undefined;
}
