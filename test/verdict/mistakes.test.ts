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

  test("a value that goes on in the indented lines below its label, but not the next label", () => {
    const causesOf = (usual) => explored([["get", {}, saying(usual), saying("id: 1\nbody: raw bytes\nend: 1")]]).causes;
    expect(causesOf("id: 1\nbody: raw |\n  QUJD\nend: 1")).toHaveLength(1);
    expect(causesOf("id: 1\nbody: raw |\n  Owner: nobody\nend: 1")).toHaveLength(2);
  });

  test("a write that stores an odd text wrongly, but not what an input that is odd in another way then does", () => {
    const writing = ["write", { text: "é" }, ok];
    const damage = { calls: [writing], files: [{ "notes.txt": "é" }, { "notes.txt": "e" }] };
    const appending = (text) => ({ calls: [writing, ["append", { text }, refusing("It cannot be added"), ok]] });
    expect(explored([damage, appending("é")]).causes).toHaveLength(1);
    expect(explored([damage, appending("")]).causes).toHaveLength(2);
  });

  test("a refusal of every call, also of one that the other refuses in words alone for another reason", () => {
    const broken = refusing("This tool is not known here");
    const rows = [
      ["edit", { path: "a" }, ok, broken],
      ["edit", { path: "b" }, giving({ success: false, error: "The file has been changed" }), broken],
    ];
    expect(titles(explored(rows))).toEqual([expect.stringContaining("refuses a call that")]);
  });

  test("an empty list that is sent, which is another than falsy values that are", () => {
    const adding = (tool, key, value) => [
      tool,
      { [key]: value },
      sending({ body: {} }),
      sending({ body: { [key]: value } }),
    ];
    const rows = [
      adding("a", "tags", []),
      adding("b", "users", []),
      adding("c", "page", 0),
      adding("d", "draft", false),
    ];
    expect(explored(rows).causes.map(({ cases }) => cases)).toEqual([
      ["a/0", "b/1"],
      ["c/2", "d/3"],
    ]);
  });

  test("a request for another thing, with what the answer shows of the reply to that", () => {
    const at = (id, answer) => ({ ...giving(answer), ...sending({ path: `/workspaces/${id}/tags` }) });
    const row = ["tags", { workspace: 0 }, at(1, { name: "First", owner: "Ann" }), at(0, { name: "None" })];
    expect(explored([row]).causes.map(({ path }) => path)).toEqual(["sent[0].path"]);
  });

  test("a check in shared code, which refuses in the same long words in every tool", () => {
    const broken = { ...refusing("The workspace must be given as a whole number"), ...sending() };
    const asking = (answer) => ({ ...answer, ...sending({ path: "/all" }) });
    const rows = [
      ["list_tags", { workspace: "7" }, asking(saying("No tags")), broken],
      ["list_users", { team: 2 }, asking(refusing("Nobody is here")), broken],
    ];
    expect(titles(explored(rows))).toHaveLength(1);
  });

  test("a line of a report that several tools write alike", () => {
    const row = (tool) => [tool, {}, saying(`${tool} is done\nAssets: none`), saying(`${tool} is done\nAssets: `)];
    expect(titles(explored(["get", "create"].map(row)))).toHaveLength(1);
  });

  test("a client that loses the path, or fills in no id", () => {
    const sent = (path) => (tool) => [
      tool,
      { id: "k7" },
      sending({ path: `/${tool}/k7` }),
      sending({ path: path(tool) }),
    ];
    const tools = ["tasks", "notes", "labels"];
    expect(titles(explored(tools.map(sent(() => "/rest/v2/all"))))).toHaveLength(1);
    expect(titles(explored(tools.map(sent((tool) => `/${tool}/{id}`))))).toEqual([expect.stringContaining("{id}")]);
  });

  test("a refusal in words, with the request that it has spared", () => {
    const refused = { ...saying("Error: no such host"), ...sending() };
    const row = (tool) => [tool, {}, { ...giving({}), ...sending({ path: `/${tool}` }) }, refused];
    expect(titles(explored(["tasks", "notes", "labels"].map(row)))).toHaveLength(1);
  });

  test("a list that is wrapped beside a count, in every tool", () => {
    const row = (tool, items) => [tool, {}, saying(JSON.stringify(items)), saying(JSON.stringify({ items, count: 1 }))];
    expect(titles(explored([row("tasks", [{ a: 1 }]), row("notes", [{ b: 2 }])]))).toEqual([
      expect.stringContaining("wraps the value in `items`"),
    ]);
  });

  test("a check that one server lacks, whatever the other goes on to refuse", () => {
    const row = (tool, other) => [tool, {}, saying("Error: the title is empty"), saying(other)];
    const rows = [row("add", "Error: the disk is full"), row("add", "Error: no such project here")];
    expect(titles(explored(rows))).toHaveLength(1);
  });

  test("lines that are left out one after another, but not lines that stand apart", () => {
    const lines = ["Found a note", "Match: low quality", "Context: a solution", "Its type is task", "It has no tags"];
    const without = (...gone) => saying(lines.filter((_, at) => !gone.includes(at)).join("\n"));
    expect(titles(explored([["recall", {}, without(), without(1, 2)]]))).toHaveLength(1);
    expect(titles(explored([["recall", {}, without(), without(1, 3)]]))).toHaveLength(2);
  });

  test("a field that is wrong at several levels of a tree", () => {
    const nested = (depth, note) => (depth === 0 ? { note } : { tasks: [nested(depth - 1, note)] });
    const rows = [1, 2, 3].map((depth) => ["add", { depth }, giving(nested(depth, "")), giving(nested(depth, null))]);
    expect(titles(explored(rows))).toHaveLength(1);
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

  test("whatever else needs a write that several tools show to be spoilt, but not what an odd input sets off", () => {
    const after = (title, ...read) => ({ calls: [["add", { title }, ok], read] });
    const rows = [
      after("a", "get", {}, giving({ title: "a" }), giving({ title: "" })),
      after("a", "outline", {}, saying("1. a"), saying("1. ")),
      after("a", "count", { title: "a" }, giving({ count: 1 }), giving({ count: 0 })),
      after("A", "sort", {}, giving({ first: 1 }), giving({ first: 2 })),
    ];
    expect(explored(rows).causes.map(({ tools }) => tools)).toEqual([["get", "outline"], ["sort"]]);
  });

  test("a field that a write's answer has wrong, and a later read too", () => {
    const updating = ["update", {}, giving({ todo: { done: false } }), giving({ todo: { done: null } })];
    const listing = ["list", {}, giving({ todos: [{ done: false }] }), giving({ todos: [{ done: null }] })];
    expect(explored([updating, { calls: [updating, listing] }]).causes).toHaveLength(1);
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

  test("a field that is wrong in another way under each reply, but not the field beside it", () => {
    const under = (usual, odd) => ({ calls: [["get", {}, giving(usual), giving(odd)]], reply: { json: usual } });
    const rows = [
      under({ id: 1, stage: "a" }, { id: 1, stage: 7 }),
      under({ id: 1, stage: "a" }, { id: 1 }),
      under({ id: 1, stage: "a" }, { id: 2, stage: "a" }),
    ];
    expect(explored(rows).causes.map(({ cases }) => cases)).toEqual([["get/0", "get/1"], ["get/2"]]);
  });

  test("a file under another name, and the answer that gives that name", () => {
    const calls = [["add", { title: "b" }, giving({ id: "b-2" }), giving({ id: "b-1" })]];
    const files = [{ "tasks/b-2.md": "b" }, { "tasks/b-1.md": "b" }];
    expect(titles(explored([{ calls, files }]))).toEqual([expect.stringContaining('"b-1" for "b-2"')]);
  });

  test("but another order in the wrapped results of two tools is two", () => {
    const rows = ["tasks", "months"].map((tool) => [tool, {}, giving({ result: [1, 2] }), giving({ result: [2, 1] })]);
    expect(explored(rows).causes.map(({ tools }) => tools)).toEqual([["tasks"], ["months"]]);
  });

  test("a field that is lacking, also where an input is its name", () => {
    const rows = ["a", "tags"].map((name) => ["get", { name }, giving({ n: 1, tags: 2 }), giving({ n: 1 })]);
    expect(titles(explored(rows))).toEqual(["new lacks `structuredContent.tags`"]);
  });

  test("a field that is renamed and moved in JSON that stands among words", () => {
    const told = (value, heading = "Found it:") =>
      saying(`${heading}\n\`\`\`json\n${JSON.stringify(value, null, 2)}\n\`\`\``);
    const renamed = (tool, heading) => [
      tool,
      {},
      told({ [tool]: { id: 1, team_ids: [7], state: "open" } }),
      told({ [tool]: { id: 1, state: "open", group_ids: [7] } }, heading),
    ];
    expect(titles(explored([renamed("story"), renamed("epic")]))).toEqual([
      "new gives other names: `group_ids` for `team_ids`, in 2 tools",
    ]);
    // Accepting the name must not hide other words round the JSON.
    const entries = entriesOf(...explored([renamed("story")]).causes);
    expect(explored([renamed("story"), renamed("story", "Lost it:")], { entries }).red).toEqual(["story/1"]);
  });

  test("a message that is gone from several tools, whatever followed its first words", () => {
    const rows = ["Bad token", "Expired", "Wrong scope"].map((why, at) => [
      `tool${at}`,
      {},
      refusing(`Login failed: ${why}`),
      refusing(""),
    ]);
    expect(titles(explored(rows, { compare: { errorText: true } }))).toHaveLength(1);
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

  test("pages that are not followed in several tools, but not a second request of another sort", () => {
    const paging = (tool) => [
      tool,
      {},
      sending({ path: `/${tool}` }, { path: `/${tool}/next` }),
      sending({ path: `/${tool}` }),
    ];
    const closing = [
      "close",
      {},
      sending({ path: "/ticket" }, { method: "PUT", path: "/state" }),
      sending({ path: "/ticket" }),
    ];
    const { causes } = explored([...["users", "teams", "notes"].map(paging), closing]);
    expect(causes.map(({ tools }) => tools)).toEqual([["users", "teams", "notes"], ["close"]]);
  });

  test("the requests that a call would have gone on to", () => {
    const all = ["/runs", "/jobs", "/logs"].map((path) => ({ path }));
    expect(titles(explored([["failures", {}, sending(...all), sending(all[0])]]))).toEqual([
      "new leaves out the request GET /jobs and GET /logs",
    ]);
  });

  test("a path that is spoilt in another way by each input", () => {
    const row = (id, usual, odd) => [
      "merge",
      { id },
      sending({ path: `/projects/${usual}/merges` }),
      sending({ path: odd }),
    ];
    expect(titles(explored([row("#", "%23", "/projects/"), row("\n", "%0A", "/projects//merges")]))).toHaveLength(1);
  });

  test("one wrong reason in place of several, but not two wrong reasons", () => {
    const row = (city, usual, odd) => ["find", { city }, refusing(`Failed: ${usual}`), refusing(`Failed: ${odd}`)];
    const compare = { errorText: true };
    const rows = [row("a", "denied", "false"), row("B", "over the quota", "false")];
    expect(titles(explored(rows, { compare }))).toHaveLength(1);
    expect(titles(explored([rows[0], row("B", "over the quota", "too many")], { compare }))).toHaveLength(2);
  });

  test("files that are written in another encoding", () => {
    const row = (name, text, bytes) => ({
      calls: [["save", { name, text }, ok]],
      files: [{ [name]: text }, { [name]: { bytes, digest: `${bytes}`.repeat(16) } }],
    });
    expect(titles(explored([row("a.txt", "é", 1), row("b.md", "# é\n", 4)]))).toEqual([
      'new writes another encoding than UTF-8 to `files["a.txt"]` and `files["b.md"]` in save',
    ]);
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

  test("the files and the later reads that lack what a refused call was to write", () => {
    const calls = [
      ["add", { name: "Plans" }, ok, refusing("No")],
      ["list", {}, giving({ names: ["Plans"] }), giving({ names: [] })],
    ];
    expect(judged([{ calls, files: [{ "a.txt": "x" }, {}] }]).causes).toMatchObject([{ tools: ["add"] }]);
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

  test("a check that is lacking, with all that happens where the call then fails for another reason", () => {
    const [checked, later] = [(name) => refusing(`Invalid name: ${name}`), refusing("The disk has no such folder")];
    const failing = ["save", { name: "x/y" }, checked("x/y"), later];
    const rows = [
      ["save", { name: "€" }, checked("€"), ok],
      ["load", { name: "new_one" }, checked("new_one"), ok],
      { calls: [failing], files: [{}, { x: "" }] },
      { calls: [failing, ["list", {}, saying("None"), saying("x")]] },
    ];
    expect(titles(explored(rows))).toEqual(['new accepts a call that old refuses with "Invalid name: €", in 2 tools']);
    const other = { calls: [["save", { name: "z" }, refusing("Full"), later]], files: [{}, { z: "" }] };
    expect(explored([...rows, other]).causes).toHaveLength(2);
  });

  test("a server that checks no input, but not one that only lets one argument be missing", () => {
    const schemas = [{ of: { type: "object", properties: { n: { type: "number" } }, required: ["n"] } }];
    const lax = (tool, of) => [tool, { of }, refusing("Invalid input"), ok];
    const rows = [lax("a", {}), lax("b", { n: null }), lax("c", { n: [] })];
    expect(explored(rows, { schemas }).causes).toHaveLength(3);
    expect(explored([...rows, lax("b", {}), lax("c", {})], { schemas }).causes).toHaveLength(1);
  });

  test("a failure of the API that is passed over, in whatever words each tool reports it", () => {
    const asking = sending({ path: "/a" }).sent;
    const rows = ["runs", "tests", "specs"].map((name) => [
      `get_${name}`,
      {},
      { ...refusing(`Failed to retrieve ${name}`), sent: asking },
      { ...ok, sent: asking },
    ]);
    expect(explored(rows).causes.map(({ tools }) => tools.length)).toEqual([3]);
  });

  test("another encoding in any tool", () => {
    const rows = [
      ["read", { name: "é" }, saying("é"), saying("Ã©")],
      ["get", {}, giving({ sign: "5 €" }), giving({ sign: "5 â\u0082¬" })],
    ];
    expect(titles(explored(rows))).toEqual(["new reads UTF-8 as Latin-1, in 2 tools"]);
  });

  test("what needs a file that is read in another encoding, but not what a plain file shows", () => {
    const reading = (text, ...call) => ({ seeded: { "a.md": text }, calls: [call] });
    const rows = [
      reading("é", "read", {}, saying("é"), saying("Ã©")),
      reading("é", "preview", {}, giving({ start: "é" }), giving({ start: "Ã©" })),
      reading("é", "measure", {}, giving({ size: 1 }), giving({ size: 2 })),
      reading("#", "outline", {}, giving({ headings: 1 }), giving({ headings: 2 })),
    ];
    expect(explored(rows).causes.map(({ tools }) => tools)).toEqual([["read", "preview"], ["outline"]]);
  });

  test("a field that three tools give wrong by the same words, but not by others", () => {
    const lacking = (tool, line, rest) => [tool, {}, giving({ line }), giving({ line: rest })];
    const rows = [...["list", "find", "next"].map((tool) => lacking(tool, "(A)a", "a")), lacking("get", "a+b", "a")];
    expect(explored(rows).causes.map(({ tools }) => tools)).toEqual([["list", "find", "next"], ["get"]]);
  });

  test("a field that is lost from a store's records, whether the case wrote them or began with them", () => {
    const store = (record) => ({ "store.jsonl": `${JSON.stringify(record)}\n{}` });
    const [whole, cut] = [store({ name: "x", kind: "y" }), store({ name: "x" })];
    const rows = [
      { calls: [["add", { name: "x", kind: "y" }, ok]], files: [whole, cut] },
      { calls: [["touch", {}, ok]], seeded: whole, files: [whole, cut] },
    ];
    expect(titles(explored(rows))).toEqual(['new leaves out "kind" at `files["store.jsonl"]`, in 2 tools']);
  });

  test("a sentence that repeats a wrong value", () => {
    const sum = (n) => ({ result: { ...saying(`The sum is ${n}`).result, structuredContent: { n } } });
    expect(titles(judged([["add", {}, sum(5), sum(7)]]))).toEqual([
      "new gives 7 for 5 at `structuredContent.n` in add",
    ]);
  });

  test("encoded data that differs after any later call, but not what another input sets off", () => {
    const files = (n) => ["Ab1", `Cd${n}`].map((text) => ({ "out.svg": `<svg data="${text.repeat(30)}"/>` }));
    const draw = ["draw", { x: 5 }, ok];
    const rows = [[draw], [draw, ["move", { by: 2 }, ok]], [["link", { back: true }, ok]]];
    const { causes } = explored(rows.map((calls, at) => ({ calls, files: files(at) })));
    expect(causes.map(({ summary }) => summary)).toEqual([
      'new writes other encoded data in `files["out.svg"]`, in 2 tools',
      'new writes other encoded data in `files["out.svg"]` in link',
    ]);
  });

  test("a text that is gone, whatever lines it had", () => {
    const rows = [
      ["find", { q: "A" }, saying("Found:\n- apple\n- acorn\n- aspen"), saying("Nothing matches")],
      ["find", { q: "B" }, saying("Found:\n- beech\n- birch\n- basil"), saying("Nothing matches")],
      ...["Status:\nclean", "Status:\ndirty\nahead"].map((text) => ["status", {}, saying(text), saying("")]),
      ["log", {}, saying("First"), saying("")],
    ];
    expect(explored(rows).causes.map(({ cases }) => cases.length)).toEqual([2, 2, 1]);
  });

  test("a text that an SDK repeats under `result`", () => {
    const wrapped = (role) => {
      const result = JSON.stringify({ id: 1, role }, null, 2);
      return { result: { ...saying(result).result, structuredContent: { result } } };
    };
    expect(explored([["get", {}, wrapped("admin"), wrapped(null)]]).causes).toHaveLength(1);
  });

  test("a client that loses every argument, in the path or the body of any request", () => {
    const posting = (path, body) => sending({ method: "POST", path, body });
    const rows = ["pages", "users", "teams"].flatMap((name) => [
      [name, { id: "k7" }, posting(`/${name}/k7`, {}), posting(`/${name}/undefined`, {})],
      [name, { n: 1 }, posting(`/${name}`, { n: 1 }), sending({ method: "POST", path: `/${name}` })],
    ]);
    expect(titles(explored(rows))).toEqual([
      "new leaves out `body` in its requests, in 3 tools",
      "new sends `undefined` in the path of POST /pages/*, POST /users/* and POST /teams/*, in 3 tools",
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

  test("a wrong value holds for the odd input that sets it off, in any tool", () => {
    const later = [
      off("a", { op: "mod", n: -9 }),
      off("b", { op: "mod", n: -9 }),
      off("a", { op: "div", n: -9 }),
      off("a", { op: "mod", n: 9 }),
      off("a", { op: "mod", n: -9 }, 5),
    ];
    expect(redAfter(off("a", { op: "mod", n: -3 }), later)).toEqual(["a/2", "a/3", "a/4"]);
    expect(explored(later, { schemas }).causes[0].cases).toEqual(["a/0", "b/1"]);
  });

  test("a wrong value for a plain input holds in its own tool only, and a fault too until three show it", () => {
    expect(redAfter(off("a", { n: 3 }), [off("a", { n: 8 }), off("b", { n: 8 })])).toEqual(["b/1"]);
    const faults = ["a", "b", "c", "d"].map((tool) => [tool, {}, ok, refusing("x is undefined")]);
    const redWith = (count) => judged(faults, { entries: entriesOf(...explored(faults.slice(0, count)).causes) }).red;
    expect([redWith(2), redWith(3)]).toEqual([["c/2", "d/3"], []]);
  });

  const refused = (tool, input, reason) => [tool, input, ok, refusing(reason)];
  const lacking = (tool, value) => [tool, {}, giving({ id: 1, tags: [1] }), giving(value)];
  const heading = (tool, word) => [tool, {}, saying("Files found:\nx1"), saying(`Files ${word}:\nx1`)];
  const reading = (tool, text) => [tool, { name: "é" }, saying("é"), saying(text)];
  const adding = (name, ...read) => ({ calls: [["add", { name }, ok], read] });
  const listing = (tool, text) => [tool, { q: "A" }, saying("Found:\n- x\n- y\n- z"), saying(text)];
  const storing = (line) => ({ calls: [["add", {}, ok]], files: [{ log: "one\n" }, { log: `one\n${line}\n` }] });

  test.each([
    [
      "a refusal",
      refused("a", { name: "" }, "Bad value: name"),
      refused("b", { title: "" }, "Bad value: title"),
      [refused("a", { name: "x" }, "Bad value: name"), refused("a", { name: "" }, "The disk is full")],
    ],
    [
      "a refusal after a write",
      adding(" x", ...refused("a", {}, "No such note")),
      adding("y ", ...refused("b", {}, "No such note")),
      [adding("x", ...refused("a", {}, "No such note"))],
    ],
    ["a lost field", lacking("a", { id: 1 }), lacking("b", { id: 1 }), [lacking("a", { id: 1, tags: [] })]],
    ["other words", heading("a", "seen"), heading("b", "seen"), [heading("a", "lost")]],
    ["an encoding", reading("a", "Ã©"), reading("b", "Ã©"), [reading("a", "?")]],
    [
      "a missing trim",
      adding("x ", "a", {}, giving({ name: "x" }), giving({ name: "x " })),
      adding(" y", "b", {}, saying("<y>"), saying("< y>")),
      [adding("x ", "a", {}, giving({ name: "x" }), giving({ name: "X" }))],
    ],
    ["a list that is gone", listing("a", "None"), listing("b", "None"), [listing("a", "Try later")]],
    ["a line in a file", storing("saved"), storing("saved"), [storing("failed")]],
  ])("%s holds where the same shows again, and hides nothing else in its place", (_, accepted, same, others) => {
    expect(explored([accepted, same]).causes).toHaveLength(1);
    expect(redAfter(accepted, [same])).toEqual([]);
    expect(redAfter(accepted, others)).toHaveLength(others.length);
  });

  test("what only follows from it is accepted after the same calls, and not on its own", () => {
    const [edit, find] = [["edit", { to: "$&" }, ok], refused("find", {}, "x is undefined")];
    const rows = [{ calls: [edit], files: [{ "a.txt": "$&" }, { "a.txt": "T" }] }, { calls: [edit, find] }];
    const { causes } = explored(rows);
    expect([causes.length, judged([...rows, find], { entries: entriesOf(...causes) }).red]).toEqual([1, ["find/2"]]);
  });

  test("what a write loses holds in any reader, once two have shown that the write is at fault", () => {
    const lost = (tool, key) => adding("Plans", tool, {}, giving({ [key]: "Plans" }), giving({ [key]: "" }));
    const redAmong = (...shown) =>
      judged([lost("c", "label")], { entries: entriesOf(...explored(shown).causes) }).red.length;
    expect([redAmong(lost("a", "name")), redAmong(lost("a", "name"), lost("b", "head"))]).toEqual([1, 0]);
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

  test("that leaves a search index stale has one cause, whatever the index holds", () => {
    const left = (index) => {
      const schema = { database: {}, tables: { notes: { index } }, derived: [] };
      return { "app.db": { bytes: 1, digest: index, database: { tables: { notes: [] }, columns: {}, schema } } };
    };
    const rows = ["1 words #ab", "7 words #cd"].map((words) => ({
      calls: [["edit", {}, ok]],
      files: [left("in step with its rows"), left(`out of step with its rows: ${words}`)],
    }));
    expect(apart(rows)).toEqual([
      'new leaves `files["app.db"].notes["(schema)"].index` as "out of step with its rows" where old has "in step with its rows"',
    ]);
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

describe("tools that share the code for an API's reply", () => {
  const casesOf = (rows) => judged(rows, { areApart: true }).causes.map(({ cases }) => cases.length);

  test("have a cause of their own for a status, though another status lacks the check that it is refused by", () => {
    const usual = saying("Error: the request failed, so please try again later");
    const row = (status, odd) => ({ reply: { status }, calls: [["get", {}, usual, odd]] });
    expect(casesOf([row(400, saying("Found")), row(403, saying("Error: check your key"))])).toEqual([1, 1]);
    expect(casesOf([row(400, saying("Found")), row(400, saying("Error: check your key"))])).toEqual([1]);
  });

  test("have a cause of their own for other words in a refusal that both give", () => {
    const lacking = (names) => saying(`Error: no such step was found. These are available: ${names}`);
    const rows = [
      ["move", { step: "Done" }, saying("Moved"), lacking("open, done")],
      ["move", { step: "x" }, lacking("done, open"), lacking("open, done")],
    ];
    expect(casesOf(rows)).toEqual([1, 1]);
  });

  test("have one cause for a status that a port treats otherwise, and another for another status", () => {
    const row = (name, status, text) => ({
      reply: { status },
      calls: [[name, {}, saying("{}"), saying(text)]],
    });
    const rows = [
      row("list", 204, "Error: the list has no body"),
      row("delete", 204, "Failed to parse"),
      row("search", 429, "Error: wait"),
    ];
    expect(casesOf(rows)).toEqual([2, 1]);
    expect(casesOf([row("close", 204, "Shut"), row("delete", 204, "Gone")])).toEqual([1, 1]);
  });

  test("have one cause for a member that a port reads otherwise, whatever they were sent", () => {
    const row = (name, input, size) => ({
      reply: { json: {} },
      calls: [[name, input, both({ size: 0 }), both({ size })]],
    });
    expect(casesOf([row("get", { id: "" }, 1), row("find", { query: "é" }, 1)])).toEqual([2]);
    expect(casesOf([row("get", { id: "" }, 1), row("find", { query: "é" }, 2)])).toEqual([1, 1]);
  });

  test("have one cause for a body of null, whichever of FastMCP's models refuses it", () => {
    const row = (name, reply) => ({
      reply,
      calls: [[name, {}, saying("{}"), refusing(`1 validation error for ${name}Output: not a valid dictionary`)]],
    });
    expect(casesOf([row("list_tags", { json: {} }), row("get_tag", { json: {} })])).toEqual([2]);
    const other = { reply: { json: null }, calls: [["copy", {}, saying("{}"), refusing("Nothing came back")]] };
    expect(casesOf([row("list_tags", { json: null }), other])).toEqual([2]);
  });

  test("have one cause for a field that is wrong by the same values at any depth, unless those are counts", () => {
    const rows = (usual, odd) => [
      ["story", {}, both(usual), both(odd)],
      ["user", {}, both({ latest: usual }), both({ latest: odd })],
    ];
    expect(casesOf(rows({ id: 1, points: 0 }, { id: 1 }))).toEqual([2]);
    expect(casesOf(rows({ points: 0 }, { points: 1 }))).toEqual([1, 1]);
  });

  test("have one cause for the nulls that a port sends at every depth", () => {
    const bodies = [{ steps: [{ text: "a" }] }, { image: null, steps: [{ text: "a", title: null }] }];
    expect(casesOf([["update", {}, ...bodies.map((body) => sending({ body }))]])).toEqual([1]);
  });

  test("have their fields named in JSON that follows a label", () => {
    const told = (state, at) => saying(`Monitors: ${JSON.stringify([{ state, at }])}`);
    expect(titles(judged([["list", {}, told("unknown", 1), told("none", 2)]], { areApart: true }))).toEqual([
      'new gives 2 for 1 at `content[*].text[*].at` and "none" for "unknown" at `content[*].text[*].state` in list',
    ]);
  });

  test("are not named by a field alone where JSON that follows a label is also indented otherwise", () => {
    const told = (value, indent) => saying(`Monitors: ${JSON.stringify(value, null, indent)}`);
    const titlesOf = (...sides) => titles(judged([["list", {}, ...sides]], { areApart: true })).join();
    expect(titlesOf(told([{ at: 1 }], 2), told([{ at: 2 }], 4))).not.toContain("text[0]");
    expect(titlesOf(told([{ at: 1 }], 2), told([{ at: 2 }], 2))).toContain("text[0].at");
    expect(titlesOf(told({ at: 1 }, 2), told({}, 2))).toContain("text.at");
  });
});
