import { expect, it } from "vitest";
import { historyOf } from "../../src/report/dashboard/history.ts";
import { check, diverge, failedCell, greenRun } from "./sample.ts";

const GROUPS = [["go", "rust"], ["python"]];
const changes = (...runs) => {
  const { broke, mended } = historyOf(runs.slice(0, -1), runs.at(-1));
  return [broke, mended].map((list) => list.map(({ id, implementations }) => `${id} on ${implementations}`));
};

function differing() {
  const run = diverge(greenRun());
  for (const one of run.cases) one.groups = GROUPS;
  return run;
}

/** A run in which these could not start, so that the rest have nobody to differ from. */
function without(...ids) {
  const run = greenRun();
  for (const column of run.implementations) if (ids.includes(column.id)) column.status = "error";
  for (const one of run.cases) {
    for (const id of ids) one.cells[id] = { status: "error", reason: "not-started", durationMs: 0, steps: [] };
    one.groups = [one.groups[0].filter((id) => !ids.includes(id))];
  }
  return run;
}

const oneCase = () => ({ ...greenRun(undefined, 1), selection: { filtered: true } });
const validation = () => ({ ...greenRun(undefined, 0), command: "validate", checks: [check("go", "a/b", "pass")] });

it.each([
  ["the one that differs cannot start", without("python")],
  ["those that it differs from cannot start", without("go", "rust")],
  ["`validate`", validation()],
])("a run between two equal ones changes nothing: %s", (_, between) => {
  expect(changes(differing(), between, differing())).toEqual([[], []]);
  expect(changes(greenRun(), between, greenRun())).toEqual([[], []]);
  expect(
    historyOf([greenRun(), between], greenRun()).trend.map(({ partial, percents }) => [partial, percents[0]]),
  ).toEqual([
    [undefined, 100],
    [true, null],
    [undefined, 100],
  ]);
});

it("a rerun of one case speaks for that case alone", () => {
  expect(changes(differing(), oneCase(), differing())).toEqual([["add/case 0 on python"], []]);
  expect(changes(differing(), oneCase(), greenRun())).toEqual([[], ["add/case 1 on python", "add/case 2 on python"]]);
  expect(changes(oneCase(), differing())).toEqual([["add/case 0 on python"], []]);
});

it("a wrong answer that becomes a crash broke, and a crash that becomes a wrong answer did not", () => {
  const [wrong, crashed] = [greenRun(), greenRun()];
  wrong.cases[0].cells.go = failedCell();
  crashed.cases[0].cells.go = { status: "error", reason: "crash", durationMs: 1, steps: [] };
  expect(changes(wrong, crashed)).toEqual([["add/case 0 on go"], []]);
  expect(changes(crashed, wrong)).toEqual([[], []]);
});
