// Lists the mutants of a server, and makes copies of it that hold some.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { INSTALLED, PYTHON, SERVERS } from "./servers.mjs";

const PYTHON_MUTATOR = fileURLToPath(new URL("python_mutants.py", import.meta.url));

/** Each is `{ id, server, file, start, end, replacement, original }`. The id is its place and its operator. */
export async function mutantsOf(name) {
  const server = SERVERS[name];
  const mutants = [];
  for (const file of server.files) {
    const path = join(server.home(), file);
    const text = readFileSync(path, "utf8");
    const lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
    const found = server.language === "python" ? pythonMutants(path, server) : await strykerMutants(path, text, server);

    for (const { location, mutatorName, replacement } of found) {
      const [start, end] = [location.start, location.end].map(({ line, column }) => lineStarts[line] + column);
      const place = `${name}/${file.split("/").at(-1)}:${location.start.line + 1}:${location.start.column + 1} ${mutatorName}`;
      const before = mutants.filter((other) => other.place === place).length;
      const id = before > 0 ? `${place} ${before + 1}` : place;
      mutants.push({ id, place, server: name, file, start, end, replacement, original: text.slice(start, end) });
    }
  }
  return mutants;
}

function pythonMutants(path, { notServing }) {
  return JSON.parse(execFileSync(PYTHON, [PYTHON_MUTATOR, path, ...notServing], { encoding: "utf8" }));
}

async function strykerMutants(name, content, { notServing }) {
  const main = createRequire(join(INSTALLED, "package.json")).resolve("@stryker-mutator/instrumenter");
  const { Instrumenter } = await import(pathToFileURL(main));
  const silent = { debug() {}, info() {}, warn() {}, isDebugEnabled: () => false };
  const shouldIgnore = (path) => (isLeftOut(path, notServing) ? "left out" : undefined);
  const options = { plugins: null, excludedMutations: [], ignorers: [{ shouldIgnore }] };
  const { mutants } = await new Instrumenter(silent).instrument([{ name, content, mutate: true }], options);

  // Stryker swaps nodes of the tree. In text, the new one needs brackets to bind as the old one did.
  return mutants
    .filter(({ status }) => status !== "Ignored")
    .map((mutant) =>
      mutant.mutatorName === "LogicalOperator" ? { ...mutant, replacement: `(${mutant.replacement})` } : mutant,
    );
}

/** Start-up, listings, logging and the wording of errors, which no comparison looks at by default. */
function isLeftOut(path, notServing) {
  const { node } = path;
  if (path.isFunction() && notServing.includes((node.id ?? node.key)?.name)) return true;
  if (path.isCallExpression() && node.callee.object?.name === "console") return true;
  if (path.isNewExpression() && node.callee.name === "Error") return true;
  if (path.isCallExpression() && node.arguments[0]?.name === "ListToolsRequestSchema") return true;
  // A tool's name and listing come before its handler.
  if (path.listKey === "arguments" && path.key < 2 && path.parent.callee.property?.name === "registerTool") return true;
  if (!path.parentPath?.isProgram()) return false;
  // At the top level, only declarations of functions and the handlers of tools serve calls.
  const declared = node.declaration ?? node;
  const isFunction =
    /^(Function|Class)Declaration$/.test(declared.type) || /Function/.test(declared.declarations?.[0].init?.type);
  return !isFunction && node.expression?.callee?.property?.name !== "registerTool";
}

export function overlap(a, b) {
  return a.file === b.file && a.start < b.end && b.start < a.end;
}

/** Copies the server to `folder` with these mutants in it, and gives its entry for a registry. */
export function entryWith(name, mutants, { id, folder, scratch }) {
  const server = SERVERS[name];
  mkdirSync(folder, { recursive: true });
  const copy = server.copyTo(folder);
  for (const { file, start, end, replacement } of mutants.toSorted((a, b) => b.start - a.start)) {
    const text = readFileSync(join(copy, file), "utf8");
    writeFileSync(join(copy, file), text.slice(0, start) + replacement + text.slice(end));
  }
  server.build?.(copy);
  return { id, cwd: folder, ...server.entry(scratch) };
}
