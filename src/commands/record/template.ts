import { spelling } from "../../base/json/number.ts";
import { escapePlaceholders } from "../../base/json/placeholders.ts";
import { entriesOf, isNumber, isObject, type Json, type JsonNumber, objectFrom } from "../../base/json/value.ts";

/** A part of a value's text that a placeholder stands for. */
export interface TemplateSlot {
  start: number;
  end: number;
  /** Gives the placeholder's name. It is called only if the slot is used. */
  name(): string;
}

/** Finds slots in a text or a number. `key` is the nearest key above it. */
export type SlotFinder = (value: string | JsonNumber, key: string) => TemplateSlot[];

export function textOfScalar(value: string | JsonNumber): string {
  return typeof value === "string" ? value : spelling(value);
}

/** A slot for each place where `part` stands in `text`. */
export function templateSlotsOf(part: string, text: string, name: () => string): TemplateSlot[] {
  const slots: TemplateSlot[] = [];
  for (let start = text.indexOf(part); start !== -1; start = text.indexOf(part, start + part.length)) {
    slots.push({ start, end: start + part.length, name });
  }
  return slots;
}

/** A value as a spec writes it: with placeholders in its slots, and every other `${` kept as text. */
export function templateOf(value: Json, finders: SlotFinder[], key = ""): Json {
  if (Array.isArray(value)) return value.map((item) => templateOf(item, finders, key));
  if (isObject(value)) {
    return objectFrom(
      entriesOf(value).map(([name, item]) => [templateOf(name, finders) as string, templateOf(item, finders, name)]),
    );
  }
  if (typeof value !== "string" && !isNumber(value)) return value;

  const text = textOfScalar(value);
  // Of slots that overlap, the first is taken, then the longest, then that of the earlier finder.
  const slots = finders.flatMap((find) => find(value, key)).sort((a, b) => a.start - b.start || b.end - a.end);
  let [template, copied] = ["", 0];
  for (const { start, end, name } of slots) {
    // After a $, a placeholder would read as an escape.
    if (start < copied || text[start - 1] === "$") continue;
    template += `${escapePlaceholders(text.slice(copied, start))}\${${name()}}`;
    copied = end;
  }
  return copied === 0 && isNumber(value) ? value : template + escapePlaceholders(text.slice(copied));
}
