import { SANDBOX } from "../../base/json/placeholders.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, type Json, type JsonObject, objectFrom } from "../../base/json/value.ts";
import type { ToolCaseInput } from "../../config/input.ts";
import { fileInput } from "../../config/write/case-input.ts";
import { exampleArguments } from "../../json-schema/values/example.ts";
import { sandboxPathsIn } from "../../json-schema/values/places.ts";
import { PLAIN_FILE, SEED_FILES } from "../../json-schema/values/sample-files.ts";
import { snakeCaseOf } from "../../secrets/secrets.ts";

const IMAGE = "pixel.png";
const FOLDER = /\b(dir|dirs|directory|directories|folders?|tree)\b/;

/** The first input that `explore` would send to a tool, and the few files that it needs. */
export function exampleInput(
  name: string,
  summary: string,
  schema: Json,
  wantsRepository: boolean,
): Pick<ToolCaseInput, "files" | "input"> {
  // `explore` tries every kind of path. A starter has one try, so the tool's own words choose.
  const path = pathFor(snakeCaseOf(name).replace(/[^a-z]+/g, " "), summary.toLowerCase());
  const isOpen = (key: string, value: Json): boolean => value === `${SANDBOX}/${PLAIN_FILE}` && !/file/i.test(key);
  const entries = entriesOf(exampleArguments(schema));
  const input: JsonObject = objectFrom(entries.map(([key, value]) => [key, isOpen(key, value) ? path : value]));

  const paths = sandboxPathsIn(stringifyJson(input));
  if (paths.length === 0 && !wantsRepository) return { input };
  const named = Object.entries(SEED_FILES).filter(([file]) => paths.includes(`/${file}`));
  const git = { commits: [{ message: "First", files: { [PLAIN_FILE]: "a" } }] };
  const files = {
    ...(wantsRepository && { ".git": { git } }),
    ...Object.fromEntries(named.map(([file, entry]) => [file, fileInput(entry)])),
    [PLAIN_FILE]: "hello",
  };
  return { files, input };
}

function pathFor(name: string, summary: string): string {
  if (FOLDER.test(name)) return /\b(create|make|new)\b/.test(name) ? `${SANDBOX}/new` : SANDBOX;
  if (/\b(image|media|picture|photo)\b/.test(name)) return `${SANDBOX}/${IMAGE}`;
  // One path for several files is that of their folder.
  const wantsFolder = !/\bfile\b/.test(name) && (/\b(files|grep|glob|ls)\b/.test(name) || FOLDER.test(summary));
  return wantsFolder ? SANDBOX : `${SANDBOX}/${PLAIN_FILE}`;
}
