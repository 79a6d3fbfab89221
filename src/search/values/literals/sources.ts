import { realpathSync, statSync } from "node:fs";
import { basename, delimiter, dirname, extname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { attempt } from "../../../base/attempt.ts";
import { isFile, pathsInFolder, textInFile } from "../../../base/folders.ts";
import type { Implementation } from "../../../model/implementation.ts";

const SCRIPT = /^\.([cm]?[jt]s|py|rb|php|go)$/;
const COMPILED = "*.{go,rs,java,kt,cs,swift}";
const NOT_THE_SERVER = ["**/{node_modules,vendor,target,build,obj,test,tests}/**", "**/*_test.go"];
const MOST_FILES = 40;
// A larger file is a bundle, and mostly other people's code.
const LARGEST_FILE = 300 * 1024;

/**
 * The texts of an entry's own source files: the script that it starts with the modules beside it, or the code that it
 * builds. No other file is read, since a configuration may hold secrets.
 */
export function sourceTextsOf(implementation: Implementation): string[] {
  const found = new Map<string, string>();
  const queue = startsOf(implementation);
  for (const path of queue) {
    if (found.size >= MOST_FILES) break;
    const file = attempt(() => realpathSync(path));
    const text = file === undefined || found.has(file) ? undefined : sourceAt(file);
    if (file === undefined || text === undefined) continue;
    found.set(file, text);
    queue.push(...importsOf(file, text));
  }
  return [...found.values()];
}

function startsOf({ command, args, cwd, build }: Implementation): string[] {
  if (command === undefined) return [];
  const folders = /[/\\]/.test(command) ? [cwd] : (process.env.PATH ?? "").split(delimiter);
  const program = folders.map((folder) => resolve(folder, command)).find(isFile);
  const scripts = args.filter((word) => SCRIPT.test(extname(word))).map((word) => resolve(cwd, word));
  if (scripts.length > 0) return scripts;

  const module = args.includes("-m") ? args[args.indexOf("-m") + 1] : undefined;
  if (module) return pythonModule(module, [cwd, join(cwd, "src"), ...(program ? sitePackagesOf(program) : [])]);
  if (build || /^(go|cargo|dotnet|mvn|gradle)$/.test(command)) {
    const options = { cwd: build?.cwd ?? cwd, ignore: NOT_THE_SERVER, deep: 6, absolute: true };
    return globSync([COMPILED, `{src,cmd,internal,pkg}/**/${COMPILED}`], options).sort();
  }
  return program ? [program] : [];
}

function sourceAt(file: string): string | undefined {
  const isSmall = isFile(file) && statSync(file).size <= LARGEST_FILE;
  const text = isSmall ? textInFile(file) : undefined;
  const isSource = /^\.([cm]?[jt]s|py|rb|php|go|rs|java|kt|cs|swift)$/.test(extname(file));
  return isSource || /^#!.*\b(node|python|ruby|php)/.test(text ?? "") ? text : undefined;
}

function importsOf(file: string, text: string): string[] {
  const folder = dirname(file);
  if (extname(file) !== ".py" && !/^#!.*python/.test(text)) {
    const relative = [...text.matchAll(/(?:from|import|require)\s*\(?["'](\.\.?\/[^"']+)["']/g)];
    return relative.flatMap(([, name = ""]) => {
      const path = resolve(folder, name);
      return [path, `${path}.js`, `${path.replace(/\.js$/, "")}.ts`];
    });
  }
  // An installed command is a few lines that import the real server.
  const roots = basename(folder) === "bin" ? sitePackagesOf(file) : [folder, dirname(folder)];
  const imported = [...text.matchAll(/^\s*(?:from|import) \.?([\w.]+)/gm)];
  const isOwn = (name: string): boolean => !name.includes(".") || name.startsWith(`${basename(folder)}.`);
  return imported.flatMap(([, name = ""]) => {
    if (basename(folder) === "bin") return pythonModule(name, roots);
    return isOwn(name) ? pythonModule(name, name.includes(".") ? roots : [folder]) : [];
  });
}

function pythonModule(name: string, roots: string[]): string[] {
  return roots.flatMap((root) => {
    const path = join(root, ...name.split("."));
    return [`${path}.py`, join(path, "__init__.py"), join(path, "__main__.py")];
  });
}

/** Of the environment that a program in its `bin` belongs to. */
function sitePackagesOf(program: string): string[] {
  const versions = pathsInFolder(join(dirname(program), "..", "lib"));
  return versions.filter((path) => basename(path).startsWith("python")).map((path) => join(path, "site-packages"));
}
