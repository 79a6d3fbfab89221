import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { stringifyJson } from "../base/json/stringify.ts";
import { digestOf } from "../base/text/digest.ts";
import type { BuildStep } from "../model/command.ts";
import type { RouteDigest } from "../model/result.ts";
import type { Upstream } from "../model/upstream.ts";

/** What a registry's upstreams answer, in the order of trying. Each ends with `*`, for what none of its routes match. */
export function routeDigests(upstreams: readonly Upstream[]): RouteDigest[] {
  return upstreams.flatMap(({ name, routes, openapi, command }) =>
    [...routes, { match: "*", replies: [openapi, command && portableWordsOf(command)] }].map(({ match, replies }) => ({
      upstream: name,
      match,
      digest: digestOf(stringifyJson(replies)),
    })),
  );
}

/** A file stands for its content, since its path differs between machines. */
function portableWordsOf({ args, env, cwd, command }: BuildStep): string[] {
  const contentOf = (word: string): string => {
    try {
      const path = resolve(cwd, word.replace(/^--?[\w-]+=/, ""));
      return statSync(path).isFile() ? digestOf(readFileSync(path)) : "folder";
    } catch {
      return word;
    }
  };
  // A program outside the project, such as node, is another file on each machine.
  const own = command.startsWith(".") || command.startsWith(cwd) ? [command] : [];
  return [...own, ...args, ...Object.entries(env).flat()].map(contentOf);
}
