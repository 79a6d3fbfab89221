import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runDiff } from "../../../src/commands/diff/diff.ts";
import { runValidate } from "../../../src/commands/validate/validate.ts";
import { project, ROOT } from "../../support/cli.ts";
import { testNeeding } from "../../support/needs.ts";
import { CALLER, caller, run } from "./support.ts";

const BASE = "https://api.tracker.invalid";
const upstreams = (more = {}) => ({ api: { hosts: ["api.tracker.invalid", "*.files.invalid"], ...more } });
const writes = (...urls) => ({
  isolation: "shared",
  tools: [{ name: "write", testCases: urls.map((url) => ({ name: url, input: { url } })) }],
});
const calledIn = (folder, id) =>
  [...folder.read(`${id}.journal`).matchAll(/"tools\/call".*?"name":"(\w+)"/g)].map(([, name]) => name);

test("a Node server's requests to listed hosts are caught, and no other is passed on", async () => {
  const urls = [
    `${BASE}/a`,
    "http://api.tracker.invalid:8080/b",
    "https://api.tracker.invalid:8443/b",
    "https://eu.files.invalid/c",
    "https://other.invalid/d",
  ];
  const { steps, result } = await run(
    { upstreams: upstreams(), implementations: [caller("a", { BASE })] },
    writes(...urls),
  );
  const seen = urls.map((url) =>
    steps(url)[0].sent.map(({ path, headers, scheme, port }) =>
      [scheme, headers.host, port, path].filter(Boolean).join(" "),
    ),
  );
  expect(seen).toEqual([["/a"], ["http 8080 /b"], ["8443 /b"], ["eu.files.invalid /c"], []]);
  expect(result.implementations[0].warnings).toMatchObject([{ code: "unlisted-host/other.invalid" }]);
});

test("Go is told to read the run's certificate on every system, beside the entry's own GODEBUG", async () => {
  const testCases = [
    { name: "x", input: { name: "GODEBUG" }, expect: { content: [{ text: "a=1,x509sslcertoverrideplatform=1" }] } },
  ];
  const registry = { upstreams: upstreams(), implementations: [caller("a", { BASE, GODEBUG: "a=1" })] };
  expect((await run(registry, { tools: [{ name: "env", testCases }] })).cell("x").status).toBe("passed");
});

test("a server that is not seen at the upstream gets no tool that writes", async () => {
  // What a server writes in the project under `validate` goes to a copy, so its journal lies elsewhere.
  const journals = project();
  const args = [CALLER, "--journal", journals.path("a.journal")];
  const implementations = [caller("a", { BASE, READ: "nothing" }, { args })];
  const { result, folder } = await run({ upstreams: upstreams(), implementations }, writes(BASE));
  expect([result.exitCode, calledIn(journals, "a")]).toEqual([3, ["read"]]);
  expect(result.implementations[0].diagnosis.fix).toContain("${upstream.api}");

  const validated = await runValidate({ cwd: folder.dir, tools: ["write"] });
  expect([validated.exitCode, calledIn(journals, "a")]).toEqual([3, ["read", "read"]]);
});

test("without a read-only tool, nothing is called until one is named", async () => {
  const implementations = [caller("a", { BASE, UNMARKED: "1" })];
  const folder = project({
    "mcp-rigor.yaml": { upstreams: upstreams(), implementations },
    "specs/s.json": writes(BASE),
  });
  const { exitCode, stderr } = await folder.run(["test"]);
  expect([exitCode, calledIn(folder, "a")]).toEqual([2, []]);
  expect(stderr).toContain("probe: TOOL");
  expect((await runDiff({ cwd: folder.dir })).implementations[0].status).toBe("ran");

  const named = await run({ upstreams: upstreams({ probe: "read" }), implementations }, writes(BASE));
  expect([named.result.exitCode, calledIn(named.folder, "a")]).toEqual([0, ["read", "write"]]);
});

