// Inputs that are made to suit what the sandbox holds.

import { interleave, mapped } from "../../base/iterate.ts";
import { escapePlaceholders, SANDBOX } from "../../base/json/placeholders.ts";
import type { JsonObject } from "../../base/json/value.ts";
import { OTHER_REPOSITORIES, SEED_FILES } from "../../json-schema/values/sample-files.ts";
import type { Input } from "./input.ts";
import { slotsOf, takesFreeText, withSingleItems } from "./slots.ts";
import type { Space } from "./space.ts";

/** Files whose lines differ in their ends and their indentation. */
const SEARCHED_FILES = ["dir/sub/code.py", "B.txt", "run.sh", "a.txt"];

export function inputsFromFiles(space: Space, center: JsonObject, isInRepository: boolean): Iterable<Input> {
  if (isInRepository) return OTHER_REPOSITORIES.map((files) => ({ arguments: center, files }));
  const start = withSingleItems(center) as JsonObject;
  return mapped(interleave(SEARCHED_FILES.map((name) => withNeedles(space, start, name))), (value) => ({
    arguments: value,
  }));
}

/** Arguments that name a file, or the folder that holds it, with a part of that file as one of their texts. */
function* withNeedles({ shape }: Space, start: JsonObject, name: string): Generator<JsonObject> {
  const entry = SEED_FILES[name];
  const path = slotsOf(start, shape).find(({ form }) => form.role === "path");
  if (!path || entry?.kind !== "text") return;
  const aimed = path.value === SANDBOX ? start : path.with(`${SANDBOX}/${name}`);
  const [needleSlot] = slotsOf(aimed, shape).filter(takesFreeText);
  if (!needleSlot) return;

  for (const [at, needle] of needlesIn(entry.text).entries()) {
    const value = needleSlot.with(needle);
    // A second text is likely what takes the needle's place.
    const [, second] = slotsOf(value, shape).filter(takesFreeText);
    const replacements = replacementsFor(needle);
    yield second?.with(replacements[at % replacements.length] as string) ?? value;
  }
}

/** Parts of a text as they stand, and as someone would misquote them. */
function needlesIn(text: string): string[] {
  const lines = text.split(/\r?\n/);
  const [first = "", second = "", third = ""] = lines;
  const last = lines.findLast(Boolean) ?? "";
  const reindented = (some: string[], indent: string): string => some.map((line) => indent + line.trim()).join("\n");
  const needles = [
    reindented([second, third], "  "),
    second.trim(),
    reindented(lines.slice(-2), " "),
    reindented([first, second], "\t"),
    `${first}\r\n${second}`,
    reindented([second, third], ""),
    `${last.trim()}  `,
    `${second}\nnone`,
    reindented(lines, " "),
    `${first}\n${second}`,
    first.toUpperCase(),
  ];
  return [...new Set(needles)].filter((needle) => needle.trim() !== "").map(escapePlaceholders);
}

function replacementsFor(needle: string): string[] {
  return ["  x\n      y\n z\nw", `$&${needle}$1`, "x\n\t\t\ty \r\n", ` x\n${needle}`, ""];
}
