import { expect, test } from "vitest";
import { valueAt } from "../../src/base/json/places.ts";
import { Draft } from "../../src/search/replies/draft.ts";
import { EDGES, withEdges } from "../../src/search/replies/edges.ts";
import { matchOf } from "../../src/search/replies/endpoints.ts";
import { grow } from "../../src/search/replies/grow.ts";
import { headersReadIn } from "../../src/search/replies/headers.ts";
import { hintsOfRefusal } from "../../src/search/replies/hints.ts";
import { hintsOfNames } from "../../src/search/replies/names.ts";
import { repliesAround } from "../../src/search/replies/variants.ts";

const NO_CLUES = { sent: {}, literals: [], headers: [], isLate: () => false };
const endpointWith = (json) => ({ match: "GET /a", origin: "${upstream}", path: "/a", reply: { json } });

/** `refuse` gives the server's words for a reply, and `readsOf` the paths that a probe would show. */
async function grown(refuse, readsOf = () => [], sent = {}) {
  const draft = new Draft([endpointWith({ id: "id-1" })], new Map());
  async function ask(asked) {
    const { json } = asked[0].reply;
    const said = refuse(json) || "";
    const hints = [...readsOf(json).map((at) => ({ reply: 0, at: [at].flat() })), ...hintsOfRefusal(said)];
    return { works: !said, said, refusal: said, hints, asked };
  }
  const works = await grow(draft, { ...NO_CLUES, ask, sent });
  return works && draft.endpoints[0].reply.json;
}

test.each([
  [
    "Go",
    (json) =>
      Array.isArray(json)
        ? typeof json[0].id !== "number" && "json: cannot unmarshal string into Go struct field Issue.id of type int64"
        : "json: cannot unmarshal object into Go value of type []main.Issue",
    [{ id: expect.any(Number) }],
  ],
  [
    "serde",
    ({ level, colour }) => {
      if (!level || !colour) return `missing field \`${level ? "colour" : "level"}\` at line 1 column 2`;
      if (typeof level === "string") return `invalid type: string "${level}", expected u8 at line 1 column 9`;
      return colour !== "red" && `unknown variant \`${colour}\`, expected \`red\` or \`blue\``;
    },
    { level: expect.any(Number), colour: "red" },
  ],
  [
    "a dataclass, and strptime",
    (json) => {
      if ("id" in json) return "User.__init__() got an unexpected keyword argument 'id'";
      if (!json.login || !json.born)
        return "User.__init__() missing 2 required positional arguments: 'login' and 'born'";
      return !/^\d\d\/\d\d\/\d{4}$/.test(json.born) && `time data '${json.born}' does not match format '%d/%m/%Y'`;
    },
    { login: "login-1", born: "03/03/2020" },
  ],
  [
    "pydantic",
    ({ owner }) => {
      const error = (path, type) => `1 validation error for Issue\n${path}\n  Wrong [type=${type}, input_value={}]`;
      if (typeof owner !== "object") return error("owner", owner ? "model_type" : "missing");
      return typeof owner.admin !== "boolean" && error("owner.admin", owner.admin ? "bool_parsing" : "missing");
    },
    { owner: { admin: false } },
  ],
  [
    "a client that was generated from an OpenAPI document",
    ({ month, goal }) => {
      const error = (path, message, type) =>
        `1 validation error for Plan\n${path}\n  ${message} [type=${type}, input_value=None]`;
      if (!/^[\d-]{10}$/.test(month))
        return error("month", "Wrong", month ? "date_from_datetime_inexact" : "date_type");
      return goal !== "TB" && error("goal", "Value error, must be one of enum values ('TB', 'MF')", "value_error");
    },
    { month: expect.stringMatching(/^[\d-]{10}$/), goal: "TB" },
  ],
  [
    "FastMCP, about what a tool returns",
    (json) =>
      !Array.isArray(json) &&
      "1 validation error for list_itemsOutput\nresult\n  Input should be a valid list [type=list_type, input_value={}]",
    [{ id: expect.any(String) }],
  ],
  [
    "Python's jsonschema",
    (json) => {
      if (!Array.isArray(json)) return "Output validation error: {'id': 'id-1'} is not of type 'array'";
      return typeof json[0].id === "string" && `Output validation error: '${json[0].id}' is not of type 'integer'`;
    },
    [{ id: expect.any(Number) }],
  ],
  [
    "Python's conversions",
    ({ pageid, seen }) => {
      if (!pageid || !seen) return `Failed: '${pageid ? "seen" : "pageid"}'`;
      if (typeof pageid === "string") return `invalid literal for int() with base 10: '${pageid}'`;
      return !/^\d{4}-/.test(seen) && `Invalid isoformat string: '${seen}'`;
    },
    { pageid: expect.any(Number), seen: expect.stringMatching(/^2020-/) },
  ],
  [
    "zod",
    ({ cost }) => typeof cost !== "number" && 'Bad: [{"code":"invalid_type","expected":"number","path":["cost"]}]',
    { cost: expect.any(Number) },
  ],
  [
    "zod, in a server's own words",
    ({ owner }) =>
      (!owner && "Bad reply for get_repo: owner: Required") ||
      (typeof owner !== "object" && "Bad reply for get_repo: owner: Invalid input: expected object, received string"),
    { owner: { id: expect.any(String) } },
  ],
])("a reply grows by the refusals of %s", async (_, refuse, expected) => {
  expect(await grown(refuse)).toMatchObject(expected);
});

