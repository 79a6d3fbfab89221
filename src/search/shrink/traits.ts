import { posix } from "node:path";
import { canonicalNumber, isInteger, spelling, toDouble } from "../../base/json/number.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { isNumber, isObject, type Json, type JsonNumber, typeOf } from "../../base/json/value.ts";
import { childShape, type Form, formOf, isAlwaysSent, type Shape } from "../../json-schema/read/form.ts";
import { formatNamed } from "../../json-schema/values/formats.ts";
import { ordinaryScalars } from "../../json-schema/values/ordinary.ts";
import { SANDBOX } from "../../json-schema/values/places.ts";
import type { Input } from "../values/input.ts";
import { switchesOf } from "./switches.ts";

/**
 * What sets an input apart from the plainest one, such as "`limit` is zero". Shrinking only takes traits away, so it
 * cannot wander from one bug to another, and the traits that are left tell one cause from the next.
 */
export interface Traits {
  /** With the name of each argument. */
  exact: Set<string>;
  /** With one name for all required arguments of a type: an overflow in `a` is the overflow in `b`. */
  broad: Set<string>;
  /** The enums and flags that are at their plain setting. A finding keeps only those that it needs there. */
  plain: Set<string>;
}

const TEXT_TRAITS: [string, RegExp][] = [
  ["empty", /^$/],
  ["several", /^.{2}/su],
  ["long", /^.{17}/su],
  ["upper case", /\p{Lu}/u],
  ["white space", /[\s\x85]/],
  ["other white space", /[^\S ]|\x85/],
  ["control", /(?![\s\x85])\p{Cc}/u],
  ["punctuation", /[!-/:-@[-`{-~]/],
  ["beyond ASCII", /\P{ASCII}/u],
  ["combining", /\p{M}/u],
  ["astral", /[\u{10000}-\u{10FFFF}]/u],
];

export function covers(all: ReadonlySet<string>, some: ReadonlySet<string>): boolean {
  for (const trait of some) if (!all.has(trait)) return false;
  return true;
}

export function traitsOf(input: Input, root: Shape): Traits {
  const plain = switchesOf(input.arguments, root).flatMap(({ name, isPlain }) => (isPlain ? name : []));
  const traits: Traits = { exact: new Set(), broad: new Set(), plain: new Set(plain) };

  function visit(value: Json, shape: Shape, exact: string, broad: string): void {
    const form = formOf(shape, value);
    const note = (found: (string | false)[], at = "", broadly = at): void => {
      for (const trait of found.filter(Boolean)) {
        traits.exact.add(`${exact}${at} ${trait}`);
        traits.broad.add(`${broad}${broadly} ${trait}`);
      }
    };
    if (form && form.type !== shape.forms[0]?.type) note([typeOf(value)]);
    if (form?.members || typeof value === "boolean") {
      note([value !== (form?.members?.[0] ?? false) && stringifyJson(value)]);
    } else if (Array.isArray(value)) {
      note([value.length === 0 && "empty", value.length > 1 && "several", value.length > 8 && "long"]);
      for (const [at, item] of value.entries())
        visit(item, form ? childShape(form, at) : shape, `${exact}[]`, `${broad}[]`);
    } else if (isObject(value) && form) {
      for (const [key, item] of Object.entries(value)) {
        const child = childShape(form, key);
        const name = form.properties.has(key) ? `.${key}` : ".*";
        const isPlain =
          isAlwaysSent(form, key) && !child.forms.some(({ members, type }) => members || type === "boolean");
        if (!isAlwaysSent(form, key))
          note(["given", ...(name === ".*" ? textTraits(key).map((t) => `key ${t}`) : [])], name);
        visit(item, child, exact + name, broad + (isPlain ? `.(${typeOf(item)})` : name));
      }
    } else if (isNumber(value)) note(numberTraits(value));
    else if (typeof value === "string") note(stringTraits(value, form, input));
  }

  visit(input.arguments, root, "", "");
  return traits;
}

function numberTraits(value: JsonNumber): (string | false)[] {
  const size = Math.abs(toDouble(value));
  return [
    size === 0 && "zero",
    size !== 0 && size !== 1 && "not one",
    spelling(value).startsWith("-") && "negative",
    !isInteger(value) && "fraction",
    size > 1000 && "large",
    size >= 2 ** 53 && "beyond 2^53",
    isInteger(value) && size < 2 ** 53 && spelling(value) !== canonicalNumber(value) && "respelled",
  ];
}

function textTraits(text: string): string[] {
  return TEXT_TRAITS.flatMap(([trait, pattern]) => (pattern.test(text) ? trait : []));
}

function stringTraits(text: string, form: Form | undefined, input: Input): (string | false)[] {
  if (form?.role === "path") return pathTraits(text.slice(SANDBOX.length + 1), input);
  if (form && (form.role || formatNamed(form.format))) return [text !== ordinaryScalars(form)[0] && "unusual"];
  return textTraits(text);
}

/** A path stands for what it leads to, too. */
function pathTraits(path: string, { files = {}, fixture }: Input): (string | false)[] {
  const plain = posix.normalize(`/${path}`).replace(/^\/|\/$/g, "");
  const reached = Object.entries(files).filter(([name]) => plain === "" || `${name}/`.startsWith(`${plain}/`));
  const isFile = reached.some(([name, { kind }]) => name === plain && kind !== "directory");
  const contents = reached.flatMap(([, entry]) => (entry.kind === "text" ? textTraits(entry.text) : entry.kind));
  return [
    !isFile && fixture === undefined && (reached.length > 0 || plain === "" ? "folder" : "missing"),
    plain !== path && "roundabout",
    path.includes("\0") && "NUL",
    path.length > 255 && "long",
    ...contents.map((trait) => `holds ${trait}`),
  ];
}
