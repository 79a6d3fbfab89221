import { stringifyJson } from "../base/json/stringify.ts";
import { type Json, member } from "../base/json/value.ts";
import { clip } from "../base/text/clip.ts";
import { formatPlace } from "../model/diagnostic.ts";
import { GAP_WORDS, type Gap } from "../model/gap.ts";
import type { Redacted } from "../model/redacted.ts";
import type { CaseResult, RunResult, StepSummary } from "../model/result.ts";
import { COMPLETE, type Facts, type ReportedFinding } from "./findings/finding.ts";
import { sectionsOf } from "./findings/sections.ts";
import { headline } from "./headline.ts";
import { rerunCommand } from "./rerun.ts";
import { defuse, visible } from "./visible.ts";

const MOST_NAMES = 10;
const LONGEST_INPUT = 2000;
const LONGEST_TEXT = 1000;

/** What `--format json` prints: one object, with a line for each finding. See schemas/findings.schema.json. */
export function findingsJson(result: Redacted<RunResult>): string {
  const { status, exitCode, problems, gaps } = result;
  const findings: unknown[] = [];
  const notes: string[] = [];
  for (const section of sectionsOf(result, COMPLETE)) {
    for (const finding of section.findings) {
      if (finding.facts && finding.level !== "note") findings.push(entryOf(result, finding, finding.facts));
      else if (section.title === "Notes") notes.push(finding.title);
      else
        notes.push([section.title, finding.title, finding.facts && finding.lines[0]?.text].filter(Boolean).join(": "));
    }
  }
  // Both escape only as JSON does, so the text keeps its meaning and is safe in a terminal and in a CI log.
  const line = (value: unknown): string => defuse(visible(stringifyJson(value)));
  const list = (items: unknown[]): string => (items.length > 0 ? `[\n${items.map(line).join(",\n")}\n]` : "[]");
  const opening = line({ status, exitCode, headline: headline(result), problems }).slice(0, -1);
  return `${opening},\n"findings":${list(findings)},\n"gaps":${list(gaps.map(withFix))},\n"notes":${list(notes)}}\n`;
}

function withFix(gap: Gap): Gap {
  return { ...gap, fix: gap.fix ?? GAP_WORDS[gap.reason].fix };
}

function entryOf(result: RunResult, { id, title, level, place }: ReportedFinding, facts: Facts): unknown {
  const { kind, implementations, subjects, cases = [], example, step, path, line, sides, expected, why, rule } = facts;
  return {
    id,
    kind,
    title,
    level,
    implementations,
    subjects,
    cases: cases.slice(0, MOST_NAMES),
    caseCount: cases.length,
    example: example && exampleOf(example, step),
    source: place && formatPlace(place),
    path,
    line,
    sides,
    diff: facts.diff,
    addition: facts.addition,
    expected: expected && clip(expected, LONGEST_TEXT),
    why: why && clip(why, LONGEST_TEXT),
    rule,
    rerun: example && rerunCommand(result, example),
  };
}

/** The call in question, with all that led up to it. */
function exampleOf({ id, steps, files }: CaseResult, step = steps.length): unknown {
  const calls = steps.slice(0, step).map(callOf);
  return { case: id, files, before: calls.length > 1 ? calls.slice(0, -1) : undefined, ...calls.at(-1) };
}

function callOf({ method, params, withPrevious, upstream }: StepSummary): Record<string, Json | undefined> {
  const tool = method === "tools/call" ? member(params, "name") : undefined;
  const input = tool === undefined ? params : member(params, "arguments");
  const text = stringifyJson(input ?? null);
  const sent = text.length > LONGEST_INPUT ? { inputStart: clip(text, LONGEST_INPUT) } : { input };
  return { ...(tool === undefined ? { method } : { tool }), ...sent, withPrevious, upstream };
}
