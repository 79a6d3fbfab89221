// A difference holds pins, which a baseline can match. This makes of it what a person can read.

import { stringifyJson } from "../base/json/stringify.ts";
import { member } from "../base/json/value.ts";
import { clip } from "../base/text/clip.ts";
import { excerpts, otherLineEnds, textDiff } from "../base/text/diff.ts";
import { codePointHint, lookAlikeHint } from "../base/text/look-alike.ts";
import { jsonOf, pinOfNode, textOf } from "../compare/answers/node.ts";
import type { StepAnswer } from "../model/answer.ts";
import { CUT_PIN, LONGEST_PIN } from "../model/pin.ts";
import { isRefusal } from "../model/refusal.ts";
import type { CaseResult, Cause, Difference, RunResult, Side } from "../model/result.ts";
import { placeAtPath, StoredCase } from "../verdict/causes/stored-case.ts";

const LONGEST_ANSWER = 300;

/** `diff` leads from the first side to the second, and then says more than their values do. */
export type Shown = Pick<Difference, "step" | "path" | "sides" | "against" | "hint" | "diff"> & { line?: number };

/** A case's difference, or the one line, item or object of it that a cause is about. */
export function shownInCase(
  run: RunResult,
  owner: CaseResult,
  whole: Difference,
  part?: Cause["example"]["shown"],
): Shown {
  const stored = new StoredCase(run, owner);
  const { step, against } = whole;
  const { path, sides } = part ?? whole;
  // The hint is that of the whole, which may have other causes too.
  const shown: Shown = { step, path, line: part?.line, sides, against, hint: part ? undefined : whole.hint };
  const firsts = sides.map(({ implementations: [id] }) => id);

  const answers = firsts.flatMap((id) => stored.answerOf(id)?.steps[(step ?? 0) - 1] ?? []);
  const isAboutRefusal = whole.kind === "outcome" || (path.startsWith("$") && new Set(answers.map(isRefusal)).size > 1);
  if (isAboutRefusal && answers.length === sides.length)
    return { step, path: "$", against, sides: withValues(sides, answers.map(answerText)) };

  const isCut = sides.some(({ value }) => CUT_PIN.test(value));
  if (!isCut && !whole.diff && !part?.line) return shown;

  // An item need not stand at one index on both sides, so its path may lead to another.
  const nodes = firsts.map((id) => stored.nodeOf(id, placeAtPath(step, path)));
  const isThere = (at: number): boolean =>
    whole.kind !== "noise" && (path === whole.path || pinOfNode(nodes[at]) === sides[at]?.value);
  const [before, after] = nodes.map((node, at) => (isThere(at) ? textOf(node) : undefined));
  // White space alone is read better in quotes.
  const hasLines = `${before}${after}`.includes("\n") && `${before}${after}`.trim() !== "";
  if (before !== undefined && after !== undefined && before !== after && hasLines) {
    const ends = otherLineEnds(before, after);
    const [a, b] = ends ? [before, after].map((text) => text.replaceAll("\r\n", "\n")) : [before, after];
    if (ends) shown.hint = `${firsts[0]} ends lines with ${ends[0]}, and ${firsts[1]} with ${ends[1]}.`;
    if (a !== b) shown.diff = textDiff(a as string, b as string, shown.line);
  }
  const values = nodes.flatMap((node, at) => (node && isThere(at) && !shown.line ? stringifyJson(jsonOf(node)) : []));
  if (!isCut || new Set(values).size < sides.length) return { ...shown, sides: withValues(sides, []) };
  // The excerpts show where two texts part, so the hint need not.
  const saysWhere = before !== undefined && after !== undefined && shown.hint === lookAlikeHint(before, after);
  const hint = saysWhere ? codePointHint(before, after) : shown.hint;
  return { ...shown, hint, sides: withValues(sides, excerpts(values, LONGEST_PIN)) };
}

/** A difference in what the servers list. */
export function shownInList({ path, sides, against, pieces = [] }: Difference): Shown {
  const values = [...pieces.slice(0, 1).map(({ values }) => values[0]), ...pieces.map(({ values }) => values[1])];
  return { path, against, sides: withValues(sides, values) };
}

function withValues(sides: Side[], values: string[]): Side[] {
  return sides.map((side, at) => ({ ...side, value: values[at] ?? side.value.replace(CUT_PIN, "") }));
}

/** Such as `tool-error "No such note"`. */
function answerText({ outcome, result, error }: StepAnswer): string {
  const content = member(result, "content");
  const text = Array.isArray(content) && content.length === 1 ? member(content[0], "text") : member(error, "message");
  const said = text ?? error ?? result;
  const words = [outcome, member(error, "code"), said !== undefined && clip(stringifyJson(said), LONGEST_ANSWER)];
  return words.filter(Boolean).join(" ");
}
