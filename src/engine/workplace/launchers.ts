// What particular launchers need in order to start a server from a copy of its project.

import { existsSync } from "node:fs";
import { join, parse, resolve } from "node:path";
import type { Command } from "../../model/command.ts";
import type { ScratchHome } from "./home.ts";
import { nearestWith } from "./project.ts";

const FOLDER_FLAGS = new Map([
  ["uv", ["--directory"]],
  ["uvx", ["--directory"]],
  ["poetry", ["--directory", "-C"]],
  ["npm", ["--prefix", "-C"]],
  ["pnpm", ["--dir", "-C"]],
  ["yarn", ["--cwd"]],
  ["bun", ["--cwd"]],
  ["go", ["-C"]],
  ["make", ["--directory", "-C"]],
]);

/** The folder that the server ends up in, where its launcher is told to change to another. */
export function workingFolderOf({ file, args, cwd }: Pick<Command, "file" | "args" | "cwd">): string {
  const words = args.flatMap((arg) => (arg.startsWith("-") ? arg.split("=") : arg));
  const at = words.findIndex((word) => FOLDER_FLAGS.get(parse(file).name)?.includes(word));
  return resolve(cwd, at === -1 ? "" : (words[at + 1] ?? ""));
}

/** Has a launcher use the packages and builds of the real `folder`, and a JVM, which ignores variables, the scratch home. */
export function forLauncher(command: Command, folder: string, { temporary }: ScratchHome): Command {
  const { file, args, env } = command;
  const holding = (name: string): string | undefined => nearestWith(folder, [name]);
  const launcher = parse(file).name;
  if (launcher === "java") {
    return { ...command, args: [`-Duser.home=${env.HOME}`, `-Djava.io.tmpdir=${temporary}`, ...args] };
  }
  if (launcher === "cargo" && args.includes("run")) {
    const words = args.flatMap((arg) => (arg.startsWith("--manifest-path=") ? arg.split(/=(.*)/, 2) : arg));
    const at = words.indexOf("--manifest-path");
    const [, named] = at === -1 ? [] : words.splice(at, 2);
    const manifest = named ? resolve(folder, named) : join(holding("Cargo.toml") ?? folder, "Cargo.toml");
    return { ...command, args: words.toSpliced(words.indexOf("run") + 1, 0, "--manifest-path", manifest) };
  }
  const project = holding("pyproject.toml");
  const packages = join(project ?? holding(".venv") ?? folder, ".venv");
  const python = { ...(project && { UV_PROJECT: project }), ...(existsSync(packages) && { VIRTUAL_ENV: packages }) };
  return { ...command, env: { ...python, ...env } };
}
