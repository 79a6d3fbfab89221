// Descriptions often show a call, as in `add_note("abc", tags=["a"])`. No other source has data of the right shape.

import { parse } from "yaml";
import { attempt } from "../../base/attempt.ts";
import { escapePlaceholders } from "../../base/json/placeholders.ts";
import {
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  keysOf,
  mapStrings,
  objectFrom,
} from "../../base/json/value.ts";
import { escapePattern } from "../../base/text/pattern.ts";
import { isHarmless, objectsIn } from "../../json-schema/values/prose.ts";

const LONGEST_DESCRIPTION = 8000;
const MOST_CALLS = 6;
const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`;
/** What Python writes otherwise than YAML does. A quoted text is matched to be passed over. */
const PYTHON = new RegExp(String.raw`${QUOTED}|(\w+) ?= ?|\bNone\b|[()]`, "g");
const IN_YAML: Record<string, string> = { None: "null", "(": "[", ")": "]" };

/** The arguments of the calls that a description shows. `names` are those of the tool's arguments in their order, if it declares any. */
export function exampleCallsIn(whole: string, tool: string, names?: string[]): JsonObject[] {
  const description = whole.slice(0, LONGEST_DESCRIPTION);
  const call = new RegExp(String.raw`\b${escapePattern(tool)}\(((?:${QUOTED}|\([^()]*\)|[^()"']){1,600})\)`, "g");
  const areArguments = (value: Json): value is JsonObject =>
    isObject(value) && keysOf(value).length > 0 && keysOf(value).every((key) => names?.includes(key) ?? key !== "");
  const written = [...description.matchAll(call)].map(([, list = ""]) =>
    objectFrom(
      itemsOf(list).flatMap((item, at): [string, Json][] =>
        areArguments(item) ? entriesOf(item) : [[names?.[at] ?? "", item]],
      ),
    ),
  );
  return [...written, ...objectsIn(description)]
    .filter(areArguments)
    .slice(0, MOST_CALLS)
    .map((one) => mapStrings(withoutRealPlaces(one), escapePlaceholders) as JsonObject);
}

/** In YAML, an argument with a name is an object of one member. Without quotes or numbers, it only lists the arguments. */
function itemsOf(list: string): Json[] {
  const yaml = list.replace(PYTHON, (part, name) => (name ? `${name}: ` : (IN_YAML[part] ?? part)));
  return (
    (/["'\d]/.test(list) && attempt(() => parse(`[${yaml.replace(/\s*\n\s*/g, " ")}]`, { logLevel: "error" }))) || []
  );
}

function withoutRealPlaces(value: Json): Json {
  const isKept = (item: Json): boolean => typeof item !== "string" || isHarmless(item);
  if (Array.isArray(value)) return value.filter(isKept).map(withoutRealPlaces);
  if (!isObject(value)) return value;
  return objectFrom(
    entriesOf(value).flatMap(([key, item]): [string, Json][] => (isKept(item) ? [[key, withoutRealPlaces(item)]] : [])),
  );
}
