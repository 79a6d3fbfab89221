import type { PathKey } from "../../../base/json/path.ts";
import type { DifferenceKind } from "../../../model/result.ts";
import { ABSENT } from "../../../model/sides.ts";
import { type Fact, MINOR, quoted, type Statement, textOfValue } from "../fact.ts";
import type { SchemaNode } from "./graph.ts";
import { keysOfSlot, typeOfSlot } from "./meaning.ts";
import { membersOf, typesOf, typeText, withNull } from "./values.ts";

export interface SchemaOwner {
  id: string;
  node: SchemaNode;
  /** The node is the schema of a property that may be left out. */
  optional?: boolean;
  /** The choice of a union that the node stands for. */
  narrowedTo?: SchemaNode;
}

/** One place in a schema, with the implementations that have it. */
export interface SchemaPlace {
  keys: PathKey[];
  holders: SchemaOwner[];
  role: "input" | "output";
  /** As a caller would write it, such as `filter.tags[]`. Empty at the root. */
  name: string;
  /** Inside `not`, `if` or a `oneOf` whose choices overlap, a keyword that refuses a little can change much. */
  inCondition: boolean;
}

export function subjectOf({ role, name }: Pick<SchemaPlace, "role" | "name">): string {
  if (name === "") return `the ${role}`;
  return role === "input" ? quoted(name) : `output ${quoted(name)}`;
}

/** Those whose type the slot says anything about. */
export function holdersFor(slot: string, { holders }: SchemaPlace): SchemaOwner[] {
  const type = typeOfSlot(slot);
  return type ? holders.filter(({ node }) => node.values.has(type)) : holders;
}

/** What the implementations say at the place itself. */
export function factsAt(place: SchemaPlace): Fact[] {
  const subject = subjectOf(place);
  const fact = (
    kind: DifferenceKind,
    keys: PathKey[],
    what: string,
    say: (holder: SchemaOwner) => Statement,
    holders = place.holders,
  ): Fact => ({
    keys: [...place.keys, ...keys],
    kind,
    subject: `${what} of ${subject}`,
    moreIsNoGain: place.role === "output" || place.inCondition,
    statements: holders.map((holder) => {
      const { value, essence, allows } = say(holder);
      return { id: holder.id, value, allows, essence: place.inCondition && essence !== MINOR ? undefined : essence };
    }),
  });
  const traits = new Map(place.holders.flatMap(({ node }) => [...node.traits]));
  return [
    fact("type", [], "the type", ({ node: { values }, optional }) => ({
      value: typeText(values),
      allows: typesOf(values),
      essence: typeText(optional ? withNull(values, false) : values),
    })),
    fact("enum", [], "the enum", ({ node }) => {
      const members = membersOf(node.values);
      return members.length > 0 ? { value: `[${members.join(",")}]`, allows: members } : { value: ABSENT };
    }),
    fact("default", ["default"], "the default", ({ node: { fallback }, optional }) => ({
      value: textOfValue(fallback),
      essence: optional && fallback === null ? ABSENT : undefined,
    })),
    ...[...traits].map(([key, { kind, slot }]) => {
      const keys = keysOfSlot(slot) as PathKey[];
      const absent: Statement = { value: ABSENT, essence: kind === "metadata" ? MINOR : undefined };
      const holders = kind === "constraint" ? holdersFor(slot, place) : place.holders;
      return fact(kind, keys, quoted(keys.join(".")), ({ node }) => node.traits.get(key) ?? absent, holders);
    }),
  ];
}
