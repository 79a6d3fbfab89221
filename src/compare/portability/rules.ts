// What model APIs and hosts refuse in a tool that MCP allows. Add a rule only with a source that shows the refusal,
// and list it in docs/portability.md.

import { canonicalJson, stringifyJson } from "../../base/json/stringify.ts";
import { isObject, type Json, type JsonObject, keysOf, member } from "../../base/json/value.ts";
import type { Subschema } from "../../json-schema/check/walk.ts";

export const HOSTS = {
  openai: "OpenAI",
  anthropic: "Anthropic",
  gemini: "Gemini",
  vscode: "VS Code",
  cursor: "Cursor",
} as const;

export type HostId = keyof typeof HOSTS;

/** Each function gives a spelling that is accepted if the rule is broken, and else nothing. */
export type HostRule = {
  /** To follow "refuses". */
  what: string;
  /** The date is that of the report or the commit, or else the day on which the code was read. */
  sources: Partial<Record<HostId, [url: string, date: string]>>;
} & (
  | { schema(place: Subschema): Fix }
  | { name(name: string, serverName: string): Fix }
  | { toolCount(count: number): Fix }
);

type Fix = string | false | undefined;

const github = (path: string, date: string): [string, string] => [`https://github.com/${path}`, date];
const copilotChat = (file: string): [string, string] =>
  github(`microsoft/vscode-copilot-chat/blob/31acd00a86/src/extension/${file}`, "2026-03-29");

const VSCODE_NORMALIZER = copilotChat("tools/common/toolSchemaNormalizer.ts");
const GEMINI_CONST = github("zed-industries/zed/issues/45552", "2025-12-23");

const TYPES: Json[] = ["array", "boolean", "integer", "null", "number", "object", "string"];
const COMBINATORS = ["oneOf", "anyOf", "allOf"];
const NOT_READ_BY_VSCODE = ["$defs", "prefixItems", "dependentSchemas", "unevaluatedItems", "unevaluatedProperties"];

const isRoot = ({ keys }: Subschema): boolean => keys.length === 0;
const has = (schema: JsonObject, keywords: string[]): boolean => keywords.some((key) => schema[key] !== undefined);
const isArray = ({ type = null }: JsonObject): boolean => [type].flat().includes("array");
const isReadByVsCode = ({ keywords }: Subschema): boolean => !keywords.some((key) => NOT_READ_BY_VSCODE.includes(key));
const listIn = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

const ONE_OBJECT = "one object with the properties of every branch, and the choice checked in the server";
const TYPED_ITEMS = '"items": { "type": … } with the type of its items';

function plainName(name: string, longest: number, odd = /[^\w-]/g): Fix {
  const plain = name.replace(odd, "_").slice(0, longest);
  return plain !== name && stringifyJson(plain);
}

/** The commonest ways to break the meta-schema of every dialect. */
function malformed({ type = [], required = [], properties = {} }: JsonObject): Fix {
  if (![type].flat().every((name) => TYPES.includes(name))) return `a "type" among ${TYPES.join(", ")}`;
  if (!Array.isArray(required)) return '"required" as a list of names, on the object that has the properties';
  const isSchema = (value: Json): boolean => isObject(value) || typeof value === "boolean";
  if (!isObject(properties) || !Object.values(properties).every(isSchema)) return 'a schema for each of "properties"';
  return new Set(required).size < required.length && '"required" with each name once';
}

