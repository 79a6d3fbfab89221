import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { shellLine } from "../../../base/text/words.ts";
import type { BuildStep } from "../../../model/command.ts";
import type { Implementation } from "../../../model/implementation.ts";
import { isInside, type Relocation } from "./relocate.ts";

const BUILDS: [file: string, build: string][] = [
  ["pnpm-lock.yaml", "pnpm install --frozen-lockfile"],
  ["yarn.lock", "yarn install --frozen-lockfile"],
  ["package-lock.json", "npm ci"],
  ["package.json", "npm install"],
  ["uv.lock", "uv sync"],
  ["requirements.txt", "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt"],
  ["pyproject.toml", "python3 -m venv .venv && .venv/bin/pip install -e ."],
  ["go.mod", "go build ."],
  ["Cargo.toml", "cargo build --release"],
];

/** What to add to an entry whose earlier column does not build or start. */
export function fixFor(
  { cwd }: Implementation,
  ref: string,
  build: BuildStep | undefined,
  { copy }: Relocation,
): string {
  const folders = [cwd, dirname(cwd), copy].filter((folder) => isInside(copy, folder));
  const usual = folders.flatMap((folder) => BUILDS.filter(([file]) => existsSync(join(folder, file))))[0]?.[1];
  const why = `${ref} runs in a fresh checkout, without the files that git ignores`;
  if (!build) {
    return `${why}. Add to the entry a \`build\` that installs the dependencies and compiles the server${example(usual)}.`;
  }
  const own = shellLine([build.command, ...build.args]);
  const lacksInstall = usual !== undefined && /^(?:npm|pnpm|yarn) /.test(usual) && !/\b(?:ci|install)\b|"/.test(own);
  return `${why}, so the entry's \`build\` must install the dependencies too${example(lacksInstall ? `${usual} && ${own}` : undefined)}.`;
}

function example(line: string | undefined): string {
  if (line === undefined) return "";
  return `, such as \`build: ${line.includes("&&") ? `sh -c "${line}"` : line}\``;
}
