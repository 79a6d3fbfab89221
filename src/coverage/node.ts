import { readFileSync, realpathSync } from "node:fs";
import type { Profiler } from "node:inspector";
import { dirname, resolve } from "node:path";
import { isFile } from "../base/folders.ts";
import { groupBy } from "../base/lists.ts";
import type { Script } from "./javascript.ts";
import { type FileCounts, filesIn, type RealOf, type Runtime } from "./runtime.ts";

const IMPORT = /\b(?:import|require)\s*\(\s*["'`](\.\.?\/[^"'`$]+)["'`]|\bfrom\s*["'](\.\.?\/[^"']+)["']/g;
const ENDINGS = ["", ".js", ".ts", "/index.js", "/index.ts"];

export const nodeRuntime: Runtime = {
  prepare: async (_, folder) => ({ read: (realOf) => read(folder, realOf) }),
};

async function read(folder: string, realOf: RealOf): Promise<FileCounts[]> {
  const loaded = filesIn(folder, ".script").flatMap((file): Script[] => {
    const script: Script = JSON.parse(readFileSync(file, "utf8"));
    const path = realOf(script.path);
    return path ? [{ ...script, path }] : [];
  });
  if (loaded.length === 0) return [];
  const { countsOf } = await import("./javascript.ts");
  // What follows the last newline is half a line from a start that was killed.
  const written: { key: string; functions: Profiler.FunctionCoverage[] }[] = filesIn(folder, ".v8")
    .flatMap((file) => readFileSync(file, "utf8").split("\n").slice(0, -1))
    .map((line) => JSON.parse(line));
  const byKey = new Map(groupBy(written, ({ key }) => key).map((same) => [same[0].key, same]));
  const scripts = groupBy(loaded, ({ path, code }) => `${path} ${code.length}`);
  const files: FileCounts[] = [];
  for (const copies of scripts) {
    const taken = copies.flatMap(({ key = "" }) => byKey.get(key) ?? []);
    files.push(...(await countsOf(copies[0], taken, realOf)));
    // A module that was never loaded is code that never ran.
    for (const path of importsOf(copies[0])) {
      if (!scripts.some(([one]) => one.path === path)) scripts.push([{ path, code: readFileSync(path, "utf8") }]);
    }
  }
  return files;
}

function importsOf({ path, code }: Script): string[] {
  return [...code.matchAll(IMPORT)].flatMap(([, called, named]) => {
    const stem = resolve(dirname(path), called ?? named ?? "");
    const found = [...ENDINGS.map((ending) => stem + ending), stem.replace(/js$/, "ts")].find(
      (one) => /(?<!\.d)\.[cm]?[jt]s$/.test(one) && isFile(one),
    );
    return found && !/node_modules/.test(called ?? named ?? "") ? realpathSync(found) : [];
  });
}
