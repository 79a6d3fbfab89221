import { canonicalNumber, isNumberText, numberFrom, spelling, toDouble } from "../../base/json/number.ts";
import { embeddedJson } from "../../base/json/parse.ts";
import { isNumber, type Json, mapStrings, typeOf } from "../../base/json/value.ts";
import { toleranceFor } from "../../compare/answers/advice.ts";
import { MODE, pinOfNode, SCHEMA } from "../../compare/answers/node.ts";
import { generalPath } from "../../compare/answers/paths.ts";
import { holdsRequests } from "../../model/parts.ts";
import { ABSENT } from "../../model/pin.ts";
import { type Contrast, jsonIn, nodesOf, valuesOf, wholeOf } from "./contrast.ts";
import { presenceHabit } from "./fields.ts";
import { codeOf, type Habit, where } from "./habit.ts";
import { TYPE_NAMES } from "./outcomes.ts";
import { nameOfPlace, nameOfRequest } from "./places.ts";
import { NUMBER_FORMAT, spellingHabit, wordsHabit } from "./texts.ts";

const EMPTY_NAMES = new Map([
  ["null", "null"],
  ["[]", "an empty list"],
  ["{}", "an empty object"],
  [ABSENT, "nothing"],
]);

/** The habit that two values at one place show. */
export function valueHabit(contrast: Contrast): Habit {
  const { kind, path, place, sides, isPiece, isLine } = contrast;
  const [usualEmpty, oddEmpty] = sides.map(({ value }) => EMPTY_NAMES.get(value));
  const isItem = isPiece && !isLine && kind === "presence" && typeof place?.keys.at(-1) === "number";
  if (kind === "order" || kind === "key-order") return orderHabit(contrast);
  if (place?.keys.at(-1) === MODE) {
    return {
      key: `mode ${sides[1].value}`,
      harm: "value",
      verb: "leave",
      object: "another mode on",
      detail: codeOf(String(place.keys[0])),
      rule: { ignore: [path] },
      isPlaced: true,
    };
  }
  if (isItem) return itemsHabit(contrast, sides[1].value === ABSENT);
  if (!isLine) {
    // An API may well read null and a missing field differently.
    if (usualEmpty && oddEmpty && !holdsRequests(place?.root)) {
      const rule = { emptyAlike: [generalPath(path)] };
      return { key: "empty", harm: "habit", verb: "give", detail: `${oddEmpty} for ${usualEmpty}`, rule };
    }
    if (kind === "presence") return presenceHabit(contrast);
  }

  const [usual, odd] = valuesOf(contrast);
  const [before, after] = [usual, odd].map((value) => (value === null ? 0 : Array.isArray(value) ? value.length : NaN));
  if ((before ?? 0) - (after ?? 0)) return itemsHabit(contrast, (after ?? 0) < (before ?? 0));
  const numbers = numberHabit(contrast, usual, odd);
  if (numbers) return numbers;
  if (kind === "type") return typeHabit(contrast, usual, odd);

  const other = otherValueHabit(contrast);
  const [usualText, oddText] = [usual, odd].map((value, at) => (sides[at]?.value === ABSENT ? "" : value));
  if (typeof usualText !== "string" || typeof oddText !== "string") {
    return contrast.words ? wordsHabit(contrast, contrast.words, other) : other;
  }
  if (holdsRequests(place?.root)) return other;
  return spellingHabit(contrast, usualText, oddText) ?? wordsHabit(contrast, [usualText, oddText], other);
}

/** One side passes an argument on as the text that it is, and the other reads the JSON in it, wherever it goes. */
export function jsonTextHabit({ stored, place, sides }: Contrast): Habit | undefined {
  if (place?.root !== "sent" || place.step === undefined || sides.some(({ value }) => value === ABSENT))
    return undefined;
  const texts: string[] = [];
  mapStrings(stored.result.steps[place.step - 1]?.params ?? null, (text) => {
    if (!embeddedJson(text) && typeof jsonIn(text) !== "string") return text;
    // It may stand within a longer text. But without its quotes, `[]` could not be told from the parsed list.
    const quoted = JSON.stringify(text);
    texts.push(quoted.includes("\\") ? quoted.slice(1, -1) : quoted);
    return text;
  });
  const [usual, odd] = sides.map(({ value }) => texts.some((text) => value.includes(text)));
  if (usual === odd) return undefined;
  const [verb, instead] = usual ? ["parse", "keep"] : ["keep", "parse"];
  const object = `an argument whose text is JSON, ${where(sides[0], instead)} it`;
  return { key: `${verb} JSON text`, harm: "value", verb, object };
}

