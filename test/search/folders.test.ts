// Servers that keep their files under one folder, or that need a file before they start.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { expect, test } from "vitest";
import { attempt } from "../../src/base/attempt.ts";
import { project } from "../support/cli.ts";
import { copies, explored, object, refusal, STRING } from "./support.ts";

/** It takes only paths from its folder `vault`. The mistake is in the last of its tools. */
function vault({ isPort = false } = {}) {
  const inVault = (run) => (input, state) => {
    if (isAbsolute(input.path) || input.path.includes("..")) return refusal("No.");
    return attempt(() => run(join(state.sandbox, "vault", input.path), input)) ?? refusal("It failed.");
  };
  const reading = (show) => ({
    input: object({ path: STRING }),
    run: inVault((file) => show(readFileSync(file, "utf8"))),
  });
  return {
    move_note: {
      input: object({ path: STRING, new_path: STRING }),
      writes: true,
      run: (input, state) =>
        inVault((from) => inVault((to) => renameSync(from, to) ?? "Moved.")({ path: input.new_path }, state))(
          input,
          state,
        ),
    },
    write_note: {
      input: object({ path: STRING, content: STRING }),
      writes: true,
      run: inVault((file, { content }) => {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, content);
        return "Written.";
      }),
    },
    read_note: reading((text) => `It holds ${text}`),
    count_words: reading((text) => `${(isPort ? text : text.trim()).split(/\s+/).length} words`),
  };
}

test("a server that takes only relative paths gets them in every tool, and what it wrote is read", async () => {
  const { uncompared, ids, log } = await copies(vault(), { runs: 10 });
  expect([uncompared, ids]).toEqual([{}, []]);
  const later = log.slice(log.length / 2).flatMap(({ input }) => (typeof input?.path === "string" ? input.path : []));
  expect(later.filter(isAbsolute).length).toBeLessThan(later.length / 25);

  const port = await explored({ a: vault(), b: vault({ isPort: true }) }, { runs: 10 });
  expect(port.ids).toEqual([expect.stringContaining("count_words")]);
});

test("a tool that creates a note gets a name that is free, with the ending of its example", async () => {
  const create_note = {
    input: object({ path: { ...STRING, description: "Where it goes, e.g. 'work/plans.rst'" } }),
    writes: true,
    run: ({ path }) => (existsSync(path) || !path.endsWith(".rst") ? refusal() : "Created."),
  };
  const { log } = await copies({ create_note }, { runs: 1 });
  expect(log.find(({ name }) => name).input.path).toMatch(/\/\w+\.rst$/);
});

test("a value that stands in a file of the fixture is given to the argument of its name", async () => {
  const { dir: fixture } = project({ "books.txt": 'title: "Bread"\nid: "t-1907"\n' });
  const get_entry = {
    input: object({ id: STRING }),
    run: ({ id }) => (id === "t-1907" ? "Bread, for 2.50" : refusal()),
  };
  expect((await copies({ get_entry }, { fixture, runs: 10 })).uncompared).toEqual({});
});
