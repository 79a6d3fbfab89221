import { expect } from "vitest";
import { RELEASES, RELEASES_SPEC } from "../report/releases.ts";
import { check, difference, diverge, greenRun, red } from "../report/sample.ts";
import { inProcess } from "../support/in-process.ts";
import { focused, once, open, testInChromium, texts } from "./page.ts";
import { sharedProject } from "./run.ts";

inProcess();

const folder = sharedProject();
const report = once(() => {
  folder.write("mcp-rigor.yaml", { implementations: RELEASES });
  folder.write("specs/all.yaml", RELEASES_SPEC);
  return folder.run("out", "test");
});

const IDS = ["go", "rust", "python"];
const explored = (name, more) => ({
  ...{ name, validInputs: 5, invalidInputs: 1, compared: true, succeeded: { go: 5, rust: 5, python: 5 } },
  ...more,
});

testInChromium("an exploration that fails on a schema opens on that finding", async () => {
  const run = red({ ...greenRun(IDS, 0), tools: [], exploration: { seed: 1, tools: [explored("add")] } });
  for (const column of run.implementations) column.parityPercent = undefined;
  const differences = [difference({ step: undefined, message: "python: `b` is required" })];
  run.surface = [{ kind: "tool", name: "add", parity: "diverge", underTest: true, groups: [IDS], differences }];
  const page = await open(folder.page("schema.html", run));
  expect(await texts(page, "aside :is(.title, .note)")).toEqual(["tool add: python: b is required"]);
  expect((await texts(page, ".card .figure")).at(-1)).toBe("0 of 1 tools agree");
  await page.getByRole("button", { name: /^add on python/ }).click();
  expect((await texts(page, ".detail")).join()).toContain("b is required");
});

testInChromium("an explored tool opens its finding, and one that was cut short says so", async () => {
  const tools = [explored("slow", { compared: false, gap: { reason: "timed-out" } }), explored("read")];
  const run = red({ ...diverge(greenRun()), exploration: { seed: 1, tools } });
  run.causes[0].tools = ["read"];
  const page = await open(folder.page("explored.html", run));
  expect(await texts(page, "tr.check th")).toEqual([
    "read 5 valid · 1 invalid",
    "slow 5 valid · 1 invalid ? not compared: timed out",
  ]);
  await page.getByRole("button", { name: "read on python: 5 of 5, differs" }).click();
  expect(await texts(page, "#case-title")).toEqual(["add/case 1"]);
});

testInChromium("a folded step shows its arguments, and a placeholder its values", async () => {
  const page = await open(await report(), "case=say/sequence");
  expect((await texts(page, ".timeline details:not([open]) > summary")).join()).toContain('{"old":{"text":"rec1"}');
  expect(await texts(page, ".timeline > li > .note")).toEqual(['${id1} was "rec1" on old; "rec7" on new']);
});

testInChromium("other line ends are named, and paint no line", async () => {
  const page = await open(await report(), "case=save/ends");
  expect((await texts(page, "dialog .differences")).join()).toContain("old ends lines with LF, and new with CRLF.");
  expect(await page.locator("dialog :is(.added, .removed)").count()).toBe(0);
});

testInChromium("without a reference, the chips blame the side that the cause names", async () => {
  const page = await open(await report());
  await page.getByRole("link", { name: "page/long" }).click();
  expect((await texts(page, ".own-causes")).join()).toMatch(/^new /);
  const chips = await texts(page, "dialog button.chip");
  expect(chips).toEqual([expect.stringMatching(/old compared against/), expect.stringMatching(/new differs/)]);
  expect((await texts(page, "dialog [aria-pressed=true]")).join()).toContain("new");
});

testInChromium("the causes and the failures follow the filter", async () => {
  const page = await open(await report(), "q=update");
  expect(await texts(page, ".causes .title")).toEqual([expect.stringContaining("in update")]);
  expect((await texts(page, ".causes .lines")).join()).toContain("row 20 row 21");
});

testInChromium("a tool that only the port adds is marked there, and a long enum names what it lacks", async () => {
  const page = await open(await report(), "tab=surface");
  expect(await texts(page, "tr.tool:has-text('extra') .cell")).toEqual(["– not listed", "+ added"]);
  const all = (await texts(page, "#content")).join();
  expect(all).toContain('lacks "colour number 25"');
  expect(all).not.toMatch(/#[\da-f]{16}/);
  await page.getByRole("tab", { name: "Matrix" }).click();
  expect(await page.locator("tr.tool:has-text('extra') .bad").count()).toBe(0);
});

testInChromium("a mended case shows what was wrong", async () => {
  const page = await open(folder.page("history.html", red(diverge(greenRun())), greenRun()), "tab=history");
  expect((await texts(page, ".pair li"))[0]).toMatch(/Before: python differs at .* go, rust "5" python "5.0"$/);
});

testInChromium("a check says that it opens, and opening one keeps the other's failure", async () => {
  const run = Object.assign(greenRun(["go", "rust"], 0), { command: "validate", tools: [] });
  const evidence = [{ atMs: 0, direction: "received", text: "a frame" }];
  run.checks = ["go", "rust"].map((id) => check(id, "rpc/id", "fail", { message: `${id} lost it`, evidence }));
  const page = await open(folder.page("checks.html", run));
  expect((await texts(page, ".status")).join()).toMatch(/^Choose a result to see the messages/);
  await page.getByRole("button", { name: "rpc/id on go" }).click();
  expect((await texts(page, ".detail")).join()).toMatch(/go lost it.*a frame.*rust lost it$/);
});

testInChromium("the focus stays on a control when what had it is gone", async () => {
  const page = await open(await report(), "q=say&case=say/adds");
  await page.keyboard.press("Escape");
  expect(await focused(page)).toBe("Matrix");
  await page.getByRole("link", { name: "Clear filters" }).press("Enter");
  expect(await focused(page)).toBe("Matrix");
});

testInChromium("on a phone, text can be read and buttons can be hit", async () => {
  const page = await open(await report(), "row=tool/say", { viewport: { width: 375, height: 700 } });
  const least = (selector, measure) =>
    page.evaluate(`Math.min(...[...document.querySelectorAll("${selector}")].map(${measure}))`);
  expect(await least(".grid *", "(one) => parseFloat(getComputedStyle(one).fontSize)")).toBeGreaterThanOrEqual(12);
  expect(await least("main button", "(one) => one.offsetHeight")).toBeGreaterThanOrEqual(36);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(375);
});
