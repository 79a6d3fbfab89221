import { cpSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { ROOT } from "../../support/cli.ts";

const NOT_COMMITTED = /^(\.git|\.ci|\.venv|node_modules|dist|generated|target|bin|test-results|__pycache__|.*\.tgz)$/;

/** What a clone would hold. Packing rebuilds dist/, which other tests are running from the checkout. */
export function copyCheckout(to) {
  cpSync(ROOT, to, { recursive: true, filter: (path) => path === ROOT || !NOT_COMMITTED.test(basename(path)) });
}

/** As a user would run it, without the settings of an npm that runs these tests. */
export function npm(args, cwd) {
  const own = ["npm_config_local_prefix", "npm_config_prefix", "npm_config_ignore_scripts"];
  const env = Object.fromEntries(own.map((name) => [name, undefined]));
  return execa("npm", args, { cwd, env: { ...env, NODE_EXTRA_CA_CERTS: process.env.CERTIFICATES_FOR_NPM } });
}

/** Gives the tarball's path. */
export async function pack(dir) {
  copyCheckout(join(dir, "copy"));
  symlinkSync(join(ROOT, "node_modules"), join(dir, "copy/node_modules"), "junction");
  const { stdout } = await npm(["pack", "--pack-destination", dir], join(dir, "copy"));
  return join(dir, stdout.trim().split("\n").at(-1));
}

export const PORT = `port=node ${JSON.stringify(join(ROOT, "fixtures/buggy-port/server.mjs"))} --root \${sandbox}`;

/** The library runs a case of the core specs in the project where the package is installed. */
export async function expectLibraryToWork(cwd) {
  const options = { servers: [PORT], specs: ["pack:core"], tools: ["write_file"], shard: { index: 1, count: 4 } };
  const code = `import { runMatrix } from "mcp-rigor";
    console.log(JSON.stringify((await runMatrix(${JSON.stringify(options)})).summary));`;
  const { stdout } = await execa(process.execPath, ["--input-type=module", "-e", code], { cwd });
  expect(JSON.parse(stdout).passed).toBeGreaterThan(0);
}
