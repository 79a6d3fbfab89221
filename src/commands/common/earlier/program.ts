// Which code a command line runs. An earlier column that ran anything but its own copy would agree with today's
// whatever had changed.

import { existsSync } from "node:fs";
import { basename, delimiter, isAbsolute, join, resolve } from "node:path";
import { isInside, programAt, type Relocation } from "./relocate.ts";

/** A command line with its variables filled in, to be run in the copy. */
export interface Launch {
  words: string[];
  cwd: string;
  env: Record<string, string>;
}

export type Program =
  /** `file` is absent where a tool such as `cargo run` finds the program. `python` is an interpreter outside the copy. */
  { isOwn: true; file?: string; python?: string } | { isOwn: false; name: string };

const PYTHON = /^(?:python|pypy)[\d.]*$|^py$/;
const SHELL = /^(?:sh|bash|dash|zsh|cmd|pwsh|powershell)$/;
const INTERPRETER =
  /^(?:node|nodejs|tsx|ts-node|vite-node|deno|bun|ruby|php|perl|lua|java|dotnet|elixir|dart|julia|Rscript|fastmcp|mcp)$/;
const WRAPPER = /^(?:env|cross-env|nice|timeout|stdbuf|exec|time)$/;
/** These fetch a published package, unless the project has it. */
const FETCHER = /^(?:npx|pnpx|bunx|uvx|pipx)$/;
/** These build and run the project in their folder. */
const PROJECT_TOOL =
  /^(?:npm|pnpm|yarn|uv|poetry|pdm|hatch|pipenv|pixi|go|cargo|mvn|gradle|make|just|mix|swift|bundle|composer|stack|cabal|sbt|zig)$/;
const RUNS_PROJECT = ["run", "start", "task", "watch"];
const NAMES_PROJECT = /^(?:--directory|--project|--prefix|--manifest-path|--dir|--cwd|--from|--spec|-C|-f)$/;

export function programNameOf(command: string): string {
  return basename(command).replace(/\.(?:exe|cmd|bat)$/i, "");
}

export function programOf(launch: Launch, relocation: Relocation): Program {
  const { words, cwd, env } = launch;
  const [command = "", ...args] = words.flatMap((word) => /^(--[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? word);
  const name = programNameOf(command);
  const then = (rest: string[]): Program => programOf({ ...launch, words: rest }, relocation);
  const fileAt = (word: string): Program =>
    isInside(relocation.copy, resolve(cwd, word))
      ? { isOwn: true, file: resolve(cwd, word) }
      : { isOwn: false, name: word };
  const operands = args.filter((arg) => !arg.startsWith("-"));
  const isPath = (word: string): boolean =>
    /^\.{0,2}[/\\]/.test(word) ||
    isAbsolute(word) ||
    [cwd, relocation.today(cwd)].some((one) => existsSync(resolve(one, word)));
  const project = args.find((arg, at) => NAMES_PROJECT.test(args[at - 1] ?? "") && isPath(arg));

  if (WRAPPER.test(name))
    return then(
      args.slice(
        Math.max(
          0,
          args.findIndex((arg) => !/^(?:-|\d|\w+=)/.test(arg)),
        ),
      ),
    );
  if (SHELL.test(name) && /^(?:-\w*c|\/c|-Command)$/i.test(args[0] ?? ""))
    return lastOf(args.slice(1).join(" "), launch, relocation);
  if (PYTHON.test(name) || SHELL.test(name) || INTERPRETER.test(name)) {
    const script = operands.find((word) => isPath(word) || /^[^:@]*(?:[/\\]|\.[a-z]{2,4}$)/.test(word));
    const place = programAt(command, cwd, env.PATH);
    const python = PYTHON.test(name) && place && relocation.today(place) === place ? place : undefined;
    const module = PYTHON.test(name) && args.includes("-m") ? args[args.indexOf("-m") + 1] : undefined;
    const isModule = module !== undefined && (script === undefined || args.indexOf(script) > args.indexOf("-m"));
    if (isModule)
      return !python || hasModule(module, launch) ? { isOwn: true, python } : { isOwn: false, name: module };
    const published = operands.find((word) => /^(?:npm|jsr|https?):/.test(word));
    if (published && !(script && args.indexOf(script) < args.indexOf(published)))
      return { isOwn: false, name: published };
    if (script === undefined)
      return RUNS_PROJECT.includes(operands[0] ?? "") ? { isOwn: true } : { isOwn: false, name: command };
    const program = fileAt(script.split(delimiter)[0] as string);
    return program.isOwn ? { ...program, python } : program;
  }
  if (FETCHER.test(name)) {
    const [tool = command] = operands;
    if (project ?? isPath(tool)) return fileAt(project ?? tool);
    if (INTERPRETER.test(tool)) return then(args.slice(args.indexOf(tool)));
    return existsSync(join(relocation.today(cwd), "node_modules/.bin", tool))
      ? { isOwn: true }
      : { isOwn: false, name: tool };
  }
  if (PROJECT_TOOL.test(name)) {
    const published = operands.find((word, at) => /^[^.].*@\w/.test(word) && operands[at - 1] === "run");
    if (published ?? (/^(?:tool|dlx)$/.test(operands[0] ?? "") && !project))
      return { isOwn: false, name: published ?? words.join(" ") };
    const named = project ?? (operands[0] === "run" && operands[1] && isPath(operands[1]) ? operands[1] : undefined);
    return named === undefined ? { isOwn: true } : fileAt(named);
  }
  return fileAt(programAt(command, cwd, env.PATH) ?? resolve("/", command)).isOwn
    ? { isOwn: true, file: programAt(command, cwd, env.PATH) }
    : { isOwn: false, name: command };
}

/** The last command of a shell's line is the server. Those before it may change the folder. */
function lastOf(line: string, launch: Launch, relocation: Relocation): Program {
  const commands = line
    .split(/&&|;|\n/)
    .map((part) => (part.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^["']|["']$/g, "")));
  const cwd = resolve(
    launch.cwd,
    ...commands.flatMap(([command, folder]) => (command === "cd" && folder ? folder : [])),
  );
  const last = commands.findLast((words) => words.length > 0) ?? [];
  if (!isInside(relocation.copy, cwd)) return { isOwn: false, name: cwd };
  return programOf({ ...launch, cwd, words: ["env", ...last] }, relocation);
}

function hasModule(module: string, { cwd, env }: Launch): boolean {
  const [top = ""] = module.split(".");
  const folders = [cwd, ...(env.PYTHONPATH?.split(delimiter) ?? [])];
  return folders.some((folder) => [top, `${top}.py`].some((one) => existsSync(resolve(cwd, folder, one))));
}
