// `toolNames` and `argumentNames`: a server's own names on the wire, and the specs' names everywhere else.

import { entriesOf, isObject, type Json, type JsonObject, member, objectFrom } from "../base/json/value.ts";
import type { Implementation } from "../model/implementation.ts";

type Renames = Pick<Implementation, "toolNames" | "argumentNames">;
type Rename = (name: string) => string;

// These apply to the same object as the schema that holds them.
const SAME_OBJECT = ["allOf", "anyOf", "oneOf", "not", "if", "then", "else"];
const BY_PROPERTY = ["dependentRequired", "dependentSchemas", "dependencies"];
const DEFINITION = /^#\/(\$defs|definitions)\/([^/]+)$/;

/** The `params` of a call, as this server takes them. */
export function withServerNames(params: JsonObject | undefined, renames: Renames): JsonObject | undefined {
  if (typeof params?.name !== "string") return params;
  const name = member(renames.toolNames, params.name);
  const names = member(renames.argumentNames, params.name);
  const call = name === undefined ? params : { ...params, name };
  if (!isObject(names) || !isObject(params.arguments)) return call;
  const given = entriesOf(params.arguments);
  const taken = given.map(([key]) => member(names, key));
  // An argument that happens to bear the server's name must not replace the one that is meant.
  const kept = given.filter(([key], at) => taken[at] !== undefined || !taken.includes(key));
  return { ...call, arguments: objectFrom(kept.map(([key, value]) => [String(member(names, key) ?? key), value])) };
}

/** A result of `tools/list`, with each tool and argument under the name that the specs use. */
export function withSpecNames(result: Json, { toolNames, argumentNames }: Renames): Json {
  if (!argumentNames && Object.keys(toolNames).length === 0) return result;
  if (!isObject(result) || !Array.isArray(result.tools)) return result;
  const toolInSpecs = reversed(toolNames);
  const tools = result.tools.map((tool) => {
    if (!isObject(tool) || typeof tool.name !== "string") return tool;
    const name = toolInSpecs(tool.name);
    const names = member(argumentNames, name) as Record<string, string> | undefined;
    if (!names || !isObject(tool.inputSchema)) return { ...tool, name };
    return { ...tool, name, inputSchema: renamedSchema(tool.inputSchema, reversed(names)) };
  });
  return { ...result, tools };
}

/** From the server's name to the specs'. One that bears a spec's name, while that stands for another, must not pass for it. */
function reversed(names: Record<string, string>): Rename {
  const inSpecs = new Map(Object.entries(names).map(([ours, theirs]) => [theirs, ours]));
  return (name) => inSpecs.get(name) ?? (Object.hasOwn(names, name) ? `${name} (shadowed)` : name);
}

function renamedSchema(root: JsonObject, rename: Rename): Json {
  const renamedKeys = (value: Json, inner: (child: Json) => Json): Json =>
    isObject(value) ? objectFrom(entriesOf(value).map(([key, child]) => [rename(key), inner(child)])) : value;
  const renamed = (schema: Json, followed: string[]): Json => {
    const inner = (child: Json): Json => renamed(child, followed);
    if (typeof schema === "string") return rename(schema);
    if (Array.isArray(schema)) return schema.map(inner);
    if (!isObject(schema)) return schema;
    const { $ref, ...rest } = schema;
    const [reference, group = "", name = ""] = DEFINITION.exec(typeof $ref === "string" ? $ref : "") ?? [];
    const target = member(root[group], name);
    // The definition may serve nested values too, whose names stay. So it is copied here.
    if (reference && isObject(target) && !followed.includes(reference)) {
      return renamed({ ...target, ...rest }, [...followed, reference]);
    }
    return objectFrom(
      entriesOf(schema).map(([key, value]) => {
        if (key === "properties") return [key, renamedKeys(value, (child) => child)];
        if (BY_PROPERTY.includes(key)) return [key, renamedKeys(value, inner)];
        return [key, key === "required" || SAME_OBJECT.includes(key) ? inner(value) : value];
      }),
    );
  };
  return renamed(root, []);
}
