import { toDouble } from "../../base/json/number.ts";
import { isNumber, type Json, type JsonObject, member, objectFrom } from "../../base/json/value.ts";
import { childAt, pointerKeys } from "../check/walk.ts";

export const EXAMPLE_TEXT = "mcp-rigor";

// More than one, so that a tool that counts has progress to report.
const EXAMPLE_NUMBER = 2;
const MOST_VALUES = 200;

export function requiredOf(schema: Json | undefined): string[] {
  const required = member(schema, "required");
  return Array.isArray(required) ? required.filter((name) => typeof name === "string") : [];
}

/** Small arguments for a tool: the required ones alone. The server may still refuse them, and that is no fault. */
export function exampleArguments(root: Json | undefined): JsonObject {
  let values = 0;
  const objectOf = (schema: Json | undefined): JsonObject =>
    objectFrom(requiredOf(schema).map((name) => [name, example(member(member(schema, "properties"), name))]));

  function example(schema: Json | undefined): Json {
    if (++values > MOST_VALUES) return null;
    const at = (keyword: string): Json | undefined => member(schema, keyword);
    const given = at("const") ?? at("default") ?? first(at("examples")) ?? first(at("enum"));
    if (given !== undefined) return given;
    const reference = at("$ref");
    if (typeof reference === "string" && reference.startsWith("#/")) {
      return example(pointerKeys(reference.slice(1)).reduce(childAt, root));
    }
    const type = first(at("type")) ?? at("type");
    const branch = first(at("anyOf") ?? at("oneOf") ?? at("allOf"));
    if (type === undefined && branch !== undefined) return example(branch);
    if (type === "object") return objectOf(schema);
    if (type === "array") return [example(at("items"))];
    if (type === "boolean") return false;
    if (type !== "number" && type !== "integer") return EXAMPLE_TEXT;
    const [least, most] = [at("minimum"), at("maximum")].map((bound) =>
      isNumber(bound) ? toDouble(bound) : undefined,
    );
    const number = Math.min(Math.max(EXAMPLE_NUMBER, least ?? EXAMPLE_NUMBER), most ?? Number.MAX_SAFE_INTEGER);
    return Number.isFinite(number) ? number : EXAMPLE_NUMBER;
  }

  return objectOf(root);
}

function first(list: Json | undefined): Json | undefined {
  return Array.isArray(list) ? list[0] : undefined;
}
