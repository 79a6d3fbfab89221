import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { isInFolder } from "../../base/folders.ts";
import type { Builds } from "./builds.ts";

/** Runs in a row that set off another, before a loop is assumed: for a file seen edited, and for any other. */
const LONGEST_CHAIN = { edited: 10, unknown: 3 };
const GIT_MS = 5000;

export interface Sorted {
  /** They call for another run. */
  edits: string[];
  /** They are taken for output, which is a guess that the user must hear of. */
  guessed: string[];
  /** Taken for output for the first time. In case that is wrong, the next run keeps nothing that they touch. */
  doubtful: string[];
}

/**
 * Tells an edit that was made during a run from what that run's builds and servers wrote. No system says who wrote a
 * file, so it counts as an edit unless git ignores it, it appeared or is started after a build, or it changes again
 * in the run that it set off.
 */
export class EditDetector {
  readonly #edited = new Set<string>();
  readonly #outputs = new Set<string>();
  readonly #ignored = new Set<string>();
  readonly #digests = new Map<string, string | undefined>();
  #setOff = new Set<string>();
  #chain = 0;

  isOutput(file: string): boolean {
    return this.#outputs.has(file) || this.#ignored.has(file);
  }

  /** Nothing of ours was running, so somebody else wrote these. */
  async betweenRuns(files: readonly string[]): Promise<void> {
    for (const file of files) {
      // Output that is cleared away or built by hand once is no source yet.
      if (!this.isOutput(file)) this.#edited.add(file);
      this.#outputs.delete(file);
      this.#ignored.delete(file);
      await this.#isRewritten(file);
    }
  }

  async duringRun(
    files: readonly string[],
    created: ReadonlySet<string>,
    builds: Builds,
    cwd: string,
  ): Promise<Sorted> {
    const unknown = files.filter((file) => !this.#edited.has(file) && !this.#ignored.has(file));
    const sorted: Sorted = { edits: [], guessed: [], doubtful: await ignoredByGit(unknown, cwd) };
    for (const file of sorted.doubtful) this.#ignored.add(file);
    for (const file of files.filter((each) => !this.#ignored.has(each))) {
      const [wasOutput, edited] = [this.#outputs.has(file), this.#edited.has(file)];
      const loops = this.#chain >= LONGEST_CHAIN[edited ? "edited" : "unknown"];
      const isBuilt = builds.mayHaveWritten(file);
      if (!edited && (loops || this.#setOff.has(file) || (isBuilt && created.has(file)))) this.#outputs.add(file);
      if ((await this.#isRewritten(file)) || (isBuilt && !edited && builds.isStarted(file))) continue;
      const isOutput = loops || this.#outputs.has(file);
      sorted[isOutput ? "guessed" : "edits"].push(file);
      if (isOutput && !wasOutput) sorted.doubtful.push(file);
    }
    this.#setOff = new Set(sorted.edits);
    this.#chain = sorted.edits.length > 0 ? this.#chain + 1 : 0;
    return sorted;
  }

  /** Whether it holds what it did when it was last asked about. */
  async #isRewritten(file: string): Promise<boolean> {
    const hash = createHash("sha256");
    const digest = await pipeline(createReadStream(file), hash).then(
      () => hash.digest("hex"),
      () => undefined,
    );
    const isSame = this.#digests.has(file) && this.#digests.get(file) === digest;
    this.#digests.set(file, digest);
    return isSame;
  }
}

/** Nothing, outside a repository, and in a project that is ignored as a whole. */
async function ignoredByGit(files: readonly string[], cwd: string): Promise<string[]> {
  if (files.length === 0) return [];
  const [top] = (await git(["rev-parse", "--show-toplevel"], cwd)).split("\n");
  const inside = top ? files.filter((file) => isInFolder(file, top)) : [];
  if (inside.length === 0) return [];
  const ignored = (await git(["check-ignore", "-z", "--stdin"], cwd, [cwd, ...inside].join("\0"))).split("\0");
  return ignored.includes(cwd) ? [] : ignored.filter(Boolean);
}

async function git(args: string[], cwd: string, input = ""): Promise<string> {
  const { execa } = await import("execa");
  return (await execa("git", args, { cwd, input, timeout: GIT_MS, reject: false })).stdout ?? "";
}
