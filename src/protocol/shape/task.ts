import { type Fields, integer, isWhole, literal, must, string } from "./rule.ts";

/** Only 2025-11-25 has tasks. */
export const taskFields: Fields = {
  taskId: string,
  status: literal("working", "input_required", "completed", "failed", "cancelled"),
  "statusMessage?": string,
  createdAt: string,
  lastUpdatedAt: string,
  ttl: must("an integer or null", (value) => value === null || isWhole(value)),
  "pollInterval?": integer,
};