export const HOST_RULES: HostRule[] = [
  {
    what: "oneOf, anyOf or allOf at the root",
    sources: {
      openai: github("langchain-ai/langchainjs/issues/9804", "2026-01-14"),
      anthropic: github("makenotion/notion-mcp-server/issues/340", "2026-08-05"),
    },
    schema: (place) => isRoot(place) && has(place.schema, COMBINATORS) && ONE_OBJECT,
  },
  {
    what: "enum or not at the root",
    sources: { openai: github("langchain-ai/langchainjs/issues/9804", "2026-01-14") },
    schema: (place) => isRoot(place) && has(place.schema, ["enum", "not"]) && "the condition checked in the server",
  },
  {
    what: "a root without properties",
    sources: { openai: github("containers/kubernetes-mcp-server/issues/717", "2026-02-02") },
    schema: (place) => isRoot(place) && !has(place.schema, ["properties", ...COMBINATORS]) && '"properties": {}',
  },
  {
    what: "an array without items",
    sources: {
      openai: github("digitalocean-labs/mcp-digitalocean/issues/258", "2026-02-02"),
      gemini: github("pixelsock/directus-mcp/issues/12", "2026-03-04"),
    },
    schema: ({ schema }) => isArray(schema) && schema.items === undefined && TYPED_ITEMS,
  },
  {
    what: "an array without items",
    sources: { vscode: VSCODE_NORMALIZER },
    schema: (place) => isReadByVsCode(place) && place.schema.type === "array" && !place.schema.items && TYPED_ITEMS,
  },
  {
    what: "a keyword of the wrong shape",
    sources: {
      anthropic: github("hyperdxio/hyperdx/pull/2925", "2026-08-17"),
      vscode: VSCODE_NORMALIZER,
    },
    schema: (place) => isReadByVsCode(place) && malformed(place.schema),
  },
  {
    what: "an enum that is empty or repeats a value",
    sources: { vscode: VSCODE_NORMALIZER },
    schema(place) {
      const values = place.schema.enum;
      if (!isReadByVsCode(place) || !Array.isArray(values)) return false;
      if (values.length === 0) return '"not": {}';
      const once = new Set(values.map(canonicalJson));
      return once.size < values.length && `"enum": [${[...once].join(",")}]`;
    },
  },
  {
    what: "a list of schemas as items",
    sources: { anthropic: github("hyperdxio/hyperdx/pull/2925", "2026-08-17") },
    schema: ({ schema }) =>
      Array.isArray(schema.items) && '"prefixItems" for the list, or one schema as "items" with minItems and maxItems',
  },
  {
    what: "true or false as exclusiveMinimum or exclusiveMaximum",
    sources: { anthropic: github("Dokploy/mcp/issues/74", "2026-08-16") },
    schema: ({ schema }) =>
      [schema.exclusiveMinimum, schema.exclusiveMaximum].some((bound) => typeof bound === "boolean") &&
      'the bound itself, as in "exclusiveMinimum": 0',
  },
  {
    what: "an argument whose name is not 1 to 64 letters, digits, _, . and -",
    sources: { anthropic: github("freee/freee-mcp/issues/15", "2025-07-12") },
    schema({ keys, keywords }) {
      const isArgument = keywords.length === 1 && keywords[0] === "properties";
      return isArgument && plainName(String(keys[1]), 64, /[^\w.-]|^$/g);
    },
  },
  {
    what: "a list of types",
    sources: { gemini: github("zed-industries/zed/issues/44875", "2026-02-14") },
    schema({ schema: { type } }) {
      const branch = (name: Json): string => `{"type":${stringifyJson(name)}${name === "array" ? ',"items":…' : ""}}`;
      return Array.isArray(type) && `"anyOf": [${type.map(branch).join(",")}]`;
    },
  },
  {
    what: "const",
    sources: { gemini: GEMINI_CONST },
    schema({ schema: { const: value } }) {
      if (value === undefined) return false;
      return typeof value === "string" ? `"enum": ${stringifyJson([value])}` : "its type, and the value in words";
    },
  },
  {
    what: "additionalProperties",
    sources: { gemini: github("promptfoo/promptfoo/issues/6902", "2026-01-01") },
    schema({ schema: { additionalProperties: others } }) {
      if (others === undefined) return false;
      const allowsAll = others === true || (isObject(others) && keysOf(others).length === 0);
      return allowsAll ? "the schema without it" : "the schema without it, and other keys checked in the server";
    },
  },
  {
    what: "exclusiveMinimum or exclusiveMaximum",
    sources: { gemini: github("hideya/langchain-mcp-tools-ts/issues/36", "2025-06-17") },
    schema: ({ schema }) =>
      has(schema, ["exclusiveMinimum", "exclusiveMaximum"]) && '"minimum" or "maximum", moved by 1 for an integer',
  },
  {
    what: "a number, true or false in an enum",
    sources: { gemini: github("router-for-me/CLIProxyAPI/issues/1075", "2026-01-17") },
    schema: ({ schema }) =>
      listIn(schema.enum).some((value) => value !== null && typeof value !== "string") &&
      '"minimum" and "maximum", or the values in words',
  },
  {
    what: "an empty string in an enum",
    sources: { gemini: github("sbroenne/mcp-server-excel/issues/607", "2026-04-24") },
    schema: ({ schema }) => listIn(schema.enum).includes("") && "the enum without it, and the argument optional",
  },
  {
    what: "a required argument that is not among the properties",
    sources: { gemini: github("google-gemini/gemini-cli/issues/1458", "2025-06-25") },
    schema(place) {
      const { required, properties } = place.schema;
      const lacking = listIn(required).find((name) => member(properties, String(name)) === undefined);
      return isRoot(place) && lacking !== undefined && `${stringifyJson(lacking)} among "properties"`;
    },
  },
  {
    what: "a tool's name that is not 1 to 64 letters, digits, _ and -",
    sources: {
      openai: github(
        "openai/openai-python/blob/9c23e2dda7/src/openai/types/shared/function_definition.py",
        "2026-12-25",
      ),
    },
    name: (name) => plainName(name, 64),
  },
  {
    what: "a tool's name that is not 1 to 128 letters, digits, _ and -",
    sources: { anthropic: github("craft-ai-agents/craft-agents-oss/issues/498", "2026-03-31") },
    name: (name) => plainName(name, 128),
  },
  {
    what: "a tool's name that is not a letter or _, then up to 127 letters, digits, _, ., : and -",
    sources: { gemini: github("googleapis/python-genai/blob/66807187f2/google/genai/types.py", "2026-08-21") },
    name: (name) => plainName(name, 128, /[^\w.:-]|^(?=[\d.:-])/g),
  },
  {
    what: "a dot in a tool's name",
    sources: { cursor: github("webstudio-is/webstudio/issues/5960", "2026-07-30") },
    name: (name) => plainName(name, name.length, /\./g),
  },
  {
    what: "names of server and tool that have 60 characters or more together",
    sources: { cursor: github("ComposioHQ/composio/issues/2788", "2026-02-27") },
    name: (name, serverName) =>
      serverName.length + name.length >= 60 &&
      `a name of at most ${59 - serverName.length} characters, for a server that is called ${serverName}`,
  },
  {
    what: "more than 128 tools in one request",
    sources: { vscode: copilotChat("conversation/vscode-node/languageModelAccess.ts") },
    toolCount: (count) => count > 128 && "fewer tools, or a setting of the server's that chooses among them",
  },
];