test("a probe that refuses a word is given a number, and one that refuses both is quoted", async () => {
  const probing = (ID) =>
    run({ upstreams: upstreams({ probe: "issue" }), implementations: [caller("a", { BASE, ID })] }, writes(BASE));
  const [numbered, refusing] = await Promise.all(["^[0-9]+$", "^PROJ-"].map(probing));
  expect([numbered.result.exitCode, calledIn(numbered.folder, "a")]).toEqual([0, ["issue", "issue", "write"]]);
  expect([refusing.result.exitCode, calledIn(refusing.folder, "a")]).toEqual([3, ["issue", "issue"]]);
  expect(refusing.result.implementations[0].diagnosis.message).toContain('It said "That is no id."');
});

const has = (...command) => spawnSync(command[0], command.slice(1)).status === 0;

testNeeding("Python", has("python3", "-V"))("a Python client that follows no proxy variable is caught", async () => {
  const server = `import asyncio, http.client, json, socket, ssl, sys
async def stream(host):
    # As anyio does, it keeps only the address of what it looks up.
    address = socket.getaddrinfo(host, 443)[0][4][0]
    reader, writer = await asyncio.open_connection(address, 443, ssl=True, server_hostname=host)
    writer.write(f"GET /stream HTTP/1.1\\r\\nhost: {host}\\r\\n\\r\\n".encode())
    await reader.readline()
def call(url="api.tracker.invalid"):
    try:
        # As urllib3 does with certifi's file, it trusts only the authorities that it names.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(capath=".")
        client = http.client.HTTPSConnection(url, context=context)
        client.request("GET", "/plain")
        client.getresponse()
        asyncio.run(stream(url.split(":")[0]))
    except OSError:
        pass
    return {"content": []}
tools = [{"name": "read", "annotations": {"readOnlyHint": True}}, {"name": "write"}]
for line in sys.stdin:
    message = json.loads(line)
    results = {
        "initialize": lambda: {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": {"name": "a", "version": "1"}},
        "tools/list": lambda: {"tools": [{**tool, "inputSchema": {"type": "object"}} for tool in tools]},
        "tools/call": lambda: call(**message["params"]["arguments"]),
    }
    if "id" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": results[message["method"]]()}), flush=True)
`;
  const urls = ["api.tracker.invalid", "eu.files.invalid:8443", "other.invalid"];
  const implementations = [{ id: "a", command: "python3", args: ["server.py"], protocol: "2025-11-25" }];
  const files = { "server.py": server };
  const { steps, result } = await run({ upstreams: upstreams(), implementations }, writes(...urls), { files });
  const both = ["/plain", "/stream"];
  expect(urls.map((url) => steps(url)[0].sent.map(({ path }) => path))).toEqual([both, both, []]);
  expect(result.implementations[0].warnings).toMatchObject([{ code: "unlisted-host/other.invalid" }]);
});

testNeeding("Python and Go", has("python3", "-V") && has("go", "version"))(
  "Node, Python and Go agree on a request to a fixed host",
  async () => {
    const cwd = join(ROOT, "fixtures/tracker");
    const env = { TRACKER_TOKEN: "made-up-token" };
    const program = project().path("client");
    const client = join(ROOT, "test/engine/upstreams/client.go");
    const implementations = [
      { id: "node", cwd, env, command: process.execPath, args: ["server.mjs"] },
      { id: "python", cwd, env, command: "python3", args: ["port.py"] },
      { id: "go", cwd, env, command: program, build: { command: "go", args: ["build", "-o", program, client] } },
    ];
    const spec = {
      isolation: "shared",
      tools: [{ name: "get_issue", testCases: [{ name: "one", input: { id: 7 } }] }],
    };
    const { cases, steps } = await run({ upstreams: upstreams(), implementations }, spec);
    expect(cases.one.groups).toEqual([["node", "python", "go"]]);
    expect(steps("one")[0].sent).toMatchObject([{ method: "GET", path: "/issues/7" }]);
  },
);
