import { toDouble } from "../../../base/json/number.ts";
import { canonicalJson } from "../../../base/json/stringify.ts";
import type { Json, JsonNumber } from "../../../base/json/value.ts";
import type { DifferenceKind } from "../../../model/result.ts";
import { ABSENT, byText } from "../../../model/sides.ts";
import { MINOR, type Statement } from "../fact.ts";
import { spellsWidth, tightConstraints } from "./bounds.ts";
import { budgetOf } from "./budget.ts";
import { CHOICES } from "./keywords.ts";
import { allowsAnything, allowsEvery, keysOfSlot, type Meaning, slotOf } from "./meaning.ts";
import type { SchemaReader } from "./read.ts";
import { membersOf, typeText, type Values } from "./values.ts";

export interface Trait extends Statement {
  slot: string;
  kind: DifferenceKind;
}

/** A schema with every `$ref` followed. A recursive one has cycles. */
export interface SchemaNode {
  values: Values;
  fallback: Json | undefined;
  required: ReadonlySet<string>;
  /** By kind and slot. */
  traits: Map<string, Trait>;
  /** By slot, in order. */
  children: Map<string, SchemaNode>;
  /** By keyword, in order. */
  choices: Map<string, SchemaNode[]>;
  /** Nodes have the same rank exactly where nothing in or below them differs. */
  rank: number;
}

const ADDITIONAL = slotOf("additionalProperties");
const ITEMS = slotOf("items");
const MAX_ITEMS = slotOf("maxItems");

/** All the nodes of one schema, the root first. */
export function nodesOf(reader: SchemaReader): [SchemaNode, ...SchemaNode[]] {
  const nodes = new Map<Meaning, SchemaNode>();
  const nodeFor = (meaning: Meaning): SchemaNode => {
    const node = nodes.get(meaning) ?? leafOf(meaning);
    nodes.set(meaning, node);
    return node;
  };
  const root = nodeFor(reader.read(reader.root));
  // The loop also visits the nodes that it adds.
  for (const [meaning, node] of nodes) {
    for (const [slot, schema] of sorted(meaning.children)) {
      const child = reader.read(schema);
      if (isIdle(slot, child) || (slot === ITEMS && endsWithTuple(node, meaning, child))) continue;
      if (slot === ADDITIONAL) addTrait(node, { slot, kind: "constraint", ...additionalStatement(child) });
      if (slot !== ADDITIONAL || child.values.size > 0) node.children.set(slot, nodeFor(child));
    }
    for (const [keyword, parts] of sorted(meaning.parts)) {
      if (CHOICES.includes(keyword)) node.choices.set(keyword, parts.map(nodeFor));
      else node.children.set(slotOf(keyword), nodeFor(parts[0] as Meaning));
    }
  }
  return [root, ...[...nodes.values()].slice(1)];
}

function sorted<T>(map: ReadonlyMap<string, T>): [string, T][] {
  return [...map].sort(([a], [b]) => byText(a, b));
}

function isIdle(slot: string, child: Meaning): boolean {
  const [keyword] = keysOfSlot(slot);
  if (keyword === "propertyNames") return allowsEvery(child, "string");
  return (keyword === "items" || keyword === "additionalProperties") && allowsAnything(child);
}

function additionalStatement(child: Meaning): Statement {
  if (child.values.size === 0) return { value: "false", essence: ABSENT };
  return allowsAnything({ ...child, notes: new Map() })
    ? { value: "any value", essence: ABSENT }
    : { value: "a schema" };
}

/** zod closes a tuple with `items: false`, pydantic and schemars with `maxItems`. Both become the latter. */
function endsWithTuple(node: SchemaNode, { children, constraints }: Meaning, rest: Meaning): boolean {
  const length = [...children.keys()].filter((slot) => keysOfSlot(slot)[0] === "prefixItems").length;
  const most = constraints.get(MAX_ITEMS) as JsonNumber | undefined;
  if (most !== undefined && toDouble(most) <= length) return true;
  if (rest.values.size === 0) addTrait(node, { slot: MAX_ITEMS, kind: "constraint", value: String(length) });
  return rest.values.size === 0;
}

function addTrait(node: SchemaNode, trait: Trait): void {
  node.traits.set(trait.kind + trait.slot, trait);
}

function leafOf(meaning: Meaning): SchemaNode {
  const { values, required, notes, written } = meaning;
  const node: SchemaNode = {
    values,
    required,
    fallback: notes.get("default"),
    traits: new Map(),
    children: new Map(),
    choices: new Map(),
    rank: 0,
  };
  const constraints = tightConstraints(meaning);
  for (const [slot, operand] of constraints) {
    const essence = spellsWidth(slot, constraints, meaning) ? ABSENT : undefined;
    addTrait(node, { slot, kind: "constraint", value: canonicalJson(operand), essence });
  }
  for (const [keyword, note] of notes) {
    const said = { slot: slotOf(keyword), value: canonicalJson(note) };
    // The defaults of several choices are gathered under a longer name.
    if (keyword.startsWith("default ")) addTrait(node, { ...said, kind: "default" });
    else if (keyword !== "default") addTrait(node, { ...said, kind: "metadata", essence: MINOR });
  }
  for (const [keyword, operand] of written)
    addTrait(node, { slot: slotOf(keyword), kind: "value", value: canonicalJson(operand) });
  return node;
}

const MOST_RANKING_STEPS = 1_000_000;

/** Splits the nodes by what they say, then by what their children say, until no more can be told apart. */
export function rank(nodes: readonly SchemaNode[]): void {
  const spend = budgetOf(MOST_RANKING_STEPS);
  const digits = (node: SchemaNode): string => String(node.rank).padStart(8, "0");
  const withChildren = (node: SchemaNode): string => {
    const choices = [...node.choices.values()].map((list) => list.map(digits).sort());
    const signature = `${digits(node)} ${[...node.children.values()].map(digits)} ${choices.join(" ")}`;
    spend(signature.length / 9);
    return signature;
  };
  let before = 0;
  for (let count = rankBy(nodes, ownSignature); count > before; count = rankBy(nodes, withChildren)) before = count;
}

function rankBy(nodes: readonly SchemaNode[], signatureOf: (node: SchemaNode) => string): number {
  const signatures = nodes.map(signatureOf);
  const ranks = new Map([...new Set(signatures)].sort().map((signature, index) => [signature, index]));
  for (const [index, node] of nodes.entries()) node.rank = ranks.get(signatures[index] as string) as number;
  return ranks.size;
}

// What is breaking comes first, so that choices which differ only in minor ways get the same place in their lists.
function ownSignature({ values, children, choices, required, traits, fallback }: SchemaNode): string {
  const said = sorted(traits).map(([key, { value, essence }]) => ({
    text: key + value,
    isMinor: essence !== undefined,
  }));
  return canonicalJson([
    typeText(values),
    membersOf(values),
    [...children.keys(), ...choices.keys()],
    [...required].sort(),
    said.filter(({ isMinor }) => !isMinor),
    said.filter(({ isMinor }) => isMinor),
    { fallback },
  ]);
}
