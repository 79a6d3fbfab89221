// Installs the dependencies of a fresh clone, so that `npm start` and `npm test` need no step before them.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const root = new URL("../", import.meta.url);
const read = (path) => JSON.parse(readFileSync(new URL(path, root), "utf8"));
const { dependencies, devDependencies } = read("package.json");
const { packages } = read("package-lock.json");

function isInstalled(name) {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(new URL(manifest, root)) && read(manifest).version === packages[`node_modules/${name}`]?.version;
}

if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  const { status } = spawnSync("npm ci --include=dev --no-audit --no-fund", {
    cwd: root,
    shell: true,
    stdio: "inherit",
  });
  process.exitCode = status ?? 1;
}
