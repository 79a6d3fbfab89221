import { canonicalJson } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { isWithin } from "../../compare/answers/paths.ts";
import { ABSENT } from "../../model/pin.ts";
import type { Difference } from "../../model/result.ts";
import { dataOf } from "./contrast.ts";
import { placeOf, type StoredCase } from "./stored-case.ts";

const STRUCTURE = "$.structuredContent";
const TEXT = /^\$\.content\[\d+\]\.text/;

/** Whether a difference only follows from a refusal: a server that refused a call has done nothing else. */
export function followsRefusal(effect: Difference, { result }: StoredCase): boolean {
  const isUndone =
    effect.step === undefined ||
    (effect.path === "sent" && effect.sides.some(({ value }) => value === "[]" || value === ABSENT));
  return (
    isUndone &&
    result.differences.some(
      (cause) => cause.kind === "outcome" && (effect.step ?? cause.step) === cause.step && hasSameSplit(effect, cause),
    )
  );
}

/** The difference in `structuredContent` that a difference in the text repeats. */
export function originalOf(copy: Difference, stored: StoredCase): Difference | undefined {
  const inText = TEXT.exec(copy.path)?.[0];
  if (!inText) return undefined;
  const below = copy.path.slice(inText.length);
  return stored.result.differences.find(
    (original) =>
      original.step === copy.step &&
      isWithin(original.path, STRUCTURE) &&
      original.path.endsWith(below) &&
      hasSameSplit(copy, original) &&
      repeats(copy, original, stored),
  );
}

function repeats(copy: Difference, original: Difference, stored: StoredCase): boolean {
  const valuesAt = ({ step, path }: Difference): (string | undefined)[] =>
    copy.sides.map(({ implementations }) => textOf(dataOf(stored.nodeOf(implementations[0], placeOf(step, path)))));
  const [texts, values] = [valuesAt(copy), valuesAt(original)];
  // Of a long value only the start is stored, so its place has to do.
  if ([...texts, ...values].every((value) => value === undefined)) return copy.kind === original.kind;
  if (texts.every((text, at) => text === values[at])) return true;

  // A sentence such as "The sum is 5" repeats the value too.
  const frames = texts.map((text, at) => (values[at] ? text?.replaceAll(values[at], "\0") : undefined));
  return frames.every((frame) => frame?.includes("\0") && frame === frames[0]);
}

function textOf(value: Json | undefined): string | undefined {
  return value === undefined || typeof value === "string" ? value : canonicalJson(value);
}

function hasSameSplit(a: Difference, b: Difference): boolean {
  return a.known === b.known && a.against.join() === b.against.join();
}
