import { createInterface } from "node:readline";
import { execa } from "execa";
import { expect, test } from "vitest";
import { CLI, project } from "../../support/cli.ts";

const SERVER = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id } = JSON.parse(line);
  const text = "Some words. ".repeat(350_000) + "Session: k3Jx9Qm2Lp7Zr4Tw" + id;
  console.log(JSON.stringify({ jsonrpc: "2.0", id, result: { content: [{ type: "text", text }] } }));
});`;

test("answers that add up to more than the heap are recorded, with an id at the end of one", async () => {
  const folder = project({ "server.cjs": SERVER });
  const args = ["--max-old-space-size=96", CLI, "record", "--out", "out.yaml", "--", process.execPath, "server.cjs"];
  const recorder = execa(process.execPath, args, { cwd: folder.dir, buffer: false, reject: false, stderr: "ignore" });
  const answers = createInterface({ input: recorder.stdout })[Symbol.asyncIterator]();
  for (let id = 0; id < 30; id++) {
    const params = { name: "read", arguments: id === 29 ? { session: "k3Jx9Qm2Lp7Zr4Tw0" } : {} };
    recorder.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params })}\n`);
    expect((await answers.next()).value?.length).toBeGreaterThan(4_000_000);
  }
  recorder.stdin.end();
  expect((await recorder).exitCode).toBe(0);
  expect(folder.read("out.yaml")).toContain('{"session":"${id}"}');
});
