import { existsSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import lcovParser from "@friedemannsommer/lcov-parser/sync";
import { convertPathToPattern, globSync } from "tinyglobby";
import { isFile, isInFolder } from "../base/folders.ts";
import type { Implementation } from "../model/implementation.ts";
import { IS_WINDOWS } from "../process/environment.ts";
import { ask, countsByLine, projectOf } from "./compiled.ts";
import { type FileCounts, filesIn, probe, type Runtime, Unmeasurable } from "./runtime.ts";

const FUNCTION = /^\s*(?:(?:pub(?:\([^)]*\))?|const|async|unsafe|extern "[^"]*")\s+)*fn\s+(\w+)/;

/** Of `cargo metadata`. */
interface Workspace {
  workspace_root: string;
  target_directory: string;
  packages: { targets: { name: string; kind: string[] }[] }[];
}

export const rustRuntime: Runtime = {
  async prepare(implementation, folder) {
    const project = projectOf(implementation, "cargo", "Cargo.toml");
    if (project === undefined) return undefined;
    if (IS_WINDOWS) throw new Unmeasurable("Rust cannot be measured on Windows.");
    const tools = await llvmTools(project);
    const wrapper = { RUSTC_WORKSPACE_WRAPPER: probe("rustc.sh") };
    return {
      // A build script has instruments too, and would leave its profile among the sources.
      build: { ...wrapper, LLVM_PROFILE_FILE: join(dirname(folder), "build.profraw") },
      start: () => ({ ...wrapper, LLVM_PROFILE_FILE: join(folder, "%p%c.profraw") }),
      read: () => read(implementation, project, folder, tools),
    };
  },
};

/** The folder of the tools that can read what this rustc writes: rustup's, or else one on PATH. */
async function llvmTools(project: string): Promise<string> {
  const ofRustup = join(await ask(project, "rustc", "--print", "target-libdir"), "../bin");
  if (existsSync(join(ofRustup, "llvm-cov"))) return ofRustup;
  const majorOf = (text: string): string | undefined => /LLVM version:? (\d+)/.exec(text)?.[1];
  const wanted = majorOf(await ask(project, "rustc", "-vV"));
  if (majorOf(await ask(project, "llvm-cov", "--version").catch(() => "")) === wanted) return "";
  throw new Unmeasurable(
    `It needs llvm-cov ${wanted}. Run \`rustup component add llvm-tools\`, or put that version on PATH.`,
  );
}

async function read(
  implementation: Implementation,
  project: string,
  folder: string,
  tools: string,
): Promise<FileCounts[]> {
  const raw = filesIn(folder, ".profraw");
  if (raw.length === 0) return [];
  const [list, profile] = [join(folder, "profiles.txt"), join(folder, "all.profdata")];
  writeFileSync(list, raw.join("\n"));
  // A start that was killed at once leaves half a profile.
  await ask(project, join(tools, "llvm-profdata"), "merge", "-sparse", "--failure-mode=all", "-f", list, "-o", profile);
  const workspace: Workspace = JSON.parse(await ask(project, "cargo", "metadata", "--no-deps", "--format-version=1"));
  const program = programOf(implementation, workspace);
  const lcov = await ask(
    project,
    join(tools, "llvm-cov"),
    "export",
    "-format=lcov",
    "-instr-profile",
    profile,
    program,
  );

  return lcovParser({ from: lcov })
    .filter(({ path }) => isInFolder(path, workspace.workspace_root) && !isInFolder(path, workspace.target_directory))
    .map(({ path, lines }) => {
      const counts = new Map(lines.details.map(({ line, hit }) => [line, hit]));
      return countsByLine(realpathSync(path), readFileSync(path, "utf8"), counts, FUNCTION);
    });
}

/** The command, or where cargo or a script starts the server, the program that was last built with instruments. */
function programOf({ command = "", args, cwd }: Implementation, { target_directory, packages }: Workspace): string {
  const names = packages.flatMap(({ targets }) =>
    targets.flatMap(({ name, kind }) => (kind.includes("bin") ? name : [])),
  );
  const named = names.filter((name) => args.includes(name));
  const patterns = (named.length > 0 ? named : names).map(
    (name) => `${convertPathToPattern(target_directory)}/{*,*/*}/${name}`,
  );
  const built = globSync(patterns, { absolute: true }).sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  const program = [resolve(cwd, command), ...built].find(
    (path) => isFile(path) && readFileSync(path).includes("__llvm_covmap"),
  );
  if (program) return program;
  throw new Unmeasurable(`Its program is not in ${target_directory}. Name it in \`command\`.`);
}
