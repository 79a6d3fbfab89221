import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, it } from "vitest";
import { writeAtomically } from "../../src/base/atomic.ts";
import { parseJson } from "../../src/base/json/parse.ts";
import { DEFAULT_LIMITS as limits } from "../../src/model/limits.ts";
import { writeBadges } from "../../src/report/badge.ts";
import { ReportError } from "../../src/report/error.ts";
import { clearTraces, writeTrace } from "../../src/report/trace.ts";
import { writeReports } from "../../src/report/write.ts";
import { greenRun, red, scratch } from "./sample.ts";

const read = (...path) => readFileSync(join(...path), "utf8");

it("writes four reports, with exact digits and a line for each case", async () => {
  const outputDir = join(scratch(), "new", "folder");
  const run = greenRun();
  const exact = '{"b":30.0,"2":9007199254740993}';
  run.cases[0].steps[0].params = run.answers.a.steps[0].result = run.implementations[0].serverInfo = parseJson(exact);
  const files = await writeReports(run, { outputDir, limits });
  expect(files.map((file) => basename(file))).toEqual(["results.json", "junit.xml", "summary.md", "report.html"]);
  expect(readdirSync(outputDir)).toHaveLength(4);
  const lines = read(files[0]).split("\n");
  expect(lines.filter((line) => line.includes(exact))).toHaveLength(3);
  expect(lines.filter((line) => line.startsWith('{"id":"add/'))).toHaveLength(3);
});

it("refuses a result past the limit, writes the others, and leaves no earlier green one", async () => {
  const outputDir = scratch();
  await writeReports(greenRun(), { outputDir, limits });
  const writing = writeReports(red(greenRun()), { outputDir, limits: { ...limits, reportBytes: 500 } });
  await expect(writing).rejects.toThrow(/results\.json: it is too large.*limits\.reportBytes \(500\)/);
  expect(readdirSync(outputDir).sort()).toEqual(["junit.xml", "report.html", "summary.md"]);
  expect(read(outputDir, "junit.xml")).toContain("<failure");
});

it("keeps the stored copy of the very run that it could not write again", async () => {
  const outputDir = scratch();
  await writeReports(greenRun(), { outputDir, limits });
  await expect(writeReports(greenRun(), { outputDir, limits: { ...limits, reportBytes: 500 } })).rejects.toThrow();
  expect(JSON.parse(read(outputDir, "results.json"))).toEqual(greenRun());
});

it("names the file, the cause and the fix", async () => {
  const outputDir = scratch();
  mkdirSync(join(outputDir, "junit.xml"));
  const error = await writeReports(greenRun(), { outputDir, limits }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ReportError);
  expect(error.message).toMatch(/junit\.xml: .*--output-dir/);
  expect(readdirSync(outputDir)).toHaveLength(4);
  expect(new ReportError([{ file: "a", cause: { code: "ENOSPC" } }]).message).toContain("a: the disk is full. Free");
});

it("leaves the old file and nothing else when a write stops midway", async () => {
  const folder = scratch();
  writeFileSync(join(folder, "a"), "old");
  function* chunks() {
    yield "x".repeat(1e6);
    throw new Error("midway");
  }
  await expect(writeAtomically(join(folder, "a"), chunks())).rejects.toThrow("midway");
  expect([readdirSync(folder), read(folder, "a")]).toEqual([["a"], "old"]);
});

it("gives each badge a safe name of its own", async () => {
  const outputDir = scratch();
  const ids = ["go", "Go", "ts@2026-07-28", "../up", "a/b", "a-b", "con", "<b>&", "x".repeat(400)];
  await writeBadges(greenRun(ids), outputDir);
  const names = readdirSync(join(outputDir, "badges"));
  expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(ids.length);
  expect(names).toEqual(expect.arrayContaining(["go.svg", "ts@2026-07-28.svg"]));
  expect(names).not.toContain("con.svg");
  expect(read(outputDir, "badges", "go.svg")).toContain("<title>go parity: 100%</title>");
  expect(names.map((name) => read(outputDir, "badges", name)).join()).toContain("&lt;b&gt;&amp; parity");
});

it("traces frames as they were sent, and clears only traces", async () => {
  const outputDir = scratch();
  const frames = [
    { atMs: 100, direction: "sent", text: '{"a":\n30.0}' },
    { atMs: 102.5, direction: "received", text: "Starting\n" },
  ];
  const path = await writeTrace(outputDir, "go", "../add/Two", frames);
  expect(path).toMatch(/^traces\/go\/add-two\+\w+\.jsonl$/);
  expect(await writeTrace(outputDir, "go", "../add/two", frames)).not.toBe(path);
  expect(read(outputDir, path).split("\n")).toEqual([
    '{"atMs":0,"direction":"sent","message":{"a": 30.0}}',
    '{"atMs":2.5,"direction":"received","text":"Starting\\n"}',
    "",
  ]);
  writeFileSync(join(outputDir, "traces", "mine.jsonl"), "");
  await clearTraces(outputDir);
  expect(readdirSync(join(outputDir, "traces"))).toEqual(["mine.jsonl"]);
  await clearTraces(join(outputDir, "absent"));
  expect(existsSync(join(outputDir, "absent"))).toBe(false);
});
