import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { globSync } from "tinyglobby";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT } from "../../support/cli.ts";
import { EXAMPLES, echoes, lend, SERVER } from "../library/support.ts";
import { expectLibraryToWork, expectToInstall, INSTALL_MS, pack, testWithRegistry } from "./support.ts";

// The tarball is unpacked beside only its declared dependencies, so that no registry is needed.
const dir = realpathSync(mkdtempSync(join(tmpdir(), "rigor-pack-")));
const app = join(dir, "app");
const installed = join(app, "node_modules/mcp-rigor");
const read = (file) => readFileSync(join(installed, file), "utf8");
const filesOf = (pattern) => globSync(pattern, { cwd: installed, dot: true }).sort();
const node = (args) => execa(process.execPath, args, { cwd: app, reject: false, all: true });
const rigor = (...args) => node([join(installed, JSON.parse(read("package.json")).bin["mcp-rigor"]), ...args]);

function write(name, content) {
  mkdirSync(dirname(join(app, name)), { recursive: true });
  writeFileSync(join(app, name), typeof content === "string" ? content : JSON.stringify(content));
}

let tarball: string;

beforeAll(async () => {
  tarball = await pack(dir);
  mkdirSync(installed, { recursive: true });
  await execa("tar", ["-xzf", "-", "--strip-components=1"], { cwd: installed, inputFile: tarball });
  lend(app, Object.keys(JSON.parse(read("package.json")).dependencies));
  write("package.json", { type: "module" });
});
afterAll(() => rmSync(dir, { recursive: true, force: true }));

testWithRegistry("npm installs the tarball", () => expectToInstall(tarball), INSTALL_MS);

test("it holds only what users need, and no path of this machine", () => {
  const wanted = [
    /^(package\.json|README\.md|LICENSE)$/,
    /^dist\/(cli\.js|index\.js|LICENSES\.txt|chunks\/[\w-]+\.js|types\/.+\.d\.ts)$/,
    /^(schemas\/\w+\.schema\.json|specs\/core\/.+)$/,
    /^src\/(coverage\/probes\/(flush\.go|rustc\.sh)|preloads\/[\w/-]+\.(cjs|py))$/,
  ];
  const files = filesOf("**");
  expect(files.filter((file) => !wanted.some((pattern) => pattern.test(file)))).toEqual([]);
  expect(filesOf("src/preloads/**")).toEqual(globSync("src/preloads/**/*.{cjs,py}", { cwd: ROOT }).sort());
  expect(filesOf("specs/core/**")).toEqual(globSync("specs/core/**", { cwd: ROOT, dot: true }).sort());
  expect(files.filter((file) => [dir, ROOT].some((path) => read(file).includes(path)))).toEqual([]);
  expect(read("dist/LICENSES.txt")).toMatch(/^chokidar \d.*^commander \d.*^yaml \d/ms);
  if (process.platform !== "win32") expect(statSync(join(installed, "dist/cli.js")).mode & 0o111).toBe(0o111);
});

test("every part that loads on demand can be loaded", async () => {
  const chunks = filesOf("dist/chunks/*.js");
  const later = chunks.flatMap((file) => [...read(file).matchAll(/\bawait import\("([^.][^"]*)"\)/g)]);
  const paths = [...chunks.map((file) => `./node_modules/mcp-rigor/${file}`), ...later.map(([, name]) => name)];
  write("load.js", `for (const path of ${JSON.stringify(paths)}) await import(path); console.log("loaded");`);
  expect((await node(["load.js"])).all).toBe("loaded");
});

test("the library runs the core specs", () => expectLibraryToWork(app));

test("the command takes the core specs and another package's in the same way", async () => {
  write("node_modules/@acme/echo-specs/package.json", { name: "@acme/echo-specs", "mcp-rigor": { specs: "cases" } });
  write("node_modules/@acme/echo-specs/cases/echo.yaml", echoes("from a pack")[0]);
  write(
    "registry.ts",
    `import { defineConfig } from "mcp-rigor";
    export default defineConfig({
      specs: ["pack:core", "pack:@acme/echo-specs"],
      implementations: [{ id: "plain", command: "node", args: [${JSON.stringify(SERVER)}] }],
    });`,
  );
  const listed = JSON.parse((await rigor("list-tools", "--config", "registry.ts", "--json")).stdout);
  expect(listed.map(({ name }) => name)).toEqual(expect.arrayContaining(["read_file", "bash", "echo"]));
  const { exitCode, all } = await rigor("test", "--config", "registry.ts", "-t", "echo");
  expect(exitCode, all).toBe(0);
  expect(readFileSync(join(app, "test-results/junit.xml"), "utf8")).toContain("from a pack");
});

const tsc = (...args) =>
  node([join(ROOT, "node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "--target", "es2022", ...args]);

test.for(["nodenext", "preserve"])("the types stand alone and catch mistakes, with module %s", async (module) => {
  write(
    "consumer.ts",
    `import { defineSpecs, runMatrix, type RunResult } from "mcp-rigor";
    const result: RunResult = await runMatrix({ specs: [defineSpecs({ tools: [{ name: "echo" }] })] });
    export const parity: "agree" | "diverge" | "not-compared" = result.cases[0].parity;
    // @ts-expect-error
    await runMatrix({ config: { implementations: [{ id: "a", comand: "x" }] } });
    // @ts-expect-error
    result.cases[0].cells.a.statuss;`,
  );
  expect((await tsc("--module", module, "consumer.ts")).all).toBe("");
});

test("the manual's examples fit the types", async () => {
  lend(dir, ["vitest", "zod", "@types/node", "@modelcontextprotocol/server"]);
  const second = `import { McpServer } from "@modelcontextprotocol/server";
    import { serveStdio } from "@modelcontextprotocol/server/stdio";
    import type { Serve } from "mcp-rigor";
    export const serve: Serve = (transport) => serveStdio(() => new McpServer({ name: "a", version: "1" }), { transport });`;
  const sources = [...EXAMPLES.map(({ code }) => code), second];
  for (const [index, code] of sources.entries()) write(`example-${index}.ts`, code);
  const files = sources.map((_, index) => `example-${index}.ts`);
  expect((await tsc("--module", "nodenext", "--skipLibCheck", "--types", "node", ...files)).all).toBe("");
});
