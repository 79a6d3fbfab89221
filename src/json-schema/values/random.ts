import fc from "fast-check";
import { escapePlaceholders, SANDBOX } from "../../base/json/placeholders.ts";
import { type Json, objectFrom } from "../../base/json/value.ts";
import { childShape, type Form, fits, isAlwaysSent, type Shape } from "../read/form.ts";
import { describedValuesOf } from "./described.ts";
import { formatNamed } from "./formats.ts";
import { EDGE_NUMBERS, numbersAtBounds, withoutRoundingError } from "./numbers.ts";
import { DEEPEST, MOST_ITEMS, ordinary, ordinaryOf, ordinaryScalars } from "./ordinary.ts";
import { textsMatching } from "./patterns.ts";
import { PLAIN_FILE, SEED_FILES } from "./sample-files.ts";
import { ALPHABETS, sized } from "./text.ts";

/** What all the values of one input draw on. A needle is only found in a haystack of the same few pieces. */
interface Theme {
  pieces: string[];
  numbers: fc.Arbitrary<Json>;
}

/** Stands where no value can be made. It names no placeholder, so its input is never admitted. */
const UNMADE = "${}";

const small = fc.integer({ min: -3, max: 12 });
const NUMBER_KINDS: fc.Arbitrary<Json>[] = [
  fc.integer({ min: 0, max: 4 }),
  small,
  fc.integer({ min: -40, max: 40 }).map((quarters) => quarters / 4),
  fc.integer({ min: -100_000, max: 100_000 }).map((thousandths) => thousandths / 1000),
  fc.integer({ min: -2000, max: 3000 }),
  fc.oneof(small, fc.constantFrom(...EDGE_NUMBERS)),
  fc.oneof(small, fc.integer(), fc.double({ noNaN: true, noDefaultInfinity: true }).map(withoutRoundingError)),
];

const pieces = fc
  .constantFrom(...ALPHABETS)
  .chain((all) => fc.array(fc.constantFrom(...all), { minLength: 1, maxLength: 3 }));
const themes: fc.Arbitrary<Theme> = fc
  .tuple(pieces, pieces, fc.constantFrom(...NUMBER_KINDS))
  .map(([some, more, numbers]) => ({ pieces: ["a", ...some, ...more.slice(0, 1)], numbers }));

/** Endless random values of a shape, most of them valid, each with a text of its theme for `PLAIN_FILE`. */
export function* randomValues(shape: Shape, seed: number): Generator<[value: Json, text: string]> {
  const arbitrary = themes.chain((theme) => {
    const text = fc.array(fc.constantFrom(...theme.pieces, "\n"), { maxLength: 24, size: "max" });
    return fc.tuple(
      valuesOf(shape, theme, 0),
      text.map((parts) => escapePlaceholders(parts.join(""))),
    );
  });
  for (let round = 0; ; round++) {
    yield* fc.sample(arbitrary, { seed: (seed + round * 7919) | 0, numRuns: 20, unbiased: true });
  }
}

function valuesOf(shape: Shape, theme: Theme, depth: number): fc.Arbitrary<Json> {
  if (shape.forms.length === 0 || depth > DEEPEST) return fc.constant(ordinary(shape, 0, depth) ?? UNMADE);
  const weighted = shape.forms.flatMap((form) => (form.type === "null" ? [form] : [form, form, form, form]));
  return fc.constantFrom(...weighted).chain((form) => valuesOfForm(form, theme, depth));
}

function valuesOfForm(form: Form, theme: Theme, depth: number): fc.Arbitrary<Json> {
  if (!form.members && form.type === "array") return listsOf(form, theme, depth);
  if (!form.members && form.type === "object") return objectsOf(form, theme, depth);
  const usual = ordinaryScalars(form);
  const fallback = usual.length > 0 ? fc.constantFrom(...usual) : fc.constant(UNMADE);
  if (form.role === "path") return firstFitting(form, pathsOf(theme), fallback);
  if (form.members || form.role || formatNamed(form.format) || ["null", "boolean"].includes(form.type)) return fallback;
  return firstFitting(form, form.type === "string" ? textsOf(form, theme) : numbersOf(form, theme), fallback);
}

