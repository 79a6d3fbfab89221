import type { Ajv, Options } from "ajv";
import { canonicalJson } from "../../base/json/stringify.ts";
import { type Json, type JsonObject, member, omit } from "../../base/json/value.ts";
import { regExpOf } from "../../base/text/pattern.ts";
import { type Dialect, isAtLeast, laterKeywords, upgradeDraft4 } from "./dialect.ts";
import { useExactNumbers } from "./exact.ts";
import { mapSchemas } from "./walk.ts";

// With no timer of its own: one timer covers a whole check, however many strings it reads.
const regExp = (source: string): RegExp => regExpOf(source);
regExp.code = "regExp";

const OPTIONS: Options = {
  strict: false,
  logger: false,
  allErrors: true,
  ownProperties: true,
  inlineRefs: false,
  validateFormats: false,
  validateSchema: false,
  code: { regExp, optimize: false },
};

async function classFor(dialect: Dialect): Promise<new (options: Options) => Ajv> {
  if (dialect === "2020-12") return (await import("ajv/dist/2020.js")).Ajv2020;
  if (dialect === "2019-09") return (await import("ajv/dist/2019.js")).Ajv2019;
  return (await import("ajv")).Ajv;
}

/** Each schema gets an engine of its own, so that no `$id` of one can meet another's. It never fetches anything. */
export async function newEngine(dialect: Dialect): Promise<Ajv> {
  const Engine = await classFor(dialect);
  const ajv = new Engine({ ...OPTIONS, ignoreKeywordsWithRef: !isAtLeast(dialect, "2019-09") });
  useExactNumbers(ajv);
  ajv.removeKeyword("id");
  return ajv;
}

/** The schema without what Ajv would read otherwise than the dialect does. */
export function prepare(schema: Json, dialect: Dialect): Json {
  const ignored = ["$schema", "$async", "nullable", ...laterKeywords(dialect)];
  const uses = new Map<string, number>();
  return mapSchemas(schema, (written): JsonObject => {
    let part = omit(dialect === "draft-04" ? upgradeDraft4(written) : written, ...ignored);
    if (typeof part.$ref === "string" && !isAtLeast(dialect, "2019-09")) part = omit(part, "type");
    if (dialect !== "draft-04") part = withStrictEnum(part);
    if (dialect === "2020-12") part = withStaticReference(part, schema);
    if (typeof part.$id !== "string") return part;
    // Some generators repeat a subschema together with its `$id`.
    const earlier = uses.get(part.$id) ?? 0;
    uses.set(part.$id, earlier + 1);
    return earlier === 0 ? part : { ...part, $id: `${part.$id.replace(/#$/, "")}-copy-${earlier}` };
  });
}

/** From draft-06 on, a repeated or empty `enum` breaks only a SHOULD. Ajv's copy of the meta-schema refuses both. */
function withStrictEnum(part: JsonObject): JsonObject {
  if (!Array.isArray(part.enum)) return part;
  const { allOf = [] } = part;
  if (part.enum.length === 0 && Array.isArray(allOf)) return { ...omit(part, "enum"), allOf: [...allOf, false] };
  return { ...part, enum: [...new Map(part.enum.map((value) => [canonicalJson(value), value])).values()] };
}

/** A `$dynamicRef` with one possible target is a `$ref`. Ajv would refuse it, or take it to mean the root. */
function withStaticReference(part: JsonObject, root: Json): JsonObject {
  if (typeof part.$dynamicRef !== "string" || part.$ref !== undefined) return part;
  const anchor = part.$dynamicRef.replace(/^.*#/, "");
  const targets = canonicalJson(root).split(`"$dynamicAnchor":${JSON.stringify(anchor)}`).length - 1;
  if (targets > 1 || member(root, "$dynamicAnchor") === anchor) return part;
  return { ...omit(part, "$dynamicRef"), $ref: part.$dynamicRef };
}
