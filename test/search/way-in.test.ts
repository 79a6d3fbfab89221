import { randomUUID } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { omit } from "../../src/base/json/value.ts";
import { SourceIndex } from "../../src/search/values/literals/source-index.ts";
import { project } from "../support/cli.ts";
import { BOOLEAN, copies, explored, INTEGER, json, object, refusal, STRING } from "./support.ts";

const SEEDS = [1, 2, 3];
const list = (items) => ({ type: "array", items });

test.each(SEEDS)("a tool gets in that wants every item done and then checked, under seed %i", async (seed) => {
  const ofOrder = (run) => (input, state) => {
    const order = state[input.order_id];
    return order ? run(order, input) : refusal("No such order.");
  };
  const advancing = (from, to) => ({
    input: object({ order_id: STRING, item_id: STRING }),
    writes: true,
    run: ofOrder((order, { item_id }) => {
      if (order[item_id] !== from) return refusal(`The item is not ${from}.`);
      order[item_id] = to;
      return json({ status: to });
    }),
  });
  const tools = {
    create_order: {
      input: object({ items: list(STRING) }),
      writes: true,
      run({ items }, state) {
        const [order_id, ids] = [`order-${state.calls}`, items.map((_, at) => `item-${state.calls}${at}`)];
        state[order_id] = Object.fromEntries(ids.map((id) => [id, "open"]));
        return json({ order_id, items: ids.map((item_id) => ({ item_id })) });
      },
    },
    pack_item: advancing("open", "packed"),
    check_item: advancing("packed", "checked"),
    get_order: { input: object({ order_id: STRING }), run: ofOrder((order) => json(order)) },
    ship_order: {
      input: object({ order_id: STRING }),
      writes: true,
      run: ofOrder((order) => {
        const states = Object.values(order);
        if (states.length === 0 || states.includes("open")) return refusal("Some are still to be packed.");
        return states.includes("packed") ? refusal("Some are still to be checked.") : json({ shipped: states.length });
      }),
    },
  };
  const { uncompared } = await copies(tools, { seed, runs: 10 });
  expect(uncompared).toEqual({});
});

test("slow tools with the same checks get past them as the first of them did", async () => {
  const check = ({ book, page, cell }) =>
    (book !== "Ledger" && `No book ${book}. Available: 'Ledger'`) ||
    (page !== "Front" && `No page ${page}. Available: 'Front'`) ||
    (!/^[A-C]$/.test(cell) && `Cell ${cell} is unknown. Give one from A to C.`);
  const tool = (at) => ({
    input: object({ book: STRING, page: STRING, cell: STRING }),
    ms: 100,
    run: (input) => (check(input) ? refusal(check(input)) : json({ [`of_${"x".repeat(at)}`]: input.cell.length })),
  });
  const tools = Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`show_${"x".repeat(at + 1)}`, tool(at)]));
  const { uncompared } = await copies(tools, { budgetMs: 25_000 });
  expect(uncompared).toEqual({});
});

