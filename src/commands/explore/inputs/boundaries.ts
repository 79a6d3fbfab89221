import { isObject, type Json, type JsonObject, member } from "../../../base/json/value.ts";
import type { Form, Shape } from "../../../json-schema/read/form.ts";
import { edgesOf, interleave, mapped, withMember } from "../../../json-schema/values/edges.ts";
import { isTwin, ordinary, ordinaryOf, ordinaryScalars } from "../../../json-schema/values/ordinary.ts";
import { RICH_PATHS } from "../../../json-schema/values/places.ts";

const EDGES_PER_ARGUMENT = 9;

export function* take<T>(values: Iterable<T>, count: number): Generator<T> {
  let left = count;
  if (left <= 0) return;
  for (const value of values) {
    yield value;
    if (--left === 0) return;
  }
}

/** Ordinary arguments, then each argument at each of its edges: alone, in every mode, and together with its twins. */
export function boundariesOf({ forms }: Shape): Iterable<Json> {
  return interleave(forms.map(boundariesOfForm));
}

function* boundariesOfForm(form: Form): Generator<Json> {
  const base = ordinaryOf(form);
  if (!isObject(base)) return;
  const edgesFrom = (start: JsonObject): Iterable<Json> => edgesOf({ forms: [form] }, start, []);
  const settings = [...modesOf(form, base), withEverything(form, base)];
  const crossed = settings.map((start) => take(edgesFrom(start), EDGES_PER_ARGUMENT * form.properties.size));
  const inModes = interleave(crossed);
  // One iterator in several seats gets several turns.
  const seats = Array.from({ length: Math.min(settings.length, 3) }, () => inModes);
  yield* interleave([edgesFrom(base), ...seats, twinned(form, base)]);
}

/** The base with each other member of each enum, each flag turned, and each rich path. A mode often has code of its own. */
function modesOf({ properties }: Form, base: JsonObject): JsonObject[] {
  return [...properties].flatMap(([name, { forms }]) =>
    forms
      .flatMap(settingsOf)
      .filter((value) => value !== null && value !== member(base, name))
      .map((value) => withMember(base, name, value)),
  );
}

function settingsOf(form: Form): Json[] {
  if (form.members) return ordinaryScalars(form);
  if (form.role === "path") return RICH_PATHS;
  return form.type === "boolean" ? [!form.suggestions.at(-1)] : [];
}

function withEverything({ properties }: Form, base: JsonObject): JsonObject {
  return [...properties].reduce((all, [name, shape]) => {
    const value = member(all, name) ?? ordinary(shape, 1, 1);
    return value === undefined ? all : withMember(all, name, value);
  }, base);
}

/** The same edge in all arguments of one type, as in a sum that overflows or a needle that is its haystack. */
function twinned({ properties }: Form, base: JsonObject): Iterable<Json> {
  const all = [...properties];
  return interleave(
    all.flatMap(([name, shape]) => {
      const twins = all.filter(([, other]) => isTwin(shape, other)).map(([other]) => other);
      if (twins.length < 2 || twins[0] !== name) return [];
      const inAll = (value: Json): Json => twins.reduce((sum, twin) => withMember(sum, twin, value), base);
      return [take(mapped(edgesOf(shape, undefined, [], 1), inAll), 3 * EDGES_PER_ARGUMENT)];
    }),
  );
}
