// Reads a JSON Schema's dialect and references, for all that checks, compares or makes values from one.
import { attempt } from "../base/attempt.ts";
import { isObject, type Json, type JsonObject } from "../base/json/value.ts";
import { type Dialect, dialectOf, upgradeDraft4 } from "./check/dialect.ts";
import { childAt, mapSchemas, mapSubschemas, pointerKeys } from "./check/walk.ts";

export interface SchemaDocument {
  /** Draft-04 is respelled as later drafts have it. */
  root: Json;
  /** Undefined where `$schema` names one that is not known here. */
  dialect: Dialect | undefined;
  /** What the reference of one of the root's subschemas points to, where that lies inside the root. */
  resolve(from: JsonObject): Json | undefined;
}

// Stands for the address of a schema that gives itself none. Nothing is ever fetched.
const NOWHERE = "schema://unnamed/";

export function readDocument(schema: Json): SchemaDocument {
  const dialect = dialectOf(schema);
  const root = dialect === "draft-04" ? mapSchemas(schema, upgradeDraft4) : schema;
  return { root, dialect, resolve: resolverFor(root) };
}

export function refOf(schema: JsonObject): Json | undefined {
  return schema.$ref ?? schema.$dynamicRef ?? schema.$recursiveRef;
}

function resolverFor(root: Json): SchemaDocument["resolve"] {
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
    const address = addressOf(refOf(from), bases.get(from) ?? bases.get(root as JsonObject) ?? NOWHERE);
    if (!address) return undefined;
    const [base, fragment] = address;
    if (fragment && !fragment.startsWith("/")) return named.get(`${base}#${fragment}`);
    return pointerKeys(fragment).reduce(childAt, named.get(base));
  };
}

function addressOf(reference: Json | undefined, base: string): [base: string, fragment: string] | undefined {
  if (typeof reference !== "string") return undefined;
  const [document = "", ...fragment] = reference.split("#");
  return attempt(() => [document ? new URL(document, base).href : base, decodeURIComponent(fragment.join("#"))]);
}
