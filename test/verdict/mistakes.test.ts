import { describe, expect, test } from "vitest";
import { both, entriesOf, giving, judged, refusing, saying, sending, titles } from "./judged.ts";

const explored = (rows, more = {}) => judged(rows, { areApart: true, ...more });
const ok = saying("Done");
const dropping = (tool, key, value) => [
  tool,
  { [key]: value },
  sending({ path: `/${tool}`, query: { lang: "en", [key]: String(value) } }),
  sending({ path: `/${tool}`, query: { lang: "en" } }),
];

describe("one mistake is one cause", () => {
  test("falsy query values that are dropped in every tool, but not a key that is always dropped", () => {
    const falsy = [dropping("a", "page", 0), dropping("b", "draft", false), dropping("c", "name", "")];
    expect(titles(explored([...falsy, dropping("list", "size", 0), dropping("list", "size", 5)]))).toEqual([
      "new leaves out `query.page`, `query.draft` and `query.name` in its requests, where it is 0, false or empty, in 3 tools",
      "new leaves out `query.size` in GET /list",
    ]);
  });

  test("a write that loses a title, which several tools read", () => {
    const reading = (...read) => ({ calls: [["add_slide", { title: "Plans", layout: 1 }, ok], read] });
    const rows = [
      reading("get_slide", {}, giving({ title: "Plans" }), giving({ title: "" })),
      reading("outline", {}, saying("1. Plans"), saying("1. ")),
      reading("texts", {}, giving({ texts: ["Plans"] }), giving({ texts: [] })),
      reading("search", { query: "plan" }, giving({ hits: ["Plans"] }), giving({ hits: [] })),
    ];
    expect(titles(explored(rows))).toEqual([
      "new loses the `title` that is given to add_slide, as get_slide, outline and texts show",
      "new lacks items in `structuredContent.hits` in search",
    ]);
  });

  test("a store that is not read at a start, but not a field of it, nor another file", () => {
    const files = [{ "notes.json": "[1]" }, { "notes.json": "[1]" }];
    const restarted = (...read) => ({ calls: [["add", { title: "a" }, ok], ["restart", {}, {}], read], files });
    const beginning = (name, ...read) => ({ calls: [read], seeded: { [name]: "[6]" } });
    const others = [
      restarted("count", {}, saying("1"), saying("0")),
      beginning("notes.json", "add", { title: "b" }, giving({ id: 7 }), giving({ id: 1 })),
      beginning("import.json", "parse", {}, giving({ sum: 6 }), giving({ sum: 5 })),
    ];
    const forgets = [
      restarted("list", {}, giving({ notes: [{ id: 1 }] }), giving({ notes: [] })),
      restarted("get", { id: 1 }, giving({ id: 1 }), refusing("No such note")),
    ];
    const run = explored([...forgets, ...others]);
    expect(run.causes.map(({ tools }) => tools)).toEqual([["list"], ["parse"]]);
    expect(explored([...forgets, ...others], { entries: entriesOf(run.causes[0]) }).red).toEqual(["parse/4"]);
    const losesField = restarted("get", { id: 1 }, giving({ id: 1, body: "b" }), giving({ id: 1 }));
    expect(explored([losesField, ...others]).causes).toHaveLength(4);
  });

  test("a question that is not asked and the answer that follows, or a notification that is not sent", () => {
    const asked = [{ method: "elicitation/create", params: { message: "Sure?" } }];
    const rows = [
      ["remove", {}, { ...saying("Kept"), asked }, saying("Removed")],
      ["enable", {}, { ...ok, notified: { "tools/list_changed": true } }, { ...ok, notified: {} }],
    ];
    expect(titles(explored(rows))).toEqual([
      "new leaves out the question `elicitation/create` in remove",
      "new leaves out the notification `tools/list_changed` in enable",
    ]);
  });

  test("a field that is lacking, also where an input is its name", () => {
    const rows = ["a", "tags"].map((name) => ["get", { name }, giving({ n: 1, tags: 2 }), giving({ n: 1 })]);
    expect(titles(explored(rows))).toEqual(["new lacks `structuredContent.tags`"]);
  });

  test("a renamed key and a dropped falsy value, which one case shows together", () => {
    const row = (input, query) => [
      "list",
      input,
      sending({ query: { ...query, owner: "x" } }),
      sending({ query: { user: "x" } }),
    ];
    const rows = [dropping("a", "page", 0), row({}, {}), row({ old: false }, { old: "false" })];
    expect(explored(rows).causes).toHaveLength(2);
  });

  test("requests that are sent without TLS", () => {
    const rows = ["a", "b"].map((tool) => [tool, {}, sending({}), sending({ scheme: "http" })]);
    expect(titles(explored(rows))).toEqual(["new sends GET /pages with the scheme http, in 2 tools"]);
  });

  test("a later step and a file that only show what the first step did", () => {
    const calls = [
      ["add", { tag: " x " }, giving({ size: 17 }), giving({ size: 19 })],
      ["stat", {}, saying("17 bytes"), saying("19 bytes")],
      ["clock", {}, saying("noon"), saying("dusk")],
    ];
    expect(titles(judged([{ calls, files: [{ "a.txt": "17" }, { "a.txt": "19" }] }]))).toEqual([
      "new gives 19 for 17 at `structuredContent.size` in add",
      'new gives "dusk" for "noon" at `content[0].text` in clock',
    ]);
  });

  test("a refusal that only comes of what a faulty write has left", () => {
    const edit = (to) => ["edit", { to }, ok];
    const after = (to) => ({ calls: [edit(to), ["find", {}, refusing("No match"), ok]] });
    const rows = [{ calls: [edit("$&")], files: [{ "a.txt": "$&" }, { "a.txt": "T" }] }, after("$&")];
    expect(explored(rows).causes).toMatchObject([{ cases: ["edit/0"] }]);
    expect(explored([rows[0], after("é")]).causes).toHaveLength(2);
  });

  test("one reader that goes wrong after different writes", () => {
    const after = (write) => ({
      calls: [
        [write, { n: 1 }, ok],
        ["count", { deep: true }, giving({ n: 1 }), giving({ n: 2 })],
      ],
    });
    expect(explored([after("add"), after("copy")]).causes).toHaveLength(1);
  });

  test.each([
    [{ per_page: "5" }, { perPage: "5" }, "new sends `query.perPage` in place of `query.per_page` in GET /pages"],
    [{ from: "0" }, { start: "0" }, "new sends `query.start` in place of `query.from` in GET /pages"],
  ])("a query key with another name, among other requests: %j", (before, after, title) => {
    const others = [{ path: "/me" }, { query: { page: "7" } }];
    for (const more of [[], others]) {
      const row = ["list", { n: 5 }, sending({ query: before }, ...more), sending({ query: after }, ...more)];
      expect(titles(explored([row]))).toEqual([title]);
    }
  });

  test("another method, with the body, the header and the answer that go with it", () => {
    const posting = sending({ method: "POST", body: { n: 1 }, headers: { "content-type": "application/json" } });
    const row = ["make", { n: 1 }, { ...posting, ...giving({ id: 1 }) }, { ...sending({}), ...giving({}) }];
    expect(titles(explored([row]))).toEqual(["new sends GET /pages in place of POST /pages"]);
  });

  test("a body that is sent empty, and a path that is another whatever the input", () => {
    const posting = (path, body) => sending({ method: "POST", path, body });
    const rows = [
      ...["name", "note"].map((key) => [
        "make",
        { [key]: "x" },
        posting("/pages", { [key]: "x" }),
        posting("/pages", {}),
      ]),
      ...["p1", "p2"].map((id) => [
        "move",
        { id },
        posting(`/pages/${id}`, {}),
        { ...posting("/", {}), ...(id === "p2" && refusing("No")) },
      ]),
    ];
    expect(titles(explored(rows))).toEqual([
      "new leaves out `body.name` and `body.note` in POST /pages",
      "new sends POST / in place of POST /pages/*",
    ]);
  });

  test("a request that is not sent, with what its reply would have given, or with the refusal that came first", () => {
    const put = (body) => ({ method: "PUT", body });
    const unsent = { ...refusing("Bad URL"), sent: [] };
    const rows = [
      ["save", {}, sending({}, put({ sha: "1", n: 1 })), sending(put({ n: 1 }))],
      ["get", { n: 1 }, { ...ok, ...sending({ path: "/me" }) }, unsent],
      ["get", { n: 2 }, { ...refusing("Not found"), ...sending({ path: "/me" }) }, unsent],
    ];
    expect(titles(explored(rows))).toEqual([
      "new leaves out the request GET /pages",
      'new refuses a call that old accepts, with "Bad URL", in get',
    ]);
  });

  test("the effects of an argument that only one side has", () => {
    const rows = [
      ["find", { limit: "x" }, ok, refusing("limit must be a number")],
      ["find", { limit: 0 }, giving({ hits: [1] }), giving({ hits: [] })],
      ["find", { limit: 9 }, saying("All"), saying("First 9")],
    ];
    expect(titles(explored(rows, { schemas: [{}, { limit: { type: "number" } }] }))).toEqual([
      "new adds the argument `limit`, which changes what find does",
    ]);
  });

  test("the same reply is no cause, where the servers had captured other ids from it", () => {
    const calls = [
      ["make", {}, giving({ n: 1 }), giving({ n: 2 })],
      ["get", {}, giving({ id: "${id2}" }), giving({ id: "rec1" })],
    ];
    const captured = [{ id2: "rec1" }, { id2: "rec2" }];
    expect(titles(judged([{ calls, captured }]))).toEqual(["new gives 2 for 1 at `structuredContent.n` in make"]);
    expect(judged([{ calls: calls.slice(1), captured }]).causes).toHaveLength(1);
  });
});

