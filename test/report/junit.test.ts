import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { junitXml } from "../../src/report/junit/xml.ts";
import { testNeeding } from "../support/needs.ts";
import { REFERENCE, skipWithoutReference } from "../support/reference.ts";
import { check, difference, diverge, failedCell, greenRun, red, runFullOf, scratch } from "./sample.ts";

const xmlOf = (run) => [...junitXml(run)].join("");
const redNames = (run) =>
  [...xmlOf(run).matchAll(/ name="([^"]*)" time="[^"]*"><(?:failure|error) /g)].map((m) => m[1]);
const VERDICT = "mcp-rigor test [run]";
const warning = { code: "stray-output", message: "printed a banner" };
const surface = { kind: "tool", name: "add", parity: "diverge", groups: [], differences: [difference()] };

it.each([
  ["add/case 0 [parity]", (run) => diverge(run)],
  ["add/case 1 [go]", (run) => Object.assign(run.cases[1].cells, { go: failedCell() })],
  ["tool add [surface]", (run) => run.surface.push({ ...surface, underTest: true })],
  ["tools/named [go]", (run) => run.checks.push(check("go", "tools/named", "fail"))],
  ["runs [go]", (run) => Object.assign(run.implementations[0], { status: "error" })],
  ["has no warnings [go]", (run) => Object.assign(run, { strict: true }).implementations[0].warnings.push(warning)],
  [
    "stale entry 1: add on go [run]",
    (run) => Object.assign(run, { stale: [0], baseline: { entries: [{ implementation: "go", tool: "add" }] } }),
  ],
])("fails the case %s", (name, spoil) => {
  const run = greenRun();
  spoil(run);
  expect(redNames(red(run))).toContain(name);
});

it("is red for an interruption, though every case passed", () => {
  expect(redNames(red(greenRun(), "Interrupted by SIGINT.", "interrupted", 130))).toEqual([VERDICT]);
});

it("does not blame what is known or only warned of, even in a red run", () => {
  const run = diverge(greenRun(), { known: true });
  run.cases[0].cells.go = failedCell({}, { known: true });
  run.implementations[0].warnings.push(warning);
  run.surface.push(surface);
  run.checks.push(check("go", "a/b", "fail", { level: "should" }), check("go", "a/c", "fail", { known: true }));
  expect(redNames(run)).toEqual([]);
  expect(redNames(red(run))).toEqual([VERDICT]);
});

it("has unique names, true counts, a body in each failure and one dot in each class", () => {
  const run = red(diverge(greenRun()));
  run.cases[0].tool = "math.add";
  const xml = xmlOf(run);
  const names = [...xml.matchAll(/<testcase classname="[^".]+\.[^".]+" name="([^"]*)"/g)].map((match) => match[1]);
  expect(new Set(names).size).toBe(13);
  expect(xml).toContain('<testsuites name="mcp-rigor" tests="13" failures="4" errors="0"');
  expect(xml).toMatch(/<failure [^>]*>[^<]*python: +&quot;5.0&quot;[^<]*--case 'add\/case 0'<\/failure>/);
});

it("does not show a difference of surface as passed where it is not under test", () => {
  const run = greenRun();
  run.surface.push(surface);
  expect(xmlOf(run)).toMatch(/name="tool add \[surface\]" time="0"><skipped [^>]*message="Not under test: python/);
});

const withXmllint = testNeeding("xmllint", !spawnSync("xmllint", ["--version"]).error);

function expectXmllintToAccept(flags) {
  const file = join(scratch(), "junit.xml");
  const runs = [greenRun(), { ...greenRun([], 0), durationMs: 1e8 / 3 }, runFullOf('\0]]>&<"\ud800\uffff\x1b\r\n')];
  for (const run of runs) {
    writeFileSync(file, xmlOf(run));
    const { status, stderr } = spawnSync("xmllint", ["--noout", ...flags, file]);
    expect(status, String(stderr)).toBe(0);
  }
}

withXmllint("is read by an XML parser", () => expectXmllintToAccept([]));

withXmllint("is valid by the schema of Jenkins xUnit", (context) => {
  skipWithoutReference(context);
  expectXmllintToAccept(["--schema", join(REFERENCE, "junit-10.xsd")]);
});