function orderHabit(contrast: Contrast): Habit {
  const { kind, path, place } = contrast;
  if (kind === "key-order") return { key: kind, harm: "habit", verb: "order", object: "keys another way" };
  const rule = { unordered: [generalPath(path)] };
  if (holdsRequests(place?.root) && place?.keys.length === 0) {
    return { key: "sent order", harm: "value", verb: "send", object: "its requests in another order", isPerTool: true };
  }
  const name = nameOfPlace(wholeOf(contrast));
  const detail = contrast.isLine ? `the lines of ${name.detail}` : name.detail;
  const words = { verb: "order", detail, tail: " differently", isPlaced: true as const };
  // The same lines in another order are another file.
  const isFile = place?.root === "files" && place.keys.length === 1;
  return isFile
    ? { ...words, key: `order ${name.key}`, harm: "value", rule }
    : { ...words, key: kind, harm: "habit", rule };
}

function itemsHabit(contrast: Contrast, lacks: boolean): Habit {
  const { place } = contrast;
  const harm = lacks ? "loss" : "value";
  const keys = contrast.isPiece && typeof place?.keys.at(-1) === "number" ? place.keys.slice(0, -1) : place?.keys;
  if (holdsRequests(place?.root) && keys?.length === 0) {
    const detail = nameOfRequest(contrast, oddItemOf(contrast, lacks ? 0 : 1));
    const words = lacks ? { verb: "leave out", object: "the request" } : { verb: "send", object: "an extra" };
    const tail = place?.root === "startup" ? " at start-up" : undefined;
    return { ...words, key: `${place?.root} ${lacks} ${detail}`, harm, detail, tail, isPlaced: true };
  }
  const name = nameOfPlace(contrast, keys);
  const items = place?.root === "files" && name.isPlaced && !keys?.includes(SCHEMA) ? "rows" : "items";
  const words = lacks ? { verb: "lack", object: `${items} in` } : { verb: "have", object: `more ${items} in` };
  return { ...name, ...words, key: `items ${lacks} ${name.key}`, harm, isPerTool: true, isPlaced: undefined };
}

/** The item that only one side has. */
function oddItemOf(contrast: Contrast, side: 0 | 1): ReturnType<typeof nodesOf>[0] {
  const list = nodesOf(contrast, wholeOf(contrast).place)[side];
  const items = list?.kind === "array" ? [...list.children.values()] : [];
  return items.find((item) => pinOfNode(item) === contrast.sides[side].value) ?? items.at(-1);
}

function numberHabit(contrast: Contrast, usual: Json | undefined, odd: Json | undefined): Habit | undefined {
  const [a, b] = [usual, odd].map((value) =>
    typeof value === "string" && isNumberText(value) ? numberFrom(value) : value,
  );
  if (!isNumber(a) || !isNumber(b)) return undefined;
  if (canonicalNumber(a) !== canonicalNumber(b)) {
    const rule = toleranceFor(contrast.path, [a, b].map(toDouble));
    const rounding: Habit = { key: "rounding", harm: "habit", verb: "round", object: "numbers another way", rule };
    // They may be times since 1970.
    return spellingHabit(contrast, spelling(a), spelling(b)) ?? (rule && rounding);
  }
  if (typeof usual === typeof odd || (isNumber(usual) && isNumber(odd))) return NUMBER_FORMAT;
  const object = isNumber(usual) ? "numbers as text" : "numbers that are not in quotes";
  return { key: object, harm: "shape", verb: "give", object };
}

function typeHabit(contrast: Contrast, ...values: (Json | undefined)[]): Habit {
  const { place, sides } = contrast;
  const nodes = contrast.isPiece ? [] : nodesOf(contrast, place);
  const [usual, odd] = values.map((value, at) => {
    const type = nodes[at]?.type ?? (value === undefined ? "value" : typeOf(value));
    return value === "" ? "an empty text" : (TYPE_NAMES[type] ?? `${/^[aeiou]/.test(type) ? "an" : "a"} ${type}`);
  });
  const name = nameOfPlace(contrast);
  const verb = verbFor(contrast);
  return {
    ...name,
    key: `type ${usual} ${odd} ${name.key}`,
    isPerTool: false,
    harm: values[1] === null ? "loss" : "value",
    verb,
    object: `${odd} ${where(sides[0], verb)} ${usual}, in`,
  };
}

function otherValueHabit(contrast: Contrast): Habit {
  const name = nameOfPlace(contrast);
  const key = `value ${name.key}`;
  if (holdsRequests(contrast.place?.root)) return { ...name, key, harm: "value", verb: "send", object: "another" };
  const words = name.isPlaced ? { verb: "write", object: "another value to" } : { verb: "differ", object: "at" };
  return { ...name, ...words, key, harm: "value", isPerTool: true, isPlaced: undefined, isVague: true };
}

function verbFor({ place }: Contrast): string {
  return holdsRequests(place?.root) ? "send" : place?.root === "files" ? "write" : "give";
}
