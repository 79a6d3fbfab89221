import { expect } from "vitest";
import { inProcess } from "../support/in-process.ts";
import { open, testInChromium, texts } from "./page.ts";
import { sharedProject } from "./run.ts";

inProcess();

const folder = sharedProject();

function writeSpec(inputs) {
  const testCases = Object.entries(inputs).map(([name, input]) => ({ name, input }));
  folder.write("specs/say.yaml", { tools: [{ name: "say", testCases }] });
}

testInChromium("`report` adds the trend, what broke and what was mended, and a badge each", async () => {
  const differs = { odd: { text: "other" } };
  writeSpec({ one: differs, two: differs, three: {}, four: {} });
  await folder.run("first", "test");
  writeSpec({ one: {}, two: differs, three: { rust: { text: "other" } }, four: {} });
  await folder.run("second", "test");
  // The order is that of the runs, not of the arguments.
  const page = await open(await folder.run("site", "report", "second", "first/results.json"), "tab=history");
  expect(await texts(page, ".card .figure")).toEqual(["100% parity", "75% parity −25", "75% parity +25"]);
  expect(await texts(page, ".pair .panel")).toEqual([
    "Broke since the run before 1 say/three ✕ rust",
    'Mended since the run before 1 say/one ✓ odd Before: odd differs at content[0].text go, rust "done" odd "other"',
  ]);
  expect(await texts(page, "td.figure")).toEqual(["100%", "75%", "75%", "100%", "100%", "50%"]);
  await page.getByRole("link", { name: "say/three" }).click();
  expect(await texts(page, ".answers h4")).toEqual(["Ago, odd", "Brust"]);

  const badge = await open(folder.path("site/badges/rust.svg"));
  expect(await badge.locator("text").allTextContents()).toEqual(["rust parity", "75%"]);
  expect(await badge.locator("parsererror").count()).toBe(0);
});

testInChromium("`validate` opens on its checks, and a check on its frames", async () => {
  const page = await open(await folder.run("checks", "validate", "go"));
  const { checks } = JSON.parse(folder.read("checks/results.json"));
  expect(await texts(page, "[aria-selected=true]")).toEqual([expect.stringMatching(/^Protocol checks/)]);
  expect(await page.locator("tr.check").count()).toBe(checks.length);
  const failed = checks.find(({ status, evidence }) => status === "fail" && evidence?.length > 0);
  await page.getByRole("button", { name: `${failed.id} on go: fail` }).click();
  expect(await page.locator(".finding pre").textContent()).toContain(failed.evidence[0].text);
});

testInChromium("`diff` opens on the surface", async () => {
  const page = await open(await folder.run("surface", "diff"));
  expect(await texts(page, "h1, [aria-selected=true]")).toEqual(["What the servers list", "Lists 1"]);
});

testInChromium("`explore` shows its findings, and calls no explored tool untested", async () => {
  writeSpec({ one: { odd: { text: "other" } } });
  const page = await open(await folder.run("explored", "explore", "-t", "say", "page", "--runs", "2", "--seed", "1"));
  expect(await texts(page, "tbody .name")).toEqual(expect.arrayContaining(["say", "page"]));
  expect((await texts(page, "aside")).join()).toMatch(
    /^Causes 1 odd gives "\w+" for "done" at content\[0\]\.text in say /,
  );
  await page.getByRole("tab", { name: "Matrix" }).click();
  expect(await texts(page, "tr.tool .name")).toEqual(["say"]);
});

testInChromium("a server that cannot start says why, once", async () => {
  writeSpec({ one: {}, two: {} });
  const page = await open(await folder.run("broken", "test", "--server", "zig=./no-such-program"));
  expect((await texts(page, ".pair .panel"))[0]).toMatch(/^zig ! error .*no-such-program/);
  await page.getByRole("tab", { name: "Matrix" }).click();
  expect(await texts(page, ".card .tally, tr.tool, aside")).toEqual(["! could not start", "say ! 2 of 2"]);
});
