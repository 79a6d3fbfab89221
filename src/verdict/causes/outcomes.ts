import type { PathKey } from "../../base/json/path.ts";
import { formatPath } from "../../base/json/path.ts";
import { entriesOf, isObject, type Json, member, typeOf } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import { wordsIn } from "../../compare/answers/lines.ts";
import { generalPath } from "../../compare/answers/paths.ts";
import { childShape, fits, formOf, type Shape } from "../../json-schema/read/form.ts";
import { readShape } from "../../json-schema/read/read.ts";
import type { StepAnswer } from "../../model/answer.ts";
import { isRefusal, isRefusalInWords, reasonOf } from "../../model/refusal.ts";
import type { Side } from "../../model/result.ts";
import type { Contrast } from "./contrast.ts";
import { codeOf, doing, type Habit, where } from "./habit.ts";

/** The first way in which an input breaks a tool's schema. */
interface Misfit {
  kind: "null" | "type" | "value" | "missing" | "unknown";
  keys: PathKey[];
  /** Such as "null for a list". */
  words: string;
}

const IN_WORDS = "words alone";
const LONGEST_QUOTE = 60;
/** What the official SDKs put before a refusal would fill the whole quote. */
const SDK_PREFIX =
  /^(?:(?:MCP error -?\d+|Input validation error|(?:Invalid arguments for|Error executing) tool \S+): )+/;

export const TYPE_NAMES: Record<string, string> = {
  array: "a list",
  object: "an object",
  string: "a text",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
  null: "null",
};

/** What stands before the argument's name in a title. */
function wordsBeforePlace({ kind, words }: Misfit, isAllowedByOne: boolean): string {
  if (kind === "missing") return "a call without";
  if (kind === "unknown") return "the argument";
  return kind === "value" && isAllowedByOne ? "a value for" : `${words} for`;
}

function answersOf({ stored, difference, sides }: Contrast): (StepAnswer | null | undefined)[] {
  return sides.map(({ implementations }) => stored.answerOf(implementations[0])?.steps[(difference.step ?? 1) - 1]);
}

/** Both sides have a success, but only one of them has done what it was asked. */
export function isRefusedInWordsByOne(contrast: Contrast): boolean {
  return contrast.place?.root === "$" && answersOf(contrast).filter(isRefusalInWords).length === 1;
}

/** Names what in the input sets off a difference of outcome. */
export function outcomeHabit(contrast: Contrast): Habit {
  const { stored, difference, sides } = contrast;
  const step = (difference.step ?? 1) - 1;
  const answers = answersOf(contrast);
  const [usual = "no answer", odd = "no answer"] = sides.map(({ implementations }, at) =>
    isRefusalInWords(answers[at]) ? IN_WORDS : stored.treeOf(implementations[0])?.steps[step]?.outcome,
  );
  const [usualRefuses, oddRefuses] = answers.map(isRefusal);
  const key = `outcome ${usual} ${odd}`;
  if (usualRefuses && oddRefuses) {
    return { key, harm: "habit", verb: "refuse with", object: `${odd} ${where(sides[0], "use")} ${usual}` };
  }
  if (usualRefuses === oddRefuses || ![usual, odd].includes("success")) {
    const object = `${odd} ${where(sides[0], "end with")} ${usual}`;
    return { key, harm: "outcome", verb: "end with", object, isPerTool: true, isVague: true };
  }

  const [refuser, accepter] = oddRefuses ? [sides[1], sides[0]] : sides;
  const verb = oddRefuses ? "refuse" : "accept";
  const wording = reasonOf(answers[oddRefuses ? 1 : 0]) ?? "";
  const params = stored.result.steps[step]?.params;
  const input = member(params, "arguments");
  const shapeOn = (side: Side): Shape | undefined => shapeOf(contrast, side, member(params, "name"));
  const misfit = misfitIn(input ?? {}, shapeOn(refuser), wording);
  if (misfit) {
    const isOwnRule = misfit.kind !== "null" && shapeOn(accepter) && !breaksToo(misfit, input, shapeOn(accepter));
    const place = codeOf(generalPath(formatPath("$", misfit.keys)));
    if (isOwnRule || misfit.kind === "value") {
      const tail = isOwnRule ? `, which only the schema of ${accepter.implementations.join(", ")} allows` : undefined;
      const words = wordsBeforePlace(misfit, Boolean(isOwnRule));
      return {
        key: `${verb} ${words} ${place}`,
        harm: "outcome",
        verb,
        object: words,
        detail: place,
        tail,
        isPerTool: true,
      };
    }
    const harm = misfit.kind === "missing" ? "outcome" : "habit";
    const ignores = misfit.kind === "unknown" && !oddRefuses;
    return { key: `${verb} ${misfit.kind}`, harm, verb: ignores ? "ignore" : verb, detail: misfit.words };
  }
  if (input === undefined && stored.result.steps[step]?.method === "tools/call") {
    return { key: `${verb} no arguments`, harm: "outcome", verb, object: "a call that has no `arguments`" };
  }

  const said = wording && ` with ${JSON.stringify(clip(wording.replace(SDK_PREFIX, "") || wording, LONGEST_QUOTE))}`;
  return {
    key: `${verb} ${stored.skeletonOf(wording)}`,
    harm: "outcome",
    verb,
    object: oddRefuses
      ? `a call that ${doing(accepter.implementations, "accept")}${said && `,${said}`}`
      : `a call that ${doing(refuser.implementations, "refuse")}${said}`,
    isPerTool: wording === "",
    repeatsInput: wordsIn(wording).some((word) => word.length > 1 && stored.isFromInput(word)),
    isVague: true,
  };
}

