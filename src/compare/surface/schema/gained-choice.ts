// A schema that gains a choice still has its old form, as one of the choices. That is one difference, and not many.
import { groupBy } from "../../../base/lists.ts";
import { clip } from "../../../base/text/clip.ts";
import { quoted } from "../fact.ts";
import type { SchemaNode } from "./graph.ts";
import { keysOfSlot } from "./meaning.ts";
import { type SchemaOwner, type SchemaPlace, subjectOf } from "./place.ts";
import { commonValues, typeText, withNull } from "./values.ts";

/** Where some have a plain schema and others a union, each union stands as its choice that is most like the plain one. */
export function withUnionsNarrowed(place: SchemaPlace): SchemaPlace {
  const plain = place.holders.find(({ node }) => node.choices.size === 0);
  if (!plain) return place;
  return { ...place, holders: place.holders.map((holder) => narrowed(holder, plain.node)) };
}

function narrowed(holder: SchemaOwner, plain: SchemaNode): SchemaOwner {
  const { node: union } = holder;
  const choices = union.choices.get("anyOf") ?? union.choices.get("oneOf");
  const saysMore =
    union.choices.size + union.children.size + union.required.size > 1 ||
    [...union.traits.values()].some(({ kind }) => kind === "constraint");
  const ranked = (choices ?? []).toSorted((a, b) => likeness(b, plain) - likeness(a, plain) || a.rank - b.rank);
  const [choice] = ranked;
  if (saysMore || !choice || likeness(choice, plain) <= 0) return holder;

  const node: SchemaNode = {
    ...choice,
    values: withNull(commonValues(union.values, choice.values), union.values.has("null")),
    fallback: union.fallback ?? choice.fallback,
    traits: new Map([...choice.traits, ...union.traits]),
    choices: union.choices,
  };
  return { ...holder, node, narrowedTo: choice };
}

/** Positive where a choice can pass for the plain schema, changed or not. */
function likeness(choice: SchemaNode, plain: SchemaNode): number {
  if (choice.rank === plain.rank) return Number.MAX_SAFE_INTEGER;
  const sameType = typeText(withNull(choice.values, false)) === typeText(withNull(plain.values, false));
  if (!sameType || choice.choices.size > 0) return 0;
  const shared = [...plain.children].filter(([slot]) => choice.children.has(slot));
  const equal = shared.filter(([slot, child]) => choice.children.get(slot)?.rank === child.rank);
  const sameTraits = [...plain.traits].filter(([key, { value }]) => choice.traits.get(key)?.value === value);
  if (plain.children.size > 0 && shared.length === 0) return 0;
  return (1 + shared.length + equal.length + sameTraits.length) / (1 + choice.children.size / 100);
}

/** The choices of a holder that not every holder has. */
export function ownChoices({ node, narrowedTo }: SchemaOwner, { holders }: SchemaPlace, keyword: string): SchemaNode[] {
  const isInAll = ({ rank }: SchemaNode): boolean =>
    holders.every((other) => other.node.choices.get(keyword)?.some((choice) => choice.rank === rank));
  return (node.choices.get(keyword) ?? []).filter((choice) => choice !== narrowedTo && !isInAll(choice));
}

/** Such as "new: `parent` also takes object with `url`". Undefined unless some holders only add to what others take. */
export function gainMessage(place: SchemaPlace, keyword: string): string | undefined {
  const gains = place.holders.map((holder) => ({ holder, own: ownChoices(holder, place, keyword) }));
  const hasPlain = place.holders.some(({ node }) => !node.choices.has(keyword));
  const isUnmatched = ({ node, narrowedTo }: SchemaOwner): boolean =>
    hasPlain && node.choices.has(keyword) && !narrowedTo;
  if (keyword === "allOf" || place.holders.some(isUnmatched) || gains.every(({ own }) => own.length > 0))
    return undefined;

  // A value that meets two choices of a `oneOf` is refused, so another choice there can also take away.
  const verb = keyword === "anyOf" ? "also takes" : "has another choice in `oneOf`:";
  const said = gains.flatMap(({ holder: { id }, own }) =>
    own.length > 0 ? { id, text: [...new Set(own.map(outlineOf))].sort().join(", or ") } : [],
  );
  const clauses = groupBy(said, ({ text }) => text).map(
    (alike) => `${alike.map(({ id }) => id).join(", ")}: ${subjectOf(place)} ${verb} ${clip(alike[0].text, 160)}`,
  );
  return clauses.join("; ") || undefined;
}

function outlineOf({ values, children }: SchemaNode): string {
  const names = [...children.keys()].map(keysOfSlot).filter(([keyword]) => keyword === "properties");
  return (
    typeText(values) + (names.length > 0 ? ` with ${names.map(([, name]) => quoted(String(name))).join(", ")}` : "")
  );
}
