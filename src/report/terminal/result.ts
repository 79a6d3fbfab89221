import type { Redacted } from "../../model/redacted.ts";
import type { RunResult } from "../../model/result.ts";
import { caseSection } from "../findings/cases.ts";
import { BRIEF, type ReportedFinding, type Section, WHOLE } from "../findings/finding.ts";
import { hasErrors, sectionsOf } from "../findings/sections.ts";
import { gridsOf } from "../grids.ts";
import { headline, STATUS_WORDS } from "../headline.ts";
import type { Tone } from "../lines.ts";
import { drawGrid } from "./grid.ts";
import { layOut } from "./layout.ts";
import { type Appearance, lookOf } from "./style.ts";

export interface TerminalOptions {
  columns?: number;
  color: boolean;
  verbose?: boolean;
}

const BULLETS: Record<ReportedFinding["level"], [string, Tone]> = {
  error: ["✗", "bad"],
  warning: ["!", "warn"],
  note: ["·", "dim"],
};

const LONGEST_LEADING_TABLE = 10;

/** The whole report of a run, ending with a newline. */
export function renderResult(result: Redacted<RunResult>, options: TerminalOptions): string {
  const look = lookOf(options);
  const room = options.verbose ? WHOLE : BRIEF;
  const tables = gridsOf(result, room).map((grid) => drawGrid(grid, look));
  const sections = sectionsOf(result, room);
  // A long table would push the worst findings off the first screen.
  const leading = tables.flat().length > LONGEST_LEADING_TABLE ? sections.filter(hasErrors) : [];
  const blocks = [
    options.verbose && result.cases.length > 0 ? drawSection(caseSection(result), look) : [],
    ...leading.map((section) => drawSection(section, look)),
    ...tables,
    ...sections.slice(leading.length).map((section) => drawSection(section, look)),
    drawVerdict(result, look),
  ];
  return `${blocks.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n")}\n`;
}

function drawSection({ title, findings, more }: Section, look: Appearance): string[] {
  const isLong = (finding: ReportedFinding | undefined): boolean => (finding?.lines.length ?? 0) > 1;
  const body = findings.flatMap((finding, index) => [
    ...(isLong(findings[index - 1]) ? [""] : []),
    ...drawFinding(finding, look),
  ]);
  const rest = `and ${more} more: see --verbose, report.html or results.json`;
  return [look.paint(title, "strong")].concat(
    body,
    more > 0 && isLong(findings.at(-1)) ? [""] : [],
    more > 0 ? layOut({ text: rest, tone: "dim" }, "  ", look) : [],
  );
}

function drawFinding({ id, title, level, lines }: ReportedFinding, look: Appearance): string[] {
  const [bullet, tone] = BULLETS[level];
  const heading = { text: id ? `[${id}] ${title}` : title, tone: lines.length > 0 ? ("strong" as const) : undefined };
  return layOut(heading, `${bullet} `, look, `${look.paint(bullet, tone)} `).concat(
    lines.flatMap((line) => layOut(line, "  ", look)),
  );
}

function drawVerdict(result: RunResult, look: Appearance): string[] {
  const isInconclusive = result.status === "inconclusive";
  const status = look.paint(
    `${STATUS_WORDS[result.status]}.`,
    isInconclusive ? "warn" : result.exitCode === 0 ? "good" : "bad",
  );
  // The section on what was not compared has told an inconclusive run's problems.
  const problems = isInconclusive && result.exploration ? [] : result.problems;
  const [bullet, tone] = BULLETS[isInconclusive ? "warning" : "error"];
  return [
    ...problems.flatMap((text) => layOut({ text }, `${bullet} `, look, `${look.paint(bullet, tone)} `)),
    `${look.paint(status, "strong")} ${headline(result)}`,
  ];
}