const shapes = new WeakMap<object, Shape>();

function shapeOf({ stored }: Contrast, { implementations }: Side, name: Json | undefined): Shape | undefined {
  const { surface } = stored.run.implementations.find(({ id }) => id === implementations[0]) ?? {};
  const schema = surface?.tools.find((tool) => tool.name === name)?.inputSchema;
  if (!isObject(schema)) return undefined;
  if (!shapes.has(schema)) shapes.set(schema, readShape(schema));
  return shapes.get(schema);
}

function misfitIn(input: Json, shape: Shape | undefined, wording: string): Misfit | undefined {
  // Many schemas allow other arguments, or do not say. Then only the refusal's own words show that one was at fault.
  const isAtFault = ({ kind, keys, isForbidden }: Misfit & { isForbidden?: boolean }): boolean =>
    kind !== "unknown" || isForbidden === true || wording.includes(`${keys.at(-1)}"`);
  return shape && misfitsIn(input, shape, []).find(isAtFault);
}

function breaksToo({ kind, keys }: Misfit, input: Json | undefined, shape: Shape | undefined): boolean {
  const misfits = shape ? misfitsIn(input ?? {}, shape, []) : [];
  return misfits.some((other) => other.kind === kind && other.keys.join() === keys.join());
}

function misfitsIn(value: Json, shape: Shape, keys: PathKey[]): (Misfit & { isForbidden?: boolean })[] {
  // What a placeholder stands for is not known here.
  if (typeof value === "string" && value.includes("${")) return [];
  const form = formOf(shape, value);
  if (!form) {
    const wanted = TYPE_NAMES[shape.forms[0]?.type ?? ""];
    const words = `${TYPE_NAMES[typeOf(value)]} for ${wanted}`;
    return wanted ? [{ kind: value === null ? "null" : "type", keys, words }] : [];
  }
  if (isObject(value)) {
    const present = entriesOf(value).flatMap(([name, item]) => {
      if (form.properties.has(name) || form.keys) return misfitsIn(item, childShape(form, name), [...keys, name]);
      const isForbidden = form.rest.forms.length === 0;
      return { kind: "unknown" as const, keys: [...keys, name], words: "an unknown argument", isForbidden };
    });
    const missing = form.required
      .filter((name) => !Object.hasOwn(value, name))
      .map((name): Misfit => ({ kind: "missing", keys: [...keys, name], words: "a call without a required argument" }));
    return [...missing, ...present];
  }
  const below = Array.isArray(value)
    ? value.flatMap((item, at) => misfitsIn(item, childShape(form, at), [...keys, at]))
    : [];
  const isAllowed = fits({ ...form, role: undefined }, value);
  return isAllowed ? below : [{ kind: "value", keys, words: "a value that the schema rules out" }, ...below];
}
