import type { Json } from "../../base/json/value.ts";
import {
  type Fields,
  integer,
  isWhole,
  literal,
  must,
  object,
  type ShapeProblem,
  shapeProblemsOf,
  string,
} from "./rule.ts";

const common: Fields = {
  taskId: string,
  status: literal("working", "input_required", "completed", "failed", "cancelled"),
  "statusMessage?": string,
  createdAt: string,
  lastUpdatedAt: string,
};
const lifetime = must("an integer or null", (value) => value === null || isWhole(value));

/** Of the revisions, only 2025-11-25 has tasks. */
export const taskFields: Fields = { ...common, ttl: lifetime, "pollInterval?": integer };

/** How a result of the type `task` breaks the Tasks extension. */
export function taskHandleProblems(result: Json): ShapeProblem[] {
  return shapeProblemsOf(object({ ...common, ttlMs: lifetime, "pollIntervalMs?": integer }), result);
}
