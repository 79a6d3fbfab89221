import { type Json, type JsonObject, member } from "../../base/json/value.ts";
import { type Form, fits } from "../../json-schema/read/form.ts";
import { describedOf } from "../../json-schema/values/described.ts";
import { edgesOf, withMember } from "../../json-schema/values/edges.ts";
import { take } from "../../json-schema/values/iterate.ts";
import { ordinaryScalars } from "../../json-schema/values/ordinary.ts";
import type { ArgumentHistory } from "./experience.ts";
import { needlesIn } from "./from-files.ts";
import type { Input } from "./input.ts";
import { type Slot, slotsOf, takesFreeText } from "./slots.ts";
import type { Space } from "./space.ts";
import type { Vocabulary } from "./vocabulary.ts";

const EDGES_PER_FORM = 120;

/**
 * Endless small changes to the inputs that got an answer of a new outline. Where a tool checks several arguments, these
 * get past the checks far more often than inputs that are random throughout.
 */
export function* recombinations(
  space: Space,
  experience: ArgumentHistory,
  vocabulary: Vocabulary,
  seed: number,
): Generator<Input> {
  const pick = picker(seed);
  const edges = new Map<Form, Json[]>();

  function valueFor(slot: Slot, { files = {} }: Input): Json | undefined {
    const { form } = slot;
    if (!edges.has(form)) edges.set(form, [...take(edgesOf({ forms: [form] }, undefined, []), EDGES_PER_FORM)]);
    const file = takesFreeText(slot) ? pick(Object.values(files)) : undefined;
    const sources = [
      ordinaryScalars(form),
      describedOf(form).values,
      edges.get(form) ?? [],
      vocabulary.wordsFor(form),
      file?.kind === "text" ? needlesIn(file.text) : [],
    ];
    const value = pick(pick(sources.filter(({ length }) => length > 0)) ?? []);
    return value !== undefined && fits(form, value) ? value : undefined;
  }

  function changed(input: Input, value: JsonObject): JsonObject {
    const slot = pick(slotsOf(value, space.shape));
    const other = slot && valueFor(slot, input);
    return slot && other !== undefined ? slot.with(other) : value;
  }

  function crossed(value: JsonObject, { arguments: donor }: Input): JsonObject {
    const name = pick(Object.keys(donor));
    return name === undefined ? value : withMember(value, name, member(donor, name) as Json);
  }

  for (;;) {
    const { accepted, refusals } = experience;
    const parents = accepted.length > 0 ? accepted : refusals.map(({ input }) => input);
    const [parent, donor] = [pick(parents), pick(parents)];
    if (!parent || !donor) return;
    const value = changed(parent, pick([true, false]) ? crossed(parent.arguments, donor) : parent.arguments);
    const input = space.inputOf(value);
    // The state of a repository is part of what made the parent's answer new.
    yield parent.files?.[".git"] ? { ...input, files: parent.files } : input;
  }
}

/** Picks from lists, the same way for the same seed. */
function picker(seed: number): <T>(list: readonly T[]) => T | undefined {
  let state = seed >>> 0;
  return (list) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return list[Math.floor((state / 2 ** 32) * list.length)];
  };
}
