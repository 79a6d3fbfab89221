// Bundles the command and the library into dist/. With --release it starts afresh, and adds types and licences.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { replaceFile } from "./replace-file.mjs";
import { writeTypes } from "./write-types.mjs";

const root = fileURLToPath(new URL("../", import.meta.url));
const isRelease = process.argv.includes("--release");
// Few runs need these, so they gain nothing from being bundled.
const LOADED_ON_DEMAND = [
  "@modelcontextprotocol/*",
  "@peculiar/x509",
  "openapi-sampler",
  "ajv",
  "fast-check",
  "https-proxy-agent",
  "istanbul-*",
  "jiti",
  "listr2",
  "proper-lockfile",
];

// esbuild makes a chunk for each set of lazy modules that share code: 80 files for one run, at a millisecond each.
// Where every lazy module seems to need the whole runner, which is loaded by then anyway, the runner stays one chunk.
const oneRunnerChunk = {
  name: "one-runner-chunk",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) =>
      kind === "dynamic-import" ? { namespace: "lazy", path: relative(root, join(resolveDir, path)) } : undefined,
    );
    onLoad({ namespace: "lazy", filter: /./ }, ({ path }) => ({
      contents: `import "./src/commands/test/test.ts"; export * from ${JSON.stringify(join(root, path))};`,
      resolveDir: root,
    }));
  },
};

await import("./generate-validators.mjs");
await import("./generate-dashboard.mjs");
const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // The `main` of jsonc-parser loads its parts in a way that no bundler can follow.
  mainFields: ["module", "main"],
  // Its build for Node reads an environment variable for each token, and cannot be tree-shaken.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  // Where node_modules is a link, its target would be written into the bundle.
  preserveSymlinks: true,
  external: LOADED_ON_DEMAND,
  plugins: [oneRunnerChunk],
  // Bundled CommonJS packages call `require` for Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  metafile: true,
  write: false,
});

if (isRelease) rmSync(join(root, "dist"), { recursive: true, force: true });
const chunksFirst = outputFiles.toSorted((a, b) => b.path.length - a.path.length);
for (const { path, contents } of chunksFirst) replaceFile(path, contents, path.endsWith("cli.js") ? 0o755 : 0o644);
if (isRelease) {
  writeTypes(root);
  replaceFile(join(root, "dist/LICENSES.txt"), licences());
}

function licences() {
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  );
  const notices = [...new Set(folders)].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
    const file = readdirSync(join(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(root, folder, file), "utf8").trim() : ""}\n`;
  });
  return ["These packages are bundled here.\n", ...notices].join("\n----\n\n");
}
