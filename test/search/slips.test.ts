// Each is a slip that only one sort of call shows.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dateIn } from "../../src/base/json/days.ts";
import { omit } from "../../src/base/json/value.ts";
import { copies, explored, INTEGER, json, ON_START, object, refusal, STRING } from "./support.ts";

const found = (server, settings) => explored({ a: server(false), b: server(true) }, { runs: 12, ...settings });
const kept = (state, name) => Object.assign(state, { [name]: state[name] ?? [] })[name];
const sentBy = ({ cases }) => cases.map(({ testCase }) => testCase.steps.map(({ action }) => action.params.arguments));

test("what is due today is not overdue, and its case holds on any day", async () => {
  const { ids, cases } = await found((slips) => ({
    add_task: {
      writes: true,
      input: object({ title: STRING, due: { ...STRING, format: "date" } }),
      run: (task, state) => json({ id: kept(state, "all").push(task) }),
    },
    list_overdue_tasks: {
      run: (_, { all = [] }) => json({ all: all.filter(({ due }) => due < dateIn(Number(slips))) }),
    },
  }));
  expect(ids).toEqual([expect.stringContaining('"due":"${today}"')]);
  expect(sentBy({ cases })[0][0].due).toBe("${today}");
});

test("the very same write goes twice, though a second one with other names is refused", async () => {
  const result = await found(
    (slips) => ({
      create_job: { writes: true, run: (_, state) => json({ id: kept(state, "jobs").push({}) }) },
      lock_job: {
        writes: true,
        input: object({ id: INTEGER, agent: STRING }),
        run({ id, agent }, { jobs = [] }) {
          const job = jobs[id - 1];
          if (!job || (job.agent !== undefined && (slips || job.agent !== agent))) return refusal();
          return json(Object.assign(job, { agent }));
        },
      },
    }),
    { runs: 0 },
  );
  const [[, first, second]] = sentBy(result);
  expect(second).toEqual(first);
});

test("a list of positions gets two that exist", async () => {
  const result = await found((slips) => ({
    get_rest: {
      input: object({ skipped: { type: "array", items: INTEGER } }),
      run({ skipped }) {
        const rest = ["a", "b", "c"];
        for (const at of skipped.toSorted((a, b) => (slips ? a - b : b - a))) {
          if (!(at >= 0 && at < 3)) return refusal("It is out of range.");
          rest.splice(at, 1);
        }
        return json({ rest });
      },
    },
  }));
  expect(sentBy(result)[0][0].skipped).toHaveLength(2);
});

test("a replacement that has left nothing to replace is varied on new files", async () => {
  const result = await found(
    (slips) => ({
      [ON_START]: ({ sandbox }) => writeFileSync(join(sandbox, "notes"), "abc abc"),
      replace_all: {
        writes: true,
        input: object({}, { count: { ...INTEGER, minimum: 1 } }),
        run({ count = 9 }, { sandbox }) {
          const words = readFileSync(join(sandbox, "notes"), "utf8").split(" ").filter(Boolean);
          const gone = words.splice(0, slips ? 9 : count).length;
          if (gone > 0) writeFileSync(join(sandbox, "notes"), words.join(" "));
          return `Replaced ${gone}.`;
        },
      },
    }),
    { args: ["${sandbox}"], runs: 4 },
  );
  expect(sentBy(result)).toEqual([[{ count: 1 }]]);
});

