// A Python outside the repository serves both columns, with one set of packages.

import { existsSync, readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { textInFile } from "../../../base/folders.ts";
import type { Launch } from "./program.ts";
import { isInside, type Relocation } from "./relocate.ts";

const NAMES_PACKAGES =
  /^(?:requirements.*\.(?:txt|in)|pyproject\.toml|setup\.(?:py|cfg)|Pipfile(?:\.lock)?|(?:uv|poetry|pdm)\.lock)$/;
const PROBE_TIMEOUT_MS = 20_000;
// Prints where imports come from: the search path, and the folder that each local package was installed from.
const PROBE = `
import json, sys
from importlib.metadata import distributions
origins = [json.loads(d.read_text("direct_url.json") or "{}").get("url", "") for d in distributions()]
print(json.dumps([p for p in sys.path if p] + [url for url in origins if url.startswith("file:")]))`;

/** Why this Python would give the earlier column something of today's, if it would. */
export async function leakThrough(
  python: string,
  launch: Launch,
  build: string,
  relocation: Relocation,
): Promise<string | undefined> {
  const place = (await importPlacesOf(python, launch)).find((one) => isInside(relocation.root, one));
  if (place) return `${python} has ${place} installed, as an editable install does`;
  if (/\bpip[\d.]* install\b/.test(build) && !/ (?:-t|--target)\b/.test(build)) {
    return `its build installs into ${python}, which both columns use`;
  }
  const hasOwnPackages = build !== "" && launch.env.PYTHONPATH !== undefined;
  const changed = hasOwnPackages ? undefined : changedListOfPackages(launch.cwd, relocation);
  return changed && `${changed} has changed, but both columns use the packages of ${python}`;
}

async function importPlacesOf(python: string, { cwd, env }: Launch): Promise<string[]> {
  const options = { cwd, env, extendEnv: false, timeout: PROBE_TIMEOUT_MS, stdin: "ignore", reject: false } as const;
  const { failed, stdout } = await execa(python, ["-c", PROBE], options);
  // A Python that cannot run this does not start the server either, and says why then.
  if (failed) return [];
  const places: string[] = JSON.parse(stdout.slice(stdout.lastIndexOf("\n") + 1));
  return places.map((place) => (place.startsWith("file:") ? fileURLToPath(place) : place));
}

function changedListOfPackages(cwd: string, relocation: Relocation): string | undefined {
  for (let folder = cwd; isInside(relocation.copy, folder); folder = dirname(folder)) {
    const names = [folder, relocation.today(folder)].flatMap((one) => (existsSync(one) ? readdirSync(one) : []));
    const files = names.filter((name) => NAMES_PACKAGES.test(name)).map((name) => join(folder, name));
    const changed = files.find((file) => textInFile(file) !== textInFile(relocation.today(file)));
    if (changed) return relative(relocation.copy, changed);
  }
  return undefined;
}