test.each([
  ["zod", 'Bad: [{"code":"unrecognized_keys","keys":["id"],"path":[]}]'],
  [
    "pydantic",
    "1 validation error for Issue\nid\n  Extra inputs are not permitted [type=extra_forbidden, input_value=1]",
  ],
])("a reply loses a member that a strict model of %s refuses", async (_, refusal) => {
  expect(await grown((json) => "id" in json && refusal)).toEqual({});
});

test.each([
  ["err", 0],
  ["errcode", 0],
  ["code", 200],
])("a reply gets the %s that says that all went well", async (key, code) => {
  expect(
    await grown(
      (json) => json[key] !== code && "The API failed.",
      () => [key],
    ),
  ).toMatchObject({ [key]: code });
});

test("a reply gets what is read, but for an error, a next page and whatever else makes the call fail", async () => {
  const reply = await grown(
    ({ lock }) => lock && "No.",
    () => ["title", "error", "lock", "body", "next_cursor", "label"],
  );
  expect(Object.keys(reply).sort()).toEqual(["body", "id", "label", "title"]);
});

const complaint = (path, type) => `1 validation error for Node\n${path}\n  Wrong [type=${type}, input_value={}]`;

test("a complaint about one item of a list is mended in that item", async () => {
  const refuse = ({ nodes }) => {
    const offline = nodes?.[0].offline;
    if (!nodes) return "Failed.";
    return typeof offline !== "boolean" && complaint("offline", offline ? "bool_parsing" : "missing");
  };
  const reply = await grown(refuse, ({ nodes }) => [["nodes"], ...(nodes ? [["nodes", 0, "offline"]] : [])]);
  expect(reply).toEqual({ id: "id-1", nodes: [{ id: expect.any(String), offline: false }] });
});

test("a member that was only missed takes the type that the code then shows, and a list of times has times", async () => {
  const draft = new Draft([endpointWith({})], new Map());
  async function ask(asked) {
    const { hourly } = asked[0].reply.json;
    const said = hourly ? !/^\d{4}-/.test(hourly.time?.[0]) && "Failed." : "Failed: 'hourly'";
    const read = [
      { reply: 0, at: ["hourly"], type: "object" },
      { reply: 0, at: ["hourly", "time"], type: "array" },
    ];
    return { works: !said, said: said || "", refusal: said || "", hints: hourly ? read : hintsOfRefusal(said), asked };
  }
  expect(await grow(draft, { ...NO_CLUES, ask })).toBe(true);
});

test("a complaint that the last reply cannot mend is about an earlier one", async () => {
  const draft = new Draft([endpointWith({}), { ...endpointWith({}), match: "GET /b" }], new Map());
  async function ask(asked) {
    const said = typeof asked[0].reply.json.size === "number" ? "" : complaint("size", "int_type");
    return { works: !said, said, refusal: said, hints: hintsOfRefusal(said), asked };
  }
  const growth = { ...NO_CLUES, ask, followsOnlyHints: true };
  expect(await grow(draft, growth)).toBe(true);
});

test("a type that holds itself is followed once", async () => {
  const readsOf = (json, at = []) => [[...at, "data"], ...(json.data ? readsOf(json.data, [...at, "data"]) : [])];
  expect(JSON.stringify(await grown(() => false, readsOf)).match(/"data"/g)).toHaveLength(2);
});

test("a complaint that no reply can mend leaves the reply small", async () => {
  const missing = (name) => ({ expected: "object", path: [name], message: "Required" });
  const sizes = [];
  const refuse = (json) => {
    sizes.push(JSON.stringify(json).length);
    return JSON.stringify([..."abcde"].map(missing));
  };
  expect(await grown(refuse)).toBe(false);
  expect(Math.max(...sizes)).toBeLessThan(2000);
});

