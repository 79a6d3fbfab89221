import { placeholderNames } from "../../base/json/placeholders.ts";
import { type JsonObject, member } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import type { SpecInput, TestInput, ToolCaseInput, ToolInput } from "../../config/input.ts";
import { toYaml } from "../../config/write/yaml.ts";
import { exampleArguments } from "../../json-schema/values/example.ts";
import { PLAIN_FILE } from "../../json-schema/values/places.ts";
import { REDACTION_MARK } from "../../model/redacted.ts";
import { LISTS, type List } from "../../model/surface.ts";
import type { FamilyMember } from "./families.ts";

export interface Starter {
  text: string;
  cases: number;
  skipped: number;
}

const LONGEST_DESCRIPTION = 100;
const ADVICE = `The inputs are guesses from the schemas, so "success: any" takes a result or an error, and compares it.
Put in real values and say what you expect, as in  expect: { content: [{ type: text, text: "5" }] }`;

/** One spec for a family of servers. `isAlone` says that the registry has no other family. */
export function starterSpec(family: FamilyMember[], isAlone: boolean): Starter {
  const suite = (family[0] as FamilyMember).id;
  const tools = [...itemsOf(family, LISTS[0])].map(([name, versions]) => toolOf(name, versions));
  const lists = LISTS.filter((list) => itemsOf(family, list).size > 0);
  const tests = (lists.length > 0 ? lists : [LISTS[0]]).map((list) =>
    listTest(list, [...itemsOf(family, list).keys()]),
  );
  // The suite is a row of the table, where a bare id would read as the server itself.
  const spec: SpecInput = { version: 1, name: `lists of ${suite}` };
  const comments: [string[], string][] = [];
  if (!isAlone) {
    spec.onlyFor = family.map(({ id }) => id);
    comments.push([["onlyFor"], "The other servers have other tools. Add the id of each new port here."]);
  }
  spec.tests = tests;
  if (tools.length > 0) {
    spec.tools = tools;
    comments.push([["tools"], ADVICE]);
  }
  const skipped = tools.filter(({ testCases }) => testCases?.[0]?.skip).length;
  return { text: toYaml(spec, comments), cases: tests.length + tools.length, skipped };
}

/** By name, what each member lists. A name that a spec could not send back as it came is left out. */
function itemsOf(family: FamilyMember[], { key, identity }: List): Map<string, JsonObject[]> {
  const items = new Map<string, JsonObject[]>();
  for (const item of family.flatMap(({ surface }) => surface[key])) {
    const name = item[identity];
    if (typeof name !== "string" || name === "" || name.includes("${") || name.includes(REDACTION_MARK)) continue;
    items.set(name, [...(items.get(name) ?? []), item]);
  }
  return items;
}

function listTest({ kind, method, key, identity }: List, names: string[]): TestInput {
  const json = { path: `$.${key}[*].${identity}`, contains: names };
  // Resources are a server's data: they come and go, and may be private.
  const assert = names.length === 0 ? ({ status: "any" } as const) : kind === "resource" ? undefined : { json };
  return { name: `lists its ${kind}s`, steps: [{ request: { method, allPages: true }, assert }] };
}

function toolOf(name: string, versions: JsonObject[]): ToolInput {
  const { description, inputSchema } = versions[0] as JsonObject;
  const isReadOnly = versions.every(({ annotations }) => member(annotations, "readOnlyHint") === true);
  const testCase: ToolCaseInput = {
    name: "answers",
    skip: isReadOnly ? undefined : "It is not marked read-only. Check the input and remove this line.",
    ...exampleOf(exampleArguments(inputSchema)),
    expect: { success: "any" },
  };
  const summary = typeof description === "string" ? description.trim().split("\n", 1)[0] : undefined;
  return { name, description: summary ? clip(summary, LONGEST_DESCRIPTION) : undefined, testCases: [testCase] };
}

function exampleOf(input: JsonObject): Pick<ToolCaseInput, "files" | "input"> {
  return { files: placeholderNames(input).includes("sandbox") ? { [PLAIN_FILE]: "hello" } : undefined, input };
}
