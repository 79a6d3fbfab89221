import { join } from "node:path";
import { expect, test } from "vitest";
import { project, ROOT } from "../support/cli.ts";

test("the input of a failure shows its row of `each`, and no secret or sandbox path", async () => {
  const row = { name: "row", each: [{ n: 7, key: "${env.SOME_VALUE}" }], expect: { success: false } };
  const input = { n: "${n}", key: "${key}", path: "${sandbox}/${n}" };
  const folder = project({ "specs/say.yaml": { tools: [{ name: "say", testCases: [{ ...row, input }] }] } });
  const server = `go="${process.execPath}" "${join(ROOT, "test/dashboard/server.mjs")}" go`;
  const { stdout } = await folder.run(["test", "--server", server], { SOME_VALUE: "not-for-reports" });
  expect(stdout).toContain('say {"n":7,"key":"${env.SOME_VALUE}","path":"${sandbox}/7"}');
});
