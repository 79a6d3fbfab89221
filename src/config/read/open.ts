import { resolve } from "node:path";
import { UsageError } from "../../model/diagnostic.ts";
import type { Limits } from "../../model/limits.ts";
import { Document, type Parsed } from "./document.ts";
import { parseJsonFile } from "./json.ts";
import { jsonFrom } from "./object.ts";
import { type LoadOptions, limitsOf, readTextFile, type TextFile } from "./text-file.ts";

export function isModule(path: string): boolean {
  return /\.[cm]?[jt]s$/i.test(path);
}

export function isJsonFile(path: string): boolean {
  return /\.json[c5]?$/i.test(path);
}

/** What a file or a caller's object holds: at least one document. Rejects with a `UsageError`. */
export async function openDocuments(source: string | object, options: LoadOptions): Promise<Document[]> {
  const { cwd } = options;
  const limits = limitsOf(options);
  if (typeof source !== "string") return [new Document({ value: jsonFrom(source, limits) }, { cwd })];
  const path = resolve(cwd, source);
  const text = await readTextFile(path, options);
  const all = text.text.trim() === "" ? [] : await parseFile(path, text, limits);
  if (all.length === 0) throw new UsageError(text.problemAt(0, "The file is empty.", "Fill it in, or remove it."));
  return all.map((parsed) => new Document(parsed, { cwd, path, text }));
}

/** For formats that have one document to a file. */
export async function openDocument(source: string | object, options: LoadOptions): Promise<Document> {
  const [first, second] = await openDocuments(source, options);
  if (!second) return first as Document;
  second.report(Object(second.parsed.value), undefined, "A second document begins here.", "Join the two, without ---.");
  throw new UsageError(second.problems);
}

export async function parseFile(path: string, text: TextFile, limits: Limits): Promise<Parsed[]> {
  if (isJsonFile(path)) return [await parseJsonFile(text, limits)];
  if (/\.toml$/i.test(path)) return [(await import("./toml.ts")).parseTomlFile(text, limits)];
  if (!isModule(path)) return (await import("./yaml.ts")).parseYamlFile(text, limits);
  const exported = await (await import("./module.ts")).defaultExportOf(path, text.text, text.file);
  return [exported].flat().map((item) => ({ value: jsonFrom(item, limits, `${text.file}: `) }));
}