test("a missing trim and another order are two causes, in one case too", () => {
  const add = (name) => ["add", { name }, ok];
  const listing = (...lists) => [
    "list",
    {},
    ...lists.map((names) => both({ names: names.map((name) => ({ name, kind: name.trim(), size: 1 })) })),
  ];
  const rows = [
    { calls: [add("b "), add("a"), listing(["a", "b"], ["b ", "a"])] },
    { calls: [add("c "), ["get", {}, saying("<c>"), saying("<c >")]] },
  ];
  expect(titles(explored(rows))).toEqual([
    "new keeps the white space in the `name` that is given to add, as list and get show",
    "new orders `structuredContent.names` differently in list",
  ]);
});

describe("an accepted cause", () => {
  const schemas = [{ on: { type: "boolean" }, n: { type: "number" }, op: { enum: ["mod", "div"] } }];
  const redAfter = (accepted, later, more = {}) =>
    judged(later, { schemas, entries: entriesOf(...explored([accepted], { schemas }).causes), ...more }).red;
  const lax = (tool, input) => [tool, input, refusing("Invalid input"), ok];
  const off = (tool, input, by = 1) => [tool, input, giving({ n: input.n }), giving({ n: input.n + by })];

  test("a coercion holds in other tools, with what the call then did, and for no other type", () => {
    const writing = {
      calls: [["c", { on: 0 }, refusing("No"), { ...ok, ...sending({}) }]],
      files: [{}, { "a.txt": "x" }],
    };
    const later = [lax("a", { on: 1 }), lax("b", { on: "true" }), writing, lax("d", { n: "2" }), lax("e", { on: [] })];
    expect(redAfter(lax("a", { on: 1 }), later)).toEqual(["d/3", "e/4"]);
  });

  test("an added field holds in other tools, and hides neither another field nor a wrong value", () => {
    const adding = (tool, more) => [tool, {}, both({ id: 1 }), both({ id: 1, ...more })];
    const later = [adding("b", { etag: "y" }), adding("c", { etag: "y", next: 1 }), adding("d", { etag: "y", id: 2 })];
    expect(redAfter(adding("a", { etag: "x" }), later)).toEqual(["c/1", "d/2"]);
  });

  test("a wrong value holds for like inputs of its tool only", () => {
    const later = [
      off("a", { op: "mod", n: -9 }),
      off("b", { op: "mod", n: -9 }),
      off("a", { op: "div", n: -9 }),
      off("a", { op: "mod", n: 9 }),
      off("a", { op: "mod", n: -9 }, 5),
    ];
    expect(redAfter(off("a", { op: "mod", n: -3 }), later)).toEqual(["b/1", "a/2", "a/3", "a/4"]);
  });

  test("a wrong text that is only data hides none that needs another input", () => {
    const plain = ["swap", { text: "a" }, saying(""), saying("a")];
    expect(redAfter(plain, [plain, ["swap", { text: "a", by: "$&" }, saying(""), saying("a")]])).toEqual(["swap/1"]);
  });

  test("a text that differs in very many ways hides no further one", () => {
    const lines = (last) => [...Array.from({ length: 40 }, (_, at) => `row ${at}: ${at * 7}`), last].join("\n");
    const row = (last) => ["dump", {}, saying(lines("end").replaceAll(/\d+$/gm, "-")), saying(lines(last))];
    expect(redAfter(row("end"), [row("end"), row("cut")])).toEqual(["dump/1"]);
  });

  test("one line hides no other line of its text, and is reported as known", () => {
    const row = (kind) => ["ls", {}, saying("Files found:\n[FILE] x1"), saying(`Here is the list:\n[${kind}] x1`)];
    const { red, causes } = judged([row("FILE"), row("DIR")], { entries: entriesOf(...judged([row("FILE")]).causes) });
    expect([red, causes.map(({ known }) => known)]).toEqual([["ls/1"], [undefined, true]]);
  });

  test("it holds in whichever order the servers run, and not for a third that does the same", () => {
    const [tool, input, strict, lenient] = lax("a", { on: 1 });
    const redAmong = (ids, ...answers) => redAfter(lax("a", { on: 1 }), [[tool, input, ...answers]], { ids });
    expect(redAmong(["new", "old"], lenient, strict)).toEqual([]);
    expect(redAmong(["old", "new", "go"], strict, lenient, strict)).toEqual([]);
    expect(redAmong(["old", "new", "go"], strict, lenient, lenient)).toEqual(["a/0"]);
    expect(redAmong(["old", "new"], lenient, strict)).toEqual(["a/0"]);
  });
});

