import { canonicalJson } from "../../../base/json/stringify.ts";
import { entriesOf, isObject, type Json, type JsonObject, member, typeOf } from "../../../base/json/value.ts";
import { type Dialect, isAtLeast } from "../../../json-schema/check/dialect.ts";
import { COSMETIC, IDLE_OPERANDS, NOTES, OPERANDS } from "./keywords.ts";
import { type Meaning, slotOf } from "./meaning.ts";
import { commonValues, type Values, valuesAmong, valuesOfTypes, withNull } from "./values.ts";

/** Adds a keyword of `schema` that needs no subschema read yet. False where it cannot be judged. */
export function takeKeyword(meaning: Meaning, keyword: string, schema: JsonObject, dialect: Dialect): boolean {
  const operand = schema[keyword] as Json;
  if (COSMETIC.has(keyword)) return true;
  if (NOTES.has(keyword)) return takeNote(meaning, keyword, operand);
  if (OPERANDS.has(keyword)) {
    if (typeOf(operand) !== OPERANDS.get(keyword)) return false;
    if (canonicalJson(operand) !== IDLE_OPERANDS.get(keyword)) meaning.constraints.set(slotOf(keyword), operand);
    return true;
  }
  const narrow = (values: Values | undefined): boolean => {
    if (values) meaning.values = commonValues(meaning.values, values);
    return values !== undefined;
  };
  const adopt = (subschema: Json, ...slot: Parameters<typeof slotOf>): boolean => {
    meaning.children.set(slotOf(...slot), subschema);
    return true;
  };
  const adoptTuple = (): boolean =>
    Array.isArray(operand) && operand.every((item, index) => adopt(item, "prefixItems", index));
  const hasOldTuples = !isAtLeast(dialect, "2020-12");
  switch (keyword) {
    case "type": {
      // OpenAPI's word for "or null", which schemars can emit. Its note keeps it apart from the real thing.
      const values = valuesOfTypes([operand].flat());
      return narrow(values && schema.nullable === true ? withNull(values, true) : values);
    }
    case "const":
      return narrow(valuesAmong([operand]));
    case "enum":
      return Array.isArray(operand) && narrow(valuesAmong(operand));
    case "required":
      if (isNames(operand)) meaning.required = new Set(operand);
      return isNames(operand);
    case "properties":
    case "patternProperties":
    case "dependentSchemas":
      return isObject(operand) && entriesOf(operand).every(([name, item]) => adopt(item, keyword, name));
    case "dependencies":
    case "dependentRequired": {
      const isOld = keyword === "dependencies";
      if (!isObject(operand) || (isOld ? isAtLeast(dialect, "2019-09") : !Object.values(operand).every(isNames)))
        return false;
      for (const [name, item] of entriesOf(operand)) {
        if (!isNames(item)) adopt(item, "dependentSchemas", name);
        else if (item.length > 0) meaning.constraints.set(slotOf("dependentRequired", name), [...new Set(item)].sort());
      }
      return true;
    }
    case "additionalProperties":
    case "propertyNames":
    case "contains":
      return adopt(operand, keyword);
    case "prefixItems":
      return adoptTuple();
    case "items":
      return Array.isArray(operand) ? hasOldTuples && adoptTuple() : adopt(operand, keyword);
    case "additionalItems":
      return hasOldTuples && (!Array.isArray(schema.items) || adopt(operand, "items"));
    default:
      return false;
  }
}

const FALSE_BY_DEFAULT = ["deprecated", "readOnly", "writeOnly", "nullable"];

function takeNote({ notes }: Meaning, keyword: string, note: Json): true {
  const saysNothing = FALSE_BY_DEFAULT.includes(keyword) ? note === false : keyword === "description" && note === "";
  // A discriminator's mapping only repeats the names of definitions.
  const kept = keyword === "discriminator" ? (member(note, "propertyName") ?? note) : note;
  if (!saysNothing) notes.set(keyword, kept);
  return true;
}

function isNames(value: Json): value is string[] {
  return Array.isArray(value) && value.every((name) => typeof name === "string");
}
