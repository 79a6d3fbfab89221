import { canonicalJson } from "../../../base/json/stringify.ts";
import type { Json, JsonType } from "../../../base/json/value.ts";
import { groupBy } from "../../../base/lists.ts";
import { type Meaning, meaningOf, restricts, sameValues, slotOf } from "./meaning.ts";
import { joinedValues, TYPES, type Values, widened, withNull } from "./values.ts";

/** What any of the choices allows: one schema where that loses nothing, else the choices that are left. */
export function unite(written: readonly Meaning[]): Meaning {
  if (written.some(({ opaque }) => opaque)) {
    return { ...meaningOf(), parts: new Map([["anyOf", [...written]]]), opaque: true };
  }
  const takesNull = written.some(({ values }) => values.has("null"));
  const stripped = [...new Set(written.flatMap(flattened))].map(withoutNull);
  const choices = fused(stripped.filter(({ values }) => values.size > 0));
  const [only] = choices;
  const whole = only && choices.length === 1 ? only : meaningOf(hull(choices));
  return {
    ...whole,
    values: withNull(whole.values, takesNull),
    notes: gatheredNotes([whole, ...stripped.filter(({ values }) => values.size === 0)]),
    parts: choices.length > 1 ? new Map([["anyOf", choices]]) : whole.parts,
  };
}

function withoutNull(choice: Meaning): Meaning {
  return choice.values.has("null") ? { ...choice, values: withNull(choice.values, false) } : choice;
}

function hull(choices: readonly Meaning[]): Values {
  return widened(joinedValues(choices.map(({ values }) => values)));
}

function flattened(choice: Meaning): Meaning[] {
  const inner = choice.parts.get("anyOf");
  const { parts, notes, constraints, required, children, written } = choice;
  const others = parts.size - 1 + notes.size + constraints.size + required.size + children.size + written.size;
  return inner && others === 0 && sameValues(withNull(choice.values, false), hull(inner)) ? inner : [choice];
}

/** Choices become one schema unless two of them say different things about the same type. */
function fused(choices: Meaning[]): Meaning[] {
  const contested = TYPES.filter((type) => {
    const sharing = choices.filter(({ values }) => values.has(type));
    const ranges = new Set(sharing.map(({ values }) => values.get(type)));
    const inexact = ranges.has("integers") && [...ranges].some((range) => typeof range !== "string");
    return sharing.length > 1 && (inexact || sharing.some((choice) => restricts(choice, type)));
  });
  const isPlain = ({ values, parts, written, notes }: Meaning): boolean =>
    parts.size + written.size === 0 && !notes.has("default") && !contested.some((type) => values.has(type));
  const plain = choices.filter(isPlain);
  if (plain.length < 2) return choices;
  const one: Meaning = {
    ...meaningOf(joinedValues(plain.map(({ values }) => values))),
    notes: gatheredNotes(plain),
    constraints: new Map(plain.flatMap(({ constraints }) => [...constraints])),
    required: new Set(plain.flatMap(({ required }) => [...required])),
    children: new Map(plain.flatMap(({ children }) => [...children])),
  };
  return [one, ...choices.filter((choice) => !isPlain(choice))];
}

/** Where the choices' notes differ, all of them are kept under a name of their own. */
function gatheredNotes(choices: readonly Meaning[]): Map<string, Json> {
  const byKeyword = groupBy(
    choices.flatMap(({ notes }) => [...notes]),
    ([keyword]) => keyword,
  );
  return new Map(
    byKeyword.map((notes): [string, Json] => {
      const [keyword, first] = notes[0] as [string, Json];
      const distinct = new Map(notes.map(([, note]) => [canonicalJson(note), note]));
      if (distinct.size === 1) return [keyword, first];
      return [`${keyword} of each choice`, [...distinct.keys()].sort().map((text) => distinct.get(text) as Json)];
    }),
  );
}

/** Whether no value can meet two choices, which makes `oneOf` the same as `anyOf`. */
export function areDisjoint(
  choices: readonly Meaning[],
  membersAt: (schema: Json | undefined) => string[] | undefined,
): boolean {
  const neverRepeat = (lists: (string[] | undefined)[]): boolean =>
    lists.every((list) => list !== undefined) && new Set(lists.flat()).size === lists.flat().length;
  const apart = (type: JsonType): boolean => {
    const sharing = choices.filter(({ values }) => values.has(type));
    const ranges = sharing.map(({ values }) => values.get(type));
    if (sharing.length < 2 || neverRepeat(ranges.map((range) => (typeof range === "object" ? [...range] : undefined))))
      return true;
    const tagsAt = (name: string): (string[] | undefined)[] =>
      sharing.map(({ required, children }) =>
        required.has(name) ? membersAt(children.get(slotOf("properties", name))) : undefined,
      );
    return type === "object" && [...(sharing[0]?.required ?? [])].some((name) => neverRepeat(tagsAt(name)));
  };
  return TYPES.every(apart);
}
