import type { ValidateFunction } from "ajv";
import { canonicalJson, stringifyJson } from "../../base/json/stringify.ts";
import { isObject, type Json, member } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import { TimeLimitError, withTimeLimit } from "../../base/text/pattern.ts";
import { messageOf } from "../../base/text/words.ts";
import type { Limits } from "../../model/limits.ts";
import { readDocument } from "../document.ts";
import { DIALECTS, type Dialect, dialectOf } from "./dialect.ts";
import { newEngine, prepare } from "./engine.ts";
import { schemaForAjv, valueForAjv } from "./exact.ts";
import { sentencesOf } from "./sentences.ts";
import { subschemasOf } from "./walk.ts";

/** `ifUncheckable` gives the problems of a value on which the validator itself fails. */
export type SchemaChecker = (value: Json, ifUncheckable?: (why: string) => string[]) => string[];

/** Why a schema cannot be used. */
export interface Unusable {
  /** Only `invalid` is known to break a rule. `remote` refers to another document, and `unsupported` is beyond Ajv. */
  kind: "invalid" | "remote" | "unsupported";
  problems: string[];
}

type Compiled = { validate: ValidateFunction; mayRunLong: boolean } | Unusable;

/** Rejects where the schema is invalid or cannot be used. The checker throws `TimeLimitError` past `limits.checkMs`. */
export async function compileSchema(schema: Json, limits: Pick<Limits, "checkMs">): Promise<SchemaChecker> {
  const compiled = await compileOnce(schema);
  if ("problems" in compiled) throw new Error(`The schema cannot be used: ${compiled.problems.join("; ")}.`);
  const { validate, mayRunLong } = compiled;
  return (value, ifUncheckable = (why) => [`$ cannot be checked: ${why}`]) => {
    const data = valueForAjv(value);
    const run = (): boolean => validate(...data);
    try {
      const valid = mayRunLong ? withTimeLimit("Checking against the schema", limits.checkMs, run) : run();
      return valid ? [] : sentencesOf(validate.errors ?? [], value);
    } catch (error) {
      if (error instanceof RangeError) return ["$ cannot be checked: the schema refers to itself without end"];
      if (error instanceof TimeLimitError) throw error;
      return ifUncheckable(`the validator failed on this schema (${clip(messageOf(error), 200)})`);
    }
  };
}

/** Why values cannot be checked against a schema, unless that is a `$ref` to another document. */
export async function schemaProblems(schema: Json, _limits: Pick<Limits, "checkMs">): Promise<string[]> {
  const unusable = await whyUnusable(schema);
  return unusable && unusable.kind !== "remote" ? [...unusable.problems] : [];
}

export async function whyUnusable(schema: Json): Promise<Unusable | undefined> {
  const compiled = await compileOnce(schema);
  return "problems" in compiled ? compiled : undefined;
}

const MOST_CACHED = 1000;
const cache = new Map<string, Promise<Compiled>>();

// Without patterns or references, a check takes time in proportion to the sizes of schema and value.
const MAY_RUN_LONG = /"(?:pattern|\$ref|\$dynamicRef|\$recursiveRef)":"|"patternProperties":/;

function compileOnce(schema: Json): Promise<Compiled> {
  const text = canonicalJson(schema);
  let compiled = cache.get(text);
  if (!compiled) {
    if (cache.size >= MOST_CACHED) cache.clear();
    compiled = compile(schema, MAY_RUN_LONG.test(text));
    cache.set(text, compiled);
  }
  return compiled;
}

async function compile(written: Json, mayRunLong: boolean): Promise<Compiled> {
  const dialect = dialectOf(written);
  if (!dialect) {
    const named = clip(stringifyJson(member(written, "$schema")), 100);
    return {
      kind: "unsupported",
      problems: [`$["$schema"] is ${named}, which is not one of the dialects ${DIALECTS.join(", ")}`],
    };
  }
  const schema = prepare(written, dialect);
  const isSchema = await metaSchemaOf(dialect);
  if (!isSchema(...valueForAjv(schema)))
    return { kind: "invalid", problems: sentencesOf(isSchema.errors ?? [], schema) };
  const engine = await newEngine(dialect);
  // Ajv's code for tracking evaluated members can throw, so it is left out where no keyword reads it.
  engine.opts.unevaluated &&= /"unevaluated(?:Properties|Items)":/.test(canonicalJson(schema));
  const forAjv = schemaForAjv(schema);
  try {
    return { validate: engine.compile(forAjv), mayRunLong };
  } catch (error) {
    const { missingRef, missingSchema } = error as { missingRef?: string; missingSchema?: string };
    const reference = `$ refers to ${clip(missingRef ?? "", 200)}`;
    if (missingSchema && !Object.hasOwn(engine.refs, missingSchema)) {
      return { kind: "remote", problems: [`${reference} in another document, which is never fetched`] };
    }
    if (missingRef !== undefined && hasDanglingReference(schema)) {
      return { kind: "invalid", problems: [`${reference}, which it does not define`] };
    }
    return { kind: "unsupported", problems: [`$ cannot be compiled (${clip(messageOf(error), 200)})`] };
  }
}

// Ajv also misses some that are there, such as an `$anchor` at the root.
function hasDanglingReference(schema: Json): boolean {
  const { root, resolve } = readDocument(schema);
  const parts = isObject(root) ? subschemasOf(root) : [];
  return parts.some(({ schema: part }) => typeof part.$ref === "string" && resolve(part) === undefined);
}

const metaSchemas: Partial<Record<Dialect, Promise<ValidateFunction>>> = {};

// Once prepared, a draft-04 or draft-06 schema is one of draft-07.
function metaSchemaOf(dialect: Dialect): Promise<ValidateFunction> {
  metaSchemas[dialect] ??= newEngine(dialect).then(
    (engine) => engine.getSchema(engine.defaultMeta() as string) as ValidateFunction,
  );
  return metaSchemas[dialect];
}
