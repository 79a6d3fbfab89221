import { expandJson, type Lookup, UnknownPlaceholderError } from "../../base/json/placeholders.ts";
import { canonicalJson, stringifyJson } from "../../base/json/stringify.ts";
import { isObject, type Json, type JsonObject, mapStrings } from "../../base/json/value.ts";
import { messageOf, suggest } from "../../base/text/words.ts";
import { checkFor, type Predicate, readablePart } from "../../json-schema/read/check.ts";
import type { Shape } from "../../json-schema/read/form.ts";
import { readShape } from "../../json-schema/read/read.ts";
import { withMember } from "../../json-schema/values/edges.ts";
import { ordinary } from "../../json-schema/values/ordinary.ts";
import { sandboxPathsIn } from "../../json-schema/values/places.ts";
import { type Files, filesReachedBy, REPOSITORY } from "../../json-schema/values/sample-files.ts";
import type { Case } from "../../model/case.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Limits } from "../../model/limits.ts";
import { MALFORMED, UNKNOWN_MEMBER } from "./breaches.ts";
import { isSafe, staysInSandbox } from "./guard.ts";
import { type Input, isMishap, sentArguments } from "./input.ts";
import { seedsOf } from "./seeds.ts";

export interface SpaceOptions {
  tool: string;
  /** The `inputSchema` of each implementation. */
  schemas: Json[];
  hints?: Record<string, JsonObject>;
  /** The tool's own cases in the specs. */
  cases?: readonly Case[];
  writes?: boolean;
  /** Whether the sandbox is to be a git repository. A refusal can change the answer. */
  wantsRepository?(): boolean;
  lookup: Lookup;
  limits: Pick<Limits, "checkMs">;
}

/** The inputs that may be sent to one tool. */
export interface Space {
  /** What any of the schemas allows. */
  shape: Shape;
  seeds: Input[];
  /** Why no schema could be used to check inputs, if none could. */
  unchecked?: string;
  /** Arguments as an input, with the usual files where they name the sandbox. */
  inputOf(value: Json, from?: Input): Input;
  /** Whether an input is safe, keeps to the hints, and is as valid or invalid as it claims. Every call passes here. */
  admits(input: Input): boolean;
}

export async function spaceOf(options: SpaceOptions): Promise<Space> {
  const { hints = {}, cases = [], writes = false, lookup, limits } = options;
  const schemas = [...new Map(options.schemas.map((schema) => [canonicalJson(schema), schema])).values()];
  const shape: Shape = { forms: schemas.flatMap((schema) => readShape(schema, hints).forms) };
  const keepsHints = await hintCheck(options, schemas);
  const compiled = await Promise.allSettled(schemas.map((schema) => checkFor(readablePart(schema), limits)));
  const checks = compiled.flatMap((one) => (one.status === "fulfilled" ? one.value : []));
  const failure = checks.length === 0 ? compiled.find((one) => one.status === "rejected") : undefined;
  const isValid = (value: Json): boolean => checks.length === 0 || checks.some((check) => check(value));

  const hinted = new Set<string>();
  mapStrings(hints, (text) => hinted.add(text) && text);
  const trusted = new Set<string>();
  const seeds = seedsOf(cases, shape).map((seed) => ({ ...seed, arguments: pinned(seed.arguments, hints, shape) }));
  for (const seed of seeds) mapStrings(seed.arguments, (text) => trusted.add(text) && text);

  const cleared = new WeakSet<Input>();
  const admits = (input: Input): boolean => cleared.has(input) || (isAdmissible(input) && Boolean(cleared.add(input)));

  function isAdmissible(input: Input): boolean {
    const { breach } = input;
    const sent = sentArguments(input);
    if (!isObject(sent)) return false;
    // Null is refused wherever some schema reads a path, so this keeps a breach away from every such place.
    const nulled = breach ? [sent, sentArguments({ ...input, breach: { ...breach, value: null } }) ?? sent] : [];
    if (![input.arguments, ...nulled].every((one) => isSafe(one, [shape], trusted))) return false;
    if (writes && !staysInSandbox(sent, [shape], hinted)) return false;
    const [plain, plainSent] = [expanded(input.arguments, lookup), expanded(sent, lookup)];
    if (plain === undefined || plainSent === undefined || !keepsHints(plainSent) || !isValid(plain)) return false;
    if (!breach || isMishap(input)) return true;
    // Validators pass over formats, and most schemas leave unknown members open.
    return [UNKNOWN_MEMBER, MALFORMED].includes(breach.kind) || checks.length === 0 || !isValid(plainSent);
  }

  function inputOf(value: Json, from?: Input): Input {
    const input: Input = { ...from, arguments: value as JsonObject };
    const isBare = !input.files && input.fixture === undefined;
    return isBare ? { ...input, files: filesFor(value) } : input;
  }

  function filesFor(value: Json): Files | undefined {
    const paths = sandboxPathsIn(stringifyJson(value));
    if (options.wantsRepository?.()) return { ...filesReachedBy(paths.filter(Boolean)), ...REPOSITORY };
    return paths.length > 0 ? filesReachedBy(paths) : undefined;
  }

  const admitted = seeds.map((seed) => inputOf(seed.arguments, seed)).filter(admits);
  return { shape, seeds: admitted, unchecked: failure && messageOf(failure.reason), inputOf, admits };
}

/** Undefined where a text holds a placeholder that means nothing. */
function expanded(value: Json, lookup: Lookup): Json | undefined {
  try {
    return expandJson(value, (name) => (name === "sandbox" ? "/sandbox" : lookup(name)));
  } catch (error) {
    if (error instanceof UnknownPlaceholderError) return undefined;
    throw error;
  }
}

function pinned(written: JsonObject, hints: Record<string, JsonObject>, shape: Shape): JsonObject {
  return Object.entries(hints).reduce((all, [name, hint]) => {
    if (!("const" in hint) && Object.hasOwn(all, name)) return all;
    const value = ordinary(shape.forms[0]?.properties.get(name) ?? { forms: [] });
    return value === undefined ? all : withMember(all, name, value);
  }, written);
}

async function hintCheck({ tool, hints = {}, lookup, limits }: SpaceOptions, schemas: Json[]): Promise<Predicate> {
  const names = Object.keys(hints);
  if (names.length === 0) return () => true;
  const declared = schemas.flatMap((schema) => readShape(schema).forms.flatMap((form) => [...form.properties.keys()]));
  // A misspelt pin would leave the real argument free.
  const unknown = declared.length > 0 ? names.find((name) => !declared.includes(name)) : undefined;
  if (unknown !== undefined) {
    const message = `"explore" has a hint for "${unknown}", which is not an argument of ${tool}.`;
    throw new UsageError({ message, fix: suggest(unknown, declared) });
  }
  try {
    const properties = expandJson(hints, (name) => (name === "sandbox" ? "/sandbox" : lookup(name)));
    return await checkFor({ properties, required: names }, limits);
  } catch (error) {
    const message = `The "explore" hints for ${tool} cannot be used. ${messageOf(error)}`;
    throw new UsageError({ message, fix: "Give each argument a JSON Schema, or a value to pin it to." });
  }
}
