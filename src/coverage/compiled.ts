// What Go and Rust have in common: a build with instruments, and tools that give counts by line.

import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { execa } from "execa";
import { foldersUpFrom } from "../base/folders.ts";
import { shellLine } from "../base/text/words.ts";
import type { Implementation } from "../model/implementation.ts";
import { hasCode } from "./lines.ts";
import { type FileCounts, Unmeasurable } from "./runtime.ts";

const TOOL_MS = 60_000;

/**
 * The folder in which `tool` builds the server, if it does: in its `build`, or as its command. Where a script or make
 * does the building, the manifest in its folder tells.
 */
export function projectOf(
  { build, command = "", args, cwd }: Implementation,
  tool: string,
  manifest: string,
): string | undefined {
  for (const step of [{ command, args, cwd }, ...(build ? [build] : [])]) {
    const words = [step.command, ...step.args].flatMap((word) => word.split(/[\s=]/));
    const isNamed = words.some(
      (word, at) => basename(word, ".exe") === tool && /^(?:build|run|install|[-+].*)$/.test(words[at + 1] ?? ""),
    );
    const given = words.find((_, at) => /^(?:-C|--manifest-path|cd)$/.test(words[at - 1] ?? ""));
    const start = isNamed && given ? resolve(step.cwd, given) : step.cwd;
    const folder = foldersUpFrom(start).find((one) => existsSync(join(one, manifest)));
    if (isNamed) return folder ?? step.cwd;
    if (step === build && folder === step.cwd) return folder;
  }
  return undefined;
}

/** Gives its output. Rejects with `Unmeasurable`. */
export async function ask(cwd: string, program: string, ...args: string[]): Promise<string> {
  const { failed, stdout, stderr, shortMessage } = await execa(program, args, { cwd, reject: false, timeout: TOOL_MS });
  if (!failed) return stdout;
  throw new Unmeasurable(
    `\`${shellLine([program, ...args.slice(0, 2)])}\` failed: ${stderr?.trim().split("\n")[0] || shortMessage}`,
  );
}

/** `head` matches the line that begins a function, and captures its name. */
export function countsByLine(path: string, text: string, counts: Map<number, number>, head: RegExp): FileCounts {
  const lines = text.split("\n");
  const statements = [...counts]
    .filter(([line]) => hasCode(lines[line - 1]))
    .map(([line, count]) => ({ line, end: line, count }))
    .sort((a, b) => a.line - b.line);
  const heads = lines.flatMap((one, at) => {
    const name = head.exec(one)?.[1];
    return name ? { name, line: at + 1 } : [];
  });
  const functions = heads.flatMap(({ name, line }, at) => {
    const inside = statements.filter(
      (one) => one.line >= line && one.line < (heads[at + 1]?.line ?? Number.POSITIVE_INFINITY),
    );
    return inside[0] ? { name, line, end: inside.at(-1)?.line ?? line, count: inside[0].count } : [];
  });
  return { path, text, statements, functions };
}
