import { posix } from "node:path";
import { expect, test } from "vitest";
import { sentArguments } from "../../../src/search/values/input.ts";
import { inputsFor, shrink, spaceFor } from "../../search/support.ts";
import { inProcess } from "../../support/in-process.ts";
import { BOOLEAN, INTEGER, object, STRING, servers } from "./support.ts";

inProcess();

const isInside = (path) =>
  typeof path === "string" && `${posix.resolve("/box", path.replace("${sandbox}", "/box"))}/`.startsWith("/box/");
const caseWith = (input, more = {}) => ({
  steps: [
    { action: { kind: "request", method: "tools/call", params: { arguments: input } }, expect: { status: "success" } },
  ],
  ...more,
});

test.each([
  ["path", STRING],
  ["outputDir", STRING],
  ["file_name", STRING],
  ["destination", {}],
  ["cwd", { anyOf: [STRING, { type: "null" }], default: "." }],
  ["where", { ...STRING, description: "The absolute path of the report" }],
  ["where", { ...STRING, format: "file-path" }],
])("the argument %s is always sent, and always inside the sandbox", async (name, schema) => {
  const { sent } = await inputsFor(object({ n: INTEGER }, { [name]: schema }), { runs: 120 });
  expect(sent).toHaveLength(120);
  expect(sent.filter((one) => !isInside(one[name]))).toEqual([]);
});

test("paths in lists and nested objects stay inside, while shrinking too", async () => {
  const list = (items) => ({ type: "array", items });
  const { operation, all } = await inputsFor(object({ paths: list(STRING), edits: list(object({ file: STRING })) }));
  const tried = [...all];
  for (const input of all.slice(-5)) await shrink(input, operation, async (one) => tried.push(one) % 3 === 0);
  const paths = tried
    .map(sentArguments)
    .flatMap(({ paths, edits }) => [
      ...paths,
      ...(Array.isArray(edits) ? edits.flatMap((edit) => edit?.file ?? []) : []),
    ]);
  expect(paths.length).toBeGreaterThan(500);
  expect(paths.filter((path) => !isInside(path))).toEqual([]);
});

test.each([
  "/etc",
  "../a.txt",
  "${sandbox}/..",
  "${sandbox}/a/../../b",
  "${sandbox}x",
  "${sandbox}/..\\b",
  "~",
  null,
  1,
])("%j is not admitted as a path", async (path) => {
  const space = await spaceFor(object({ path: {} }));
  expect(space.admits({ arguments: { path: "${sandbox}/a" } })).toBe(true);
  expect(space.admits({ arguments: { path } })).toBe(false);
});

test("an argument that only one implementation describes as a path is one for all", async () => {
  const schemas = [object({ to: STRING }), object({ to: { ...STRING, description: "Path to the copy" } })];
  const { sent } = await inputsFor(undefined, { schemas });
  expect(sent.length).toBeGreaterThan(10);
  expect(sent.filter(({ to }) => !isInside(to))).toEqual([]);
});

test("a case's relative path is moved into the sandbox, and a case that leads out is not varied", async () => {
  const link = { files: { out: { kind: "symlink", target: "../.." } } };
  const cases = [
    caseWith({ path: "a" }),
    caseWith({ path: "/tmp" }),
    caseWith({ path: "../a" }),
    caseWith({ path: "out" }, link),
  ];
  const { seeds } = await spaceFor(object({ path: STRING }), { cases });
  expect(seeds.map((seed) => seed.arguments)).toEqual([{ path: "${sandbox}/a" }]);
});

test("addresses name no real host", async () => {
  const { sent } = await inputsFor(object({ url: STRING, host: STRING, peer: { ...STRING, format: "ipv4" } }));
  expect(sent.length).toBeGreaterThan(20);
  for (const { url, host, peer } of sent) {
    expect(`${new URL(url).hostname} ${host} ${peer}`).toMatch(
      /^\S+\.invalid \S+\.invalid (192\.0\.2|203\.0\.113)\.\d+$/i,
    );
  }
});

test("a tool that writes gets no free text that reads as a way out", async () => {
  const space = await spaceFor(object({ name: STRING }), { writes: true });
  expect(["a/b", "/", "../a", "~/a", "C:\\a"].map((name) => space.admits({ arguments: { name } }))).toEqual([
    true,
    ...Array(4).fill(false),
  ]);
});

test("hints hold for every input: varied cases and invalid ones too", async () => {
  const hints = { dry: { const: true }, n: { minimum: 0, maximum: 9, type: "integer" }, path: { enum: ["$.a"] } };
  const cases = [caseWith({ text: "own", n: 1, dry: false })];
  const schema = object({ text: STRING, n: INTEGER }, { dry: BOOLEAN, path: STRING });
  const { sent, invalid } = await inputsFor(schema, { hints, cases });
  expect([sent[0].text, invalid.length > 0]).toEqual(["own", true]);
  const keeps = ({ dry, n, path }) => dry === true && path === "$.a" && /^-?\d(\.0)?$/.test(n.text ?? n);
  expect(sent.filter((one) => !keeps(one))).toEqual([]);
});

test("only tools that every implementation marks read-only are called, unless they are named", async () => {
  const tool = { input: object({ n: INTEGER }), run: "({ n }) => `${n}`" };
  const folder = servers({
    a: { look: tool, doubtful: tool, erase: { ...tool, annotations: {} } },
    b: {
      look: tool,
      doubtful: { ...tool, annotations: { readOnlyHint: "true" } },
      erase: { ...tool, annotations: {} },
    },
  });
  const called = () => [...new Set([...folder.calls("a"), ...folder.calls("b")].map(({ name }) => name))];
  const { exitCode, stdout } = await folder.explore("--runs", "5");
  expect([exitCode, called()]).toEqual([0, ["look"]]);
  expect(stdout).toContain("doubtful: not marked readOnlyHint by b;");
  expect(stdout).toContain("erase: not marked readOnlyHint;");
  await folder.explore("--runs", "5", "-t", "erase");
  expect(called()).toEqual(["look", "erase"]);
});

test("the registry's hint wins over a spec's, and a misspelt one stops the run before any call", async () => {
  const byId = { a: { send: { input: object({ text: STRING, mode: STRING }), run: "({ text }) => `${text}`" } } };
  const files = { "specs/hints.yaml": { explore: { send: { mode: "live", text: { maxLength: 2 } } } } };
  const folder = servers(byId, { explore: { send: { mode: "dry" } }, files });
  expect((await folder.explore("--runs", "20")).exitCode).toBe(0);
  const inputs = folder.calls("a").map((call) => call.arguments);
  expect(
    inputs.filter(({ mode, text }) => mode !== "dry" || (typeof text === "string" && [...text].length > 2)),
  ).toEqual([]);

  const misspelt = servers(byId, { explore: { send: { mdoe: "dry" } } });
  const { exitCode, stderr } = await misspelt.explore();
  expect([exitCode, misspelt.calls("a")]).toEqual([2, []]);
  expect(stderr).toContain('Did you mean "mode"?');
});
