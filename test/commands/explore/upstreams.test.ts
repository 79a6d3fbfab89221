import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { runExplore, runMatrix } from "../../../src/index.ts";
import { project, ROOT } from "../../support/cli.ts";

// It fails whatever its API says, so only what it sends can tell two of them apart.
const SERVER = `import { randomBytes } from "node:crypto";
  import { flags, serve } from "${pathToFileURL(ROOT)}/fixtures/servers/lib/serve.mjs";
  const isPort = flags.mode === "port";
  const post = (body) => fetch(process.env.API + "/issues", {
    method: "POST",
    headers: isPort ? {} : { "idempotency-key": randomBytes(12).toString("base64url") },
    body: JSON.stringify(body),
  }).catch(() => ({}));
  async function create({ notify }) {
    const body = isPort && !notify ? {} : { notify };
    if ((await post(body)).status === 500 && isPort) await post(body);
    return { content: [], isError: true };
  }
  serve({
    tools: { create },
    schemas: { create: { properties: { notify: { type: "boolean" } } } },
  });`;

function registry(...modes) {
  const entry = (mode, at) => ({
    id: `${mode}${at}`,
    command: process.execPath,
    args: ["server.mjs", "--mode", mode],
    env: { API: "${upstream}" },
  });
  return { version: 1, implementations: modes.map(entry) };
}

test("requests are compared where both servers fail, under varied replies, and are saved with those replies", async () => {
  const cwd = project({ "server.mjs": SERVER }).dir;
  const options = { cwd, tools: ["create"], seed: 1, runs: 4, budgetMs: 600_000, timeoutMs: 30_000 };
  const config = registry("right", "port");
  const { cases, causes } = await runExplore({ ...options, config, save: "found.yaml" });
  expect(causes.map(({ path }) => path.replace(/\[.\]/, "")).sort()).toEqual([
    "sent",
    "sent.body.notify",
    'sent.headers["idempotency-key"]',
  ]);
  expect(cases.at(-1).name).toBe("{} when the API replies with 500 once");

  const copies = registry("right", "right");
  const [failing, passing, explored] = await Promise.all([
    runMatrix({ cwd, config, specs: ["found.yaml"] }),
    runMatrix({ cwd, config: copies, specs: ["found.yaml"] }),
    runExplore({ ...options, config: copies }),
  ]);
  expect([failing.causes.length, passing.exitCode, explored.exitCode]).toEqual([3, 0, 0]);
  expect(explored.exploration.noise.map(({ path }) => path)).toEqual(['sent[0].headers["idempotency-key"]']);
});

test("a header that differs is one cause, which names every tool that sends it and no other", async () => {
  const server = `import { flags, serve } from "${pathToFileURL(ROOT)}/fixtures/servers/lib/serve.mjs";
    const tool = (path, version) => async () => {
      await fetch(process.env.API + path, { headers: { "api-version": version } }).catch(() => {});
      return { content: [] };
    };
    const version = flags.mode === "port" ? "2" : "1";
    serve({ tools: { users: tool("/users", version), pages: tool("/pages", version), self: tool("/self", "1") } });`;
  const { causes, cases } = await runExplore({
    cwd: project({ "server.mjs": server }).dir,
    config: registry("right", "port"),
    ...{ tools: ["users", "pages", "self"], seed: 1, runs: 2, budgetMs: 600_000, timeoutMs: 30_000 },
  });
  expect(cases.map(({ id }) => id)).toEqual(["users/{}", "pages/{}"]);
  expect(causes.map(({ cases }) => cases)).toEqual([["users/{}", "pages/{}"]]);
});

test("a token with fewer digits at each start is not taken for a store that grows", async () => {
  const counted = `import fs from "node:fs";
    fs.appendFileSync("starts-" + flags.mode, ".");
    const key = "k".repeat(fs.statSync("starts-" + flags.mode).size).padEnd(6, "1") + "-token-key";`;
  const server = SERVER.replace('randomBytes(12).toString("base64url")', "key").replace(
    "const isPort",
    `${counted}\nconst isPort`,
  );
  const options = { tools: ["create"], seed: 1, runs: 4, budgetMs: 600_000, timeoutMs: 30_000 };
  const cwd = project({ "server.mjs": server }).dir;
  const { causes } = await runExplore({ ...options, cwd, config: registry("right", "port") });
  expect(causes.map(({ path }) => path)).toContain("sent[0].body.notify");
});
