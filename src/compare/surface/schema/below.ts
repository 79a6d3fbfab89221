import type { PathKey } from "../../../base/json/path.ts";
import { groupBy } from "../../../base/lists.ts";
import { clip } from "../../../base/text/clip.ts";
import { ABSENT } from "../../../model/sides.ts";
import { type Fact, quoted } from "../fact.ts";
import { gainMessage, ownChoices } from "./gained-choice.ts";
import type { SchemaNode } from "./graph.ts";
import { keysOfSlot, slotOf } from "./meaning.ts";
import { holdersFor, type SchemaOwner, type SchemaPlace, subjectOf } from "./place.ts";
import { membersOf, typeText } from "./values.ts";

/** A place one level down, and what the implementations say about its being there. */
export interface Branch {
  facts: Fact[];
  places: SchemaPlace[];
}

/** `anything` is the node that stands in for an absent `items`. */
export function branchesOf(place: SchemaPlace, anything: SchemaNode): Branch[] {
  const slots = place.holders.flatMap(({ node }) => [
    ...node.children.keys(),
    ...[...node.required].map((name) => slotOf("properties", name)),
  ]);
  const keywords = place.holders.flatMap(({ node }) => [...node.choices.keys()]);
  return [
    ...[...new Set(slots)].sort().map((slot) => childBranch(place, slot, anything)),
    ...[...new Set(keywords)].sort().map((keyword) => choiceBranch(place, keyword)),
  ];
}

function nameBelow(name: string, keyword: string, key: PathKey | undefined): string {
  if (keyword === "items" || keyword === "prefixItems") return `${name}[${key ?? ""}]`;
  if (keyword === "properties" || keyword === "additionalProperties") return `${name}${name && "."}${key ?? "*"}`;
  return `${name}(${key === undefined ? keyword : `${keyword} ${key}`})`;
}

function childBranch(parent: SchemaPlace, slot: string, anything: SchemaNode): Branch {
  const [keyword, key] = keysOfSlot(slot);
  const isProperty = keyword === "properties";
  const candidates = holdersFor(slot, parent);
  const requires = ({ node }: SchemaOwner): boolean => isProperty && node.required.has(key as string);
  const place: SchemaPlace = {
    role: parent.role,
    keys: [...parent.keys, ...(key === undefined ? [keyword] : [keyword, key])],
    name: nameBelow(parent.name, keyword, key),
    inCondition: parent.inCondition || keyword === "not" || keyword === "if",
    holders: candidates.flatMap((holder) => {
      const node = holder.node.children.get(slot) ?? (keyword === "items" ? anything : undefined);
      return node ? [{ id: holder.id, node, optional: isProperty && !requires(holder) }] : [];
    }),
  };
  const fact = (kind: Fact["kind"], holders: SchemaOwner[], say: (holder: SchemaOwner) => string): Fact => ({
    keys: place.keys,
    kind,
    subject: subjectOf(place),
    moreIsNoGain: !isProperty || place.inCondition || (kind === "required" && place.role === "output"),
    statements: holders.map((holder) => {
      const mayOmit = !requires(holder) || place.role === "output";
      const allows = [...(declares(holder) ? ["use"] : []), ...(mayOmit ? ["omit"] : [])];
      const words = kind === "presence" && declares(holder) && !mayOmit ? "present and required" : undefined;
      return { id: holder.id, value: say(holder), allows, words };
    }),
  });
  const declares = ({ node }: SchemaOwner): boolean => node.children.has(slot);
  // An absent `items` has a stand-in, and `additionalProperties` is a trait of its parent.
  if (keyword === "items" || keyword === "additionalProperties") return { facts: [], places: [place] };
  const facts = [
    fact("presence", candidates, (holder) =>
      declares(holder) ? "present" : requires(holder) ? "required but not declared" : ABSENT,
    ),
    fact("required", candidates.filter(declares), (holder) => (requires(holder) ? "required" : "optional")),
  ];
  return { facts, places: [place] };
}

function choiceBranch(parent: SchemaPlace, keyword: string): Branch {
  const keys = [...parent.keys, keyword];
  const message = gainMessage(parent, keyword);
  const lists = parent.holders.map((holder) => ({
    id: holder.id,
    choices: labelled(
      holder.node.choices.get(keyword) ?? [],
      keyword,
      message ? ownChoices(holder, parent, keyword) : [],
    ),
  }));
  const statements = lists.map(({ id, choices }) => ({ id, value: [...choices.keys()].sort().join(" | ") || ABSENT }));
  const labels = [...new Set(lists.flatMap(({ choices }) => [...choices.keys()]))].sort();
  return {
    facts: [{ keys, kind: "type", subject: `${quoted(keyword)} of ${subjectOf(parent)}`, message, statements }],
    places: labels.map((label) => ({
      ...parent,
      keys: [...keys, label],
      inCondition: parent.inCondition || keyword === "oneOf",
      name: `${parent.name}(${label.replaceAll('"', "'")})`,
      holders: lists.flatMap(({ id, choices }) => {
        const node = choices.get(label);
        return node ? [{ id, node }] : [];
      }),
    })),
  };
}

/** Choices have no order, so each is known by its type and its tags, such as `object kind="circle"`. */
function labelled(choices: SchemaNode[], keyword: string, gained: SchemaNode[]): Map<string, SchemaNode> {
  // Those that were gained come last, so that the others keep their labels.
  const ordered = choices.toSorted(
    (a, b) => Number(gained.includes(a)) - Number(gained.includes(b)) || a.rank - b.rank,
  );
  const distinct = ordered.filter((node, index) => keyword === "oneOf" || node.rank !== ordered[index - 1]?.rank);
  return new Map(
    groupBy(distinct, labelOf).flatMap((alike) =>
      alike.map((node, index): [string, SchemaNode] => [labelOf(node) + (index > 0 ? ` #${index + 1}` : ""), node]),
    ),
  );
}

function labelOf({ values, children }: SchemaNode): string {
  const tags = [...children].flatMap(([slot, child]) => {
    const [keyword, name] = keysOfSlot(slot);
    const members = keyword === "properties" ? membersOf(child.values) : [];
    return members.length === 1 ? [`${JSON.stringify(name).slice(1, -1)}=${members[0]}`] : [];
  });
  return clip([typeText(values), ...tags].join(" "), 100);
}
