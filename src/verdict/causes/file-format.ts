import { attempt } from "../../base/attempt.ts";
import { parseJson } from "../../base/json/parse.ts";
import { canonicalJson } from "../../base/json/stringify.ts";
import { isObject, type Json } from "../../base/json/value.ts";
import { type Contrast, valuesOf } from "./contrast.ts";
import type { Description } from "./description.ts";
import { nameOfPlace } from "./places.ts";

const MOST_BYTES_FOR_A_LETTER = 4;

/** A file that is laid out another way as a whole, so that its lines say nothing. */
export function describeFileFormat(contrast: Contrast): Description | undefined {
  const { place } = contrast;
  if (place.root !== "files" || place.keys.length !== 1 || contrast.change.kind !== "value") return undefined;
  const [usual, odd] = valuesOf(contrast).map((text) => (typeof text === "string" ? jsonFileOf(text) : undefined));
  if (!usual || !odd) return undefined;
  const [file, name] = [String(place.keys[0]), nameOfPlace(contrast)];
  const common = { ...name, scope: "anywhere" } as const;
  if (usual.meaning === odd.meaning && usual.format === odd.format) {
    // Both are only white space.
    if (usual.meaning === "") return undefined;
    const [rule, object] = [{ fileFormats: { [file]: usual.format } }, "the same JSON another way in"];
    return { ...common, key: `layout ${name.key}`, harm: "habit", verb: "lay out", object, rule };
  }
  const isOtherFormat = usual.top !== odd.top || usual.isEmpty;
  if (!isOtherFormat || usual.isEmpty !== odd.isEmpty) return undefined;
  const rule = { ignoreFiles: [file] };
  return { ...common, key: `format ${name.key}`, harm: "shape", verb: "write", object: "another format to", rule };
}

/** One side leaves text, and the other bytes that are not UTF-8. */
export function describeFileEncoding(contrast: Contrast): Description | undefined {
  const { place, stored, sides } = contrast;
  const [name, ...below] = place.keys;
  if (place.root !== "files" || name === undefined || below.length > 0) return undefined;
  const [usual, odd] = sides.map(({ implementations: [id] }) => stored.answerOf(id)?.files?.[name]);
  if (!usual?.text || odd?.kind !== "file" || odd.text !== undefined || odd.database || odd.archive) return undefined;
  // A large file has no text either.
  if (!/[^\0-\x7f]/.test(usual.text) || (odd.bytes ?? 0) > MOST_BYTES_FOR_A_LETTER * usual.text.length)
    return undefined;
  const words = { verb: "write", object: "another encoding than UTF-8 to", detail: nameOfPlace(contrast).detail };
  return { ...words, key: "writes no UTF-8", scope: "tool", harm: "value" };
}

interface JsonFile {
  format: "json" | "jsonl";
  meaning: string;
  top: "objects" | "other";
  isEmpty: boolean;
}

function jsonFileOf(text: string): JsonFile | undefined {
  const jsonIn = (part: string): Json | undefined => attempt(() => parseJson(part));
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
