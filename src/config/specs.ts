import { statSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { attempt } from "../base/attempt.ts";
import { realPathOf } from "../base/folders.ts";
import { type Json, member } from "../base/json/value.ts";
import { sum } from "../base/lists.ts";
import type { Specs } from "../model/case.ts";
import { type Diagnostic, UsageError } from "../model/diagnostic.ts";
import type { SpecInput } from "./input.ts";
import { type Document, throwProblems } from "./read/document.ts";
import { openDocuments } from "./read/open.ts";
import { type LoadOptions, limitsOf, shownPath } from "./read/text-file.ts";
import { SpecCollection } from "./spec/collection.ts";
import { type SpecFile, specFilesOf } from "./spec/sources.ts";

interface Opened extends Partial<SpecFile> {
  documents: Document[];
  problems: Diagnostic[];
}

export interface SpecOptions extends LoadOptions {
  /** Awaited before files that take a while to read, for work that can go on meanwhile. */
  beforeLongRead?(): Promise<void>;
}

// Less than this is read in a fraction of a server's start.
const LONG_READ_BYTES = 256 * 1024;

/** Reads files, folders, globs, packs and objects, in order. Rejects with one `UsageError` for all their problems. */
export async function loadSpecs(sources: (string | SpecInput)[], options: SpecOptions): Promise<Specs> {
  const seen = new Set<string>();
  const opened: Opened[] = [];
  for (const source of sources) {
    if (typeof source === "string") opened.push(...(await openFiles(source, seen, options)));
    else opened.push(await open(source, options));
  }
  const collection = new SpecCollection(limitsOf(options));
  for (const document of opened.flatMap(({ documents }) => documents)) await collection.add(document);
  throwProblems(
    opened.flatMap(({ problems, documents }) => [problems, ...documents.map((one) => one.problems)].flat()),
  );
  return collection.specs(opened.flatMap(({ path }) => path ?? []));
}

async function open(source: string | SpecInput, options: LoadOptions): Promise<Opened> {
  try {
    return { documents: await openDocuments(source, options), problems: [] };
  } catch (error) {
    return failed(error);
  }
}

function failed(error: unknown): Opened {
  if (!(error instanceof UsageError)) throw error;
  return { documents: [], problems: error.diagnostics };
}

/** A file that several sources reach is read once. */
async function openFiles(source: string, seen: Set<string>, options: SpecOptions): Promise<Opened[]> {
  const opened: (Opened & SpecFile)[] = [];
  try {
    const files = await specFilesOf(source, options.cwd);
    if (sum(files, ({ path }) => sizeOf(path)) > LONG_READ_BYTES) await options.beforeLongRead?.();
    for (const file of files) opened.push({ ...file, ...(await open(file.path, options)) });
  } catch (error) {
    return [failed(error)];
  }
  const fixtures = opened.length > 1 ? opened.flatMap(fixturesOf) : [];
  const specs = opened.filter(
    ({ path, found, documents }) =>
      !found || !(fixtures.some((folder) => path.startsWith(folder)) || documents.some(isOtherFormat)),
  );
  if (specs.length === 0) {
    const message = `No spec files are found in ${shownPath(resolve(options.cwd, source), options.cwd)}.`;
    return [{ documents: [], problems: [{ message, fix: 'A spec holds "tools" or "tests".' }] }];
  }
  return specs.filter(({ path }) => seen.size < seen.add(realPathOf(path)).size);
}

function sizeOf(path: string): number {
  return attempt(() => statSync(path).size) ?? 0;
}

/** A registry or a baseline may lie beside the specs. */
function isOtherFormat({ parsed: { value } }: Document): boolean {
  const has = (key: string): boolean => member(value, key) !== undefined;
  return (has("implementations") || has("entries")) && !has("tools") && !has("tests");
}

/** The folders that a file's cases copy. What lies in them is data, even where it is YAML or JSON. */
function fixturesOf({ path, documents }: Opened & SpecFile): string[] {
  const listAt = (value: Json, key: string): Json[] => [member(value, key) ?? []].flat();
  const named = documents
    .flatMap(({ parsed: { value } }) => [
      ...listAt(value, "tests"),
      ...listAt(value, "tools").flatMap((tool) => listAt(tool, "testCases")),
    ])
    .map((written) => member(written, "fixture"))
    .filter((fixture) => typeof fixture === "string");
  // A fixture that holds its own spec hides nothing, or the specs beside it would be dropped.
  return [...new Set(named)]
    .map((fixture) => resolve(dirname(path), fixture) + sep)
    .filter((folder) => !path.startsWith(folder));
}
