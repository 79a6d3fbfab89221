// Values for a few things of one sort, so that the things differ as filters, orders, searches and totals need them to.

import { dateIn } from "../../base/json/days.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { LEADING_DATE } from "../../base/text/times.ts";
import { isChoosing, isNaming, linksToAThing, OF_THE_SAME_NAME } from "../../ids/affinity.ts";
import { isIdName } from "../../ids/names.ts";
import { fits } from "../../json-schema/read/form.ts";
import { ordinaryScalars, WORDS } from "../../json-schema/values/ordinary.ts";
import { isPosition, namesWhatIsMade } from "../calls/arguments.ts";
import type { Operation } from "../operations.ts";
import { freshNamesIn, isFreshName } from "./fresh-names.ts";
import { likeliestOf, type Seen } from "./seen.ts";
import { type Slot, slotsOf, takesFreeText, takesItems, withItems } from "./slots.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** Each argument has a word of its own, so that a search for it shows whether that field is searched. */
const OWN_WORDS = ["maple", "river", "stone", "cloud", "amber", "tiger", "piano", "lemon"];
/** Two are equal, one differs from those only in case, and none stands where an order would put it. */
const TEXTS: ((word: string) => string)[] = [
  (word) => word,
  (word) => `Zoo ${word} road ${word}s`,
  (word) => word.toUpperCase(),
  (word) => word,
  (word) => `${word} Hill road`,
];
/** As texts, 10 would come before 2. One is long enough for its digits to be grouped. */
const NUMBERS = { integer: [2, 10, 4, 2, 1], number: [2.5, 10, 0.35, 2.5, 1234.5] };
/** From today, since servers have code for what is due, overdue and of this month. */
const DAYS = [0, -1, 7, 0, -40];
/** Which of a list of values each row takes. */
const CHOICES = [1, 0, 2, 4, 3];
const LONG_TEXT = /^[\p{L} ]{16}/u;
const ROWS_FOR_A_DEFAULT = 3;
export const ROWS = TEXTS.length;
/** Its texts have what servers trim, fold and escape each in their own way. */
export const ODD_ROW = -1;
const oddText = (word: string): string => ` ΟΔΟΣ Straße  ${word}, "é😀" & <İz>\n`;

export interface RowSetting {
  operation: Operation;
  vocabulary: Vocabulary;
  seen: Seen;
  /** Most options are left out, and not most given. */
  isSparse: boolean;
  /** Whether an argument may be changed. */
  isFree(slot: Slot): boolean;
}

/** The arguments with those of a row. Only one row is odd, since a write on which the servers part ends the walk. */
export function withValuesOfRow(given: JsonObject, row: number, setting: RowSetting): JsonObject {
  const { operation, isFree, isSparse } = setting;
  const { shape } = operation.space;
  return slotsOf(given, shape).reduce((all, first, column) => {
    const slot = slotsOf(all, shape).find(({ at, form }) => form === first.form && `${at}` === `${first.at}`);
    if (!slot || !isFree(slot)) return all;
    // A default, or no value at all, is one more way to differ.
    const isLeftOut = row !== ODD_ROW && ((row + column) % ROWS_FOR_A_DEFAULT === 0) !== isSparse;
    if (slot.without && isLeftOut && !linksToAThing(slot.form)) return slot.value === undefined ? all : slot.without();
    const [value, next] = [row, row + (linksToAThing(slot.form) ? 2 : 1)].map((one) =>
      cellOf(slot, one, column, setting),
    );
    if (value === undefined) return all;
    const hasTwoItems = takesItems(slot) && row % 2 === 1 && next !== undefined && next !== value;
    return hasTwoItems ? withItems(slot, [value, next]) : slot.with(value);
  }, given);
}

/** The words that an argument is known or said to take, where it does not take just any. */
export function choicesFor(slot: Slot, operation: Operation, vocabulary: Vocabulary): Json[] {
  const { form } = slot;
  const isPlain = (one: Json): boolean =>
    one === "" || WORDS.includes(`${one}`) || (takesItems(slot) && `${one}`.includes(","));
  const demanded = vocabulary.taken.hasTakenAnyWord(operation, form) ? [] : vocabulary.demandedFor(operation, form);
  const listed = takesFreeText(slot) ? demanded.filter((one) => fits(form, one) && !isPlain(one)) : [];
  return listed.length > 1 ? listed : ordinaryScalars(form).filter((one) => !isPlain(one));
}

function cellOf(slot: Slot, row: number, column: number, setting: RowSetting): Json | undefined {
  const { form, value } = slot;
  const { operation, vocabulary } = setting;
  // Each column begins at another row, or two filters would always choose the same things.
  const inTurn = <T>(values: readonly T[]): T => values.at((row + column) % values.length) as T;
  const oneOf = (values: Json[]): Json | undefined =>
    values[(inTurn(CHOICES) + Math.floor(Math.abs(row) / ROWS)) % values.length];
  const isOwnName = value !== undefined && (namesWhatIsMade(form.name, operation) || /^(name|title)$/.test(form.name));
  if (form.role || form.type === "object" || isChoosing(form.name) || isPosition(form)) return undefined;
  const isLink = linksToAThing(form) && !form.members && form.type !== "boolean" && !isOwnName;
  if (isLink && (value === undefined || isFreshName(value))) return linkOf(slot, row, setting);
  const holdsAName = value !== undefined && freshNamesIn(value).length > 0 && !isFreshName(value);
  if (holdsAName || (isNaming(form.name) && value !== undefined && !isOwnName)) return undefined;

  const choices = choicesFor(slot, operation, vocabulary);
  if (form.members || form.type === "boolean") return oneOf(choices);
  const taken = vocabulary.taken.of(operation, form).filter((one) => one !== "");
  const date = [value, ...taken, choices[0]].find((one) => LEADING_DATE.test(`${one}`));
  if (date && !isOwnName) return `${date}`.replace(LEADING_DATE, dateIn(inTurn(DAYS)));
  if (form.type === "integer" || form.type === "number") {
    const number = inTurn(NUMBERS[form.type]);
    return isOwnName ? undefined : fits(form, number) ? number : oneOf(choices);
  }
  if (!isOwnName && choices.length > 1) return oneOf(choices);
  if (!takesFreeText(slot)) return undefined;
  // A text that is long on purpose has to stay so.
  const keepsItsValue = isOwnName || LONG_TEXT.test(`${value ?? ""}`);
  if (!keepsItsValue && taken.length > 0 && !takesItems(slot) && !vocabulary.taken.hasTakenAnyWord(operation, form))
    return oneOf(taken);
  const text = (row === ODD_ROW ? oddText : inTurn(TEXTS))(OWN_WORDS[column % OWN_WORDS.length] as string);
  const word = text.replace(/.* /, "");
  const texts = keepsItsValue ? [`${text} ${value}`, `${word}-${value}`] : [text, word];
  // An item of a list is mostly one word, as a tag is.
  return texts.slice(Number(takesItems(slot))).find((one) => fits(form, one));
}

/** The id of each thing in turn, so that some come to need themselves or each other. Every other row has no optional link. */
function linkOf({ form, value }: Slot, row: number, { operation, seen }: RowSetting): Json | undefined {
  const ids = seen.offersFor(operation.name, form).filter(({ isId }) => isId);
  const best = likeliestOf(ids);
  const isLikely = !isIdName(form.name) || value !== undefined || (best[0]?.affinity ?? 0) > OF_THE_SAME_NAME;
  return isLikely && (value !== undefined || row % 2 === 1) ? best[(row >> 1) % best.length]?.value : undefined;
}
