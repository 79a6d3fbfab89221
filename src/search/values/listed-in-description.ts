// Many tools say in their description what no schema does: what each argument is, which operations they have, or how a call looks.

import {
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  member,
  objectFrom,
  withMember,
} from "../../base/json/value.ts";
import { groupBy } from "../../base/lists.ts";
import { isNaming } from "../../ids/affinity.ts";
import { childShape, fits, formOf, pointsOutside } from "../../json-schema/read/form.ts";
import { exampleCallsIn } from "./example-calls.ts";
import { membersNamedIn } from "./refusals.ts";
import { type Slot, slotsOf, takesFreeText } from "./slots.ts";
import type { Space } from "./space.ts";

/** A line that begins with a word and a dash or colon, and the lines after it that are indented further. */
const ENTRY =
  /^([ \t]*)(?:[-*•] +|:param )?["'`*]*([a-z][\w.-]*)["'`*]*(?: ?\([^()\n]*\))? *(?:[:—–]|-(?= )) *(.+(?:\n\1[ \t]+\S.*)*)/gm;
const LONGEST_DESCRIPTION = 8000;
const OF_A_NUMBER =
  /^(?:[a-z]?_?[xyz]\d?|.*(?:width|height|radius|angle|rotation|offset|distance|count|amount|size|scale|index|limit|price|quantity))$/;

function entriesIn(description: string): [word: string, text: string][] {
  return [...description.slice(0, LONGEST_DESCRIPTION).matchAll(ENTRY)].map(([, , word = "", text = ""]) => [
    word,
    text,
  ]);
}

/** The schema, with what a docstring says of each argument that has no description of its own. */
export function withArgumentsDescribed(schema: Json, description: string): Json {
  const properties = member(schema, "properties");
  if (!isObject(schema) || !isObject(properties)) return schema;
  const described = entriesIn(description).reduce((all, [name, text]) => {
    const own = member(all, name);
    return isObject(own) && !own.description ? withMember(all, name, { ...own, description: text }) : all;
  }, properties);
  return { ...schema, properties: described };
}

/** An object with these members, each of the type that its name suggests. */
export function objectWith(names: readonly string[], text: () => string): JsonObject {
  return Object.fromEntries(names.map((name, at) => [name, OF_A_NUMBER.test(name) ? at + 1 : text()]));
}

interface Described {
  name: string;
  description: string;
  space: Space;
}

/** The calls that a tool's description tells of, each made from `base`. */
export function listedCalls(tool: Described, base: JsonObject, text: () => string): JsonObject[] {
  return [...callsForOperations(tool, base, text), ...callsAsShown(tool, base)];
}

/** Each example with its required arguments, and with all. What names a thing stays as it is in `base`. */
function callsAsShown({ name, description, space }: Described, base: JsonObject): JsonObject[] {
  const form = formOf(space.shape, base);
  if (!form) return [];
  if (form.properties.size === 0) return exampleCallsIn(description, name);
  const isData = ([key, value]: [string, Json]): boolean => {
    const shape = childShape(form, key);
    const own = formOf(shape, value);
    return !isNaming(key) && !pointsOutside(shape) && own !== undefined && fits(own, value);
  };
  return exampleCallsIn(description, name, [...form.properties.keys()]).flatMap((example) => {
    const all = entriesOf(example).filter(isData);
    const required = all.filter(([key]) => form.required.includes(key));
    const versions = required.length < all.length ? [required, all] : [all];
    return versions.map((entries) => ({ ...base, ...objectFrom(entries) }));
  });
}

/** For a tool that takes the name of an operation: a call for each that it lists, with the members that its entry names. */
function callsForOperations({ description, space }: Described, base: JsonObject, text: () => string): JsonObject[] {
  const entries = entriesIn(description).filter(([word]) => !space.memberNames.has(word));
  const slots = slotsOf(base, space.shape).filter(({ at }) => at.length === 1);
  const isNamed = ({ form, value }: Slot): boolean =>
    entries.some(([word]) => word === value) ||
    new RegExp(`\\b${form.name}s?\\b.{0,20}:\\s*\\n`, "i").test(description);
  const choice = slots.find((slot) => (slot.form.members ?? takesFreeText(slot)) && isNamed(slot));
  const data = slots.find(({ form }) => form.type === "object");
  return groupBy(choice ? entries : [], ([word]) => word).flatMap(([[word, told]]) => {
    const chosen = (choice as Slot).with(word);
    const all = data && told.includes("{") ? membersNamedIn(told) : [];
    const required = all.filter((name) => !told.includes(`${name}?`));
    const withData = (names: string[]): JsonObject =>
      data && all.length > 0 ? withMember(chosen, `${data.at[0]}`, objectWith(names, text)) : chosen;
    return required.length < all.length ? [withData(required), withData(all)] : [withData(all)];
  });
}
