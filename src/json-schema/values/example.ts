import { expandJson } from "../../base/json/placeholders.ts";
import { isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { readShape } from "../read/read.ts";
import { ordinary } from "./ordinary.ts";

/**
 * The first arguments that `explore` would send to a tool, as a spec writes them: a path begins with `${sandbox}`.
 * The server may still refuse them, and that is no fault.
 */
export function exampleArguments(inputSchema: Json | undefined): JsonObject {
  const value = ordinary(readShape(inputSchema ?? {}));
  return isObject(value) ? value : {};
}

/** The same as they go on the wire. */
export function exampleArgumentsIn(sandbox: string, inputSchema: Json | undefined): JsonObject {
  return expandJson(exampleArguments(inputSchema), (name) =>
    name === "sandbox" ? sandbox : `\${${name}}`,
  ) as JsonObject;
}
