// Tools can be told to build into one folder for all projects. Both columns would then run what was built last.

import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { execa } from "execa";
import { escapePlaceholders } from "../../../base/json/placeholders.ts";
import type { BuildStep } from "../../../model/command.ts";
import type { Earlier, Implementation } from "../../../model/implementation.ts";
import { environmentOf, lookupEnvironment } from "../../../process/environment.ts";
import { trackedFiles } from "./git.ts";
import { isInside } from "./relocate.ts";

const CARGO_TIMEOUT_MS = 60_000;

/** An earlier column with the variables that keep what it builds inside its copy. */
export async function withOwnBuildFolders(column: Implementation): Promise<Implementation> {
  const earlier = column.earlier as Earlier;
  const manifests = await trackedFiles(earlier.copy, ["Cargo.toml"]);
  const isShared = (path = ""): boolean => isAbsolute(path) && !isInside(earlier.copy, path);

  async function moved<T extends BuildStep | Implementation>(command: T, inherit: boolean | string[]): Promise<T> {
    const { cwd } = command;
    const env = environmentOf(command.env, inherit, (name) => lookupEnvironment(name) ?? "");
    const manifest = [join(cwd, "Cargo.toml"), ...manifests].find((file) => existsSync(file));
    const cargo = manifest === undefined ? {} : await cargoMetadata(manifest, cwd, env);
    const own = {
      ...(isShared(cargo.target_directory) && { CARGO_TARGET_DIR: escapePlaceholders(join(earlier.copy, "target")) }),
      ...(isShared(cargo.build_directory) && { CARGO_BUILD_BUILD_DIR: "{workspace-root}/target" }),
      ...(isShared(env.UV_PROJECT_ENVIRONMENT) && { UV_PROJECT_ENVIRONMENT: ".venv" }),
    };
    return { ...command, env: { ...command.env, ...own } };
  }

  const builds = await Promise.all(earlier.builds.map((step) => step && moved(step, true)));
  return { ...(await moved(column, column.inheritEnv)), build: builds[0], earlier: { ...earlier, builds } };
}

/** Only cargo knows what its variables and all its files of settings come to. */
async function cargoMetadata(
  manifest: string,
  cwd: string,
  env: Record<string, string>,
): Promise<{ target_directory?: string; build_directory?: string }> {
  const args = ["metadata", "--no-deps", "--offline", "--format-version=1", "--manifest-path", manifest];
  const options = { cwd, env, extendEnv: false, timeout: CARGO_TIMEOUT_MS, stdin: "ignore", reject: false } as const;
  const { failed, stdout } = await execa("cargo", args, options);
  return failed ? {} : JSON.parse(stdout);
}
