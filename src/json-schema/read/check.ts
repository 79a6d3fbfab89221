import { attempt } from "../../base/attempt.ts";
import { type Json, omit } from "../../base/json/value.ts";
import { patternOf, TimeLimitError } from "../../base/text/pattern.ts";
import type { Limits } from "../../model/limits.ts";
import { compileSchema } from "../check/validate.ts";
import { mapSchemas } from "../check/walk.ts";
import { readDocument } from "../document.ts";

export type Predicate = (value: Json) => boolean;

/** Rejects where the schema is invalid. */
export async function checkFor(schema: Json, limits: Pick<Limits, "checkMs">): Promise<Predicate> {
  const problemsOf = await compileSchema(schema, limits);
  return (value) => {
    try {
      return problemsOf(value).length === 0;
    } catch (error) {
      if (error instanceof TimeLimitError) return false;
      throw error;
    }
  };
}

/** The schema without the parts that no validator here could read, so that they cost only their own arguments. */
export function readablePart(written: Json): Json {
  const { root, resolve } = readDocument(written);
  return mapSchemas(root, (schema) => {
    const isDangling = typeof schema.$ref === "string" && resolve(schema) === undefined;
    const isForeign = typeof schema.pattern === "string" && !compiles(schema.pattern);
    return omit(schema, ...(isDangling ? ["$ref"] : []), ...(isForeign ? ["pattern"] : []));
  });
}

function compiles(pattern: string): boolean {
  return attempt(() => patternOf(pattern)) !== undefined;
}
