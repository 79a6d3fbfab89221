import { expect, test } from "vitest";
import { runMatrix, runMerge } from "../../src/index.ts";
import { caller, run } from "../engine/upstreams/support.ts";
import { inProcess } from "../support/in-process.ts";

inProcess();

const get = (name, path = `/${name}`, more = {}) => ({ name, input: { all: [{ path }] }, ...more });
const route = (match, json) => ({ match, reply: { json } });
const openapi = (example) => ({
  openapi: "3.0.0",
  paths: { "/described": { get: { responses: { 200: { content: { "application/json": { example } } } } } } },
});

test("a recording is out of date for the cases whose replies or files have changed, and for no other", async () => {
  const routes = [route("GET /changed", 20), route("GET /kept", 1), route("GET /removed", 1), route("GET /wide/*", 1)];
  const { folder } = await run(
    { implementations: [caller("a")], upstreams: { api: { routes: "routes.yaml", openapi: "api.json" } } },
    [
      ...["changed", "kept", "removed", "described"].map((name) => get(name)),
      get("shadowed", "/wide/one"),
      get("beside", "/wide/two"),
      get("overridden", "/changed", { upstream: [route("GET /changed", 5)] }),
      get("fixture", "/kept", { fixture: "../tree" }),
    ],
    { files: { "routes.yaml": routes, "api.json": openapi(20), "tree/note": "one" }, outputDir: "recorded" },
  );
  const outdated = async () => {
    const { cases } = await runMatrix({ cwd: folder.dir, against: "recorded" });
    return cases.filter(({ cells }) => cells["a@recorded"].reason === "not-recorded").map(({ name }) => name);
  };
  expect(await outdated()).toEqual([]);

  folder.write("routes.yaml", [route("GET /wide/one", 2), route("GET /changed", -20), routes[1], routes[3]]);
  expect(await outdated()).toEqual(["changed", "removed", "shadowed"]);

  folder.write("routes.yaml", routes);
  folder.write("api.json", openapi(-20));
  folder.write("tree/note", "two");
  expect(await outdated()).toEqual(["described", "fixture"]);
});

test("and for those that a mock answered, once its file has changed", async () => {
  const mock = (text) =>
    `require("node:http").createServer((_, out) => out.end("${text}")).listen(process.argv[2], "127.0.0.1");`;
  const { folder } = await run(
    { implementations: [caller("a")], upstreams: { api: { command: "node mock.cjs ${port}" } } },
    [get("mocked")],
    { files: { "mock.cjs": mock("20") }, outputDir: "recorded" },
  );
  folder.write("mock.cjs", mock("-20"));
  const { cases, exitCode } = await runMatrix({ cwd: folder.dir, against: "recorded" });
  expect(cases[0].cells["a@recorded"].message).toContain("reply to it has changed");
  expect(exitCode).not.toBe(0);

  await runMatrix({ cwd: folder.dir, outputDir: "later" });
  await expect(runMerge({ cwd: folder.dir, files: ["recorded", "later"] })).rejects.toThrow("had other replies");
});