describe("a tool's own code", () => {
  const source = [
    ...Array.from({ length: 200 }, (_, at) => `if other == "word${at}": pass`),
    "def reshape(kind, rule):",
    "    return apply_rule(kind, rule)",
    "def apply_rule(kind, rule):",
    '    if kind == "fold":',
    '        return rule.get("axis"), rule["depth"]',
    "def unrelated(kind):",
    '    return kind == "other"',
  ].join("\n");

  test("is what stands under its name, and under the functions that it calls", () => {
    expect(new SourceIndex([source], ["reshape"]).linesOf("reshape")).toEqual(source.split("\n").slice(200, 205));
  });

  test.each([
    ['server.tool(\n  "a_tool",\n  () => one,\n);\nserver.tool(\n  "b_tool",\n  () => two,\n);', 2],
    ['switch (name) {\n  case "a_tool": {\n    return one;\n  }\n  case "b_tool":\n    return two;\n}', 2],
    ['def a_tool():\n    """Does it.\nNote this.\n    """\n    return one\ndef b_tool():\n    two', 3],
    [
      'A_TOOL = "a_tool"\nB_TOOL = "b_tool"\nmatch name:\n  case Tools.A_TOOL:\n    one\n  case Tools.B_TOOL:\n    two',
      3,
    ],
    ["func (s *Server) aTool(\n\tctx Context,\n) error {\n\treturn one\n}\nfunc bTool() {\n\ttwo\n}", 4],
  ])("ends before the next tool's in %j", (text, count) => {
    const lines = new SourceIndex([text], ["a_tool", "b_tool"]).linesOf("a_tool");
    expect([lines.length, lines.at(-1)]).toEqual([count, expect.stringContaining("one")]);
  });

  test("is all of a short file that names no other tool", () => {
    const files = ['const name = "a_tool";\nconst run = () => one;', 'const name = "b_tool";\nconst run = () => two;'];
    expect(new SourceIndex(files, ["a_tool", "b_tool"]).linesOf("a_tool")).toEqual(files[0].split("\n"));
  });

  test("gives the value and the members that no schema or refusal names", async () => {
    const { dir: cwd } = project({ "server.py": source });
    const run = ({ kind, rule }) =>
      kind !== "fold"
        ? refusal(`Unknown kind: ${kind}`)
        : rule.axis && rule.depth
          ? json({ axis: rule.axis })
          : refusal();
    const tools = { reshape: { input: object({ kind: STRING, rule: { type: "object" } }), run } };
    const { uncompared } = await copies(tools, { cwd, args: ["server.py"] });
    expect(uncompared).toEqual({});
  });
});

describe("a store of notes with random ids", () => {
  const FIELDS = [..."abcdefgh"];
  const notesOf = (state) => {
    state.notes ??= new Map();
    return state.notes;
  };
  const fields = { ...Object.fromEntries(FIELDS.map((name) => [name, STRING])), rank: STRING, pinned: BOOLEAN };
  const server = ({ store = (note) => note, ms = 0, show = (notes) => notes } = {}) => ({
    add_note: {
      ...{ input: object({ title: STRING }, fields), writes: true, ms },
      run(note, state) {
        if (note.rank && !/^[A-F]$/.test(note.rank)) return refusal("rank must be one capital (A-F)");
        const id = randomUUID();
        notesOf(state).set(id, { ...store(note), id });
        return json({ id });
      },
    },
    update_note: {
      ...{ input: object({ id: STRING }, fields), writes: true, ms },
      run({ id, ...changes }, state) {
        if (!notesOf(state).has(id)) return refusal("No such note.");
        return json({ ...Object.assign(notesOf(state).get(id), store(changes, "update")) });
      },
    },
    list_notes: { ms, run: (_, state) => json({ notes: show([...notesOf(state).values()]) }) },
  });

  test("costs no starts for the ids that earlier walks have left", async () => {
    const { ids, exploration, log } = await copies(server({ ms: 25 }), { budgetMs: 15_000, startMs: 1000, runs: 200 });
    expect([ids, exploration.gaps]).toEqual([[], []]);
    expect(log.filter(({ name }) => name === "list_notes").length).toBeGreaterThan(30);
  });

  test.each([
    ["an empty text for an absent one", (note, how) => (how && note.h === "" ? omit(note, "h") : note)],
    [
      "only the first line end",
      (note, how) => (how && note.g ? { ...note, g: note.g.replace(/(\n.*)\n/, "$1") } : note),
    ],
  ])("shows within a few dozen slow calls that a port takes %s", async (_, store) => {
    const byId = { a: server({ ms: 200 }), b: server({ ms: 200, store }) };
    const { ids } = await explored(byId, { budgetMs: 45_000 });
    expect(ids).toContainEqual(expect.stringMatching(/^update_note/));
  });

  test.each(SEEDS)("shows an order by a field that takes few values, under seed %i", async (seed) => {
    const show = (notes) => notes.toSorted((one, other) => (one.rank || "Z").localeCompare(other.rank || "Z"));
    const { ids } = await explored({ a: server({ show }), b: server() }, { seed, runs: 15 });
    expect(ids).toContainEqual(expect.stringContaining("list_notes"));
  });
});

