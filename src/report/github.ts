import { relative } from "node:path";
import { isInFolder, slashed } from "../base/folders.ts";
import { clip, ELLIPSIS } from "../base/text/clip.ts";
import type { SourcePlace } from "../model/diagnostic.ts";
import type { Redacted } from "../model/redacted.ts";
import type { RunResult } from "../model/result.ts";
import { BRIEF, type ReportedFinding } from "./findings/finding.ts";
import { sectionsOf } from "./findings/sections.ts";
import { plainText } from "./lines.ts";
import { defuse, visible } from "./visible.ts";

// GitHub shows ten annotations of each level from one step, and drops the rest without a word.
const MOST_PER_LEVEL = 10;
const LONGEST_MESSAGE = 4000;

/** Workflow commands that put findings on the spec's line. `workspace` is the repository's folder. */
export function renderAnnotations(result: Redacted<RunResult>, workspace = "."): string {
  const sections = sectionsOf(result, BRIEF);
  const findingsAt = (level: ReportedFinding["level"]): ReportedFinding[] =>
    sections
      .flatMap(({ findings }) =>
        findings.filter((one) => one.level === level).map((finding, rank) => ({ finding, rank })),
      )
      .sort((a, b) => a.rank - b.rank)
      .map(({ finding }) => finding);
  const found = findingsAt("error");
  const errors = found.slice(0, MOST_PER_LEVEL - 1);
  const unshown =
    found.length > errors.length || sections.some(({ more, findings }) => more && findings[0]?.level === "error");
  if (unshown || errors.length === 0) {
    const lines = [...result.problems, "The job's log and report.html have the details."].map((text) => ({ text }));
    errors.push({
      title: `mcp-rigor ${result.command} ${result.status === "inconclusive" ? "is inconclusive" : "did not pass"}`,
      level: "error",
      lines,
    });
  }
  return [...(result.exitCode === 0 ? [] : errors), ...findingsAt("warning").slice(0, MOST_PER_LEVEL)]
    .map((finding) => command({ ...finding, place: finding.place && inRepository(finding.place, workspace) }))
    .join("");
}

// Places start at the current folder, and GitHub's paths at the repository.
function inRepository(place: SourcePlace, workspace: string): SourcePlace | undefined {
  const file = slashed(relative(workspace, place.file));
  return isInFolder(place.file, workspace) ? { ...place, file } : undefined;
}

function command({ level, title, place, lines }: ReportedFinding): string {
  const properties = Object.entries({
    ...(place && { file: place.file, line: place.line, col: place.column }),
    title: clip(title, 200),
  }).map(([name, value]) => `${name}=${encode(defuse(visible(String(value))), /[%:,]/g)}`);
  const message = clip(plainText([{ text: title }, ...lines]), LONGEST_MESSAGE - ELLIPSIS.length);
  return `::${level} ${properties.join(",")}::${encode(message, /[%\n]/g)}\n`;
}

function encode(text: string, special: RegExp): string {
  return text.replace(special, encodeURIComponent);
}
