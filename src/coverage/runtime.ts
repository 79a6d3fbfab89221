import { join } from "node:path";
import { pathsInFolder } from "../base/folders.ts";
import { packageRoot } from "../config/package-root.ts";
import type { FunctionCoverage } from "../model/coverage.ts";
import type { Implementation } from "../model/implementation.ts";

export type Environment = Record<string, string>;

export interface StatementCount {
  line: number;
  end: number;
  count: number;
}

/** What a runtime knows of one file. Its statements are those inside functions. */
export interface FileCounts {
  /** The real file, absolute. */
  path: string;
  text: string;
  statements: StatementCount[];
  functions: FunctionCoverage[];
}

/** How the servers of one language are measured. Each server has a `folder`, to which all of its starts write. */
export interface Runtime {
  /** Undefined where the server is not in this language. Rejects with `Unmeasurable`. */
  prepare(implementation: Implementation, folder: string): Promise<Instruments | undefined>;
}

export interface Instruments {
  /** The variables to add for the build. They may be shared by every server that has this build. */
  build?: Environment;
  /** The variables to add at a start, given those that the server has. Node and Python get a preload. */
  start?(own: Environment): Environment;
  /** Empty where no start left any data. Rejects with `Unmeasurable`. */
  read(realOf: RealOf): Promise<FileCounts[]>;
}

/** The user's file for a path that a server saw, which may be in a scratch copy. Undefined for a sandbox's file. */
export type RealOf = (path: string) => string | undefined;

/** Its message says why, and what would help. */
export class Unmeasurable extends Error {}

/** A file that takes part in a server's build. */
export function probe(name: string): string {
  return join(packageRoot(), "src/coverage/probes", name);
}

export function filesIn(folder: string, ending: string): string[] {
  return pathsInFolder(folder).filter((path) => path.endsWith(ending));
}
