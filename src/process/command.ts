import { delimiter, resolve } from "node:path";
import { isFile, isFolder } from "../base/folders.ts";
import { messageOf, shellLine } from "../base/text/words.ts";
import type { Command } from "../model/command.ts";
import { type Diagnosis, StartError } from "../model/session.ts";
import { IS_WINDOWS } from "./environment.ts";

/** A file that is run, and not one that holds data. */
export const SCRIPT = /\.([cm]?[jt]s|py|rb|php|sh|go|jar|dll)$|(^|[/\\])(\.?bin[/\\][\w-]+|Cargo\.toml)$/;

export function describeCommand({ stage, file, args, cwd }: Command): Pick<Diagnosis, "stage" | "command" | "cwd"> {
  return { stage, command: shellLine([file, ...args]), cwd };
}

/** A command that starts in another folder, and still finds its program and its script. */
export function startedIn(folder: string, { file, args, cwd, ...rest }: Command): Command {
  const script = args.findIndex((arg) => SCRIPT.test(arg) && isFile(resolve(cwd, arg)));
  return {
    ...rest,
    file: isPath(file) ? resolve(cwd, file) : file,
    args: args.map((arg, at) => (at === script ? resolve(cwd, arg) : arg)),
    cwd: folder,
  };
}

export function isInstalled({ file, cwd, env }: Command): boolean {
  const folders = isPath(file) ? [""] : [...(IS_WINDOWS ? [""] : []), ...(env.PATH ?? "").split(delimiter)];
  const endings = IS_WINDOWS ? ["", ...(env.PATHEXT ?? ".COM;.EXE;.BAT;.CMD").split(";")] : [""];
  return folders.some((folder) =>
    endings.some((ending) => isFile(resolve(cwd, folder.replaceAll('"', ""), file + ending))),
  );
}

/** Says why the system would not run a command. */
export function spawnError(command: Command, cause: unknown): StartError {
  return new StartError({ ...describeCommand(command), ...explain(command, cause), notRun: true });
}

function explain(command: Command, cause: unknown): Pick<Diagnosis, "message" | "fix" | "toolchainMissing"> {
  const { file, cwd } = command;
  const code = (cause as NodeJS.ErrnoException | undefined)?.code;
  if (!isFolder(cwd)) {
    return { message: `The folder ${cwd} does not exist.`, fix: "Correct `cwd`; it starts at the registry's folder." };
  }
  if (code === "EACCES") {
    return { message: `${file} is not an executable file.`, fix: "Run chmod +x on it, or name its interpreter." };
  }
  if (code !== "ENOENT" && code !== "ENOTDIR") return { message: `Could not run ${file}: ${messageOf(cause)}` };
  if (isInstalled(command)) {
    return { message: `The interpreter of ${file} does not exist.`, fix: "Check its #! line, and its line ends." };
  }
  if (/\s/.test(file) && isInstalled({ ...command, file: file.split(/\s/)[0] ?? "" })) {
    return {
      message: `There is no program named "${file}".`,
      fix: "No shell is used: put the program in `command` and the rest in `args`.",
    };
  }
  if (isPath(file)) {
    return {
      message: `${resolve(cwd, file)} does not exist.`,
      fix: "Build it first (see `build`), or correct `command`; it starts at `cwd`.",
    };
  }
  if (isFile(resolve(cwd, file))) {
    return { message: `${file} is not on PATH.`, fix: `Write ./${file} for the file in ${cwd}.` };
  }
  return { message: `${file} is not on PATH.`, fix: "Install it, or give its path.", toolchainMissing: true };
}

function isPath(file: string): boolean {
  return file.includes("/") || (IS_WINDOWS && file.includes("\\"));
}
