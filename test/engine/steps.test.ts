import { expect, test } from "vitest";
import { runMatrix } from "../../src/commands/test/test.ts";
import { server } from "../support/faulty.ts";
import { stateful, tool } from "./stateful.ts";
import { run } from "./upstreams/support.ts";

const TEXT = "$.content[0].text";

test("steps go together, captures take patterns, and notifications count on request", async () => {
  const id = (more) => ({ capture: { id: { path: TEXT, pattern: "item (\\d+)", opaque: true, ...more } } });
  const says = (text) => ({ assert: { content: [{ text }] } });
  const tests = [
    { name: "meet", steps: [{ together: [tool("meet"), tool("meet", {}, says("met"))] }] },
    {
      name: "overlap",
      steps: [{ together: [tool("add", { item: 1 }, id()), tool("add", { item: 2 })] }, tool("count")],
    },
    { name: "text", steps: [tool("add", {}, id()), tool("type", { value: "${id}" }, says("string"))] },
    {
      name: "number",
      steps: [tool("add", {}, id({ type: "number" })), tool("type", { value: "${id}" }, says("number"))],
    },
    { name: "no match", steps: [tool("echo", { text: "none" }, id())] },
    { name: "one fails", steps: [{ together: [tool("echo", {}, says("x")), tool("echo")] }, tool("echo")] },
    { name: "unheard", steps: [tool("work")] },
    { name: "heard", compare: { notifications: true }, steps: [tool("work")] },
  ];
  const { cases, cell, steps } = await run(
    { implementations: [stateful("plain"), stateful("racy")] },
    { isolation: "shared", tests },
  );
  const places = (name) => cases[name].differences.map(({ step, path }) => `${step} ${path}`);

  expect(["meet", "text", "number"].map((name) => [cell(name).status, cases[name].parity])).toEqual(
    Array(3).fill(["passed", "agree"]),
  );
  expect(places("overlap")).toEqual([`3 ${TEXT}`]);
  expect(cell("no match").steps[0].mismatches[0].message).toContain("is not a text that matches /item (\\d+)/");
  expect(cell("one fails").steps.map(({ status }) => status)).toEqual(["failed", "passed", "skipped"]);
  expect([places("unheard"), places("heard")]).toEqual([[], ["1 progress[0].total"]]);
  expect(steps("heard")[0].logs).toEqual([{ level: "info", data: "working" }]);
});

test.for([
  [
    { together: [tool("a", {}, { capture: { x: "$" } }), tool("b", { x: "${x}" })] },
    "only after the step that captures it",
  ],
  [{ together: [{ together: [tool("a")] }] }, '"together" cannot stand inside "together"'],
  [{ together: [tool("a", {}, { respond: { roots: [] } })] }, '"respond" cannot stand inside "together"'],
  [{ together: [tool("a")], assert: {} }, '"assert" cannot stand beside "together"'],
  [tool("a", {}, { capture: { x: { path: "$", pattern: "(?:a)" } } }), "This pattern has no group"],
  [tool("a", {}, { capture: { x: { path: "$", pattern: "(" } } }), "This is not a pattern"],
])("the step %j is refused", async ([step, message]) => {
  await expect(run({ implementations: [stateful("a")] }, { tests: [{ name: "t", steps: [step] }] })).rejects.toThrow(
    message,
  );
});

test.for([
  ["a crash", "exit", "crash"],
  ["another expectation", { a: 1, b: 0 }, "expectation"],
])("a repeat that fails as the baseline expects does not hide %s in the next", async ([, second, reason]) => {
  const json = ["a", "b"].map((key) => ({ path: `$.structuredContent.${key}`, equals: 1 }));
  const known = { a: 0, b: 1 };
  const steps = [tool("waver", { runs: [known, known, second, known] }, { assert: { json } })];
  const registry = { baseline: "baseline.yaml", implementations: [stateful("a")] };
  const first = await run(registry, { isolation: "shared", tests: [{ name: "t", steps }] }, { updateBaseline: true });
  expect(first.cell("t").known).toBe(true);

  const { exitCode, cases } = await runMatrix({ cwd: first.folder.dir, repeat: 3 });
  expect([exitCode, cases[0].cells.a.reason, cases[0].cells.a.known]).toEqual([1, reason, undefined]);
});

test("30,000 notifications in a shared session cost only their cell", async () => {
  const tests = [
    { name: "flood", steps: [tool("notification_flood", { count: 30_000 })] },
    { name: "next", steps: [tool("echo", {}, { assert: { logs: { length: 0 } } })] },
  ];
  const { cell, folder } = await run({ implementations: [server("faulty")] }, { isolation: "shared", tests });
  expect([cell("flood").reason, cell("next").status]).toEqual(["limit", "passed"]);
  expect(folder.read("faulty.journal").match(/"started"/g)).toHaveLength(1);
});
