import { expect, test } from "vitest";
import { inProcess } from "../../support/in-process.ts";
import { caller, run } from "./support.ts";

inProcess();

const calls = (name, paths, more = {}) => ({
  name,
  input: { all: paths.map((line) => ({ method: line.split(" ")[0], path: line.split(" ")[1] })) },
  ...more,
});
const briefly = (replies) => replies.map(({ status, text, failed }) => failed ?? `${status} ${text}`);
const NOT_FOUND = '404 {"message":"Not Found"}';

test("the first route that matches answers, from the step's to the registry's", async () => {
  const routes = `
- { match: "GET /issues?page=2", reply: { text: second } }
- { match: "GET /issues", reply: { json: [9007199254740993], headers: { Link: "<\${upstream}/issues?page=2>" } } }
- { match: "/issues/*", replies: [{ status: 500 }, { status: 201, text: made }] }
- { match: "DELETE /files/**", reply: { drop: true } }
`;
  const own = [{ match: "GET /issues/${id}", replies: [{ text: "own ${id}" }, { text: "again" }] }];
  const testCases = [
    calls("registry", ["GET /issues?page=2&a=1", "GET /issues", "POST /issues/1", "PUT /issues/2", "PUT /issues/2"]),
    calls("unmatched", ["GET /issues/1/comments", "POST /issues", "DELETE /files/a/b"]),
    calls("own ${id}", ["GET /issues/${id}", "GET /issues/${id}", "GET /other"], {
      each: [{ id: 1 }, { id: 2 }],
      upstream: own,
    }),
  ];
  const tool = {
    name: "send",
    testCases,
    upstream: [{ match: "GET /other", replies: [{ text: "tool" }, { text: "used" }] }],
  };
  const { replies, result } = await run(
    {
      upstreams: { api: { routes: "routes.yaml" } },
      implementations: [caller("a"), caller("b", { BASE: "${upstream.api}" })],
    },
    { isolation: "shared", tools: [tool] },
    { files: { "routes.yaml": routes } },
  );
  expect(briefly(replies("registry"))).toEqual([
    "200 second",
    "200 [9007199254740993]",
    "500 ",
    "201 made",
    "201 made",
  ]);
  expect(replies("registry")[1].link).toBe("<${upstream.api}/issues?page=2>");
  expect(briefly(replies("unmatched"))).toEqual([NOT_FOUND, NOT_FOUND, "ECONNRESET"]);
  expect(briefly(replies("own 2"))).toEqual(["200 own 2", "200 again", "200 tool"]);
  expect(result.exitCode).toBe(0);
});

test("an OpenAPI document answers from its examples and schemas", async () => {
  const json = (media) => ({ content: { "application/json": media } });
  const node = { type: "object", properties: { id: { type: "integer", example: 7 }, state: { enum: ["open"] } } };
  const document = {
    openapi: "3.0.3",
    servers: [{ url: "https://api.tracker.invalid/{basePath}", variables: { basePath: { default: "v1" } } }],
    paths: {
      "/issues/{id}": {
        get: { responses: { 404: {}, 200: json({ schema: { $ref: "#/components/schemas/Issue" } }) } },
        delete: { responses: { 204: {} } },
      },
      "/issues/search": { get: { responses: { default: { $ref: "#/components/responses/Found" } } } },
      "/broken": { get: { responses: { 200: { $ref: "other.yaml#/Broken" } } } },
    },
    components: { schemas: { Issue: node }, responses: { Found: json({ examples: { one: { value: [1] } } }) } },
  };
  const { replies, cell, result } = await run(
    { upstreams: { api: { openapi: "api.json" } }, implementations: [caller("a")] },
    [
      calls("all", ["GET /v1/issues/3", "GET /issues/search", "DELETE /issues/3", "PUT /issues/3"]),
      calls("broken", ["GET /broken"]),
    ],
    { files: { "api.json": document } },
  );
  expect(briefly(replies("all"))).toEqual(['200 {"id":7,"state":"open"}', "200 [1]", "204 ", NOT_FOUND]);
  expect(result.implementations[0].warnings).toMatchObject([{ code: "unmatched-request/PUT /issues/3" }]);
  expect(cell("broken")).toMatchObject({
    status: "error",
    reason: "upstream",
    message: expect.stringContaining("other.yaml"),
  });
});

test("a reply may be bytes", async () => {
  const upstream = [{ match: "*", reply: { base64: "/oEA" } }];
  const cases = [{ name: "x", upstream, input: { all: [{ encoding: "hex" }] } }];
  expect(briefly((await run({ implementations: [caller("a")] }, cases)).replies("x"))).toEqual(["200 fe8100"]);
});

test.each([
  ["event", { a: "b\n" }, 'data: {"a":"b\\n"}\n\n'],
  [
    "xml",
    { "{urn:a}feed": { "{urn:a}entry": [{ "@id": '"1"', b: 2, "#text": "<&" }, null] } },
    '<feed xmlns="urn:a"><entry id="&#34;1&#34;">&#60;&#38;<b xmlns="">2</b></entry><entry></entry></feed>',
  ],
])("JSON may be sent as %s", async (as, json, body) => {
  const cases = [{ name: "x", upstream: [{ match: "*", reply: { json, as } }], input: { all: [{}] } }];
  expect(briefly((await run({ implementations: [caller("a")] }, cases)).replies("x"))).toEqual([`200 ${body}`]);
});

