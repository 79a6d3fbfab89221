import { join } from "node:path";
import { expect, test } from "vitest";
import { project, ROOT } from "../../support/cli.ts";
import { inProcess } from "../../support/in-process.ts";
import { EXPLORE, idsOf } from "./support.ts";

inProcess();

const [HANDSHAKE, STATELESS] = ["2025-11-25", "2026-07-28"];
const NOTES = "add_note,list_notes,remove_note";
const OTHERS = "work,enable_extras,double,run_command,summarize,folders,day,report";
const CLIENT = "for a client with every capability";

/** A sound server, and one with these bugs. */
function pair(tools, bugs, revisions) {
  const implementations = ["none", bugs].map((mode, at) => ({
    id: ["sound", "port"][at],
    command: process.execPath,
    args: [join(ROOT, "test/commands/explore/talking.mjs"), "--revisions", revisions[at], "--mode", mode],
    env: { TOOLS: tools },
    disposable: true,
  }));
  const folder = project({});
  folder.write("mcp-rigor.yaml", { version: 1, implementations });
  return { ...folder, explore: () => folder.run([...EXPLORE, "--writes", "--runs", "8"]) };
}

test("two sound servers of different revisions agree, on tools that are listed later or only to some clients too", async () => {
  const { exitCode, results } = await pair(`${NOTES},${OTHERS}`.replace("folders,", ""), "none", [
    HANDSHAKE,
    STATELESS,
  ]).explore();
  expect(idsOf({ results })).toEqual([]);
  expect(exitCode).toBe(0);
  expect(results.exploration.tools).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: "double", compared: true }),
      expect.objectContaining({ name: "summarize", compared: true }),
      expect.objectContaining({ name: "run_command", leftOutBy: "runs-code" }),
    ]),
  );
  expect(results.notes).toContain("Declared, but not explored: extensions.example.com/other.");
});

test.each([
  [
    HANDSHAKE,
    "work,summarize,folders,day,report",
    {
      token: /^work\/{} with its notifications$/,
      image: /^summarize\/{} when the model gives an image/,
      roots: new RegExp(`^folders/{} ${CLIENT}$`),
      zone: /^day\/.* in America\/Bogota$/,
      task: /^report\/{"pages":-1} as a task$/,
      completion: /^greet\/.* completing who$/,
      skills: /^skills\/list/,
    },
  ],
  [
    HANDSHAKE,
    NOTES,
    {
      consent: new RegExp(`^remove_note/.* after add_note then list_notes ${CLIENT}`),
      restart: /^restart\/after add_note then list_notes/,
    },
  ],
  [
    STATELESS,
    `${NOTES},work,enable_extras,double,report`,
    {
      form: /^remove_note\/.* when the user accepts with {"sure":false}/,
      update: /^add_note\/.* with its notifications after notes:/,
      level: /^work\/{} with its notifications and logs from error/,
      changed: /^enable_extras\/.* with its notifications/,
      later: /^double\/{"n":-1} after enable_extras/,
      task: new RegExp(`^report/.* ${CLIENT}$`),
    },
  ],
])("in %s, each bug of %s is found, and its saved case shows it again", async (revision, tools, bugs) => {
  const folder = pair(tools, Object.keys(bugs).join(), [revision, revision]);
  const found = idsOf(await folder.explore());
  expect(found).toEqual(expect.arrayContaining(Object.values(bugs).map((name) => expect.stringMatching(name))));

  const { results } = await folder.run(["test", "test-results/explored.yaml"]);
  const differing = results.cases.filter(({ differences }) => differences.length > 0).map(({ id }) => id);
  expect(differing.sort()).toEqual(found.sort());
});
