import { stringifyJson } from "../../base/json/stringify.ts";
import { member } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import { plural, some } from "../../base/text/words.ts";
import { formatPlace } from "../../model/diagnostic.ts";
import type { CaseResult, CellResult, Mismatch, RunResult, StepSummary } from "../../model/result.ts";
import type { CompareRules } from "../../model/rules.ts";
import { diffLines, type Line, prose, verbatim } from "../lines.ts";
import { rerunCommand } from "../rerun.ts";
import type { Shown } from "../shown.ts";
import type { Room } from "./finding.ts";

const WIDEST_NAMES = 32;

/** What was sent, up to the step in question (from 1). */
export function inputLines({ steps, files = {} }: CaseResult, step: number | undefined, room: Room): Line[] {
  const sent = steps.slice(0, step).map((summary, index) => {
    const label = steps.length === 1 ? "input" : `step ${index + 1}`;
    const together = summary.withPrevious ? " (without waiting for the step before)" : "";
    return [
      ...verbatim(label, clip(requestText(summary), room(300)) + together),
      ...verbatim("upstream", summary.upstream && clip(summary.upstream, room(300))),
    ];
  });
  const shown = sent.slice(-room(4));
  const earlier = sent.length > shown.length ? `(${plural(sent.length - shown.length, "earlier step")})` : undefined;
  return [
    ...verbatim("files", Object.keys(files).length > 0 ? clip(stringifyJson(files), room(200)) : undefined),
    ...verbatim("", earlier, "dim"),
    ...shown.flat(),
  ];
}

function requestText({ method, params }: StepSummary): string {
  const tool = method === "tools/call" ? member(params, "name") : undefined;
  const [name, input] = typeof tool === "string" ? [tool, member(params, "arguments")] : [method, params];
  return input === undefined ? name : `${name} ${stringifyJson(input)}`;
}

/** Who answered what, and where. */
export function differenceLines(shown: Shown, manySteps: boolean, room: Room): Line[] {
  const { step, path, line, sides, hint, diff } = shown;
  const place = line === undefined ? path : `line ${line} of ${path}`;
  const [before, after] = sides.map(({ implementations }) => some(implementations, room(5)));
  // The diff cuts a long line, perhaps before the place where it differs.
  const diffSaysAll = diff !== undefined && sides.length === 2 && !/^[-+].*…$/m.test(diff);
  return [
    ...verbatim("at", manySteps && step !== undefined ? `${place} of step ${step}` : place),
    ...(diffSaysAll ? [] : sideLines(shown, room)),
    ...diffLines(diff && `--- ${before}\n+++ ${after}\n${diff}`, room(24)),
    ...prose("hint", hint, "warn"),
  ];
}

function sideLines({ sides, against }: Shown, room: Room): Line[] {
  const names = sides.map(({ implementations }) => `${some(implementations, room(5))}:`);
  const width = Math.max(...names.map((name) => name.length));
  return sides.flatMap(({ implementations, value }, index): Line[] => {
    const tone = implementations.some((id) => against.includes(id)) ? "bad" : "good";
    const name = names[index] ?? "";
    if (width <= WIDEST_NAMES) return verbatim("", `${name.padEnd(width)} ${value}`, tone);
    return [...prose("", name, tone), ...verbatim("", `  ${value}`, tone)];
  });
}

/** Flow style, so that it can be pasted at any indentation. */
export function ruleLines(rule: CompareRules | undefined): Line[] {
  if (!rule) return [];
  const settings = Object.entries(rule)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return verbatim("to allow", `compare: { ${settings.join(", ")} }`);
}

export function rerunLines(result: RunResult, caseResult: CaseResult): Line[] {
  return verbatim("rerun", rerunCommand(result, caseResult), "dim");
}

export function caseLabel({ id, source }: CaseResult): string {
  return source ? `${id} (${formatPlace(source)})` : id;
}

export function mismatchesOf(cell: CellResult): Mismatch[] {
  return cell.steps.flatMap((step) => step.mismatches ?? []);
}

export function failureMessage(cell: CellResult): string {
  return cell.message ?? mismatchesOf(cell)[0]?.message ?? cell.reason ?? cell.status;
}

/** From 1. */
export function failedStepOf(cell: CellResult): number | undefined {
  return cell.steps.findIndex(({ status }) => status === "failed" || status === "error") + 1 || undefined;
}

/** Why a cell did not pass: the input, then each expectation that did not hold. */
export function failureLines(caseResult: CaseResult, cell: CellResult, room: Room): Line[] {
  const mismatches = mismatchesOf(cell);
  const shown = mismatches.slice(0, room(3));
  const left = mismatches.length - shown.length;
  const place = shown.some(({ source }) => source) ? undefined : caseResult.source;
  return [
    ...inputLines(caseResult, failedStepOf(cell), room),
    ...prose("why", cell.message && clip(cell.message, room(1000))),
    ...shown.flatMap((mismatch) => mismatchLines(mismatch, room)),
    ...prose("", left > 0 ? `and ${plural(left, "more mismatch", "more mismatches")}` : undefined, "dim"),
    ...verbatim("spec", place && formatPlace(place), "dim"),
  ];
}

function mismatchLines({ message, expected, actual, diff, source }: Mismatch, room: Room): Line[] {
  return [
    ...prose("why", clip(message, room(1000))),
    ...verbatim("expected", expected && clip(expected, room(300)), "good"),
    ...verbatim("actual", actual && clip(actual, room(300)), "bad"),
    ...diffLines(diff, room(16)),
    ...verbatim("spec", source && formatPlace(source), "dim"),
  ];
}