test("a tool makes a file with the ending that it asks for, though many others refuse every new one", async () => {
  const check = (path) => !/\.(bkm|bk)$/.test(path) && "The path must name a book (.bkm, .bk).";
  const reader = (at) => ({
    input: object({ path: STRING }),
    run: ({ path }) =>
      check(path) || !existsSync(path) ? refusal(check(path) || `${path} does not exist.`) : json({ at }),
  });
  const create_book = {
    input: object({ path: STRING }, { title: STRING, pages: list(STRING) }),
    writes: true,
    run({ path }, { sandbox }) {
      if (check(path) || !path.endsWith(".bk"))
        return refusal(check(path) || "New ones cannot have macros. Make a .bk file.");
      if (!path.startsWith(sandbox) || !existsSync(dirname(path))) return refusal("No such folder.");
      writeFileSync(path, "book");
      return json({ made: true });
    },
  };
  const readers = Object.fromEntries([..."abcdef"].map((letter, at) => [`read_${letter}`, reader(at)]));
  const { uncompared } = await copies({ ...readers, create_book }, { runs: 5 });
  expect(uncompared).toEqual({});
});

test.each([
  ["makes a thing twice", { isTaken: () => false }, "create_tag"],
  ["takes a name in capitals for another", { isTaken: (names, name) => names.includes(name) }, "create_tag"],
  ["does not trim a name that exists", { read: (name) => name }, "get_tag"],
])("a few slow calls show a port that %s", async (_, mistake, tool) => {
  const inAnyCase = (names, name) => names.some((one) => one.toLowerCase() === name.toLowerCase());
  const server = ({ isTaken = inAnyCase, read = (name) => name.trim() } = {}) => ({
    create_tag: {
      ...{ input: object({ name: STRING }), writes: true, ms: 300 },
      run({ name }, state) {
        if (isTaken(state.names ?? [], name)) return refusal("It exists.");
        state.names = [...(state.names ?? []), name];
        return json({ made: name });
      },
    },
    get_tag: {
      ...{ input: object({ name: STRING }), ms: 300 },
      run: ({ name }, state) => (state.names?.includes(read(name)) ? json({ found: true }) : refusal("No such tag.")),
    },
  });
  const { ids } = await explored({ a: server(), b: server(mistake) }, { budgetMs: 30_000 });
  expect(ids).toContainEqual(expect.stringMatching(`^${tool}`));
});

test("an option is sent empty among the first variations, before any odd text", async () => {
  const tool = (isSet) => ({
    input: object({ name: STRING }, { expiry: { type: "integer" } }),
    run: ({ name, expiry }) => json({ name, expires: isSet(expiry) }),
  });
  const { ids, log } = await explored({ a: { t: tool(Boolean) }, b: { t: tool(Number.isInteger) } }, { runs: 1 });
  expect(ids).toEqual([expect.stringContaining('"expiry":0')]);
  expect(log.find(({ input }) => input?.expiry === 0 || /\W/.test(input?.name ?? "")).input.expiry).toBe(0);
});

test.each([
  ["a blank text", ({ note = "" }, isPort) => (isPort ? note : note.trim()) === ""],
  [
    "a padded word of the few that are taken",
    ({ level }, isPort) => (isPort ? level : level.trim().toLowerCase()) === "high",
  ],
])("a slow tool with many arguments soon meets %s", async (_, check) => {
  const level = { ...STRING, description: "One of: high, low" };
  const others = Object.fromEntries([..."abcdefgh"].map((name) => [name, STRING]));
  const server = (isPort) => ({
    check_entry: {
      input: object({ level }, { ...others, note: STRING }),
      ms: 500,
      run: (input) =>
        /^(high|low)$/.test(input.level.trim().toLowerCase())
          ? json({ holds: check(input, isPort), given: Object.keys(input) })
          : refusal("level must be one of: high, low"),
    },
  });
  const { ids } = await explored({ a: server(false), b: server(true) }, { budgetMs: 30_000 });
  expect(ids).not.toEqual([]);
});

