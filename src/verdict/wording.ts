import { member } from "../base/json/value.ts";
import { clip } from "../base/text/clip.ts";
import type { ColumnAnswer } from "../compare/answers/variant.ts";
import type { StepAnswer } from "../model/answer.ts";
import type { CaseResult, Difference, RunRecord } from "../model/result.ts";

const LONGEST_WORDING = 200;
const LONGEST_IN_A_NOTE = 100;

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

export function wordingOf(answer: StepAnswer | null | undefined): string | undefined {
  const blocks = answer?.outcome === "tool-error" ? member(answer.result, "content") : undefined;
  const wording = Array.isArray(blocks) ? member(blocks[0], "text") : member(answer?.error, "message");
  return typeof wording === "string" ? wording : undefined;
}

/** Errors agree whatever their words, so an upgrade that drops every message would pass without a word of this. */
export function wordingNotes({ cases, answers }: RunRecord): string[] {
  const examples = cases.flatMap((owner) => rewordedIn(owner, answers) ?? []);
  if (examples.length === 0) return [];
  const count =
    examples.length === 1
      ? "1 case has an error that agrees but is"
      : `${examples.length} cases have errors that agree but are`;
  return [
    `${count} worded differently, as in ${examples[0]}. To compare the words too, set \`compare: { errorText: true }\`.`,
  ];
}

/** The case's id with two of its wordings, where there are such. */
function rewordedIn({ id, cells, steps, differences }: CaseResult, answers: RunRecord["answers"]): string | undefined {
  let first: string | undefined;
  let isAlike = true;
  for (const column in cells) {
    first ??= cells[column]?.answer;
    isAlike &&= (cells[column]?.answer ?? first) === first;
  }
  if (isAlike) return undefined;

  for (const [index, { compare }] of steps.entries()) {
    // Whoever wrote one of these has chosen already.
    if (compare?.errorText !== undefined || compare?.mode === "outcome") continue;
    if (differences.some(({ step, kind }) => step === index + 1 && kind === "outcome")) continue;
    const said = Object.entries(cells).flatMap(([column, { answer = "" }]) => {
      const step = answers[answer]?.steps[index];
      return step?.outcome.endsWith("-error") ? { column, wording: wordingOf(step) ?? "" } : [];
    });
    const other = said.find(({ wording }) => wording !== said[0]?.wording);
    if (said[0] && other) {
      const quotes = [said[0], other].map(
        ({ column, wording }) => `${column} says ${JSON.stringify(clip(wording, LONGEST_IN_A_NOTE))}`,
      );
      return `${id}: ${quotes.join(", and ")}`;
    }
  }
  return undefined;
}
