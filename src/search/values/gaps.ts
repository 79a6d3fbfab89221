import { take } from "../../base/iterate.ts";
import { formatPath, type PathKey } from "../../base/json/path.ts";
import { isObject, type Json, member, withMember } from "../../base/json/value.ts";
import type { Shape } from "../../json-schema/read/form.ts";
import { edgesOf } from "../../json-schema/values/edges.ts";
import { DEEPEST, ordinary } from "../../json-schema/values/ordinary.ts";
import type { Space } from "./space.ts";

const TRIES = 200;

/** The places of a tool's input for which no valid value can be made. `sent` are the valid arguments that were. */
export function unfilledPlacesOf(space: Space, sent: readonly Json[]): string[] {
  const gaps = new Set<string>();
  const visit = (shape: Shape, keys: PathKey[]): void => {
    const before = gaps.size;
    for (const form of keys.length < DEEPEST ? shape.forms : []) {
      for (const [name, child] of form.properties) visit(child, [...keys, name]);
      if (form.type === "array" && form.max > form.prefix.length) visit(form.rest, [...keys, 0]);
    }
    if (gaps.size === before && ordinary(shape) === undefined) gaps.add(formatPath("$", keys));
  };
  visit(space.shape, []);

  // What the forms allow, a keyword such as `not` may still refuse.
  const [base] = sent;
  for (const [name, shape] of space.shape.forms.flatMap((form) => [...form.properties])) {
    if (!isObject(base) || sent.some((value) => member(value, name) !== undefined)) continue;
    const values = [...take(edgesOf(shape, undefined, []), TRIES)];
    const path = formatPath("$", [name]);
    const isNamed = [...gaps].some((gap) => gap.startsWith(path));
    if (!isNamed && !values.some((value) => space.admits({ arguments: withMember(base, name, value) }))) gaps.add(path);
  }
  const isUsed = (path: string): boolean =>
    sent.some((value) => isObject(value) && Object.keys(value).some((name) => formatPath("$", [name]) === path));
  const left = [...gaps].filter((path) => !isUsed(path));
  return sent.length === 0 && left.length === 0 ? ["$"] : left;
}
