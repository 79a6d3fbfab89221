import type { RegistryInput, SpecInput } from "../../config/input.ts";
import type { Isolation } from "../../model/case.ts";
import type { Reporter, RunEvent } from "../../model/event.ts";
import type { Limits } from "../../model/limits.ts";
import type { Serve } from "../../model/serve.ts";

/** What every command that gives a result takes. */
export interface RunOptions {
  /** Where relative paths start. By default the current folder. */
  cwd?: string;
  /** Where the four reports go. Without it, nothing is written. */
  outputDir?: string;
  strict?: boolean;
  /** Keeps the stderr of every cell. */
  verbose?: boolean;
  /** The implementation that defines "right". */
  reference?: string;
  baseline?: string;
  updateBaseline?: boolean;
  limits?: Partial<Limits>;
  /** Aborting ends every server. The result is then `interrupted`, with what had finished. */
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
  reporters?: Reporter[];
}

/** What every command that starts servers takes. */
export interface ProjectOptions extends RunOptions {
  /** A registry, or the path of one or of a host's file. By default it is looked for in `cwd`. */
  config?: string | RegistryInput;
  /** Each is `ID=COMMAND_OR_URL`. */
  servers?: string[];
  /** The ids to run. By default, every enabled one. */
  implementations?: string[];
  /** How many implementations are built or run at once. By default, all. */
  parallelImpls?: number;
  /** By id, servers that your own code runs or reaches. An id that the registry lacks is one more column. */
  connect?: Record<string, Serve>;
  /** How the rerun commands in the reports begin. By default `["mcp-rigor"]`. */
  program?: string[];
}

export interface DiffOptions extends ProjectOptions {
  /**
   * What else to compare with. `git:REF` adds each entry as it was at that commit, as the column `ID@REF`. The path of a
   * stored `results.json` adds its implementations.
   */
  against?: string;
}

export interface CoverageOptions {
  /** Measures which lines of each server's own code run. */
  coverage?: boolean;
  /** In percent. Below it the run is inconclusive. It implies `coverage`. */
  minCoverage?: number;
}

export interface MatrixOptions extends DiffOptions, CoverageOptions {
  /** Files, folders, globs, packs or objects. By default the registry's `specs`, else `specs/`. */
  specs?: (string | SpecInput)[];
  categories?: string[];
  tools?: string[];
  /** Text that a case's id must hold. */
  grep?: string;
  /** Whole ids of cases. */
  cases?: string[];
  /** For steps that set no limit of their own. */
  timeoutMs?: number;
  /** How many cells of one implementation run at once. */
  parallelTests?: number;
  isolation?: Isolation;
  /** `index` counts from 1. */
  shard?: { index: number; count: number };
  repeat?: number;
  retries?: number;
  /** Writes each cell's frames under `outputDir`. */
  trace?: boolean;
  /** Skips what has not started once something is red. */
  bail?: boolean;
}

export interface ExploreOptions extends ProjectOptions, CoverageOptions, Pick<MatrixOptions, "specs" | "shard"> {
  /** `git:REF` adds each entry as it was at that commit, as the column `ID@REF`. */
  against?: string;
  /** Names or globs. A tool that is named exactly is called whether or not it is read-only. */
  tools?: string[];
  /** Names or globs. */
  excludeTools?: string[];
  /** Also calls the tools that are not read-only, where no real data is at stake. */
  writes?: boolean;
  /** The same seed gives the same inputs. By default it is 1. */
  seed?: number | "random";
  /** Ignores what the last run has left in the output folder's `corpus/`. */
  fresh?: boolean;
  /** A folder that each sandbox begins as a copy of. */
  fixture?: string;
  /** Inputs for each tool, without those that shrinking and confirming add. */
  runs?: number;
  /** For everything after the build. */
  budgetMs?: number;
  /** For one call. */
  timeoutMs?: number;
  /** A spec file to add the findings to. */
  save?: string;
}

export interface MergeOptions extends RunOptions {
  files: string[];
  /** A registry whose reference and baseline count in place of those that the jobs stored. */
  config?: string | RegistryInput;
  /** The ids that must be there. */
  implementations?: string[];
}

export interface ReportOptions extends Pick<RunOptions, "cwd" | "outputDir" | "limits" | "onEvent" | "reporters"> {
  /** The latest run is reported, and the others are its history. */
  files: string[];
}
