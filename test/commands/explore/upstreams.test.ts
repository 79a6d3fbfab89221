import { spawnSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { runExplore, runMatrix } from "../../../src/index.ts";
import { project, ROOT } from "../../support/cli.ts";
import { inProcess } from "../../support/in-process.ts";
import { testNeeding } from "../../support/needs.ts";

inProcess();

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
  expect(cases.at(-1).name).toMatch(/^\{\} when the API replies with 500\b/);

  const copies = registry("right", "right");
  const [failing, passing, explored] = await Promise.all([
    runMatrix({ cwd, config, specs: ["found.yaml"] }),
    runMatrix({ cwd, config: copies, specs: ["found.yaml"] }),
    runExplore({ ...options, config: copies }),
  ]);
  expect([failing.causes.length, passing.exitCode]).toEqual([3, 0]);
  // Copies show no difference, but a tool that never succeeds is no pass.
  expect(explored).toMatchObject({ exitCode: 4, cases: [], gaps: [{ subject: "create", reason: "never-succeeded" }] });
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
  expect(cases.map(({ id }) => id).sort()).toEqual(["pages/{}", "users/{}"]);
  expect(causes.map(({ cases }) => cases.toSorted())).toEqual([["pages/{}", "users/{}"]]);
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

// No route says what its API replies. Each tool of the port has one mistake, in what it does with a reply.
const READER = `import { z } from "${pathToFileURL(ROOT)}/node_modules/zod/index.js";
  import { z as zod3 } from "${pathToFileURL(ROOT)}/node_modules/zod/v3/index.js";
  import { flags, serve } from "${pathToFileURL(ROOT)}/fixtures/servers/lib/serve.mjs";
  const isPort = flags.mode === "port";
  async function get(url) {
    const response = await fetch(url.startsWith("http") ? url : process.env.API + url);
    if (!response.ok) throw new Error(response.status === 409 && !isPort && url === "/me" ? "Busy." : "Refused.");
    return response;
  }
  let account, everyone;
  const json = async (url) => (await get(url)).json();
  const Build = z.object({ number: z.number(), state: z.enum(["passed", "failed"]), note: z.string().optional() });
  const tools = {
    async build() {
      const { data } = Build.safeParse(await json("/build"));
      if (!data) throw new Error("Unreadable.");
      return \`\${data.number} \${data.state === "failed" && isPort ? "passed" : data.state}\`;
    },
    async mail() {
      const subjects = [];
      for (let url = "/mail"; url; ) {
        const page = await json(url);
        subjects.push(...page.value.map((one) => one.from.name.toUpperCase()));
        url = !isPort && page["@odata.nextLink"];
      }
      return subjects.join();
    },
    async column({ tableId }) {
      const table = (await json("/tables")).tables.find(({ id }) => id === tableId);
      if (!table) throw new Error("No such table.");
      const { title } = await json("/columns/" + table.primary);
      return isPort ? title.slice(0, 100) : title.trimEnd() && title;
    },
    async download() {
      const response = await get("/file");
      return Buffer.from(isPort ? await response.text() : await response.arrayBuffer()).toString("base64");
    },
    async boards() {
      account ??= await json("/account");
      if (!account.id) throw new Error("No account.");
      return (await json("/accounts/" + account.id + "/boards")).boards.map(({ title }) => title).join();
    },
    async people() {
      everyone ??= (await json("/people")).people.map(({ name }) => name.toUpperCase());
      return everyone.join();
    },
    async open_items() {
      const { err, projects } = await json("/projects");
      const project = err === 0 && projects.find(({ phase }) => phase === "enabled");
      if (!project) throw new Error("No project.");
      return (await json("/items")).items.map(({ title }) => title).join();
    },
    async ping({ name }) {
      await fetch(process.env.API + "/ping/" + encodeURIComponent(name));
      return "Done.";
    },
    async updates() {
      const { plugins } = await json("/plugins");
      return plugins.filter((one) => one.hasUpdate).map((one) => (isPort ? one.shortName : one.longName ?? one.shortName)).join();
    },
    async find({ query = "" }) {
      const names = (await json("/metrics")).metrics.map(({ name }) => name);
      return names.filter((name) => (isPort ? name : name.toLowerCase()).includes(query.toLowerCase())).join();
    },
    async log({ tail = 100 }) {
      const lines = (await (await get("/log")).text()).trim().split("\\n");
      return (isPort ? lines.slice(0, tail) : lines.slice(Math.max(0, lines.length - tail))).join();
    },
    async start() {
      const response = await get("/start");
      const location = response.headers.get("location");
      return "Queued as " + (isPort ? location : location.replace(/\\/$/, "")).split("/").at(-1);
    },
    async events() {
      let [cursor, pages] = [undefined, 0];
      do cursor = (await json("/events?cursor=" + cursor)).next_cursor;
      while (cursor && ++pages < (isPort ? 6 : 5));
      return pages + " pages";
    },
    async note() {
      const { body } = await json("/note");
      return isPort ? body.replace("<em>", "*") : body.replaceAll("<em>", "*");
    },
    async level() {
      const { count } = await json("/level");
      return count.toFixed() && (isPort ? count < 37 : count <= 37) ? "It is low." : "It is high.";
    },
    async repositories() {
      const List = zod3.object({ items: zod3.array(zod3.object({ stars: zod3.number(), fork: zod3.boolean() })) });
      const { data } = List.safeParse({ items: await json("/repositories") });
      if (!data) throw new Error("Unreadable.");
      return data.items.length + " repositories";
    },
    async move({ previous_path }) {
      const isGiven = isPort ? previous_path !== undefined : previous_path;
      return "Moved as " + (await json(isGiven ? "/move?from=" + encodeURIComponent(previous_path) : "/move")).id;
    },
    async members() {
      const query = "{ team { members { nodes { ...Person } } } } fragment Person on User { shown: displayName }";
      const response = await fetch(process.env.API + "/graphql", {
        ...{ method: "POST", headers: { "content-type": "application/json" } },
        body: JSON.stringify({ query }),
      });
      // Without the reply's own spaces, the probe cannot tell what is read.
      const { data } = JSON.parse((await response.text()).replace(/[\\t\\r]/g, ""));
      if (!data?.team?.members?.nodes?.[0]?.shown) throw new Error("Unreadable.");
      return data.team.members.nodes.map(({ shown }) => (isPort ? shown.slice(0, 100) : shown)).join();
    },
    me: async () => "You are " + (await json("/me")).login,
  };
  const caught = (tool) => (input) => tool(input).catch((error) => ({ content: [{ type: "text", text: error.message }], isError: true }));
  serve({
    tools: Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, caught(tool)])),
    schemas: {
      column: { properties: { tableId: { type: "string" } }, required: ["tableId"] },
      find: { properties: { query: { type: "string" } } },
      log: { properties: { tail: { type: "integer", minimum: 1 } } },
      move: { properties: { previous_path: { type: "string" } } },
      ping: { properties: { name: { type: "string" } }, required: ["name"] },
    },
  });`;
const QUICK = { seed: 1, runs: 2, budgetMs: 600_000, timeoutMs: 30_000 };
const repliesIn = (file) =>
  Object.fromEntries(parse(file).tools.map(({ name, testCases }) => [name, testCases.map(({ upstream }) => upstream)]));

test("replies are learnt from what a server reads, and each mistake is saved with the smallest that shows it", async () => {
  const { dir: cwd, read } = project({ "server.mjs": READER });
  const options = { ...QUICK, cwd, tools: ["build", "mail", "column", "download", "me"] };
  const config = registry("right", "port");
  const { exploration, cases } = await runExplore({ ...options, config, save: "found.yaml" });
  expect(exploration.tools.filter(({ compared }) => compared)).toHaveLength(5);
  expect([...new Set(cases.map(({ tool }) => tool))].sort()).toEqual(options.tools.toSorted());
  expect(cases.map(({ steps }) => steps[0].upstream)).toContain('[{"match":"*","reply":{"status":409}}]');
  const saved = repliesIn(read("found.yaml"));
  expect(saved.build).toEqual([[{ match: "GET /build", reply: { json: { number: 18, state: "failed" } } }]]);
  expect(saved.me).toEqual([[{ match: "*", reply: { status: 409 } }]]);
  expect(saved.download).toEqual([[{ match: "GET /file", reply: { base64: "0M8R4KGxGuEA/w==" } }]]);
  expect(JSON.stringify(saved.mail)).toContain('"@odata.nextLink":"${upstream}/mail?page=2');

  const copies = registry("right", "right");
  const [failing, passing, explored] = await Promise.all([
    runMatrix({ cwd, config, specs: ["found.yaml"] }),
    runMatrix({ cwd, config: copies, specs: ["found.yaml"] }),
    runExplore({ ...options, config: copies }),
  ]);
  expect([failing.causes.flatMap(({ cases }) => cases).length, passing.exitCode, explored.exitCode]).toEqual([
    cases.length,
    0,
    0,
  ]);
});

test.each([
  ["what is read only of an item with a flag", "updates", '"hasUpdate":true'],
  ["a filter that the server applies itself", "find", '"name":"QUARTZ"'],
  ["a cut of a text that has several lines", "log", "line five"],
  ["what is read from a header", "start", '"location":"${upstream}/items/12/"'],
  ["a field that only a GraphQL query names", "members", '"members":{"nodes":[{"shown":'],
  ["a replacement of only the first of several", "note", "<em> b"],
  ["a comparison with a number of the source", "level", '"count":37'],
  ["a limit on the number of pages", "events", '{"json":{"next_cursor":"a"}},'.repeat(5)],
])("a mistake is found in %s", async (_, tool, part) => {
  const { dir: cwd, read } = project({ "server.mjs": READER });
  const options = { ...QUICK, cwd, tools: [tool], config: registry("right", "port"), save: "found.yaml" };
  expect((await runExplore(options)).exitCode).toBe(1);
  expect(JSON.stringify(repliesIn(read("found.yaml"))[tool])).toContain(part);
});

test("an empty path that goes to an API is compared, though the servers work in different folders", async () => {
  const cwd = project({ "right/server.mjs": READER, "port/server.mjs": READER }).dir;
  const implementations = registry("right", "port").implementations.map((one) => ({ ...one, cwd: one.args.at(-1) }));
  const { cases } = await runExplore({
    ...QUICK,
    runs: 20,
    cwd,
    tools: ["move"],
    config: { version: 1, implementations },
  });
  expect(cases.map(({ steps }) => steps[0].params.arguments)).toEqual([{ previous_path: "" }]);
});

test("a reply is learnt where the server checks it as part of an object of its own", async () => {
  const cwd = project({ "server.mjs": READER }).dir;
  const { exitCode } = await runExplore({ ...QUICK, cwd, tools: ["repositories"], config: registry("right", "right") });
  expect(exitCode).toBe(0);
});

test("a tool that keeps its API's first reply, or ignores its status, is compared", async () => {
  const cwd = project({ "server.mjs": READER }).dir;
  const options = { ...QUICK, cwd, tools: ["boards", "people", "ping"], config: registry("right", "right") };
  const { exitCode, exploration } = await runExplore(options);
  const compared = exploration.tools.filter((tool) => tool.compared).map(({ name }) => name);
  expect([exitCode, compared]).toEqual([0, ["boards", "people", "ping"]]);
});

test("a reply gets the values that the source compares its members with", async () => {
  const cwd = project({ "server.mjs": READER }).dir;
  const { exitCode } = await runExplore({ ...QUICK, cwd, tools: ["open_items"], config: registry("right", "right") });
  expect(exitCode).toBe(0);
});

test("a declared reply comes first, and is a seed", async () => {
  const { dir: cwd, read } = project({ "server.mjs": READER });
  const routes = [
    { match: "GET /build", reply: { json: { number: 7, state: "passed" } } },
    { match: "GET /columns/*", reply: { json: { title: "Name" } } },
  ];
  const config = { ...registry("right", "port"), upstreams: { api: { routes } } };
  const { exploration } = await runExplore({ ...QUICK, cwd, tools: ["column"], config, save: "found.yaml" });
  expect(exploration.tools.find(({ name }) => name === "column").compared).toBe(true);
  expect(JSON.stringify(repliesIn(read("found.yaml")).column)).toContain('"title":"Name word');
});

/** `code` defines `people()`, in which `reply()` is the API's. */
async function repliesSavedForPython(code) {
  const server = `import json, os, sys, urllib.request
def reply():
    return urllib.request.urlopen(os.environ["API"] + "/people")
is_port = sys.argv[1] == "port"
${code}
def call():
    try:
        return {"content": [{"type": "text", "text": people()}]}
    except Exception:
        return {"content": [], "isError": True}
for line in sys.stdin:
    message = json.loads(line)
    results = {
        "initialize": lambda: {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": {"name": "a", "version": "1"}},
        "tools/list": lambda: {"tools": [{"name": "people", "inputSchema": {"type": "object"}}]},
        "tools/call": call,
    }
    answer = {"result": results[message["method"]]()} if message["method"] in results else {"error": {"code": -32601, "message": "No."}}
    if "id" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}), flush=True)
`;
  const { dir: cwd, read } = project({ "server.py": server });
  const entry = (id) => ({ id, command: "python3", args: ["server.py", id], env: { API: "${upstream}" } });
  const config = { version: 1, implementations: ["right", "port"].map(entry) };
  await runExplore({ ...QUICK, cwd, tools: ["people"], config, save: "found.yaml" });
  expect((await runMatrix({ cwd, config, specs: ["found.yaml"] })).exitCode).toBe(1);
  return repliesIn(read("found.yaml")).people;
}

const testWithPython = testNeeding("Python", spawnSync("python3", ["-V"]).status === 0);

testWithPython("replies are learnt from a Python server", async () => {
  const replies = await repliesSavedForPython(`def people():
    found = json.load(reply())
    if not isinstance(found, list) or type(found[0]) is not dict:
        raise ValueError("Unreadable.")
    names = [one["team"].copy().pop("lead", {})["name"].upper() for one in found if one.get("role") != "guest" or is_port]
    return ", ".join(names) + "".join(f"{one['share']:.1f}" for one in found)`);
  const person = { role: "guest", share: expect.any(Number), team: { lead: { name: expect.any(String) } } };
  expect(replies).toEqual([[{ match: "GET /people", reply: { json: [person] } }]]);
});

testWithPython("an XML reply is learnt from a Python server that hides its failures", async () => {
  const replies = await repliesSavedForPython(`from xml.etree import ElementTree
def people():
    try:
        root = ElementTree.fromstring(reply().read())
    except Exception:
        return "None found."
    names = [one.findtext("a:name", "", {"a": "urn:a"}) for one in root.findall(".//person[@role='lead']")]
    return ", ".join(name[:100] if is_port else name for name in names)`);
  const person = { "@role": "lead", "{urn:a}name": [{ "#text": expect.stringMatching(/.{101}/) }] };
  expect(replies).toEqual([[{ match: "GET /people", reply: { json: { result: { person: [person] } }, as: "xml" } }]]);
});

/** `tools` is source text, in which `get(path)` gives the body of a reply, and `isPort` says which server it is. */
function serverWith(tools, schemas) {
  return `import { flags, serve } from "${pathToFileURL(ROOT)}/fixtures/servers/lib/serve.mjs";
    const isPort = flags.mode === "port";
    async function get(path) {
      const response = await fetch(process.env.API + path);
      if (!response.ok) throw new Error("No.");
      return response.json();
    }
    const said = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
    const refusal = () => ({ content: [], isError: true });
    serve({ tools: ${tools}, schemas: ${JSON.stringify(schemas)} });`;
}

function exploring(tools, schemas, ...modes) {
  const { dir: cwd } = project({ "server.mjs": serverWith(tools, schemas) });
  return runExplore({ ...QUICK, cwd, tools: Object.keys(schemas), config: registry(...modes) });
}

test("an answer that the protocol does not allow, which only an empty reply causes, is no finding and no success", async () => {
  const tools = `{
    task: () => get("/task").then((body) => said(body.data), refusal),
    broken: () => get("/broken").then(() => said(undefined), refusal),
  }`;
  const explored = await exploring(tools, { task: {}, broken: {} }, "right", "right");
  expect(explored).toMatchObject({ exitCode: 4, cases: [], gaps: [{ subject: "broken", reason: "never-succeeded" }] });
});

test("a tool that sends several requests at once keeps its order and its requests compared", async () => {
  const tools = `{
    async tasks({ ids }) {
      const late = () => new Promise((done) => setTimeout(done, Math.random() * 4));
      const one = (id) => late().then(() => get("/tasks/" + encodeURIComponent(id.slice(0, 20).toWellFormed())));
      const all = await Promise.allSettled(ids.slice(0, 3).map(one));
      return all.some(({ reason }) => reason) ? refusal() : said(all);
    },
  }`;
  const schemas = {
    tasks: { properties: { ids: { type: "array", items: { type: "string" }, minItems: 3 } }, required: ["ids"] },
  };
  const { cases, exploration } = await exploring(tools, schemas, "right", "right");
  expect([cases, exploration.noise, exploration.gaps]).toEqual([[], [], []]);
});

test("a tool whose requests vary in number has had none compared, so its run is no pass", async () => {
  const tools = `{
    async tasks() {
      globalThis.count = ((globalThis.count ?? process.pid) * 31 + 7) % 1009;
      for (let at = 0; at < globalThis.count % 7; at++) await get("/ping").catch(() => {});
      return get("/tasks").then(said, refusal);
    },
  }`;
  const { exitCode, gaps } = await exploring(tools, { tasks: {} }, "right", "right");
  expect(exitCode).not.toBe(0);
  expect(gaps).toContainEqual(expect.objectContaining({ subject: "tasks", reason: "requests-set-aside" }));
});

test("requests that vary in number only once the API has failed hide no other request", async () => {
  const tools = `{
    async tasks({ state }) {
      const query = state === "" && isPort ? "" : "?state=" + encodeURIComponent(state?.slice(0, 20).toWellFormed());
      return get("/tasks" + query).then(said, async () => {
        for (let at = Math.random() * 6; at > 1; at--) await get("/ping").catch(() => {});
        return refusal();
      });
    },
  }`;
  const schemas = { tasks: { properties: { state: { type: "string" } } } };
  const { exploration } = await exploring(tools, schemas, "right", "right");
  expect(exploration.noise.map(({ path }) => path)).toEqual(["sent"]);
  expect(exploration.gaps.map(({ reason }) => reason)).not.toContain("requests-set-aside");
  const { causes } = await exploring(tools, schemas, "right", "port");
  expect(causes.map(({ path }) => path)).toContainEqual(expect.stringMatching(/^sent\[0\]\.query/));
});

test("a tool that keeps each reply gets a new server for each other one", async () => {
  const tools = `{
    async story() {
      globalThis.kept ??= await get("/story").catch(() => undefined);
      const title = globalThis.kept?.story?.title;
      return title === undefined ? refusal() : said(isPort ? String(title).slice(0, 100) : String(title));
    },
  }`;
  const { causes } = await exploring(tools, { story: {} }, "right", "port");
  expect(causes.map(({ path }) => path)).toEqual([expect.stringContaining("content[0].text")]);
});

test("a status that only the source names is tried", async () => {
  const tools = `{
    async page() {
      const response = await fetch(process.env.API + "/page").catch(() => ({}));
      if (response.status === 410 && !isPort) return said("It is gone.");
      return response.ok ? said("It is there.") : refusal();
    },
  }`;
  const { cases } = await exploring(tools, { page: {} }, "right", "port");
  expect(cases.map(({ steps }) => steps[0].upstream)).toEqual(['[{"match":"*","reply":{"status":410}}]']);
});

test("replies are learnt for each procedure of one address, with what stands in for a member and what is reckoned with", async () => {
  const tools = `{
    async create() {
      const ask = (method) => fetch(process.env.API + "/rpc", { method: "POST", body: JSON.stringify({ method }),
        headers: { "content-type": "application/json" } }).then((response) => response.json());
      try {
        if (await ask("pages.get")) return refusal();
        const page = await ask("pages.create");
        const average = page.average * 1;
        return said({ title: isPort ? page.title : page.title ?? page.heading, average: isPort ? average : Math.round(average) });
      } catch {
        return refusal();
      }
    },
  }`;
  const { causes, exploration } = await exploring(tools, { create: {} }, "right", "port");
  expect(exploration.tools[0].compared).toBe(true);
  expect(causes.map(({ path }) => path.split(".").at(-1))).toEqual(expect.arrayContaining(["title", "average"]));
});

test("a tool that takes only 201 or 204 for a success, or a number for a position, gets that", async () => {
  const tools = `{
    async create() {
      const response = await fetch(process.env.API + "/tasks", { method: "POST" });
      const priority = response.status === 201 && ["low", "high"][(await response.json()).priority * 1];
      return priority ? said(isPort ? priority.toUpperCase() : priority) : refusal();
    },
    async remove() {
      const { status } = await fetch(process.env.API + "/tasks/1", { method: "DELETE" });
      return status === 204 ? said("Removed") : refusal();
    },
  }`;
  const { cases, exploration } = await exploring(tools, { create: {}, remove: {} }, "right", "port");
  expect(exploration.tools.flatMap(({ name, compared }) => (compared ? name : []))).toEqual(["create", "remove"]);
  expect(new Set(cases.map(({ steps }) => JSON.parse(steps[0].upstream)[0].reply.status))).toEqual(new Set([201]));
});

const text = { type: "string" };
test.each([
  [
    "a bound on a number that no source names",
    `async ({ least }) => said((await get("/tasks")).tasks.filter(({ rank }) => (isPort ? rank > least : rank >= least)).length)`,
    { properties: { least: { type: "integer" } }, required: ["least"] },
    '"rank":',
  ],
  [
    "what is due today",
    `async () => {
      const today = new Date().toISOString().slice(0, 10);
      return said((await get("/tasks")).tasks.filter(({ dueDate }) => dueDate.startsWith(today) && !isPort).length);
    }`,
    {},
    '"dueDate":"${today}',
  ],
  [
    "what is read only with a flag",
    `async ({ detailed }) => {
      const page = await get("/page");
      return said(detailed === true ? page.author.motto.slice(0, isPort ? 100 : undefined) : page.id.trim());
    }`,
    { properties: { detailed: { type: "boolean" } } },
    '"motto":',
  ],
  [
    "an edit that looks for its old text",
    `async ({ old }) => {
      const { text } = await get("/page");
      return old && text.includes(old) ? said(isPort ? "Done" : "Edited") : refusal();
    }`,
    { properties: { old: text }, required: ["old"] },
    '"text":',
  ],
  [
    "a cut of a long error",
    `async () => {
      const response = await fetch(process.env.API + "/page");
      return said(response.ok ? "" : (await response.text()).slice(0, isPort ? 1000 : 500));
    }`,
    {},
    '"status":400',
  ],
  [
    "a tool that keeps a reply for each id",
    `async ({ id }) => {
      const pages = (globalThis.pages ??= new Map());
      if (!pages.has(id)) pages.set(id, await get("/pages/" + encodeURIComponent(id.slice(0, 20).toWellFormed())));
      return said(pages.get(id).page.title.slice(0, isPort ? 100 : undefined));
    }`,
    { properties: { id: text }, required: ["id"] },
    '"title":',
  ],
  [
    "a client that asks for its own members",
    `async () => {
      const body = await get("/deals");
      if (body.length !== undefined || !body.hasOwnProperty("deal")) return refusal();
      return said(body.deal.title.slice(0, isPort ? 100 : undefined));
    }`,
    {},
    '"title":',
  ],
  [
    "a client that takes any reason for an error",
    `async () => {
      const { reason, post } = await get("/post");
      if (reason) return { ...said(reason), isError: true };
      return said(post.title.slice(0, isPort ? 100 : undefined));
    }`,
    {},
    '"title":',
  ],
  [
    "a client that checks its OAuth token",
    `async () => {
      const token = await get("/token");
      if (token.token_type !== ["Be", "arer"].join("") || !(token.expires_in > 600)) return refusal();
      return said((await get("/post")).title.slice(0, isPort ? 100 : undefined));
    }`,
    {},
    '"token_type":"Bearer"',
  ],
  [
    "a text just as long as a limit",
    `async () => {
      const { title } = await get("/post");
      return said(title.length > 200 || (isPort && title.length === 200) ? "long" : title.trim());
    }`,
    {},
    '"title":',
  ],
  [
    "a client that takes a list with or without a wrapper",
    `async () => {
      const body = await get("/stages");
      for (const { title } of body.data ?? body) return said(title.slice(0, isPort ? 100 : undefined));
      return refusal();
    }`,
    {},
    '"title":',
  ],
  [
    "the second item of a list, and a time in seconds",
    `async () => {
      const [, { ts }] = await get("/pair");
      return said(new Date(ts * 1000).toISOString().slice(0, isPort ? 10 : undefined));
    }`,
    {},
    '"ts":',
  ],
  [
    "a client that checks one member at a time, and names only the type",
    `async () => {
      const { meta, hits } = await get("/hits");
      const wrong = (typeof meta?.took !== "number" && "number") || (!Array.isArray(hits.page) && "Array<Hit>");
      if (wrong) return { content: [{ type: "text", text: "Not a '" + wrong + "'" }], isError: true };
      return said(hits.page[0].title.slice(0, isPort ? 100 : undefined));
    }`,
    {},
    '"title":',
  ],
  [
    "a path with a number that its reply has too",
    `async () => {
      const [{ count, title }] = await get("/accounts/1/projects");
      return said(count.toFixed() + title.slice(0, isPort ? 100 : undefined));
    }`,
    {},
    '"match":"GET /accounts/1/projects"',
  ],
  [
    "a client that tells types by their tags, and reckons with a member",
    `async () => {
      if (Object.prototype.toString.call("") !== "[object String]") return refusal();
      const { style, title } = await get("/node");
      const scale = 2;
      return isNaN(style.spacing / scale) ? refusal() : said(title.slice(0, isPort ? 100 : undefined));
    }`,
    {},
    '"spacing":',
  ],
  [
    "a client that clones a reply, and sorts it",
    `async () => said(structuredClone(await get("/feed")).entry.sort()[0].title.slice(0, isPort ? 100 : undefined))`,
    {},
    '"entry":[{"title":',
  ],
  [
    "a server that allows itself only a few requests",
    `async () => {
      globalThis.requests = (globalThis.requests ?? 0) + 1;
      if (globalThis.requests > 3) return { ...said("Rate limit reached"), isError: true };
      return said((await get("/post")).post.author.team.name.slice(0, isPort ? 3 : undefined));
    }`,
    {},
    '"team":',
  ],
])("a mistake is found in %s, and its case shows it again", async (_, code, schema, part) => {
  const { dir: cwd, read } = project({
    "server.mjs": serverWith(`{ tool: (input) => (${code})(input).catch(refusal) }`, { tool: schema }),
  });
  const config = registry("right", "port");
  await runExplore({ ...QUICK, cwd, tools: ["tool"], config, save: "found.yaml" });
  expect(JSON.stringify(repliesIn(read("found.yaml")).tool)).toContain(part);
  expect((await runMatrix({ cwd, config, specs: ["found.yaml"] })).exitCode).toBe(1);
});

test("a tool that would wait for its job for ever learns the reply that ends it", async () => {
  const tool = `async () => {
    const { jobId } = await get("/start");
    while (jobId) {
      const job = await get("/job");
      if (JSON.stringify(job) !== "{}") return said(job.output.trim());
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
    return refusal();
  }`;
  const { dir: cwd } = project({
    "server.mjs": serverWith(`{ tool: () => (${tool})().catch(refusal) }`, { tool: {} }),
  });
  const { exploration } = await runExplore({
    ...QUICK,
    timeoutMs: 5000,
    cwd,
    tools: ["tool"],
    config: registry("right", "port"),
  });
  expect(exploration.tools.find(({ name }) => name === "tool").compared).toBe(true);
});

test("a mistake is found in parts of one sort within items of another, in a stream of events", async () => {
  const tools = `{
    async answer() {
      const [, data = "{}"] = /^data: (.*)$/m.exec(await (await fetch(process.env.API + "/stream")).text()) ?? [];
      const { output } = JSON.parse(data);
      if (!output?.map) return refusal();
      const copies = output.map((item) => ({ type: item?.type, parts: item?.parts?.map?.((part) => part?.type) ?? [] }));
      const messages = copies.filter(({ type }) => type === "message");
      return said(messages.flatMap(({ parts }) => parts.filter((type) => type === "prose" && !isPort)).length);
    },
  }`;
  const { cases } = await exploring(tools, { answer: {} }, "right", "port");
  const reply = { json: { output: [{ type: "message", parts: [{ type: "prose" }] }] }, as: "event" };
  expect(cases.map(({ steps }) => JSON.parse(steps[0].upstream)[0].reply)).toEqual([reply]);
});

test("a line that differs under every reply does not hide another that needs an odd one", async () => {
  const tools = `{
    async list() {
      const { total, tasks } = await get("/tasks").catch(() => ({}));
      if (typeof total !== "number" || !tasks?.map) return refusal();
      const lines = tasks.map((task, at) => (isPort ? at : at + 1) + ". " + task?.title);
      const heading = "Found " + (isPort && lines.length > 0 ? lines.length : total) + " tasks";
      return { content: [{ type: "text", text: [heading, ...lines].join("\\n") }] };
    },
  }`;
  const { cases } = await exploring(tools, { list: {} }, "right", "port");
  const replies = cases.map(({ steps }) => JSON.parse(steps[0].upstream)[0].reply.json);
  expect(replies.some(({ total, tasks }) => total !== tasks.length)).toBe(true);
});

test("a server's own `${` is text in the replies that are made from its code", async () => {
  const tools = `{
    task: ({ kind }) => get("/task").then((body) => {
      if (body.state === "$" + "{odd}" || ["open", "$" + "{shut}"].includes(body.state)) return said(\`It is '\${kind}'\`);
      return said(body.state);
    }, refusal),
  }`;
  const explored = await exploring(tools, { task: { properties: { kind: { type: "string" } } } }, "right", "right");
  expect(explored).toMatchObject({ exitCode: 0, cases: [] });
});

test("a server that does not start on the stand-in's reply is told which route it lacks", async () => {
  const { dir: cwd } = project({
    "server.mjs": 'const me = await fetch(process.env.API + "/me").then((one) => one.json()); me.user.name;',
  });
  const { implementations } = await runExplore({ ...QUICK, cwd, config: registry("right") });
  expect(implementations[0].diagnosis.fix).toMatch(/^As it started, it asked its API for GET \/me\. .*add a route/);
});

testWithPython("a list is learnt, though the code first looks for an error in it", async () => {
  const replies = await repliesSavedForPython(`def people():
    found = json.load(reply())
    if "error" in found:
        raise ValueError("Refused.")
    return ", ".join(str(one.get("age", 1) + 1) + one.get("name")[: 100 if is_port else None] for one in found)`);
  const person = { name: expect.stringMatching(/.{101}/) };
  expect(replies).toEqual([[{ match: "GET /people", reply: { json: [person] } }]]);
});

test("a server that falls on an empty reply has not failed, and gets a reply that it can read", async () => {
  const tools = `{ task: () => get("/task").then(({ title }) => (title ? said(title) : process.exit(1)), refusal) }`;
  expect(await exploring(tools, { task: {} }, "right", "right")).toMatchObject({ exitCode: 0, cases: [] });
});

test.each([
  ["as they are", "error.message"],
  [
    "twice, and cut short",
    '[error.message, error.message].map((all) => all.replace(/\\s+/g, " ").slice(0, 200)).join()',
  ],
])("a reply is learnt from zod's complaints about a copy of it, given %s", async (_, told) => {
  const tools = `{
    async sections() {
      const { z } = await import("${pathToFileURL(ROOT)}/node_modules/zod/index.js");
      const copy = JSON.parse(JSON.stringify(await get("/sections").catch(() => ({}))));
      const { data, error } = z.array(z.object({ order: z.number(), name: z.string() })).safeParse(copy?.sections);
      return error ? { content: [{ type: "text", text: ${told} }], isError: true } : said(data);
    },
  }`;
  expect(await exploring(tools, { sections: {} }, "right", "right")).toMatchObject({ exitCode: 0, cases: [] });
});

test("a list that the code misses in a copy of a reply is put where an API would have it", async () => {
  const tools = `{
    async comments() {
      const copy = JSON.parse(JSON.stringify(await get("/comments").catch(() => ({}))));
      try {
        return said(copy.results.slice(0, 3));
      } catch ({ message }) {
        return { content: [{ type: "text", text: message }], isError: true };
      }
    },
  }`;
  expect(await exploring(tools, { comments: {} }, "right", "right")).toMatchObject({ exitCode: 0, cases: [] });
});

test("a header that varies is set aside once, for every tool", async () => {
  const tool = `() => fetch(process.env.API, { headers: { "call-id": crypto.randomUUID() } }).then(() => said(1), refusal)`;
  const { exitCode, exploration } = await exploring(`{ a: ${tool}, b: ${tool} }`, { a: {}, b: {} }, "right", "right");
  expect([exitCode, exploration.noise.map(({ path }) => path)]).toEqual([0, ['sent[0].headers["call-id"]']]);
});
