import { execSync } from "node:child_process";
import { beforeAll, expect, test } from "vitest";
import { sharedProject } from "../dashboard/run.ts";
import { startCli } from "../support/cli.ts";
import { RELEASES, RELEASES_SPEC, SERVER } from "./releases.ts";

const folder = sharedProject();
const cli = (...args) => startCli(args, { cwd: folder.path(".") });
let text = "";
let findings = [];
let notes = [];

beforeAll(async () => {
  folder.write("mcp-rigor.yaml", { reference: "old", implementations: RELEASES });
  folder.write("specs/all.yaml", RELEASES_SPEC);
  text = (await cli("test")).stdout;
  ({ findings, notes } = JSON.parse((await cli("report", "test-results/results.json", "--format", "json")).stdout));
}, 60_000);

const findingOf = (id) => findings.find(({ example }) => example?.case === id);
const unwrapped = () => text.replace(/\s+/g, " ");

test("a text of several lines is shown as a diff with its context", () => {
  expect(text).toMatch(/--- old\n +\+\+\+ new\n +@@.*\n +row 19\n +row 20\n +\+\n +row 21\n/);
  expect(findingOf("update/lines").diff).toContain(" row 20\n+\n row 21");
  expect(folder.read("test-results/summary.md")).toContain("+++ new");
});

test("a refusal shows both answers", () => {
  expect(findingOf("say/refuses").sides.map(({ value }) => value.slice(0, 25))).toEqual([
    'success "It goes on and o',
    'tool-error "No such note.',
  ]);
});

test("a long value shows the words that differ, and never a digest", () => {
  expect(text).toMatch(/old: ….*Then it is dry.*…\n +new: ….*Then it is wet.*…\n/);
  expect(unwrapped()).toMatch(/tool paint: new: `description` is ….*is wet.*, elsewhere ….*is dry/);
  expect(unwrapped()).toContain('new: the enum of `colour` lacks "colour number 25"');
  expect(notes.join()).toMatch(/is wet.*is dry/);
  expect(text + JSON.stringify(findings)).not.toMatch(/#[\da-f]{16}/);
});

test("other line ends are named, and make no diff", () => {
  expect(findingOf("save/ends")).toMatchObject({ why: "old ends lines with LF, and new with CRLF." });
  expect(findingOf("save/ends").diff).toBeUndefined();
});

test("a null that the reference takes and another refuses fails the run, with each tool and its values", () => {
  const finding = findings.find(({ title }) => title.startsWith("Callers that send null break on new"));
  expect(finding).toMatchObject({ level: "error", subjects: ["tool/create", "tool/update"] });
  expect(text).toMatch(/properties.priority\n +old: integer or null\n +new: integer\n/);
  expect(unwrapped()).toContain("tool update: new: the type of `due` is string, elsewhere string or null");
});

test("what breaks a client comes before what is only added", () => {
  const errors = findings.filter(({ level }) => level === "error");
  expect(errors.filter(({ addition }) => addition)).toEqual(errors.slice(-2));
  expect(errors.slice(-2).map(({ path }) => path)).toEqual(["$.structuredContent", "$.inputSchema.properties.page"]);
  expect(errors.map(({ path }) => path)).toContain("$.inputSchema.properties.token");
  expect(text).toContain("new: `token` is present and required, elsewhere absent");
  expect(text).toMatch(
    /Additions to the answers of old\n.*Additions to what old lists\n.*Listed only by new: tool extra/s,
  );
});

test("a suite that is named after a tool shares its row, and no word needs the glossary", () => {
  expect(text.match(/^say +.*/gm)).toEqual([expect.stringContaining("3/3")]);
  expect(text).not.toMatch(/\b(cell|surface)s?\b/i);
});

test("long --server flags are told once, and each finding's short line reruns it", async () => {
  const servers = ["a", "b"].flatMap((id) => ["--server", `${id}=node ${SERVER} ${id} 0 ${"long ".repeat(20)}`]);
  const testCases = ["one", "two"].map((name) => ({
    name,
    input: { b: name === "one" ? { text: "1" } : { raw: '{"content":[]}' } },
  }));
  folder.write("two.yaml", { tools: [{ name: "say", testCases }] });
  const { stdout } = await cli("test", "two.yaml", ...servers, "-i", "a,b", "--output-dir", "out");
  const reruns = [...stdout.matchAll(/rerun +(.*)/g)].map(([, line]) => line).sort();
  expect(reruns).toEqual(["sh out/rerun.sh --case say/one", "sh out/rerun.sh --case say/two"]);
  expect(execSync(`${reruns[0]} || true`, { cwd: folder.path("."), encoding: "utf8" })).toMatch(
    /Failed. 1 case: 1 diverge/,
  );
});
