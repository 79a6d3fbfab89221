import { isObject, type Json, type JsonObject, member } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import type { SpecInput, TestInput, ToolCaseInput, ToolInput } from "../../config/input.ts";
import { type Comment, toYaml } from "../../config/write/yaml.ts";
import { readShape } from "../../json-schema/read/read.ts";
import { REDACTION_MARK } from "../../model/redacted.ts";
import { LISTS, type List } from "../../model/surface.ts";
import { seemsToRunCode } from "../../search/guards/runs-code.ts";
import { whyItMayWrite } from "../../search/guards/writes.ts";
import { seemsToWantRepository } from "../../search/values/repository.ts";
import { exampleInput } from "./example-input.ts";
import type { FamilyMember } from "./families.ts";

export interface Starter {
  text: string;
  cases: number;
  skipped: number;
}

const LONGEST_DESCRIPTION = 100;
const ADVICE = `The inputs are guesses from the schemas, so "success: any" takes a result or an error, and compares it.
Put in real values and say what you expect, as in  expect: { content: [{ type: text, text: "5" }] }`;

/** What one server lists under a name. */
interface Version {
  server: FamilyMember;
  item: JsonObject;
}

/** One spec that each server of a family passes. `isAlone` says that the registry has no other family. */
export function starterSpec(family: FamilyMember[], isAlone: boolean): Starter {
  const suite = (family[0] as FamilyMember).id;
  const tools = [...versionsOf(family, LISTS[0])].map(([name, versions]) => toolOf(name, versions, family));
  const lists = LISTS.filter((list) => versionsOf(family, list).size > 0);
  const tests = (lists.length > 0 ? lists : [LISTS[0]]).map((list) => listTest(list, family));

  // The suite is a row of the table, where a bare id would read as the server itself.
  const spec: SpecInput = { version: 1, name: `lists of ${suite}` };
  const comments: Comment[] = [];
  if (!isAlone) {
    spec.onlyFor = family.map(({ id }) => id);
    comments.push([["onlyFor"], "The other servers have other tools. Add the id of each new port here."]);
  }
  spec.tests = tests;
  if (tools.length > 0) {
    spec.tools = tools;
    comments.push([["tools"], ADVICE]);
  }
  for (const [at, { skipFor }] of tools.entries()) {
    if (skipFor) comments.push([["tools", at, "skipFor"], "These do not list the tool. Remove each id once it does."]);
  }
  const skipped = tools.filter(({ testCases }) => testCases?.[0]?.skip).length;
  return { text: toYaml(spec, comments), cases: tests.length + tools.length, skipped };
}

/** By name. A name that a spec could not send back as it came is left out. */
function versionsOf(family: FamilyMember[], { key, identity }: List): Map<string, Version[]> {
  const versions = new Map<string, Version[]>();
  for (const server of family) {
    for (const item of server.surface[key]) {
      const name = item[identity];
      if (typeof name !== "string" || name === "" || name.includes("${") || name.includes(REDACTION_MARK)) continue;
      versions.set(name, [...(versions.get(name) ?? []), { server, item }]);
    }
  }
  return versions;
}

function lacking(family: FamilyMember[], versions: Version[]): string[] {
  return family.filter((one) => versions.every(({ server }) => server !== one)).map(({ id }) => id);
}

/** It expects only what all of them list. The rest is a difference, which comparing the answers finds. */
function listTest(list: List, family: FamilyMember[]): TestInput {
  const { kind, method, key, identity } = list;
  const shared = [...versionsOf(family, list)].filter(([, versions]) => lacking(family, versions).length === 0);
  const json = { path: `$.${key}[*].${identity}`, contains: shared.map(([name]) => name) };
  // Resources are a server's data: they come and go, and may be private.
  const assert = shared.length === 0 ? ({ status: "any" } as const) : kind === "resource" ? undefined : { json };
  return { name: `lists its ${kind}s`, steps: [{ request: { method, allPages: true }, assert }] };
}

function toolOf(name: string, versions: Version[], family: FamilyMember[]): ToolInput {
  const schemas = versions.map(({ item }) => item.inputSchema ?? {});
  const fullest = schemas.reduce((best, schema) => (argumentsIn(schema) > argumentsIn(best) ? schema : best));
  const description = versions.map(({ item }) => item.description).find((text) => typeof text === "string");
  const summary = description?.trim().split("\n", 1)[0];
  const testCase: ToolCaseInput = {
    name: "answers",
    skip: reasonToSkip(versions),
    ...exampleInput(name, summary ?? "", fullest, seemsToWantRepository(name, description ?? "", readShape(fullest))),
    expect: { success: "any" },
  };
  const skipFor = lacking(family, versions);
  return {
    name,
    description: summary ? clip(summary, LONGEST_DESCRIPTION) : undefined,
    skipFor: skipFor.length > 0 ? skipFor : undefined,
    testCases: [testCase],
  };
}

/** How much a schema says: its arguments at every depth, of which a required one counts twice. */
function argumentsIn(schema: Json | undefined): number {
  if (!isObject(schema) && !Array.isArray(schema)) return 0;
  const own = [member(schema, "properties"), member(schema, "required")].flatMap((names) =>
    typeof names === "object" ? Object.keys(names ?? {}) : [],
  );
  return Object.values(schema).reduce<number>((count, below) => count + argumentsIn(below), own.length);
}

/** A case runs unread only where `explore` would call its tool unasked. */
function reasonToSkip(versions: Version[]): string | undefined {
  const items = versions.map(({ item }) => item);
  const implementations = versions.map(({ server }) => server.implementation);
  const advice = "Check the input and remove this line.";
  if (whyItMayWrite(implementations, items)) return `It is not marked read-only. ${advice}`;
  return items.some(seemsToRunCode) ? `It seems to run commands or code. ${advice}` : undefined;
}
