import { member } from "../base/json/value.ts";
import { clip } from "../base/text/clip.ts";
import type { ColumnAnswer } from "../compare/answers/variant.ts";
import type { StepAnswer } from "../model/answer.ts";
import type { Difference } from "../model/result.ts";

const LONGEST_WORDING = 200;

/** An error's wording is not compared, but it tells the reader why one side refused. */
export function addWording(difference: Difference, columnAnswers: readonly ColumnAnswer[]): void {
  const { kind, step, sides } = difference;
  if (kind !== "outcome" || step === undefined) return;
  const said = sides.flatMap(({ implementations: [id] }) => {
    const wording = wordingOf(columnAnswers.find((columnAnswer) => columnAnswer.id === id)?.shown.steps[step - 1]);
    return wording ? `${id} says ${JSON.stringify(clip(wording, LONGEST_WORDING))}` : [];
  });
  if (said.length > 0) difference.hint = said.join("; ");
}

function wordingOf(answer: StepAnswer | null | undefined): string | undefined {
  const blocks = answer?.outcome === "tool-error" ? member(answer.result, "content") : undefined;
  const wording = Array.isArray(blocks) ? member(blocks[0], "text") : member(answer?.error, "message");
  return typeof wording === "string" ? wording : undefined;
}