test("a connection within a connection is followed", async () => {
  const whole = ["products", "edges", 0, "node", "images", "edges", 0, "node", "url"];
  const reads = whole.map((_, at) => whole.slice(0, at + 1));
  const readsOf = (json) => reads.filter((at) => valueAt(json, at.slice(0, -1)) !== undefined);
  const kinds = ["object", "array", "object", "object", "object", "array", "object", "object", "url"];
  const draft = new Draft([endpointWith({})], new Map());
  const hintsOf = (json) => readsOf(json).map((at, depth) => ({ reply: 0, at, type: kinds[depth] }));
  await grow(draft, {
    ...NO_CLUES,
    ask: async (asked) => ({ works: true, hints: hintsOf(asked[0].reply.json), asked }),
  });
  expect(valueAt(draft.endpoints[0].reply.json, whole)).toEqual(expect.any(String));
});

test("a member takes the argument of its name, though it was guessed to be of another type", async () => {
  const refuse = ({ number }) => number !== "A-79" && "Not found.";
  expect(await grown(refuse, () => ["number"], { number: "A-79" })).toMatchObject({ number: "A-79" });
});

test("the headers that a source reads of a reply are found in any language, and not those that it sends", () => {
  const source = `total = response.headers.get("X-Total-Pages"); url = res.headers["location"]
    etag := resp.Header.Get("ETag"); headers["Authorization"] = key; res.headers.get("content-type")`;
  expect(headersReadIn([source])).toEqual(["x-total-pages", "location", "etag"]);
});

test("names from the source go in the reply, and in no object that was only guessed", () => {
  const draft = new Draft([endpointWith([{ labels: [{}] }])], new Map());
  expect(hintsOfNames(["title", "title"], draft)).toEqual([{ reply: 0, at: [0, "title"] }]);
});

test("a match leaves open what came from an argument", () => {
  const match = (path, ...values) => matchOf({ method: "GET", path }, values);
  expect(match("/repos/ann/7/files/a/b.txt", { owner: "ann", n: 7, path: "a/b.txt" })).toBe("GET /repos/*/*/files/**");
  expect(match("/items/ABC", { key: "abc" })).toBe("GET /items/*");
  expect(match("/v2/compare/a...b", { base: "a" })).toBe("GET /v2/compare/*");
});

test("no variant of a reply names another machine", () => {
  const endpoints = [endpointWith({ host: "no host-1", url: "${upstream}/url-1", next: null, title: "title-1" })];
  const replies = [...repliesAround({ endpoints, paged: endpoints, read: [] }, { texts: [], numbers: [] }, [])].flatMap(
    ({ upstream }) => upstream.routes[0].replies,
  );
  const valuesOf = (key) => [...new Set(replies.flatMap(({ json }) => json?.[key] || []))];
  expect(valuesOf("title").length).toBeGreaterThan(4);
  expect(valuesOf("host").filter((host) => URL.canParse(`https://${host}`))).toEqual([]);
  expect(valuesOf("url").filter((url) => !url.startsWith("${upstream}/"))).toEqual([]);
});

test("a variant that changes every text keeps the one that leads into a branch", () => {
  const endpoints = [endpointWith({ type: "note", body: "body-1" })];
  const read = [{ match: "GET /a", at: ["type"], choices: [], sought: ["note"] }];
  const variants = [...repliesAround({ endpoints, paged: endpoints, read }, { texts: [], numbers: [] }, [])];
  const { upstream } = variants.find(({ upstream }) => upstream.name === "everything empty");
  expect(upstream.routes[0].replies[0].json).toEqual({ type: "note", body: "" });
});

test.each([
  [{ body: { method: "pages.get", args: ["a"] } }, "POST /api with method=pages.get"],
  [{ query: { action: "parse" } }, "POST /api?action=parse"],
  [{ body: { action: "given" } }, "POST /api"],
])("one address with %j is the endpoint %s", (request, match) => {
  expect(matchOf({ method: "POST", path: "/api", query: {}, ...request }, ["given"])).toBe(match);
});

test.each([
  ["names", (name) => `Invalid: ${name}.`, 2],
  ["does not name", () => "Invalid.", 15],
])("each member soon meets null, though the server refuses one null and %s it", (_, say, most) => {
  const json = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`field${at}`, "a"]));
  const edges = EDGES.filter(({ name }) => name === "null");
  const left = new Set(Object.keys(json).filter((name) => name !== "field7"));
  let calls = 0;
  for (const { changed, onRefusal } of withEdges(endpointWith(json), [], edges)) {
    if (left.size === 0) break;
    calls++;
    if (changed.reply.json.field7 === null) onRefusal(say("field7"));
    else for (const name of left) if (changed.reply.json[name] === null) left.delete(name);
  }
  expect([left.size, calls <= most]).toEqual([0, true]);
});
