import type { Json } from "../../base/json/value.ts";
import { integer, object, type ShapeProblem, shapeProblemsOf, string } from "./rule.ts";

export const errorObject = object({ code: integer, message: string });

/** What is wrong with the `error` of a response. Paths start at `error`, as they do in differences. */
export function errorProblems(error: Json): ShapeProblem[] {
  return shapeProblemsOf(errorObject, error, "error");
}
