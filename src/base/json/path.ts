import { type PathKey, readSegments, type Segment } from "./path-syntax.ts";

export type { PathKey };

/** `$`, or a word that names another value than the main one. */
export type PathRoot = string;

export interface JsonPath {
  root: PathRoot;
  segments: Segment[];
}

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
  return { root, segments: readSegments(text, root.length) };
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