function firstFitting(form: Form, tries: fc.Arbitrary<Json>[], last: fc.Arbitrary<Json>): fc.Arbitrary<Json> {
  return fc.tuple(...tries, last).map((values) => values.find((value) => fits(form, value)) ?? UNMADE);
}

function pathsOf(theme: Theme): fc.Arbitrary<Json>[] {
  const known = fc.constantFrom(...Object.keys(SEED_FILES), "dir", "dir", "none", ".", "..", "");
  const name = fc.oneof({ arbitrary: known, weight: 4 }, fc.constantFrom(...theme.pieces));
  const wandering = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
  return [fc.oneof(fc.constant(PLAIN_FILE), wandering).map((path) => `${SANDBOX}/${path}`)];
}

function textsOf(form: Form, theme: Theme): fc.Arbitrary<Json>[] {
  const { min, max, patterns } = form;
  const { values } = describedValuesOf(form);
  const themed = fc
    .constantFrom(1, 1, 2, 4, 8, 16)
    .chain((most) => fc.array(fc.constantFrom(...theme.pieces), { minLength: 1, maxLength: most, size: "max" }))
    .map((parts) => sized(parts.join(""), min, max));
  const matching = patterns.flatMap((pattern) => textsMatching(pattern) ?? []);
  const first = values.length > 0 ? fc.oneof(themed, fc.constantFrom(...values)) : themed;
  return [first, ...matching.map((texts) => texts.map((text) => text.replace(/\p{Cs}/gu, "a")))];
}

function numbersOf(form: Form, theme: Theme): fc.Arbitrary<Json>[] {
  const unit = form.step ?? (form.type === "integer" ? 1 : Math.min(1, form.max - form.min || 1) / 1000);
  const [low = 0] = numbersAtBounds(form);
  const steps = Math.max(0, Math.min(Math.floor((form.max - form.min) / unit) || 0, 100_000));
  const inward = Number.isFinite(form.min) ? unit : -unit;
  const rounded = theme.numbers.map((value) =>
    typeof value === "number" ? withoutRoundingError(Math.round(value / unit) * unit) : value,
  );
  return [theme.numbers, rounded, fc.nat(steps).map((count) => withoutRoundingError(low + count * inward))];
}

function listsOf(form: Form, theme: Theme, depth: number): fc.Arbitrary<Json> {
  const least = Math.max(form.min, form.prefix.length);
  const most = Math.min(form.max, form.rest.forms.length > 0 ? least + (depth < 2 ? 8 : 2) : least);
  if (least > most || least > MOST_ITEMS) return fc.constant(ordinaryOf(form, 0, depth) ?? UNMADE);
  return fc
    .integer({ min: least, max: most })
    .chain((length) => fc.tuple(...Array.from({ length }, (_, at) => valuesOf(childShape(form, at), theme, depth + 1))))
    .map((items) => (form.unique ? [...new Set(items)] : items));
}

function objectsOf(form: Form, theme: Theme, depth: number): fc.Arbitrary<Json> {
  const entry = (key: fc.Arbitrary<Json>, shape: Shape): fc.Arbitrary<[string, Json]> =>
    fc.tuple(key.map(String), valuesOf(shape, theme, depth + 1));
  const declared = [...form.properties].map(([name, shape]) => {
    const one = entry(fc.constant(name), shape).map((pair) => [pair]);
    if (isAlwaysSent(form, name)) return one;
    return depth >= DEEPEST || ordinary(shape, 0, depth + 1) === undefined
      ? fc.constant([])
      : fc.oneof(one, fc.constant([]));
  });
  const others = form.keys ? [fc.array(entry(valuesOf(form.keys, theme, 0), form.rest), { maxLength: 3 })] : [];
  return fc.tuple(...others, ...declared).map((groups) => objectFrom(groups.flat()));
}
