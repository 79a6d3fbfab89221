// A secret may show in an early answer, and be known for one only from a later request. Stored runs may hold some too.

import type { Json } from "../base/json/value.ts";
import { digestOf } from "../base/text/digest.ts";
import type { Answer } from "../model/answer.ts";
import { textOfAnswer } from "../model/answer-text.ts";
import type { CaseResult, Difference, RunRecord } from "../model/result.ts";
import { Redactor } from "../secrets/redactor.ts";

/** Finds the secrets that an earlier release left in these runs. Their inputs have lost theirs, and stay readable. */
export function redactorOfStored(records: readonly RunRecord[]): Redactor {
  const redactor = new Redactor();
  for (const { cases } of records)
    for (const { steps } of cases) redactor.madeUp(steps.map(({ params }) => params) as Json);
  for (const answer of new Set(records.flatMap(({ answers }) => Object.values(answers)))) redactor.answer(answer);
  return redactor;
}

/** The record without the secrets that were found after its answers were stored. */
export function withoutLateSecrets<Run extends RunRecord>(record: Run, redactor: Redactor): Run {
  if (redactor.foundCount === 0) return record;
  const answers: Record<string, Answer> = {};
  const newKeys = new Map<string | undefined, string>();
  for (const [key, answer] of Object.entries(record.answers)) {
    const safe = redactor.answer(answer);
    // The old key is a digest of the secret among known text, against which guesses could be tried.
    if (safe !== answer) newKeys.set(key, digestOf(textOfAnswer(safe)));
    answers[newKeys.get(key) ?? key] = safe;
  }
  if (newKeys.size === 0) return record;

  const cases = record.cases.map((one): CaseResult => {
    const cells = Object.entries(one.cells);
    if (!cells.some(([, { answer }]) => newKeys.has(answer))) return one;
    return {
      ...one,
      cells: Object.fromEntries(
        cells.map(([id, cell]) => [id, { ...cell, answer: newKeys.get(cell.answer) ?? cell.answer }]),
      ),
      differences: one.differences.map((difference) => withoutExcerpts(difference, redactor)),
    };
  });
  return { ...record, answers, cases };
}

/** A hint or a word may be any part of a secret, which nothing would recognize. */
function withoutExcerpts(difference: Difference, { text }: Redactor): Difference {
  const { sides, diff, pieces } = difference;
  return {
    ...difference,
    sides: sides.map((side) => ({ ...side, value: text(side.value) })),
    diff: diff && text(diff),
    pieces: pieces?.map(({ words: _, values: [a, b], ...piece }) => ({ ...piece, values: [text(a), text(b)] })),
    hint: undefined,
  };
}