/** Its tasks are in a file. The name of `my_tasks` has no verb, and its tags are one text. */
function board(slip) {
  const file = ({ sandbox }) => join(sandbox, "tasks.json");
  const load = (state) => (existsSync(file(state)) ? JSON.parse(readFileSync(file(state), "utf8")) : []);
  const changing = (input, change) => ({
    writes: true,
    input,
    run(given, state) {
      const all = load(state);
      const refused = change(
        given,
        all.find(({ id }) => id === given.task_id),
        all,
      );
      if (refused) return refusal(refused);
      writeFileSync(file(state), JSON.stringify(all));
      return json({ id: given.task_id ?? all.at(-1).id });
    },
  });
  const STATES = ["open", "doing", "waiting", "done"];
  const TAGS = { ...STRING, description: "Comma-separated tags" };
  const listOf = (text = "") => text.split(",").filter(Boolean);
  return {
    create_task: changing(
      object({ title: STRING }, { tags: TAGS, depends_on: STRING }),
      ({ title, tags, depends_on: other }, _, all) => {
        if (title.length > 140 - Number(slip === "bound")) return "A title may have at most 140 characters.";
        if (other && !all.some(({ id }) => id === other)) return "That does not exist.";
        all.push({ id: `T-${all.length + 1}`, title, tags: listOf(tags), other: slip === "link" ? "" : other || "" });
      },
    ),
    update_task: changing(object({ task_id: STRING }, { state: STRING }), ({ state = "open" }, task) => {
      if (!task) return "No such task.";
      if (!STATES.includes(state)) return `The state must be one of: ${STATES.join(", ")}`;
      task.state = state;
    }),
    resume_task: changing(object({ task_id: STRING }), (_, task) => {
      if (task?.state !== "waiting") return "It cannot be resumed.";
      task.state = slip === "resume" ? "open" : "doing";
    }),
    my_tasks: {
      writes: true,
      input: object({}, { tags: TAGS }),
      run: ({ tags }, state) =>
        json({
          all: load(state).filter(
            (task) => !tags || listOf(tags)[slip === "tags" ? "some" : "every"]((tag) => task.tags.includes(tag)),
          ),
        }),
    },
  };
}

test.each([
  ["bound", /^create_task.*"a×140"/],
  ["link", /^create_task.*"depends_on":"\$\{id/],
  ["resume", /^resume_task/],
  ["tags", /^my_tasks.*"tags":"[^",]*,/],
])("a slip in the %s of a board is found", async (slip, id) => {
  const { ids } = await explored({ a: board(), b: board(slip) }, { args: ["${sandbox}"], runs: 30 });
  expect(ids).toContainEqual(expect.stringMatching(id));
});

test("a tool that is refused while other things are open is tried on clean servers", async () => {
  const { uncompared } = await copies(
    {
      add_task: {
        writes: true,
        input: object({ title: STRING }),
        run: (task, state) => json({ id: kept(state, "all").push(task) }),
      },
      conclude: { writes: true, run: (_, { all }) => (all ? refusal("Tasks are open.") : "All done.") },
    },
    { runs: 4 },
  );
  expect(uncompared).toEqual({});
});

test("an id that the caller has chosen goes to the tools that ask for it, in place of the title", async () => {
  const { log } = await copies(
    {
      create_task: {
        writes: true,
        input: object({ id: STRING, title: STRING }),
        run: (task, state) => kept(state, "all").push(task) && json(task),
      },
      get_task: {
        input: object({ task_id: STRING }),
        run: ({ task_id }, { all = [] }) => json(all.find(({ id }) => id === task_id) ?? { error: "Not found." }),
      },
    },
    { runs: 1 },
  );
  const firstOf = (tool) => log.find(({ name }) => name === tool).input;
  expect(firstOf("get_task").task_id).toBe(firstOf("create_task").id);
});

test("an optional id is left out at once where a refusal names its thing", async () => {
  const fields = Object.fromEntries([..."abcdefgh"].map((name) => [name, STRING]));
  const edit = {
    writes: true,
    input: object({}, { ...fields, parent_id: INTEGER }),
    run: (given) =>
      given.parent_id ? refusal("Parent must be an epic.") : given.a ? json(given) : refusal("Nothing was given."),
  };
  const { log } = await copies({ edit }, { runs: 1 });
  const sent = log.filter(({ id, name }) => name && id === log[0].id).map(({ input }) => input);
  const at = sent.findIndex(({ a, parent_id }) => a && parent_id);
  expect(sent[at + 1]).toEqual(omit(sent[at], "parent_id"));
});