test("each action of a tool gets a way in, and one that finds none is a gap", async () => {
  const server = (labelOf) => ({
    draw: {
      input: object({ action: { enum: ["list", "add", "print"] } }, { shapes: list({ type: "object" }) }),
      run({ action, shapes = [] }) {
        if (action === "list") return json({ count: shapes.length });
        if (action !== "add") return refusal("No printer.");
        if (shapes.length === 0) return refusal("Give 'shapes'.");
        const lacking = ["label", "kind", "layer"].find((key) => shapes.some((shape) => !shape?.[key]));
        return lacking
          ? refusal(`One of the shapes is missing key: '${lacking}'`)
          : json({ first: labelOf(shapes[0]) });
      },
    },
  });
  const { ids, exploration } = await explored({ a: server(() => "label"), b: server(() => "kind") }, { runs: 10 });
  expect(ids).toEqual([expect.stringContaining('"action":"add"')]);
  expect(exploration.tools[0].gap).toEqual({
    reason: "action-never-succeeded",
    detail: "No call succeeded with 1 of the 3 values of action: print.",
  });
});

test.each(SEEDS)(
  "an object of no declared members gets those that a validator asks for, under seed %i",
  async (seed) => {
    function run({ fields }) {
      const complaint = (name, message, type) =>
        `${name}\n  ${message} [type=${type}, input_value=${JSON.stringify(fields).replaceAll('"', "'")}, input_type=dict]`;
      const complaints = [
        ...["title", "folder", "level"]
          .filter((name) => !(name in fields))
          .map((name) => complaint(name, "Field required", "missing")),
        ...(typeof fields.folder === "string"
          ? [complaint("folder", "Input should be a valid integer", "int_parsing")]
          : []),
        ...("level" in fields && fields.level !== 40 ? [complaint("level", "Input should be 40 or 50", "enum")] : []),
      ];
      return complaints.length > 0 ? refusal(`2 validation errors for Reply\n${complaints.join("\n")}`) : json(fields);
    }
    const { uncompared } = await copies(
      { check: { input: object({ fields: { type: "object" } }), run } },
      { seed, runs: 10 },
    );
    expect(uncompared).toEqual({});
  },
);

test("an argument that may be a text or a number gets a number where its texts are refused", async () => {
  const input = object({ channel: { anyOf: [STRING, INTEGER] } });
  const run = ({ channel }) => (channel === 2 ? json({ channel }) : refusal("Invalid value for channel"));
  expect((await copies({ check: { input, run } }, { runs: 4 })).uncompared).toEqual({});
});

test("a few slow calls show a port that drops only the first quote, beside an id that a refusal does not name", async () => {
  const server = (pattern) => ({
    find: {
      input: object({ baseId: STRING, tableId: STRING, term: STRING }),
      ms: 300,
      run: ({ tableId, term }) => (/^\w{1,9}$/.test(tableId) ? `Found "${term.replace(pattern, "")}"` : refusal("No.")),
    },
  });
  const { ids } = await explored({ a: server(/"/g), b: server(/"/) }, { budgetMs: 25_000 });
  expect(ids).toHaveLength(1);
});

test("an option that is refused without another is sent with that one", async () => {
  const others = Object.fromEntries([..."abcdefgh"].map((name) => [`with_${name}`, { type: "boolean" }]));
  const messages = (isPort) => ({
    input: object(
      {},
      { ...others, since: { type: "integer" }, page: { type: "integer" }, folded: { type: "boolean" } },
    ),
    run({ since, page, folded }) {
      if (since !== undefined && page !== undefined) return refusal("Pick one mode.");
      if (folded && since === undefined) return refusal("Folding requires since.");
      return `Found ${folded && !isPort ? "threads" : "posts"} on page ${page}`;
    },
  });
  const { log } = await explored({ a: { messages: messages(false) }, b: { messages: messages(true) } }, { runs: 80 });
  const at = log.findIndex(({ input }) => input?.folded === true && Object.keys(input).length === 1);
  const later = log.slice(at).map(({ input }) => input);
  expect(later).toContainEqual({ folded: true, since: 3 });
});
