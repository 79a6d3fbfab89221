// Looks for a first input that a tool accepts, guided by what its refusals say.
import type { Json } from "../../base/json/value.ts";
import { formOf } from "../../json-schema/read/form.ts";
import { describedOf } from "../../json-schema/values/described.ts";
import { interleave, mapped } from "../../json-schema/values/iterate.ts";
import { ordinary, ordinaryScalars } from "../../json-schema/values/ordinary.ts";
import { SANDBOX } from "../../json-schema/values/places.ts";
import { PLAIN_FILE } from "../../json-schema/values/sample-files.ts";
import { withEverything } from "./boundaries.ts";
import type { ArgumentHistory, Refusal } from "./experience.ts";
import type { Input } from "./input.ts";
import { isBlamed, valuesDemandedBy } from "./refusals.ts";
import { filled, type Slot, slotsOf, withSingleItems } from "./slots.ts";
import type { Space } from "./space.ts";
import type { Vocabulary } from "./vocabulary.ts";

const MOST_REFUSALS = 10;
/** A refusal in new words may mean that one check was passed, so it gets several tries at once. */
const FIRST_TRIES = 6;
const LIKELY_PATHS = ["", `/${PLAIN_FILE}`, "/new.txt", "/dir"].map((rest) => SANDBOX + rest);

/** Ends once an input is accepted, or nothing is left to try. */
export function* repairs(space: Space, experience: ArgumentHistory, vocabulary: Vocabulary): Generator<Input> {
  const open: Iterator<Json>[] = [];
  for (let begun = 0, triesLeft = 0; experience.accepted.length === 0; triesLeft--) {
    const refusal = begun < MOST_REFUSALS && triesLeft <= FIRST_TRIES / 2 ? experience.refusals[begun] : undefined;
    if (refusal) {
      open.unshift(repairsOf(refusal, space, vocabulary));
      begun++;
      triesLeft = FIRST_TRIES;
    }
    const current = open.shift();
    if (!current) return;
    const { done, value } = current.next();
    if (done) continue;
    if (triesLeft > 1) open.unshift(current);
    else open.push(current);
    yield space.inputOf(value);
  }
}

function* repairsOf({ input, text }: Refusal, { shape }: Space, vocabulary: Vocabulary): Generator<Json> {
  // The same arguments again, for the refusal may have changed what the sandbox holds.
  yield input.arguments;
  const start = withSingleItems(input.arguments) as Input["arguments"];
  yield start;

  const slots = slotsOf(start, shape);
  const blamed = slots.filter((slot) => isBlamed(slot, text));
  const triesAt = (slot: Slot): Iterable<Json> => filled(slot, candidatesFor(slot, text, vocabulary));
  const suspects = interleave(blamed.map(triesAt));
  const others = interleave(slots.filter((slot) => !blamed.includes(slot)).map(triesAt));

  const form = formOf(shape, start);
  const wholes = [form && withEverything(form, start), ...[1, 2, 3].map((turn) => ordinary(shape, turn))];
  yield* interleave([suspects, suspects, others, mapped(wholes, (whole) => withSingleItems(whole ?? start))]);
}

function candidatesFor(slot: Slot, refusal: string, vocabulary: Vocabulary): Iterable<Json> {
  const { form } = slot;
  if (form.role === "path") return [...LIKELY_PATHS, ...vocabulary.wordsFor(form)];
  if (form.members || form.role || form.type === "boolean") return ordinaryScalars(form);
  const told = valuesDemandedBy(refusal, form);
  const likely = slot.value === undefined ? ordinaryScalars(form).slice(0, 1) : [];
  return interleave([told, [...likely, ...describedOf(form).values], vocabulary.wordsFor(form)]);
}