describe("a server of files", () => {
  const apart = (rows) => titles(judged(rows, { areApart: true }));

  test("that removes the wrong one has one cause, and no rule to hide it", () => {
    const [calls, seeded] = [
      [["remove", { path: "${sandbox}/b.txt" }, saying("Done")]],
      { "a.txt": "a", "b.txt": "b" },
    ];
    const { causes } = judged([{ calls, seeded, files: [{ "a.txt": "a" }, { "b.txt": "b" }] }], { areApart: true });
    expect(causes.map(({ summary, rule }) => [summary, rule])).toEqual([
      ['new lacks `files["a.txt"]` and adds `files["b.txt"]` in remove', undefined],
    ]);
    expect(apart([{ calls, seeded, files: [{ "a.txt": "a" }, { "debug.log": "b" }] }])).toHaveLength(2);
  });

  test("that keeps a line end has one cause, whoever wrote the file", () => {
    const read = (path) => ["read", { path }, saying("\n"), saying("\r")];
    const written = { calls: [["write", { path: "b", text: "\r" }, saying("Done")], read("b")] };
    expect(apart([{ calls: [read("a")], seeded: { a: "\r" } }, written])).toHaveLength(1);
  });

  test("that passes on another parser's refusal has one cause, however many lines that has", () => {
    const [a, b] = [
      "Failed: in a flow node\nexpected content\n  in line 1:\n  a: [\n",
      "Failed: not closed\n\na: [\n ^",
    ];
    const rows = [b, "Failed: no quote\n\n'\n ^"].map((other) => ["parse", {}, saying(a), saying(other)]);
    expect(apart(rows)).toEqual(["new gives another reason for a refusal in parse"]);
  });
});