const MOCK = `
let count = 0;
require("http").createServer(({ url }, response) => {
  if (url === "/die") process.exit(4);
  response.end(\`\${++count} http://127.0.0.1:\${process.argv[2]}/next\`);
}).listen(process.argv[2], "127.0.0.1");`;
const mocked = (line) => ({ api: { command: `"${process.execPath}" ${line} \${port}` } });

test("each session has a mock of its own, and one that dies is no agreement, whatever the baseline says", async () => {
  const baseline = { entries: [{ implementation: "*", case: "*", failure: "*" }] };
  const { replies, cases, cell, result } = await run(
    { baseline: "baseline.json", upstreams: mocked("mock.cjs"), implementations: [caller("a"), caller("b")] },
    [calls("counts", ["GET /", "GET /"]), calls("dies", ["GET /die"]), calls("afresh", ["GET /"])],
    { files: { "mock.cjs": MOCK, "baseline.json": baseline } },
  );
  expect(briefly(replies("counts"))).toEqual(["200 1 ${upstream.api}/next", "200 2 ${upstream.api}/next"]);
  expect(briefly(replies("afresh"))).toEqual(["200 1 ${upstream.api}/next"]);
  expect(Object.values(cases).map(({ parity }) => parity)).toEqual(["agree", "not-compared", "agree"]);
  expect(cell("dies").message).toBe('The upstream "api" failed: its mock exited with code 4.');
  expect([cell("dies").known, result.exitCode]).toEqual([undefined, 1]);
});

test("a mock that does not start is told with its output", async () => {
  const { result } = await run({ upstreams: mocked("absent.cjs"), implementations: [caller("a")] }, [calls("x", [])]);
  expect(result.exitCode).toBe(3);
  expect(result.implementations[0].diagnosis).toMatchObject({
    message: 'The mock of the upstream "api" exited with code 1.',
    stderr: expect.stringContaining("absent.cjs"),
  });
});

test("a limit costs its own cell, and a case with routes does not run without an upstream", async () => {
  const large = { name: "large", input: { all: [{ method: "POST", body: "x".repeat(101) }] } };
  const scripted = calls("scripted", [], { upstream: [{ match: "*", reply: {} }] });
  const { cell, result } = await run(
    { limits: { upstreamBytes: 100, upstreamRequests: 2 }, implementations: [caller("a"), caller("none", {})] },
    [large, calls("many", ["GET /", "GET /", "GET /"]), calls("next", ["GET /", "GET /"]), scripted],
  );
  expect(cell("large").message).toContain("limits.upstreamBytes (100)");
  expect(cell("many").message).toContain("limits.upstreamRequests (2)");
  expect(["large", "many", "next"].map((name) => cell(name).reason)).toEqual(["limit", "limit", undefined]);
  expect(cell("scripted", "none")).toMatchObject({ reason: "upstream", steps: [] });
  expect(result.implementations[0].warnings).toEqual([]);
});

test("a server that never calls its upstream is inconclusive, and gets a warning", async () => {
  const { result } = await run({ implementations: [caller("a")] }, [calls("x", [])]);
  expect(result.implementations[0].warnings).toMatchObject([{ code: "upstream-not-called" }]);
  expect(result).toMatchObject({ exitCode: 4, gaps: [{ kind: "upstream", reason: "no-request" }] });
});

test.for([
  [{ routes: [{ match: "issues", reply: {} }] }, /mcp-rigor.yaml:\d+:\d+: "issues" cannot match a request/],
  [{ routes: [{ match: "*" }] }, "This route has no reply"],
  [{ routes: [{ match: "*", reply: { json: 1, text: "a" } }] }, 'both "json" and "text"'],
  [{ routes: [{ match: "*", reply: { status: 99 } }] }, "Write 200 or more"],
  [{ routes: [{ match: "*", reply: { body: "a" } }] }, 'Unknown key "body"'],
  [{ routes: [{ match: "*", reply: { headers: { "a b": "c" } } }] }, "cannot name a header"],
  [{ routes: "absent.yaml" }, /mcp-rigor.yaml:\d+:\d+: .*absent.yaml/],
  [{ routes: "bad.yaml" }, /bad.yaml:2:\d+: "GET" cannot match/],
  [{ routes: [{ match: "*", reply: { base64: "?" } }] }, "not base64"],
  [{ routes: [{ match: "*", reply: { text: "a", as: "xml" } }] }, 'has "as", but no "json"'],
  [{ openapi: "bad.yaml" }, 'has no "paths"'],
  [{ command: "node mock.js" }, "not told where to listen"],
  [{ hosts: ["https://a.invalid"] }, "no scheme"],
  [{ probe: "read" }, 'no effect without "hosts"'],
  [{}, 'uses ${upstream.apj}, but there is no such upstream. Did you mean "api"?', "${upstream.apj}"],
])("the upstream %j is refused", async ([api, message, BASE = "${upstream}"]) => {
  const files = { "bad.yaml": "- { match: '*', reply: {} }\n- { match: GET, reply: {} }\n" };
  const outcome = run({ upstreams: { api }, implementations: [caller("a", { BASE })] }, [calls("x", [])], { files });
  await expect(outcome).rejects.toThrow(message);
});
