import { generalPath } from "../../compare/answers/paths.ts";
import type { CaseResult, Difference, DifferenceKind, Side } from "../../model/result.ts";
import { type Contrast, contrastsOf, jsonIn, wholeOf } from "./contrast.ts";
import { followsRefusal, originalOf } from "./echoes.ts";
import { habitAround } from "./fields.ts";
import type { Habit } from "./habit.ts";
import { isRefusedInWordsByOne, outcomeHabit } from "./outcomes.ts";
import { type ComparedRun, placeOf, StoredCase } from "./stored-case.ts";
import { fileFormatHabit, proseHabit } from "./texts.ts";
import { jsonTextHabit, valueHabit } from "./values.ts";

/** One time that a habit shows. A difference may hold several, as a text does in several of its lines. */
export interface Occurrence {
  owner: CaseResult;
  difference: Difference;
  /** The tool, prompt or method that was called. */
  subject: string;
  /** Those that have the habit. */
  ids: string[];
  habit: Habit;
  /** Where it is seen best, which may be narrower or wider than the difference. */
  shown: { kind: DifferenceKind; path: string; line?: number; sides: Side[] };
  /** The paths at which a text repeats the difference. */
  copies: string[];
}

const OF_VALUES = new Set<DifferenceKind>(["presence", "type", "value", "length", "order", "key-order"]);

/** The habits that a case shows, without the differences that only repeat another or follow from it. */
export function occurrencesIn(run: ComparedRun, owner: CaseResult): Occurrence[] {
  const stored = new StoredCase(run, owner);
  const told = owner.differences.filter(
    (one) => one.kind !== "more" && !one.incidental && !one.repeats && !followsRefusal(one, stored),
  );
  const originals = new Map(told.map((difference) => [difference, originalOf(difference, stored)]));
  return told.flatMap((difference) => {
    if (originals.get(difference)) return [];
    const copies = told.filter((copy) => originals.get(copy) === difference).map(({ path }) => path);
    const common = { owner, difference, subject: stored.subjectOf(difference.step), copies };
    const isExplained =
      difference.kind === "outcome" || (OF_VALUES.has(difference.kind) && placeOf(difference.step, difference.path));
    const contrasts = isExplained ? contrastsOf(stored, difference) : [];
    if (contrasts.length === 0) return { ...common, ids: [], habit: plainHabit(difference), shown: difference };

    const found = contrasts
      .map(explain)
      .map(({ habit, shownAt }) => ({ habit: jsonTextHabit(shownAt) ?? habit, shownAt }));
    return found.map(({ habit, shownAt: { kind, path, line, sides } }): Occurrence => {
      // Those that do the same here, each in its own way, share a cause.
      const alike = found.filter((other) => other.habit.key === habit.key).map(({ shownAt }) => shownAt.sides[1]);
      const ids = [...new Set(alike.flatMap(({ implementations }) => implementations))];
      const isWhole = sides[1].value === difference.sides.find((side) => side === sides[1])?.value;
      return { ...common, ids, habit, shown: isWhole ? difference : { kind, path, line, sides } };
    });
  });
}

function explain(contrast: Contrast): { habit: Habit; shownAt: Contrast } {
  if (contrast.kind === "outcome") return { habit: outcomeHabit(contrast), shownAt: contrast };
  const whole = wholeOf(contrast);
  if (isRefusedInWordsByOne(whole)) return { habit: outcomeHabit(whole), shownAt: whole };
  const around = habitAround(whole);
  if (around) return around;
  const ofWhole = proseHabit(whole) ?? fileFormatHabit(whole);
  if (ofWhole) return { habit: ofWhole, shownAt: whole };
  // An order is seen best in the whole lists, unless they are cut.
  const isShort = whole.sides.every(({ value }) => jsonIn(value) !== undefined);
  if (contrast.kind === "order" && whole.kind === "order" && isShort)
    return { habit: valueHabit(contrast), shownAt: whole };
  return { habit: valueHabit(contrast), shownAt: withWordsInView(contrast) };
}

/** Two long lines may be cut before the place where they part. Then only the words that differ are shown. */
function withWordsInView(contrast: Contrast): Contrast {
  const { isLine, words, sides } = contrast;
  if (!isLine || !words || sides.every(({ value }) => jsonIn(value) !== undefined)) return contrast;
  const shown = sides.map((side, at) => ({ ...side, value: `… ${JSON.stringify(words[at])} …` }));
  return { ...contrast, sides: shown as Contrast["sides"] };
}

/** For noise, listed items and what could not be compared, whose own message says all. Its title has no verb. */
function plainHabit({ kind, path, message, against, sides, rule }: Difference): Habit {
  const key = JSON.stringify([kind, generalPath(path), against]);
  const isSharedNoise = kind === "noise" && sides.every(({ implementations: [id = ""] }) => against.includes(id));
  return { key, harm: isSharedNoise ? "habit" : "value", verb: "", detail: message, isPlaced: true, rule };
}
