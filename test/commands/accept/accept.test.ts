import { expect, test } from "vitest";
import { project } from "../../support/cli.ts";
import { caseOf, refusal, scripted, structured } from "../../support/scripted.ts";

const listing = (more) => [{ name: "say", inputSchema: { type: "object", properties: { key: {}, ...more } } }];

test("it accepts a cause, a schema's change with its effect, a listed difference and a failure, each alone", async () => {
  const folder = scripted(
    {
      old: { adds: structured({ id: 1 }), limit: "all", fails: "no" },
      new: { adds: structured({ id: 1, etag: "x" }), limit: refusal("not a number"), fails: "no" },
    },
    {
      cases: [
        caseOf("adds"),
        caseOf("limit", { input: { key: "limit", limit: "x" } }),
        caseOf("fails", { expect: { success: false } }),
      ],
      tools: {
        old: listing({ mode: { enum: ["a", "b"] } }),
        new: listing({ mode: { enum: ["a"] }, limit: { type: "number" } }),
      },
    },
  );
  const findingsOf = async (...flags) =>
    JSON.parse((await folder.run(["test", "--format", "json", ...flags])).stdout).findings;
  const findings = await findingsOf();
  expect(findings.map(({ id, kind }) => `${id} ${kind}`)).toEqual(["1 cause", "2 failure", "3 surface", "4 cause"]);
  expect((await folder.run(["report", "test-results"])).stdout).toMatch(
    /✗ \[1\] new adds the argument `limit`[^✗]*schema +tool say/,
  );

  const accepted = await folder.run(["accept", "1", "2", "--reason", "On purpose"]);
  expect(accepted).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Name baseline.yaml as `baseline`") });
  expect((await folder.run(["accept", "1", "--reason", "Again"])).stdout).toContain("had these entries already");
  expect(await findingsOf("--baseline", "baseline.yaml")).toMatchObject(
    findings.slice(2).map(({ title }) => ({ title })),
  );

  expect((await folder.run(["accept", "1,2", "--reason", "Later"])).stdout).not.toContain("Name baseline.yaml");
  const before = folder.read("baseline.yaml");
  expect((await folder.run(["test", "--baseline", "baseline.yaml", "--update-baseline"])).exitCode).toBe(0);
  expect(folder.read("baseline.yaml")).toBe(before);

  const unknown = await folder.run(["accept", "9", "--reason", "Why not"]);
  expect(unknown).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("has no finding 9") });
});

test.each([
  [["1", "--reason", "x"], "There is no run"],
  [["1", "--reason", " "], "The reason is empty"],
  [["first", "--reason", "x"], "Give the number"],
])("accept %j is refused", async (args, words) => {
  expect(await project().run(["accept", ...args])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(words),
  });
});
