import { expect, test } from "vitest";
import { inProcess } from "../support/in-process.ts";
import { caseOf, find, scripted } from "../support/scripted.ts";

inProcess();

const CRASH = { crash: true };

function withKnownCrash(answers, cases) {
  const folder = scripted(answers, { cases, registry: { baseline: "baseline.yaml", reference: "a" } });
  folder.write("baseline.yaml", { version: 1, entries: [{ implementation: "b", tool: "say", failure: "crash" }] });
  return folder;
}

const expectsRight = (key) => caseOf(key, { expect: { content: [{ text: "right" }] } });

test("a crash that the baseline knows hides no wrong answer of another repeat, live or merged", async () => {
  const turns = {
    expected: ["wrong", CRASH],
    compared: ["wrong", CRASH],
    later: [CRASH, "wrong"],
    fine: ["right", CRASH],
  };
  const each = (answer) => Object.fromEntries(Object.keys(turns).map((key) => [key, answer(key)]));
  const cases = [expectsRight("expected"), ...["compared", "later", "fine"].map((key) => caseOf(key))];
  const folder = withKnownCrash({ a: each(() => "right"), b: each((key) => ({ turns: turns[key] })) }, cases);
  const options = { repeat: 2, isolation: "test" };
  const live = await folder.test(options);
  for (const id of "ab") await folder.test({ ...options, implementations: [id], outputDir: id });
  for (const result of [live, await folder.merge(["a", "b"])]) {
    expect(result.problems).toEqual(["1 result did not pass.", "3 cases diverge."]);
    expect(find(result, "expected").cells.b).toMatchObject({
      reason: "expectation",
      otherFailures: [{ reason: "crash" }],
    });
    expect(find(result, "fine")).toMatchObject({ parity: "agree", cells: { b: { reason: "crash", known: true } } });
  }
});

test("nor does one in a retry", async () => {
  const folder = withKnownCrash({ a: { x: "right" }, b: { x: { turns: ["wrong", CRASH] } } }, [expectsRight("x")]);
  const result = await folder.test({ retries: 1, implementations: ["b"] });
  expect([result.exitCode, find(result, "x").cells.b.reason]).toEqual([1, "expectation"]);
});
