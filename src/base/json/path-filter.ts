import { compareNumbers } from "./decimal.ts";
import { type Condition, dotted, type Filter, type Operand, type Operator, type Segment } from "./path-syntax.ts";
import { jsonEquals } from "./stringify.ts";
import { isNumber, isObject, type Json, keysOf } from "./value.ts";

/** Gives what a path from `@` matches. */
type Query = (segments: Segment[]) => Json[];

/** Whether a filter selects the value that `query` looks into. */
export function passes(filter: Filter, query: Query): boolean {
  if (filter.kind === "condition") return holds(filter.condition, query);
  const [found] = query(filter.keys.map((key) => ({ selector: dotted(key), anyDepth: false })));
  return jsonEquals(found, filter.value) !== filter.negated;
}

function holds(condition: Condition, query: Query): boolean {
  switch (condition.kind) {
    case "or":
      return condition.parts.some((part) => holds(part, query));
    case "and":
      return condition.parts.every((part) => holds(part, query));
    case "not":
      return !holds(condition.part, query);
    case "exists":
      return query(condition.segments).length > 0;
    case "comparison":
      return COMPARISONS[condition.operator](evaluate(condition.left, query), evaluate(condition.right, query));
  }
}

/** Undefined is the RFC's "Nothing", which equals only itself. */
function evaluate(operand: Operand, query: Query): Json | undefined {
  if (operand.kind === "literal") return operand.value;
  if (operand.kind === "length") return lengthOf(evaluate(operand.of, query));
  const matches = query(operand.segments);
  if (operand.kind === "count") return matches.length;
  return matches.length === 1 ? matches[0] : undefined;
}

function lengthOf(value: Json | undefined): number | undefined {
  if (typeof value === "string") return [...value].length;
  if (Array.isArray(value)) return value.length;
  return isObject(value) ? keysOf(value).length : undefined;
}

const COMPARISONS: Record<Operator, (a: Json | undefined, b: Json | undefined) => boolean> = {
  "==": (a, b) => jsonEquals(a, b),
  "!=": (a, b) => !jsonEquals(a, b),
  "<": (a, b) => isLess(a, b),
  ">": (a, b) => isLess(b, a),
  "<=": (a, b) => isLess(a, b) || jsonEquals(a, b),
  ">=": (a, b) => isLess(b, a) || jsonEquals(a, b),
};

function isLess(a: Json | undefined, b: Json | undefined): boolean {
  if (isNumber(a) && isNumber(b)) return compareNumbers(a, b) < 0;
  if (typeof a !== "string" || typeof b !== "string") return false;
  // By code point: JavaScript's `<` goes by UTF-16 unit, which puts an emoji before U+FFFD.
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) < (b.codePointAt(at) ?? -1);
}
