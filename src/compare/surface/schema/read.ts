import { canonicalJson } from "../../../base/json/stringify.ts";
import { isObject, type Json, type JsonObject, keysOf, member } from "../../../base/json/value.ts";
import { DEFAULT_DIALECT, type Dialect, isAtLeast, laterKeywords } from "../../../json-schema/check/dialect.ts";
import { readDocument } from "../../../json-schema/document.ts";
import { budgetOf, TooComplexError } from "./budget.ts";
import { takeKeyword } from "./keyword.ts";
import { CHOICES, COSMETIC, NOTES, SPELLING_SENSITIVE } from "./keywords.ts";
import { allowsAnything, intersect, type Meaning, meaningOf, pruned } from "./meaning.ts";
import { areDisjoint, unite } from "./union.ts";
import { NO_VALUES, withNull } from "./values.ts";

const MOST_STEPS = 500_000;
const DEEPEST_CHAIN = 200;
const CONDITIONS = ["not", "if", "then", "else"];

/** Reads the subschemas of one schema in its own dialect, each once. */
export class SchemaReader {
  readonly root: Json;
  /** False once something was met whose meaning may lie in how the whole schema is spelled. */
  understoodAll: boolean;
  readonly #dialect: Dialect;
  readonly #foreign: string[];
  readonly #resolve: (from: JsonObject) => Json | undefined;
  readonly #meanings = new Map<Json, Meaning>();
  readonly #open = new Set<Json>();
  readonly #spend = budgetOf(MOST_STEPS);

  constructor(schema: Json) {
    const { root, dialect, resolve } = readDocument(schema);
    this.understoodAll = dialect !== undefined;
    this.#dialect = dialect ?? DEFAULT_DIALECT;
    this.#foreign = laterKeywords(this.#dialect);
    this.root = root;
    this.#resolve = resolve;
  }

  read(schema: Json): Meaning {
    let meaning = this.#meanings.get(schema);
    if (meaning) return meaning;
    // A loop that passes through no property or item has no meaning.
    if (this.#open.has(schema) || this.#open.size > DEEPEST_CHAIN) throw new TooComplexError();
    this.#open.add(schema);
    if (isObject(schema)) meaning = this.#readObject(schema);
    else if (typeof schema === "boolean") meaning = schema ? meaningOf() : meaningOf(NO_VALUES);
    else meaning = this.#outOfReach("(not a schema)", schema);
    this.#open.delete(schema);
    this.#meanings.set(schema, meaning);
    return meaning;
  }

  #readObject(schema: JsonObject): Meaning {
    const own = meaningOf();
    const applied: Meaning[] = [];
    // Before 2019-09 nothing beside a `$ref` refuses a value, but a model still reads the notes there.
    const refAlone = typeof schema.$ref === "string" && !isAtLeast(this.#dialect, "2019-09");
    for (const keyword of keysOf(schema).toSorted()) {
      const operand = schema[keyword] as Json;
      if (refAlone && keyword !== "$ref" && !NOTES.has(keyword) && !COSMETIC.has(keyword)) continue;
      if (this.#foreign.includes(keyword)) this.#keepWritten(own, `${keyword} (not in ${this.#dialect})`, operand);
      else if (keyword === "$ref") applied.push(this.#target(schema));
      else if (CONDITIONS.includes(keyword)) own.parts.set(keyword, [this.read(operand)]);
      else if (CHOICES.includes(keyword) && Array.isArray(operand) && operand.length > 0) {
        for (const part of this.#combine(
          keyword,
          operand.map((choice) => this.read(choice)),
        ))
          applied.push(part);
      } else if (!takeKeyword(own, keyword, schema, this.#dialect)) this.#keepWritten(own, keyword, operand);
    }
    return applied.reduce(
      (outer, inner) => {
        this.#spend(sizeOf(outer) + sizeOf(inner));
        return intersect(outer, inner);
      },
      pruned(withConditionsSettled(own)),
    );
  }

  #target(schema: JsonObject): Meaning {
    const target = this.#resolve(schema);
    return target === undefined ? this.#outOfReach("$ref", schema.$ref as Json) : this.read(target);
  }

  #combine(keyword: string, choices: Meaning[]): Meaning[] {
    this.#spend(choices.reduce((size, choice) => size + sizeOf(choice), 0));
    if (keyword === "allOf") return choices;
    if (keyword === "anyOf" || areDisjoint(choices, (schema) => this.#membersAt(schema))) return [unite(choices)];
    const opaque = choices.some((choice) => choice.opaque);
    const takesNull = opaque || choices.filter(({ values }) => values.has("null")).length === 1;
    const values = withNull(unite(choices).values, takesNull);
    return [{ ...meaningOf(values), parts: new Map([[keyword, choices]]), opaque }];
  }

  /** Looks only for `const` and `enum`: reading the whole of a property could lead back to the schema being read. */
  #membersAt(schema: Json | undefined, depth = 0): string[] | undefined {
    if (!isObject(schema) || depth > DEEPEST_CHAIN) return undefined;
    if (schema.$ref !== undefined) return this.#membersAt(this.#resolve(schema), depth + 1);
    const constant = this.#foreign.includes("const") ? undefined : member(schema, "const");
    const members = constant === undefined ? schema.enum : [constant];
    return Array.isArray(members) ? members.map(canonicalJson) : undefined;
  }

  #outOfReach(keyword: string, operand: Json): Meaning {
    // What a relative address means depends on the `$id`s around it.
    if (keyword === "$ref" && !/^(#|[a-z][\w+.-]*:)/i.test(String(operand))) this.understoodAll = false;
    return { ...meaningOf(), written: new Map([[keyword, operand]]), opaque: true };
  }

  #keepWritten(meaning: Meaning, keyword: string, operand: Json): void {
    meaning.written.set(keyword, operand);
    if (SPELLING_SENSITIVE.has(keyword) || canonicalJson(operand).includes('"$ref":')) this.understoodAll = false;
  }
}

function sizeOf({ values, children, required, parts }: Meaning): number {
  const members = [...values.values()].reduce((sum, range) => sum + (typeof range === "string" ? 0 : range.size), 0);
  return [...parts.values()].reduce((sum, list) => sum + list.length, 1 + members + children.size + required.size);
}

/** Works out what `not` and `if` do to null, which `values` alone must say. */
function withConditionsSettled(meaning: Meaning): Meaning {
  const { parts } = meaning;
  if (parts.size === 0) return meaning;
  if ([...parts.values()].flat().some(({ opaque }) => opaque)) return { ...meaning, opaque: true };
  const [refused] = parts.get("not") ?? [];
  if (refused && allowsAnything(refused)) return { ...meaningOf(NO_VALUES), notes: meaning.notes };
  const takesNull = (keyword: string): boolean | undefined => parts.get(keyword)?.[0]?.values.has("null");
  const branch = parts.has("if") ? takesNull(takesNull("if") ? "then" : "else") : true;
  return takesNull("not") || branch === false ? { ...meaning, values: withNull(meaning.values, false) } : meaning;
}
