import { existsSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { isInFolder, realPathOf } from "../../../base/folders.ts";
import { escapePlaceholders, expandText } from "../../../base/json/placeholders.ts";
import { escapePattern } from "../../../base/text/pattern.ts";
import type { BuildStep } from "../../../model/command.ts";
import type { Implementation } from "../../../model/implementation.ts";
import { environmentOf, lookupEnvironment } from "../../../process/environment.ts";

// A shell sets these again by itself.
const OF_THE_SHELL = ["PWD", "OLDPWD", "_"];

export function isInside(folder: string, path: string): boolean {
  return isInFolder(realPathOf(path), folder);
}

/** A text of an entry with its `${env.NAME}` filled in, and its other placeholders left. */
export function withEnvironment(text: string): string {
  return expandText(text, (name) => lookupEnvironment(name) ?? `\${${name}}`);
}

/** Where a command is found. The last link is not followed: a virtual environment's `python` is one. */
export function programAt(command: string, cwd: string, path = ""): string | undefined {
  const isPath = /[/\\]/.test(command);
  const places = isPath ? [resolve(cwd, command)] : path.split(delimiter).map((one) => resolve(cwd, one, command));
  const found = isPath ? places[0] : places.find((one) => existsSync(one) || existsSync(`${one}.exe`));
  return found && join(realPathOf(dirname(found)), basename(found));
}

/** Points an entry at the copy of a commit, wherever it would reach into today's files. */
export class Relocation {
  readonly root: string;
  readonly copy: string;

  constructor(root: string, copy: string) {
    this.root = root;
    this.copy = copy;
  }

  /** The path in the copy for one in the repository. Any other stays. */
  path(path: string): string {
    // A link from the repository to a place outside it is still the repository's.
    const real = join(realPathOf(dirname(path)), basename(path));
    if (real !== this.root && isInside(this.root, dirname(real))) return join(this.copy, relative(this.root, real));
    return isInside(this.root, path) ? join(this.copy, relative(this.root, realPathOf(path))) : path;
  }

  /** The other way round. */
  today(path: string): string {
    return path === this.copy || path.startsWith(this.copy + sep) ? this.root + path.slice(this.copy.length) : path;
  }

  entry(entry: Implementation): Implementation {
    const { command = "", args, env, cwd, inheritEnv, reset, observe } = entry;
    const inherited = environmentOf({}, inheritEnv, lookupEnvironment);
    const words = this.#words({ command, args, env, cwd }, inherited);
    // Left to PATH, a program of an activated environment would fall back on the system's where the copy has none.
    const program = programAt(
      withEnvironment(command),
      this.today(cwd),
      withEnvironment(env.PATH ?? "") || inherited.PATH,
    );
    const isActivated = program !== undefined && !/[/\\]/.test(command) && this.path(program) !== program;
    return {
      ...entry,
      ...words,
      command: isActivated ? escapePlaceholders(this.path(program)) : words.command,
      reset: reset && this.build(reset),
      observe: observe && Object.fromEntries(Object.entries(observe).map(([name, step]) => [name, this.build(step)])),
    };
  }

  /** A build inherits every variable, and one such as `VIRTUAL_ENV` would have it install into today's folders. */
  build(step: BuildStep): BuildStep {
    return { ...step, ...this.#words(step, environmentOf({}, true, lookupEnvironment)) };
  }

  #words<T extends Omit<BuildStep, "timeoutMs">>(
    own: T,
    inherited: Record<string, string>,
  ): Omit<BuildStep, "timeoutMs"> {
    const cwd = this.path(own.cwd);
    const word = (text: string): string => this.#word(text, cwd);
    const env: Record<string, string> = {};
    for (const [name, value] of Object.entries(inherited)) {
      const moved = OF_THE_SHELL.includes(name) ? value : this.#text(value);
      if (moved !== value) env[name] = escapePlaceholders(moved);
    }
    for (const [name, value] of Object.entries(own.env)) env[name] = word(value);
    return { command: word(own.command), args: own.args.map(word), env, cwd };
  }

  #word(written: string, cwd: string): string {
    const [, flag = "", value = ""] = /^(--?[\w-]+=)?(.*)$/s.exec(withEnvironment(written)) ?? [];
    // From the copy, a path that climbs out of the repository leads nowhere.
    const leaves = /^\.\.(?:[/\\]|$)/.test(value) && !isInside(this.copy, resolve(cwd, value));
    const moved = leaves ? this.path(resolve(this.today(cwd), value)) : this.#text(value);
    return moved === value ? written : flag + moved;
  }

  /** The text with the copy's path wherever it has the repository's. */
  rootIn(text: string): string {
    const named = new RegExp(`(?<![\\w.})-]"?)${escapePattern(this.root)}(?=$|[/\\\\\\s"':;,)])`, "g");
    return text.replace(named, () => this.copy);
  }

  /** A text may hold several paths, as `PATH` and a shell's line do. */
  #text(text: string): string {
    return this.rootIn(text)
      .split(delimiter)
      .map((part) => (isAbsolute(part) && this.path(part) !== part ? this.path(part) : part))
      .join(delimiter);
  }
}
