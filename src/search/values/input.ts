import type { PathKey } from "../../base/json/path.ts";
import { withValueAt } from "../../base/json/places.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import type { Case } from "../../model/case.ts";

/** One change that makes valid arguments break the schema, or something wrong with the call round them. */
export interface Breach {
  /** Empty where the arguments are left as they are. */
  at: PathKey[];
  /** Such as `missing` or `string for integer`. */
  kind: string;
  /** Absent where the member is taken away. */
  value?: Json;
}

/** What one call is given. Its texts are as a spec would write them, with placeholders. */
export interface Input extends Pick<Case, "files" | "fixture" | "compare"> {
  /** Valid, and kept apart from the breach so that shrinking cannot add a second one. */
  arguments: JsonObject;
  breach?: Breach;
  /** The request has no `arguments` key at all. */
  omitsArguments?: true;
}

/** Whether its arguments are valid, and something around the call is wrong on purpose. */
export function isWrongOutsideArguments({ breach }: Input): boolean {
  return breach?.at.length === 0;
}

/** The arguments that go on the wire. Undefined where the breach has no place in them. */
export function sentArguments({ arguments: valid, breach }: Input): JsonObject | undefined {
  return breach?.at.length ? (withValueAt(valid, breach.at, breach.value) as JsonObject | undefined) : valid;
}

const fileTexts = new WeakMap<object, string>();

/** Equal for inputs that a server cannot tell apart. */
export function keyOfInput(input: Input): string {
  const { files, fixture = "" } = input;
  if (files && !fileTexts.has(files)) fileTexts.set(files, JSON.stringify(files));
  return stringifyJson(sentArguments(input)) + (files ? fileTexts.get(files) : "") + fixture;
}
