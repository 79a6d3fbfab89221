import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isFile } from "../base/folders.ts";

const PIECE = /\s+|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s'"\\]+)|./gs;
const OPERATOR = /[|&;<>`]|\$\(/;

/** Splits a line as a POSIX shell does, and expands nothing. Throws a `SyntaxError` where only a shell could run it. */
export function splitCommandLine(line: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  for (const [piece, single, double, escaped, bare] of line.matchAll(PIECE)) {
    if (piece.trim() === "") {
      if (word !== undefined) words.push(word);
      word = undefined;
      continue;
    }
    const operator = bare && OPERATOR.exec(bare)?.[0];
    if (operator) throw new SyntaxError(`${operator} needs a shell, and none is used`);
    // On Windows a backslash separates folders.
    const unescaped = escaped !== undefined && process.platform === "win32" ? piece : escaped;
    const text = single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? unescaped ?? bare;
    if (text === undefined)
      throw new SyntaxError(piece === "\\" ? "it ends in a backslash" : `a ${piece} is not closed`);
    word = (word ?? "") + text;
  }
  if (word !== undefined) words.push(word);
  if (words.length === 0) throw new SyntaxError("it is empty");
  return words;
}

/** A line such as `NAME=value program argument`, in its parts. Throws a `SyntaxError`. */
export function parseCommandLine(line: string): { command: string; args: string[]; env: Record<string, string> } {
  const words = splitCommandLine(line);
  const start = words.findIndex((word) => !/^[A-Za-z_]\w*=/.test(word));
  const command = words[start];
  if (!command) throw new SyntaxError("it names no program");
  const env = Object.fromEntries(words.slice(0, start).map((word) => word.split(/=(.*)/s)));
  return { command, args: words.slice(start + 1), env };
}

export const COMMAND_LINE_FIX = "Quote it as for a shell. For pipes and the like, write sh -c '…'.";

/** Whether a `command` with spaces is a program and its arguments, rather than a path that may not be built yet. */
export function isWholeCommandLine(command: string, cwd: string): boolean {
  const [first = "", ...rest] = command.trim().split(/\s+/);
  if (rest.length === 0 || existsSync(resolve(cwd, command))) return false;
  const spacedFolder = /^\S*\s[^/\\]*(?=[/\\])/.exec(command)?.[0];
  if (spacedFolder !== undefined && existsSync(resolve(cwd, spacedFolder))) return false;
  if (!/[/\\]|\$\{/.test(first) || rest.some((word) => /^--?\w/.test(word))) return true;
  return isFile(resolve(cwd, first));
}
