import { parseJson } from "../../../src/base/json/parse.ts";
import { compareSurfaces } from "../../../src/compare/surface/compare.ts";

const EMPTY = { capabilities: {}, tools: [], resources: [], resourceTemplates: [], prompts: [] };

/** `surfaces` is by id, and each may name its `revision`. */
export function compare(surfaces, reference?) {
  const all = Object.entries(surfaces).map(([id, { revision, ...parts }]) => ({
    id,
    revision,
    surface: { ...EMPTY, ...parts },
  }));
  return compareSurfaces(all, reference);
}

/** The row of a tool with these input schemas, by id. A schema is JSON text where its digits matter. */
export function compareSchemas(schemas, reference?) {
  const surfaces = Object.entries(schemas).map(([id, schema]) => [
    id,
    { tools: [{ name: "t", inputSchema: typeof schema === "string" ? parseJson(schema) : schema }] },
  ]);
  return compare(Object.fromEntries(surfaces), reference)[1];
}

export function classOf(...rows) {
  if (rows.some(({ parity }) => parity === "diverge")) return "breaking";
  return rows.some(({ differences }) => differences.length > 0) ? "minor" : "cosmetic";
}

export const messages = ({ differences }) => differences.map(({ message }) => message);
export const required = (x, more = {}) => ({ type: "object", properties: { x }, required: ["x"], ...more });
export const optional = (x, more = {}) => ({ type: "object", properties: { x }, ...more });
export const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