test("tools whose maker has worked only late are next tried on what it makes", async () => {
  const user = {
    writes: true,
    ms: 20,
    input: object({ item_id: INTEGER }),
    run: ({ item_id }, { items = [] }) => (items.includes(item_id) ? json({ item_id }) : refusal("Item not found.")),
  };
  let calls = 0;
  const new_item = {
    writes: true,
    ms: 20,
    input: object({ title: STRING }),
    run(_, state) {
      if (calls++ < 40) return refusal("Not yet.");
      kept(state, "items").push(7000 + state.items.length);
      return json({ id: state.items.at(-1) });
    },
  };
  const users = Object.fromEntries([..."abcdef"].map((name) => [`touch_${name}`, user]));
  const { log } = await copies({ new_item, ...users }, { runs: 1 });
  const later = log.slice(log.indexOf(log.filter(({ name }) => name === "new_item")[40]));
  const firstIds = Object.keys(users).map((tool) => later.find(({ name }) => name === tool).input.item_id);
  expect(Math.min(...firstIds)).toBeGreaterThanOrEqual(7000);
});

test("a thing is named as its own successor", async () => {
  const { ids } = await found(
    (slips) => ({
      add_term: {
        writes: true,
        input: object({ term: STRING }),
        run: ({ term }, state) => json({ count: kept(state, "all").push(term) }),
      },
      retire_term: {
        writes: true,
        input: object({ term: STRING }, { superseded_by: STRING }),
        run: ({ term, superseded_by }, { all = [] }) =>
          all.includes(term) && (slips || term !== superseded_by) ? "Retired." : refusal(),
      },
    }),
    { runs: 10 },
  );
  expect(ids).toEqual([expect.stringMatching(/"term":("\w+"),"superseded_by":\1/)]);
});

test("an argument that takes a list or a text gets a text with commas", async () => {
  const result = await found(
    (slips) => ({
      get_tags: {
        input: object({}, { tags: { anyOf: [{ type: "array", items: STRING }, STRING] } }),
        run: ({ tags = [] }) =>
          json({ tags: Array.isArray(tags) ? tags : tags.split(",").filter((one, at) => one || at === 0 || slips) }),
      },
    }),
    { runs: 25 },
  );
  expect(sentBy(result)).toEqual([[{ tags: expect.stringContaining(",") }]]);
});

test("each name that a call needs is asked for in capitals, while the others stay", async () => {
  const result = await found(
    (slips) => ({
      create_page: {
        writes: true,
        input: object({ book_name: STRING, page_name: STRING }),
        run: (page, state) => json({ count: kept(state, "all").push(page) }),
      },
      get_page: {
        input: object({ book_name: STRING, page_name: STRING }),
        run({ book_name, page_name }, { all = [] }) {
          const wanted = slips ? page_name : page_name.toLowerCase();
          const page = all.find((one) => one.book_name === book_name && one.page_name === wanted);
          return page ? json(page) : refusal();
        },
      },
    }),
    { runs: 30 },
  );
  const [[made, asked]] = sentBy(result);
  expect([asked.book_name, asked.page_name]).toEqual([made.book_name, made.page_name.toUpperCase()]);
});

test("a null, and each of two options that exclude one another, go together with all other options", async () => {
  const options = { before: STRING, after: STRING, label: STRING, note: { type: ["string", "null"] } };
  const { log } = await copies(
    {
      list_notes: {
        input: object({}, options),
        run: (input) => (input.before && input.after ? refusal("Give `before` or `after`, not both.") : json(input)),
      },
    },
    { runs: 0 },
  );
  const sent = log.flatMap(({ input }) => input ?? []);
  expect(sent).toContainEqual({ note: null });
  for (const [given, other] of [
    ["before", "after"],
    ["after", "before"],
  ])
    expect(sent.some((one) => one[given] && one.label && !(other in one))).toBe(true);
});

test("a thing whose description gives a file's name as an example gets a name of its own", async () => {
  const name = { ...STRING, description: "The name, e.g. 'notes.md'" };
  const input = object({ title: name, tags: { type: "array", items: STRING } });
  const { log } = await copies({ write_note: { writes: true, input, run: json } }, { runs: 0 });
  expect(log.find((one) => one.name === "write_note").input.title).toMatch(/^abc\w+\.md$/);
});
