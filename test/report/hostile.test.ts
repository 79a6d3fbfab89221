import { stripVTControlCharacters } from "node:util";
import fc from "fast-check";
import { expect, it } from "vitest";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { renderAnnotations } from "../../src/report/github.ts";
import { resultsJson } from "../../src/report/json.ts";
import { junitXml } from "../../src/report/junit/xml.ts";
import { summaryMarkdown } from "../../src/report/markdown.ts";
import { renderDiagnostics } from "../../src/report/terminal/diagnostics.ts";
import { renderListing } from "../../src/report/terminal/listing.ts";
import { renderResult } from "../../src/report/terminal/result.ts";
import { diverge, failedCell, greenRun, red, runFullOf } from "./sample.ts";

const PIECES = [
  ...[
    "\x1b[2J",
    "\x9b",
    "\0",
    "\r",
    "\n",
    "\t",
    "\u202e",
    "\u2028",
    "\ud800",
    "\uffff",
    "😀",
    "日本",
    " ",
    "x".repeat(70),
  ],
  ...["::error::", "##[error]", "##vso[", "%0A", ",", "]]>", "</script>", "<img>", "&", '"', "'"],
  ...["`", "```", "|", "\\", "@team", "#12", "[a](b)", "# ", "- ", "*"],
];
const anyText = fc.string({
  unit: fc.oneof({ arbitrary: fc.constantFrom(...PIECES), weight: 4 }, fc.string({ unit: "binary", maxLength: 2 })),
});
const forAnyText = (holds) => fc.assert(fc.property(anyText, holds), { seed: 8, numRuns: 100 });
const HIDDEN = /(?!\n)[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069\uffff]/u;

it("never lets text steer the terminal or a CI runner", () => {
  forAnyText((text) => {
    const place = { file: text, line: 1, column: 3 };
    const color = text.length % 2 === 0;
    const printed = [
      renderResult(runFullOf(text), { columns: 80, color, verbose: text.length % 3 === 0 }),
      renderDiagnostics([{ message: text, fix: text, place, sourceLine: text }], { color }),
      renderListing([text, text], [[text, text]], { columns: 40, color }),
    ].join("");
    const plain = stripVTControlCharacters(printed);
    // biome-ignore lint/suspicious/noControlCharactersInRegex: our own colour codes
    expect(color ? printed.replace(/\x1b\[\d+m/g, "") : printed).not.toMatch(HIDDEN);
    expect(plain).not.toMatch(/^\s*::|##\w*\[/m);
  });
});

it("writes one workflow command a line", () => {
  forAnyText((text) => {
    const lines = renderAnnotations(runFullOf(text)).split("\n").slice(0, -1);
    expect(lines.length).toBeGreaterThan(3);
    for (const line of lines) {
      expect(line).toMatch(/^::(error|warning) (file=[^:,]*,line=\d+,col=\d+,)?title=[^:,]*::/);
      expect(line).not.toMatch(HIDDEN);
    }
  });
});

it("writes well-formed XML", () => {
  const TEXT = `(?:[^<>&"]|&(?:amp|lt|gt|quot);)*`;
  const TOKEN = new RegExp(`<(/?)([a-z-]+)(?: [a-z]+="${TEXT}")*(/?)>${TEXT}`, "gy");
  forAnyText((text) => {
    const xml = [...junitXml(runFullOf(text))].slice(1).join("");
    const open = [];
    const unread = xml.replace(TOKEN, (_, closes, name, empty) => {
      if (closes) expect(open.pop()).toBe(name);
      else if (!empty) open.push(name);
      return "";
    });
    expect([unread, open]).toEqual(["", []]);
    expect(xml).not.toMatch(HIDDEN);
  });
});

it("writes JSON that reads back the same", () => {
  forAnyText((text) => {
    const run = runFullOf(text);
    const bytes = Buffer.from([...resultsJson(run, DEFAULT_LIMITS)].join(""));
    expect(JSON.parse(String(bytes))).toEqual(run);
  });
});

it("keeps text inert in Markdown", () => {
  forAnyText((text) => {
    const markdown = summaryMarkdown(runFullOf(text));
    const ours = /^<details><summary>[\w ,]+ \(\d+\)<\/summary>$|^<\/details>$/gm;
    const unfenced = markdown.replace(/^ {2}(`{3,})text\n(?: {2}.*\n)*? {2}\1$/gm, "").replace(ours, "");
    const live = unfenced.replace(/\\?[@#]&#8203;|\\[^\w\n]|(`+)(?!`).*?(?<!`)\1(?!`)/g, "").replace(/^#+ /gm, "");
    expect(live).not.toMatch(/[<>[\]`@#]/);
    const rows = unfenced.split("\n\n").find((block) => block.startsWith("| tool"));
    for (const row of rows.split("\n")) expect(row.split("|")).toHaveLength(7);
    expect(markdown).not.toMatch(HIDDEN);
  });
});

it.each(["@`", "😀", "\0"])("fits a comment however much %j there is, and still reaches the last section", (unit) => {
  const run = runFullOf(unit.repeat(2000));
  run.causes = Array(100).fill(run.causes[0]);
  run.problems = Array(100).fill(run.problems[0]);
  run.tools = Array(500).fill(run.tools[1]);
  const markdown = summaryMarkdown(run);
  expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(65_536);
  expect(markdown).toContain("<summary>Notes (");
});

it("annotates the spec's line, within the ten errors that GitHub shows", () => {
  const run = red(diverge(greenRun(undefined, 50)), "50 cells failed.");
  for (const one of run.cases) one.cells.go = failedCell();
  const lines = renderAnnotations(run).trimEnd().split("\n");
  expect(lines).toHaveLength(10);
  expect(lines[0]).toMatch(/^::error file=specs\/add.yaml,line=6,col=9,title=python differs .*%3A 50 cases::/);
  expect(lines[1]).toContain("line=40,col=11");
  expect(lines[9]).toContain("50 cells failed.");
  expect(renderAnnotations(greenRun())).toBe("");
});

it("annotates no file outside the repository", () => {
  const run = red(diverge(greenRun()));
  run.cases[1].source.file = "../packs/add.yaml";
  expect(renderAnnotations(run)).toMatch(/^::error title=python differs/);
});

it("keeps each annotation within 4,000 characters of message, and warnings to ten", () => {
  const run = runFullOf("é%\n".repeat(5000));
  run.implementations[2].warnings = Array.from({ length: 30 }, (_, at) => ({ code: `code-${at}`, message: "Stray." }));
  const lines = renderAnnotations(run).trimEnd().split("\n");
  expect(lines.filter((line) => line.startsWith("::warning"))).toHaveLength(10);
  for (const line of lines)
    expect(decodeURIComponent(line.split("::").slice(2).join("::")).length).toBeLessThanOrEqual(4000);
});
