// Bundles one entry point into dist/, so that a start reads one file instead of hundreds.
import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const ENTRIES = ["server", "server-v1"];

const [entry, ...extra] = process.argv.slice(2);
if (!ENTRIES.includes(entry) || extra.length > 0) {
  console.error(`Usage: node build.mjs ${ENTRIES.join("|")}`);
  process.exit(2);
}

const outfile = fileURLToPath(new URL(`dist/${entry}.mjs`, import.meta.url));
const { outputFiles } = await build({
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: [`src/${entry}.ts`],
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  outfile,
  sourcemap: true, // For --coverage.
  sourcesContent: false,
  write: false,
});

// Another run may be starting the server right now, and must never see half a file.
await mkdir(dirname(outfile), { recursive: true });
for (const { path, contents } of outputFiles) {
  const draft = `${path}.${process.pid}.tmp`;
  await writeFile(draft, contents);
  await rename(draft, path);
}
