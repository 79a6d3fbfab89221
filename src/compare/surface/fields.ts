import type { PathKey } from "../../base/json/path.ts";
import { isObject, type Json, keysOf, member } from "../../base/json/value.ts";
import { REVISIONS, type Revision } from "../../model/revision.ts";
import { type Fact, MINOR, quoted, textOfValue } from "./fact.ts";

/** What one implementation has at some place of its surface. */
export interface Held {
  id: string;
  revision?: Revision | undefined;
  value: Json | undefined;
}

export function fieldOf(holders: readonly Held[], key: string): Held[] {
  return holders.map((holder) => ({ ...holder, value: member(holder.value, key) }));
}

export function keysOfHolders(holders: readonly Held[]): string[] {
  return [...new Set(holders.flatMap(({ value }) => (isObject(value) ? keysOf(value) : [])))].sort();
}

export function since(first: Revision): readonly Revision[] {
  return REVISIONS.filter((revision) => revision >= first);
}

/** Leaves out those who lack a field because their revision does, unless another of that revision sends it anyway. */
export function inRevisions(holders: readonly Held[], revisions: readonly Revision[] | undefined): Held[] {
  const sentIn = holders.filter(({ value }) => value !== undefined).map(({ revision }) => revision);
  return holders.filter(
    ({ revision }) => !revision || !revisions || revisions.includes(revision) || sentIn.includes(revision),
  );
}

/** `usual` is the value that means the same as leaving the field out. */
export function withoutDefault(holders: readonly Held[], usual: Json | undefined): Held[] {
  return holders.map((holder) =>
    textOfValue(holder.value) === textOfValue(usual) ? { ...holder, value: undefined } : holder,
  );
}

/** Compares a field as written. */
export function fieldFact(holders: readonly Held[], keys: PathKey[], severity: "breaking" | "minor"): Fact {
  const essence = severity === "minor" ? MINOR : undefined;
  return {
    keys,
    kind: "value",
    subject: quoted(keys.filter((key) => typeof key === "string").join(".")),
    statements: holders.map(({ id, value }) => ({ id, value: textOfValue(value), essence })),
  };
}

/** Compares an object of minor settings one by one. Leaving it out is the same as leaving each of them out. */
export function settingFacts(holders: readonly Held[], keys: PathKey[], defaults: Json): Fact[] {
  const malformed = holders.map((holder) => (isObject(holder.value) ? { ...holder, value: undefined } : holder));
  return [
    fieldFact(malformed, keys, "minor"),
    ...keysOfHolders(holders).map((key) =>
      fieldFact(
        fieldOf(holders, key).map(({ value = member(defaults, key), ...holder }) => ({ ...holder, value })),
        [...keys, key],
        "minor",
      ),
    ),
  ];
}
