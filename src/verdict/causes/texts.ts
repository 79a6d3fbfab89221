import { canonicalNumber, isNumberText, numberFrom } from "../../base/json/number.ts";
import { canonicalJson } from "../../base/json/stringify.ts";
import { isObject } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import { maskFor } from "../../compare/answers/advice.ts";
import { differingWords } from "../../compare/answers/lines.ts";
import { generalPath } from "../../compare/answers/paths.ts";
import { ABSENT } from "../../model/pin.ts";
import { type Contrast, jsonIn, nodesOf, valuesOf } from "./contrast.ts";
import { type Habit, where } from "./habit.ts";
import { nameOfPlace } from "./places.ts";

const NUMBER = /-?\d+(?:\.\d+)?(?:e[+-]?\d+)?/gi;
const LONGEST_QUOTE = 40;

export const NUMBER_FORMAT: Habit = {
  key: "number format",
  harm: "habit",
  verb: "write",
  object: "numbers another way",
};

/** Two texts, or two of their lines, that say the same in another way. */
export function spellingHabit({ stored, sides }: Contrast, usual: string, odd: string): Habit | undefined {
  // An empty line against none.
  if (usual === odd) return undefined;
  const canonical = (number: string): string => (isNumberText(number) ? canonicalNumber(numberFrom(number)) : number);
  if (usual.replace(NUMBER, canonical) === odd.replace(NUMBER, canonical)) return NUMBER_FORMAT;
  const rule = maskFor(
    [usual, odd],
    sides.map(({ implementations: [id = ""] }) => stored.answerOf(id)?.time),
  );
  if (!rule) return undefined;
  const detail = rule.mask?.map((name) => (name === "uuid" ? "uuids" : "timestamps")).join(" and ");
  return { key: `generated ${detail}`, harm: "habit", verb: "give", object: "other", detail, rule };
}

/** Words that replace others. `otherwise` is the habit of any other wrong value at that place. */
export function wordsHabit(contrast: Contrast, texts: [string, string], otherwise: Habit): Habit {
  const { stored, sides, words = differingWords(...texts) } = contrast;
  const [usual, odd] = words.map((text) => stored.skeletonOf(text)) as [string, string];
  const isOneWord = texts.every((text) => !/\S\s+\S/.test(text));
  if (usual === odd || isOneWord) return contrast.line ? labelledHabit(contrast, texts, otherwise) : otherwise;
  const quote = (text: string): string => JSON.stringify(clip(text, LONGEST_QUOTE));
  const [before, after] = sides.map(({ value }) => value === ABSENT);
  const said = before || !usual.trim() ? "add" : after || !odd.trim() ? "leave out" : "write";
  const details = { add: quote(odd), "leave out": quote(usual), write: `${quote(odd)} for ${quote(usual)}` };
  const isMaskable = said === "write" && !`${usual}${odd}`.includes("…");
  return {
    key: `words ${JSON.stringify([usual, odd])}`,
    harm: "value",
    verb: said,
    detail: details[said],
    spot: contrast.path,
    rule: isMaskable ? { mask: [{ pattern: patternOf(words) }] } : undefined,
    unlessRepeated: otherwise,
    lines: JSON.stringify(texts.map((text) => stored.skeletonOf(text))),
  };
}

/** In a text of `name: value` lines, a wrong size must not hide behind a time that always differs. */
function labelledHabit({ stored }: Contrast, [line]: [string, string], plain: Habit): Habit {
  const [, label, value = ""] =
    /^<\/?([\w:.-]{1,40})(.*)$/.exec(line) ?? /^\W*(\p{L}[\p{L} _-]{0,30}?)"? *[:=](.*)$/u.exec(line) ?? [];
  if (!label || stored.skeletonOf(label) !== label) return plain;
  // Values that are written alike, as several dates are, differ for one reason.
  const frame = stored.skeletonOf(value);
  const key = `${plain.key} ${/\p{L}+\W+\p{L}/u.test(frame) ? frame : label}`;
  return { ...plain, key, verb: "differ", object: "in the line", detail: JSON.stringify(label), tail: undefined };
}

// The longer comes first, since the shorter may be its start.
function patternOf(words: string[]): string {
  const escaped = words.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return escaped.sort((a, b) => b.length - a.length).join("|");
}

/** One side's text holds JSON, and the other's does not. */
export function proseHabit(contrast: Contrast): Habit | undefined {
  const { place, sides, path } = contrast;
  if (place?.root !== "$" || place.keys[0] !== "content" || place.keys.at(-1) !== "text") return undefined;
  const holdsJson = nodesOf(contrast, place).map((node) => node?.type.endsWith("in text"));
  if (holdsJson[0] === holdsJson[1]) return undefined;
  const [usual, odd] = holdsJson.map((isJson) => (isJson ? "JSON" : "plain words"));
  const words = { verb: "give", object: `${odd} as its text ${where(sides[0], "give")} ${usual}` };
  const structures = nodesOf(contrast, { ...place, keys: ["structuredContent"] });
  // Without `structuredContent` the text is all the data there is.
  if (structures.includes(undefined)) return { ...words, key: `only text ${odd}`, harm: "value", isPerTool: true };
  return { ...words, key: `text ${odd}`, harm: "shape", rule: { ignore: [generalPath(path)] } };
}

/** A file that is laid out another way as a whole, so that its lines say nothing. */
export function fileFormatHabit(contrast: Contrast): Habit | undefined {
  const { place } = contrast;
  if (place?.root !== "files" || place.keys.length !== 1 || contrast.kind !== "value") return undefined;
  const [usual, odd] = valuesOf(contrast).map((text) => (typeof text === "string" ? readFile(text) : undefined));
  if (!usual || !odd) return undefined;
  const [file, name] = [String(place.keys[0]), nameOfPlace(contrast)];
  if (usual.meaning === odd.meaning && usual.format === odd.format) {
    // Both are only white space.
    if (usual.meaning === "") return undefined;
    const rule = { fileFormats: { [file]: usual.format } };
    return {
      ...name,
      key: `layout ${name.key}`,
      harm: "habit",
      verb: "lay out",
      object: "the same JSON another way in",
      rule,
    };
  }
  const isOtherFormat = usual.top !== odd.top || usual.isEmpty;
  if (!isOtherFormat || usual.isEmpty !== odd.isEmpty) return undefined;
  const rule = { ignoreFiles: [file] };
  return { ...name, key: `format ${name.key}`, harm: "shape", verb: "write", object: "another format to", rule };
}

interface JsonFile {
  format: "json" | "jsonl";
  meaning: string;
  top: "objects" | "other";
  isEmpty: boolean;
}

function readFile(text: string): JsonFile | undefined {
  const whole = jsonIn(text);
  const lines = text.split("\n").filter((line) => line.trim());
  const values = whole === undefined ? lines.map(jsonIn) : [whole];
  if (!values.every((value) => value === null || typeof value === "object")) return undefined;
  const meaning = values.map((value) => canonicalJson(value)).join("\n");
  return {
    format: whole === undefined ? "jsonl" : "json",
    meaning,
    top: values.every(isObject) ? "objects" : "other",
    isEmpty: ["", "null", "[]", "{}"].includes(meaning),
  };
}
