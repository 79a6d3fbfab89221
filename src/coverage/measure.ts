// `--coverage`: each server is started with instruments, whose data is read once the last start has ended.

import { existsSync, realpathSync } from "node:fs";
import { join, parse, relative, sep } from "node:path";
import { slashed, textInFile } from "../base/folders.ts";
import { messageOf } from "../base/text/words.ts";
import { type Coverage, type SourceCoverage, totalOf } from "../model/coverage.ts";
import type { Earlier, Implementation } from "../model/implementation.ts";
import { preloading } from "../preloads/preloads.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { goRuntime } from "./go.ts";
import { changedLinesOf, hitsOf } from "./lines.ts";
import { nodeRuntime } from "./node.ts";
import { pythonRuntime } from "./python.ts";
import { type Environment, type FileCounts, type Instruments, Unmeasurable } from "./runtime.ts";
import { rustRuntime } from "./rust.ts";

// The first that has data is the server's. A Go server's tool may well run a Python script.
const RUNTIMES = [rustRuntime, goRuntime, nodeRuntime, pythonRuntime];
const VARIABLE = "MCP_RIGOR_COVERAGE";
const NO_DATA =
  "It left no data. Node, Python without -I or -E, and Go or Rust with a `build` can be measured, unless a container or a launcher drops their environment.";

export interface MeasureContext {
  cwd: string;
  redactor: Redactor;
  /** An empty folder, two levels down in the run's scratch folder. The one above it is shared by all servers. */
  folder: string;
  /** The commit to compare the lines with. */
  earlier?: Earlier;
  isConnected: boolean;
}

export interface Measurement {
  /** To be built and started in place of the one that was given. */
  implementation: Implementation;
  read(): Promise<Coverage>;
}

export async function measure(implementation: Implementation, context: MeasureContext): Promise<Measurement> {
  const { folder } = context;
  let all: Instruments[];
  try {
    if (implementation.command === undefined || context.isConnected) {
      throw new Unmeasurable("Only a server that is started by a `command` can be measured.");
    }
    all = (await Promise.all(RUNTIMES.map((one) => one.prepare(implementation, folder)))).flatMap((one) => one ?? []);
  } catch (error) {
    return { implementation, read: async () => unmeasured(error) };
  }
  const { build } = implementation;
  const instrument = (own: Environment): Environment => {
    const added: Environment = Object.assign(preloading("coverage", own), ...all.map((one) => one.start?.(own)));
    // The preload puts back each variable that still has our value, so that the server's tools do not see them.
    const restore = Object.entries(added).map(([name, ours]) => [name, ours, own[name] ?? null]);
    return { ...own, ...added, [VARIABLE]: JSON.stringify({ folder, restore }) };
  };
  return {
    implementation: {
      ...implementation,
      build: build && { ...build, env: Object.assign({}, build.env, ...all.map((one) => one.build)) },
      instrument,
    },
    read: () => read(all, context).catch(unmeasured),
  };
}

function unmeasured(error: unknown): Coverage {
  return {
    unmeasured: error instanceof Unmeasurable ? error.message : `Its data could not be read: ${messageOf(error)}`,
  };
}

async function read(all: Instruments[], context: MeasureContext): Promise<Coverage> {
  const scratch = join(context.folder, "../..");
  for (const instruments of all) {
    const files = await instruments.read((path) => realOf(path, scratch));
    if (files.length === 0) continue;
    const total = totalOf(files.map((file) => sourceOf(file, context)).filter(({ hits }) => hits.length > 0));
    if (total.covered > 0) return total;
    throw new Unmeasurable(`No function ran in ${files[0]?.path}. If that only starts the server, start it directly.`);
  }
  throw new Unmeasurable(NO_DATA);
}

/** A scratch copy of a project has the project's whole path at the end of its own. */
function realOf(path: string, scratch: string): string | undefined {
  if (!path.startsWith(scratch + sep)) return path;
  const parts = relative(scratch, path).split(sep);
  return parts
    .slice(1)
    .map((_, at) => join(parse(path).root, ...parts.slice(at)))
    .find(existsSync);
}

function sourceOf(counts: FileCounts, { cwd, redactor, earlier }: MeasureContext): SourceCoverage {
  const { path, text, statements, functions } = counts;
  const near = relative(realpathSync(cwd), path);
  // A file outside the repository is the same file in both columns.
  const then = earlier && path.replace(earlier.root + sep, () => earlier.copy + sep);
  return {
    file: slashed(near.length < path.length ? near : path),
    sourceText: withRoomForSecrets(text.replaceAll("\r\n", "\n"), redactor),
    hits: hitsOf(statements),
    functions,
    ...(then && { changedLines: changedLinesOf(counts, textInFile(then) ?? "") }),
  };
}

/** A secret of several lines is redacted to one, which must not move the lines after it. */
function withRoomForSecrets(text: string, redactor: Redactor): string {
  return redactor
    .secretsIn(text)
    .reduceRight(
      (all, { start, end }) => all.slice(0, end) + text.slice(start, end).replace(/[^\n]/g, "") + all.slice(end),
      text,
    );
}
