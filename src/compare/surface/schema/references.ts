import { isObject, type Json, type JsonObject } from "../../../base/json/value.ts";
import { childAt, mapSubschemas, pointerKeys } from "../../../json-schema/check/walk.ts";

// Stands for the address of a schema that gives itself none. Nothing is ever fetched.
const NOWHERE = "schema://unnamed/";

/** Finds what the `$ref` of a subschema points to, where that lies inside the root. */
export function resolverFor(root: Json): (from: JsonObject) => Json | undefined {
  const bases = new Map<JsonObject, string>();
  const named = new Map<string, Json>([[NOWHERE, root]]);
  const name = (address: string, schema: JsonObject): void => {
    if (!named.has(address)) named.set(address, schema);
  };
  const index = (schema: JsonObject, outerBase: string): Json => {
    const [base = outerBase, fragment] = addressOf(schema.$id, outerBase) ?? [];
    bases.set(schema, base);
    name(base, schema);
    for (const anchor of [fragment, schema.$anchor, schema.$dynamicAnchor]) {
      if (typeof anchor === "string" && anchor) name(`${base}#${anchor}`, schema);
    }
    return mapSubschemas(schema, (subschema) => index(subschema, base));
  };
  if (isObject(root)) index(root, NOWHERE);
  return (from) => {
    const address = addressOf(from.$ref, bases.get(from) ?? bases.get(root as JsonObject) ?? NOWHERE);
    if (!address) return undefined;
    const [base, fragment] = address;
    if (fragment && !fragment.startsWith("/")) return named.get(`${base}#${fragment}`);
    return pointerKeys(fragment).reduce(childAt, named.get(base));
  };
}

function addressOf(reference: Json | undefined, base: string): [base: string, fragment: string] | undefined {
  if (typeof reference !== "string") return undefined;
  const [document = "", ...fragment] = reference.split("#");
  try {
    return [document ? new URL(document, base).href : base, decodeURIComponent(fragment.join("#"))];
  } catch {
    return undefined;
  }
}
