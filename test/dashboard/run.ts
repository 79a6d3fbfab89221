import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { dashboardHtml } from "../../src/report/dashboard/page.ts";
import { command, ROOT } from "../support/cli.ts";

export const IDS = ["go", "rust", "odd"];

/** A project that the tests of one file share. Call it at the top of the file. */
export function sharedProject(entry = {}) {
  const dir = mkdtempSync(join(tmpdir(), "rigor-dashboard-"));
  afterAll(() => rmSync(dir, { recursive: true, force: true }));
  const server = (id) => ({
    ...entry,
    id,
    command: process.execPath,
    args: [join(ROOT, "test/dashboard/server.mjs"), id],
  });
  const folder = {
    path: (name) => join(dir, name),
    read: (name) => readFileSync(join(dir, name), "utf8"),
    write: (name, value) => writeFileSync(join(dir, name), JSON.stringify(value, null, 2)),
    /** Writes the dashboard of made-up runs, and gives its path. */
    page(name, ...runs) {
      writeFileSync(join(dir, name), [...dashboardHtml(runs)].join(""));
      return join(dir, name);
    },
    /** Runs the command, and gives the path of its dashboard. */
    async run(output, ...args) {
      const { exitCode, stderr } = await command.run([...args, "--output-dir", output], { cwd: dir });
      if (exitCode === 2) throw new Error(stderr);
      return join(dir, output, "report.html");
    },
  };
  mkdirSync(join(dir, "specs"));
  folder.write("mcp-rigor.yaml", { implementations: IDS.map(server) });
  return folder;
}

const json = (text) => ({ raw: `{"content":[],"structuredContent":${text}}` });

/** A case of every kind that the page draws. */
export const SPEC = {
  tools: [
    {
      name: "page",
      category: "lists",
      testCases: [{ name: "agrees", input: { limit: 1 } }],
    },
    {
      name: "say",
      category: "talk",
      testCases: [
        { name: "agrees", input: {} },
        {
          name: "odd alone",
          compare: { ignore: ["$.structuredContent.at"] },
          input: {
            "*": json('{"at":1,"same":true,"n":9007199254740993}'),
            odd: { ...json('{"at":2,"same":true,"n":9007199254740992}'), stderr: "rounded it\n" },
          },
        },
        { name: "three ways", input: { go: { text: "a" }, rust: { text: "b" }, odd: { text: "c" } } },
        { name: "all fail", input: {}, expect: { content: [{ text: "wanted" }] } },
        { name: "rust crashes", input: { rust: { crash: true, stderr: "panicked at main.rs\n" } } },
        { name: "accepted", input: { rust: { text: "its own way" } } },
      ],
    },
    {
      name: "save",
      category: "files",
      testCases: [{ name: "writes", input: { path: "${sandbox}/a.txt", "*": { write: "one" }, go: { write: "two" } } }],
    },
  ],
};

export const BASELINE = {
  version: 1,
  entries: [
    { implementation: "rust", case: "say/accepted", path: "$.content[0].text", reason: "Its SDK words it so." },
  ],
};
