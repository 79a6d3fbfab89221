// What in a case's input a difference may depend on.

import { isNumberText } from "../../base/json/number.ts";
import { childrenOf } from "../../base/json/places.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, isObject, type Json, member } from "../../base/json/value.ts";
import { escapePattern } from "../../base/text/pattern.ts";
import { spelled } from "../../compare/signature/signature.ts";
import { wordsAmong } from "../../compare/signature/tokens.ts";
import { type Contrast, isLine } from "./contrast.ts";
import type { StoredCase } from "./stored-case.ts";

/** The one argument that comes back from one server and not from the other. */
export interface StrayArgument {
  tool: string;
  argument: string;
  step: number;
  /** It is the call's own answer or request that shows it, which says nothing of what was stored. */
  isEcho: boolean;
  verb: "lose" | "keep" | "change";
  /** Where only that has gone astray. */
  part?: "the white space in";
}

const PLACEHOLDERS = /\$\{[^}]*\}/g;
const LONGEST_SOUGHT = 200;
const TRAITS_OF_TEXTS: [string, RegExp][] = [
  ["is empty", /^$/],
  ["has outer space", /^\s|\s$/],
  ["has a line end", /[\r\n]/],
  ["has capitals", /\p{Lu}/u],
  ["is not ASCII", /[^\0-\x7f]/],
  ["has signs", /[!-,:-@[-^`{-~]|--|__/],
  ["is long", /^.{200}/s],
];

/** Each value with its path, in which lists have no index. */
export function namedValues(value: Json, name = ""): [string, Json][] {
  const below = childrenOf(value).flatMap(([key, item]) => {
    if (typeof key === "number") return namedValues(item, name);
    return namedValues(item, name ? `${name}.${key}` : key);
  });
  if (below.length > 0) return below;
  return name ? [[name, value]] : [];
}

/** Such as `add.a is negative`, or only `add.b` for a plain value of an optional argument. Baselines hold these. */
export function traitsOfStep(stored: StoredCase, step: number): string[] {
  const tool = stored.subjectOf(step);
  const listed = namedValues(stored.schemasOf(step)).filter(([name]) => /\.(?:enum|const)$/.test(name));
  const choices = new Set<Json>([true, false, null, 0, ...listed.map(([, value]) => value)]);
  const required = stored.schemasOf(step).flatMap((schema) => member(schema, "required") ?? []);
  const input = stored.argumentsOf(step);
  const lists = isObject(input) ? entriesOf(input).filter(([, value]) => Array.isArray(value) && value.length > 1) : [];
  const traits = namedValues(input).flatMap(([name, value]) => {
    const own = choices.has(value) ? [`is ${stringifyJson(value)}`] : traitsOfValue(value);
    if (own.length > 0) return own.map((trait) => `${tool}.${name} ${trait}`);
    return required.includes(name) ? [] : `${tool}.${name}`;
  });
  traits.push(...lists.map(([name]) => `${tool}.${name} has several items`));
  return traits.length > 0 ? traits : [tool];
}

/** Whether it says more than that an argument is there. */
export function isOfAValue(trait: string): boolean {
  return trait.includes(" ");
}

/** Whether it says which member of an enum an argument is. */
export function isOfAChoice(trait: string): boolean {
  return trait.endsWith('"');
}

/** Whether a call with these traits has that one too. Any value of an argument has the trait of a plain one. */
export function hasTrait(traits: readonly string[], wanted: string): boolean {
  return traits.some((trait) => trait.startsWith(wanted) && " .".includes(trait.charAt(wanted.length)));
}

function traitsOfValue(value: Json): string[] {
  if (typeof value === "string")
    return TRAITS_OF_TEXTS.filter(([, test]) => test.test(value.replace(PLACEHOLDERS, "x"))).map(([trait]) => trait);
  const text = stringifyJson(value);
  if (!isNumberText(text)) return ["is empty"];
  const number = Number(text);
  const traits = [
    number < 0 && "is negative",
    number % 1 !== 0 && "is a fraction",
    Math.abs(number) >= 2 ** 31 && "is large",
  ];
  return traits.filter((trait) => trait !== false);
}

export function strayArgumentOf(contrast: Contrast): StrayArgument | undefined {
  const { stored, change, place, signature } = contrast;
  const last = place.step ?? stored.result.steps.length;
  const [usual = "", odd = ""] = change.sides.map(spelled);
  const given = stored.result.steps
    .slice(0, last)
    .flatMap((_, at) =>
      namedValues(stored.argumentsOf(at + 1)).map(([argument, value]) => ({ step: at + 1, argument, value })),
    );
  const uneven = given.flatMap((one) => {
    const { value } = one;
    const isSought = typeof value === "string" && value !== "" && value.length <= LONGEST_SOUGHT;
    const more = isSought ? countOf(value, usual) - countOf(value, odd) : 0;
    return more === 0 ? [] : { ...one, more };
  });
  // Of several arguments that have one value, only the name can tell which it is.
  const words = wordsAmong(signature.tokens);
  const names = [...change.keys, ...words.map((word) => word.slice(1))];
  const writes = uneven.filter(({ step }) => step === uneven[0]?.step);
  const isOne = writes.every(({ argument }) => argument === writes[0]?.argument);
  const first = writes.find(({ argument }) => isOne || names.includes(argument.replace(/.*\./, "")));
  if (!first || uneven.some(({ value, argument }) => value !== first.value && argument !== first.argument))
    return undefined;
  // A call that asks for something in particular may itself pass over an item.
  const isItem = change.kind === "presence" && (isLine(contrast) || typeof change.keys.at(-1) === "number");
  const isAsking = (one: (typeof given)[number]): boolean =>
    one.step === place.step && one.step !== first.step && !String(one.value).includes("${");
  if (isItem && given.some(isAsking)) return undefined;
  const isLost = words.every((word) => word.startsWith("-"));
  const verb = first.more < 0 ? "keep" : isLost ? "lose" : "change";
  const { step, argument } = first;
  const source: StrayArgument = { tool: stored.subjectOf(step), argument, step, isEcho: step === place.step, verb };
  return words.length === 0 && /^\s|\s$/.test(String(first.value)) ? { ...source, part: "the white space in" } : source;
}

function countOf(value: string, text: string): number {
  return text.match(new RegExp(`(?<![\\p{L}\\d])${escapePattern(value)}(?![\\p{L}\\d])`, "gu"))?.length ?? 0;
}
