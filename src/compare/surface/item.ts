import type { PathKey } from "../../base/json/path.ts";
import { isObject, type Json, omit } from "../../base/json/value.ts";
import type { Revision } from "../../model/revision.ts";
import { ABSENT } from "../../model/sides.ts";
import type { List } from "../../model/surface.ts";
import { byName, entryFacts } from "./entries.ts";
import { type Fact, MINOR, quoted, textOfValue } from "./fact.ts";
import {
  fieldFact,
  fieldOf,
  type Held,
  inRevisions,
  keysOfHolders,
  settingFacts,
  since,
  withoutDefault,
} from "./fields.ts";
import { metaFacts } from "./meta.ts";
import { schemaFacts } from "./schema/compare.ts";

interface Field {
  compare(holders: Held[], keys: PathKey[]): Fact[];
  /** Absent where every revision has it. */
  revisions?: readonly Revision[];
}

type ComparedFields = Record<string, Field>;

function minor(usual: Json): Field["compare"] {
  return (holders, keys) => [fieldFact(withoutDefault(holders, usual), keys, "minor")];
}

function settings(defaults: Json): Field["compare"] {
  return (holders, keys) => settingFacts(holders, keys, defaults);
}

function schema(role: "input" | "output"): Field["compare"] {
  const essence = role === "output" ? MINOR : undefined;
  return (holders, keys) => {
    // A null is a port's way of leaving the field out: worth showing, but no schema to compare.
    const schemas = holders.flatMap(({ id, value }) =>
      value === undefined || value === null ? [] : [{ id, schema: value }],
    );
    const statements = holders.map(({ id, value }) => ({
      id,
      value: value === undefined ? ABSENT : value === null ? "null" : "present",
      essence,
      allows: role === "input" || value === null ? undefined : value === undefined ? [] : ["read"],
    }));
    return [
      { keys, kind: "presence", subject: `the ${role} schema`, statements },
      ...schemaFacts(schemas, { keys, role }),
    ];
  };
}

const DESCRIBED: ComparedFields = {
  description: { compare: minor("") },
  title: { compare: minor(""), revisions: since("2025-06-18") },
  icons: { compare: minor([]), revisions: since("2025-11-25") },
  _meta: { compare: metaFacts, revisions: since("2025-06-18") },
};

const RESOURCE: ComparedFields = {
  ...DESCRIBED,
  annotations: { compare: settings({}) },
};

function argumentFacts(name: string, holders: Held[], keys: PathKey[]): Fact[] {
  const word = (value: Json | undefined): string =>
    value === true ? "required" : (value ?? false) === false ? "optional" : textOfValue(value);
  const statements = fieldOf(holders, "required").map(({ id, value }) => ({ id, value: word(value) }));
  const rest = holders.map(({ value, ...holder }) => ({
    ...holder,
    value: isObject(value) ? omit(value, "required") : value,
  }));
  return [{ keys, kind: "required", subject: quoted(name), statements }, ...objectFacts(DESCRIBED, rest, keys)];
}

/** A prompt's arguments are known by name, in any order. */
function promptArguments(holders: Held[], keys: PathKey[]): Fact[] {
  const lists = holders.map(({ id, revision, value }) => ({
    id,
    revision,
    items: value === undefined || value === null ? [] : [value].flat(),
  }));
  const malformed = holders.map((holder) => (Array.isArray(holder.value) ? { ...holder, value: undefined } : holder));
  return [
    fieldFact(
      malformed,
      keys,
      malformed.some(({ value }) => value !== undefined && value !== null) ? "breaking" : "minor",
    ),
    ...byName(lists, "name").flatMap(([name, listed]) =>
      entryFacts(listed, [...keys, name], quoted(name), (copies, at) => argumentFacts(name, copies, at)),
    ),
  ];
}

const FIELDS: Record<List["kind"], ComparedFields> = {
  tool: {
    ...DESCRIBED,
    inputSchema: { compare: schema("input") },
    outputSchema: { compare: schema("output"), revisions: since("2025-06-18") },
    annotations: {
      compare: settings({ readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true }),
      revisions: since("2025-03-26"),
    },
    execution: { compare: settings({ taskSupport: "forbidden" }), revisions: ["2025-11-25"] },
  },
  resource: RESOURCE,
  template: RESOURCE,
  prompt: { ...DESCRIBED, arguments: { compare: promptArguments } },
};

export function itemFacts(list: List, holders: readonly Held[], keys: PathKey[]): Fact[] {
  return objectFacts(FIELDS[list.kind], holders, keys);
}

/** A field with no rule of its own is compared as written. */
function objectFacts(fields: ComparedFields, holders: readonly Held[], keys: PathKey[]): Fact[] {
  return keysOfHolders(holders).flatMap((key) => {
    const field = Object.hasOwn(fields, key) ? fields[key] : undefined;
    const values = inRevisions(fieldOf(holders, key), field?.revisions);
    return field ? field.compare(values, [...keys, key]) : [fieldFact(values, [...keys, key], "breaking")];
  });
}
