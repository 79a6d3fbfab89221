import { entriesOf, type Json, type JsonObject, member, objectFrom } from "../../base/json/value.ts";

export const DIALECTS = ["draft-04", "draft-06", "draft-07", "2019-09", "2020-12"] as const;
export type Dialect = (typeof DIALECTS)[number];

export const DEFAULT_DIALECT: Dialect = "2020-12";

/** Undefined where `$schema` names a dialect that is not known here. */
export function dialectOf(schema: Json): Dialect | undefined {
  const address = member(schema, "$schema");
  if (address === undefined) return DEFAULT_DIALECT;
  const match =
    typeof address === "string" && /^https?:\/\/json-schema\.org\/(?:draft\/)?(?:([\w-]+)\/)?schema#?$/.exec(address);
  return match ? DIALECTS.find((dialect) => dialect === (match[1] ?? DEFAULT_DIALECT)) : undefined;
}

export function isAtLeast(dialect: Dialect, first: Dialect): boolean {
  return DIALECTS.indexOf(dialect) >= DIALECTS.indexOf(first);
}

const INTRODUCED: [Dialect, string[]][] = [
  ["draft-06", ["const", "contains", "propertyNames"]],
  ["draft-07", ["if", "then", "else"]],
  ["2019-09", ["dependentRequired", "dependentSchemas", "minContains", "maxContains"]],
  ["2020-12", ["prefixItems"]],
];

/** The keywords of later dialects, which mean nothing in this one. */
export function laterKeywords(dialect: Dialect): string[] {
  return INTRODUCED.flatMap(([first, keywords]) => (isAtLeast(dialect, first) ? [] : keywords));
}

const EXCLUSIVE = new Map([
  ["minimum", "exclusiveMinimum"],
  ["maximum", "exclusiveMaximum"],
]);

/** Respells one draft-04 schema object, not its subschemas, as later drafts have it. */
export function upgradeDraft4(schema: JsonObject): JsonObject {
  const flags = [...EXCLUSIVE.values()];
  return objectFrom(
    entriesOf(schema).flatMap(([keyword, value]): [string, Json][] => {
      if (flags.includes(keyword) && typeof value === "boolean") return [];
      const exclusive = EXCLUSIVE.get(keyword);
      if (exclusive && schema[exclusive] === true) return [[exclusive, value]];
      return [[keyword === "id" ? "$id" : keyword, value]];
    }),
  );
}
