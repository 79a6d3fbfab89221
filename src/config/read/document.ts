import { dirname } from "node:path";
import { formatPath, type PathKey } from "../../base/json/path.ts";
import { isObject, type Json } from "../../base/json/value.ts";
import { type Diagnostic, type SourcePlace, UsageError } from "../../model/diagnostic.ts";
import type { TextFile } from "./text-file.ts";

/** An object or array of a document. Places are found by its identity, so no path is carried around. */
export type Holder = object;

/** A parsed value, and where its parts stand in the text. */
export interface Parsed {
  value: Json;
  /** Of the holder, or of one of its members: the member's value, unless its key is asked for. */
  offsetOf?(holder: Holder, key?: PathKey, part?: "key"): number | undefined;
  /** A number or boolean as it was typed, such as `0755` or `True`. */
  written?(holder: Holder, key: PathKey): string | undefined;
  /** Numbers that are a problem unless they turn out to stand where text belongs. */
  doubts?: { holder: Holder; key: PathKey; message: string; fix: string }[];
}

export interface Origin {
  cwd: string;
  /** Absolute. Absent for an object that a caller passed. */
  path?: string;
  text?: TextFile;
}

/** One registry, spec or baseline as it was written, and the problems found in it. */
export class Document {
  readonly parsed: Parsed;
  readonly origin: Origin;
  /** Where its relative paths start. */
  readonly folder: string;
  readonly problems: Diagnostic[] = [];
  readonly #faulty = new Set<Holder>();
  #paths: Map<Holder, PathKey[]> | undefined;

  constructor(parsed: Parsed, origin: Origin) {
    this.parsed = parsed;
    this.origin = origin;
    this.folder = origin.path === undefined ? origin.cwd : dirname(origin.path);
  }

  /** The same document, as if its value stood under a key of a map. */
  under(key: string): Document {
    const { parsed, origin } = this;
    const [offsetOf, written] = [parsed.offsetOf?.bind(parsed), parsed.written?.bind(parsed)];
    return new Document({ value: { [key]: parsed.value }, offsetOf, written, doubts: parsed.doubts }, origin);
  }

  place(holder: Holder, key?: PathKey): SourcePlace | undefined {
    return this.origin.text?.placeAt(this.parsed.offsetOf?.(holder, key) ?? 0);
  }

  report(holder: Holder, key: PathKey | undefined, message: string, fix: string, part?: "key"): void {
    this.#faulty.add(holder);
    const { text } = this.origin;
    const offset = this.parsed.offsetOf?.(holder, key, part);
    if (text && offset !== undefined) {
      this.problems.push(text.problemAt(offset, message, fix));
      return;
    }
    const keys = this.#pathOf(holder)?.concat(key ?? []) ?? [];
    const where = [text?.file, keys.length > 0 && formatPath("$", keys).replace(/^\$\.?/, "")].filter(Boolean);
    this.problems.push({ message: [...where, message].join(": "), fix });
  }

  /** Says that a holder lacks something, unless a misspelt key or a bad value in it already explains that. */
  reportLack(holder: Holder, message: string, fix: string): void {
    if (!this.#faulty.has(holder)) this.report(holder, undefined, message, fix);
  }

  #pathOf(holder: Holder): PathKey[] | undefined {
    if (!this.#paths) {
      this.#paths = new Map();
      notePaths(this.parsed.value, [], this.#paths);
    }
    return this.#paths.get(holder);
  }
}

function notePaths(value: Json, keys: PathKey[], paths: Map<Holder, PathKey[]>): void {
  if (!Array.isArray(value) && !isObject(value)) return;
  paths.set(value, keys);
  for (const [key, item] of Object.entries(value)) {
    notePaths(item, [...keys, Array.isArray(value) ? Number(key) : key], paths);
  }
}

/** Throws one `UsageError` for all problems: each once, by file and then by line. */
export function throwProblems(problems: Diagnostic[]): void {
  if (problems.length === 0) return;
  const distinct = new Map(problems.map((problem) => [JSON.stringify([problem.place, problem.message]), problem]));
  const files = [...new Set(problems.map(({ place }) => place?.file))];
  const order = ({ place: a }: Diagnostic, { place: b }: Diagnostic): number =>
    files.indexOf(a?.file) - files.indexOf(b?.file) || (a && b ? a.line - b.line || a.column - b.column : 0);
  throw new UsageError([...distinct.values()].sort(order));
}
