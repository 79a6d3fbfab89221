import { clip } from "../base/text/clip.ts";
import { escapeCharacter, plural } from "../base/text/words.ts";
import type { RunResult } from "../model/result.ts";
import { BRIEF, type ReportedFinding, type Section } from "./findings/finding.ts";
import { hasErrors, sectionsOf } from "./findings/sections.ts";
import { type Grid, gridsOf, legendOf, markText } from "./grids.ts";
import { headline, STATUS_WORDS } from "./headline.ts";
import { plainText } from "./lines.ts";
import { defuse, visible } from "./visible.ts";

// A pull request comment holds 65,536 characters. Bytes are never fewer, and the rest is room for a bot's own lines.
const MOST_BYTES = 60_000;
const MOST_GRID_BYTES = 12_000;
const MOST_PROBLEMS = 10;
const LONGEST_BLOCK = 3000;
const SIGNS: Partial<Record<RunResult["status"], string>> = { passed: "✅", inconclusive: "⚠️" };

/** `summary.md`, for a job summary or a pull request comment. It leads with what fails the run. */
export function summaryMarkdown(result: RunResult): string {
  const problems = result.problems.slice(0, MOST_PROBLEMS).map((problem) => `- ${sentence(clip(problem, 200))}\n`);
  const title = `## ${SIGNS[result.status] ?? "❌"} mcp-rigor ${result.command}: ${STATUS_WORDS[result.status].toLowerCase()}\n`;
  const sections = sectionsOf(result, BRIEF);
  const leading = sections.filter(hasErrors).length;
  const counts = [
    leading > 0 && "### In all\n",
    `${headline(result)}\n`,
    problems.join(""),
    ...gridsOf(result, BRIEF).map(table),
  ]
    .flatMap((part) => (part ? `\n${part}` : []))
    .join("");

  let free = MOST_BYTES - Buffer.byteLength(title + counts);
  const texts = sections.map((section, index) => {
    // A long section leaves room for those after it.
    const text = sectionText(section, index === sections.length - 1 ? free : free / 2);
    free -= Buffer.byteLength(text);
    return text;
  });
  return [title, ...texts.toSpliced(leading, 0, counts)].join("");
}

function sectionText({ title, findings, more }: Section, mostBytes: number): string {
  const shown = fitting(findings.map(findingText), mostBytes);
  const left = more + findings.length - shown.length;
  const rest = left > 0 ? `\n${left} more in \`report.html\` and \`results.json\`.\n` : "";
  const body = `${shown.join("")}${rest}`;
  // What asks for no action is folded, so that a comment on a green run stays short.
  if (findings.every(({ level }) => level === "note")) {
    return `\n<details><summary>${title} (${findings.length + more})</summary>\n\n${body}\n</details>\n`;
  }
  return `\n### ${title}\n\n${body}`.replace(/\n\n$/, "\n");
}

function findingText({ title, lines }: ReportedFinding): string {
  const heading = `- ${sentence(clip(title, 400))}\n`;
  if (lines.length === 0) return heading;
  const block = clip(plainText(lines), LONGEST_BLOCK);
  const fence = "`".repeat(Math.max(3, longestBackticks(block) + 1));
  return `${heading}${`${fence}text\n${block}\n${fence}`.replace(/^/gm, "  ")}\n`;
}

function table(grid: Grid): string {
  const { corner, columns, last, rows, footer, caption } = grid;
  const row = (cells: string[]): string => `| ${cells.join(" | ")} |\n`;
  const name = (text: string): string => code(clip(text.trimStart(), 80).replace(/\|/g, escapeCharacter));
  const head = [corner, ...columns.map(name), ...(last ? [last] : [])];
  const top = row(head) + row(head.map(() => "---"));
  const foot = footer ? row([`**${footer.name}**`, ...footer.texts.map(sentence), ...(last ? [""] : [])]) : "";
  const body = fitting(
    rows.map((one) => row([name(one.name), ...one.marks.map(markText), ...(one.last ? [one.last.text] : [])])),
    MOST_GRID_BYTES - Buffer.byteLength(top + foot),
  );
  if (body.length === 0) return "The table is too wide for this page. See `report.html`.\n";
  const cut = body.length < rows.length && `${plural(rows.length - body.length, "more row")} in \`report.html\``;
  const notes = [legendOf(grid), caption && sentence(clip(caption, 300)), cut].filter(Boolean).join(". ");
  return `${top}${body.join("")}${foot}\nKey: ${notes}.\n`;
}

function fitting(parts: string[], mostBytes: number): string[] {
  let bytes = 0;
  const first = parts.findIndex((part) => {
    bytes += Buffer.byteLength(part);
    return bytes > mostBytes;
  });
  return first === -1 ? parts : parts.slice(0, first);
}

/** Text in which only pairs of backticks keep their meaning: no markup, link, mention or issue reference. */
function sentence(text: string): string {
  const parts = defuse(visible(text))
    .trim()
    .split(/(?<!`)`([^`]+)`(?!`)/);
  const inert = (part: string): string =>
    part
      .replace(/[\\`*[\]<>|~&$]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\S)|(?<=www)\./gi, "\\$&")
      .replace(/[@#]|\bGH-/gi, "$&&#8203;");
  return parts
    .map((part, index) => (index % 2 === 1 ? code(part) : inert(part)))
    .join("")
    .replace(/^(\d*)([-+#.)])(?=[ -]|$|&#)/, "$1\\$2");
}

function code(text: string): string {
  const inner = defuse(visible(text));
  const ticks = "`".repeat(longestBackticks(inner) + 1);
  return ticks.length > 1 || !inner ? `${ticks} ${inner} ${ticks}` : `\`${inner}\``;
}

function longestBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
}
