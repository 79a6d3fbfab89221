import { posix } from "node:path";
import { canonicalNumber, isInteger, spelling, toDouble } from "../../base/json/number.ts";
import { SANDBOX } from "../../base/json/placeholders.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { isNumber, isObject, type Json, type JsonNumber, typeOf } from "../../base/json/value.ts";
import { childShape, type Form, formOf, isAlwaysSent, type Shape } from "../../json-schema/read/form.ts";
import { formatNamed } from "../../json-schema/values/formats.ts";
import { ordinaryScalars } from "../../json-schema/values/ordinary.ts";
import { circumstanceOf, settingsOfCircumstance } from "../circumstances.ts";
import { type Scenario, type Taken, withExamples } from "../scenario.ts";
import { isStatement, traitsOfStatement } from "../sql/text.ts";
import { wordsForSending } from "../steps.ts";
import { hasVariedStore, odditiesOf } from "../stores/varied.ts";
import type { Input } from "../values/input.ts";

/**
 * What sets an input apart from the plainest one, such as "`limit` is zero". Shrinking only takes traits away, so it
 * cannot wander from one bug to another, and the traits that are left tell one cause from the next.
 */
export type Traits = Set<string>;

/** Begins the trait of an enum or a flag. Each setting may have code, and so bugs, of its own. */
const SWITCH = "switch";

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

export function isSwitch(trait: string): boolean {
  return trait.startsWith(SWITCH);
}

/** Whether a trait is of the last call, and says more of an argument than that it is there and of the usual sort. */
export function isOfAnOddValue(trait: string): boolean {
  return trait.startsWith(".") && !/ (holds .*|in \S+|given|several|not one|relative|folder|missing)$/.test(trait);
}

/** Whether a trait says only which calls came before. */
export function isOfAnEarlierCall(trait: string): boolean {
  return trait.startsWith("after ");
}

/** Those of its last call, and those of the earlier ones with their tools. */
export function traitsOfScenario(scenario: Scenario): Traits {
  const { calls, files, fixture, endsSession } = scenario;
  // Which number a server gave a record is no trait of the input.
  const plain = (taken: Taken): Taken => ({ ...taken, example: typeof taken.example === "number" ? 1 : "a" });
  const giving = calls.flatMap((call) => (call.takes ? { ...call, takes: call.takes.map(plain) } : []));
  const all = calls.flatMap((call, at) => {
    const { operation, input, upstream, withPrevious } = call;
    const isLast = at === calls.length - 1;
    const ofInput = traitsOfInput({ ...withExamples(input, giving), files, fixture }, operation.space.shape);
    const fails = upstream?.routes.some(({ replies }) =>
      replies.some(({ status = 200, drop }) => drop || status >= 400),
    );
    const around = [
      input.breach && `invalid: ${input.breach.kind}`,
      fails && "reply: a failure",
      upstream?.trait && `reply: ${upstream.trait}`,
      withPrevious && "together",
      input.omitsArguments && "no arguments",
    ];
    const own = [...ofInput, ...wordsForSending(call), ...around.filter((trait) => typeof trait === "string")];
    return isLast ? own : [`after ${operation.name}`, ...own.map((trait) => `${trait} in ${operation.name}`)];
  });
  if (hasVariedStore(scenario)) all.push("on a store", ...odditiesOf(scenario).map((oddity) => `store with ${oddity}`));
  all.push(...(settingsOfCircumstance(circumstanceOf(calls)).traits ?? []));
  return new Set(endsSession ? [...all, "at the end"] : all);
}

/** All required arguments of a type go by one name: an overflow in `a` is the overflow in `b`. */
function traitsOfInput(input: Input, root: Shape): Traits {
  const traits: Traits = new Set();

  function visit(value: Json, shape: Shape, place: string): void {
    const form = formOf(shape, value);
    const note = (found: (string | false)[], at = place): void => {
      for (const trait of found.filter(Boolean)) traits.add(`${at} ${trait}`);
    };
    if (form && form.type !== shape.forms[0]?.type) note([typeOf(value)]);
    if (form?.members || typeof value === "boolean") {
      const usual = form?.suggestions.at(-1) ?? form?.members?.[0] ?? false;
      note([value !== usual && stringifyJson(value)], `${SWITCH} ${place}`);
    } else if (Array.isArray(value)) {
      note([value.length === 0 && "empty", value.length > 1 && "several", value.length > 8 && "long"]);
      for (const [at, item] of value.entries()) visit(item, form ? childShape(form, at) : shape, `${place}[]`);
    } else if (isObject(value) && form) {
      for (const [key, item] of Object.entries(value)) {
        const child = childShape(form, key);
        const name = form.properties.has(key) ? `.${key}` : ".*";
        const isPlain =
          isAlwaysSent(form, key) && !child.forms.some(({ members, type }) => members || type === "boolean");
        if (!isAlwaysSent(form, key))
          note(["given", ...(name === ".*" ? textTraits(key).map((t) => `key ${t}`) : [])], place + name);
        visit(item, child, place + (isPlain ? `.(${typeOf(item)})` : name));
      }
    } else if (isNumber(value)) note(numberTraits(value));
    else if (typeof value === "string") note(stringTraits(value, form, input));
  }

  visit(input.arguments, root, "");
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
  if (text.startsWith(SANDBOX)) return pathTraits(text.slice(SANDBOX.length + 1), input);
  if (form && isStatement(text, form)) return traitsOfStatement(text);
  if (form?.role === "path") return ["relative", ...textTraits(text)];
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
