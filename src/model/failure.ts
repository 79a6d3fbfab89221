import type { CellResult, Failure } from "./result.ts";

export function failureOf({ status, reason, message, steps }: CellResult): Failure {
  return { status, reason, message, steps };
}
