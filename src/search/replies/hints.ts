// What a server lets on about the reply that it expects: by what its code reads, and by its validator's complaints.

import { embeddedJson } from "../../base/json/parse.ts";
import type { PathKey } from "../../base/json/path.ts";
import { valueAt } from "../../base/json/places.ts";
import { isObject, type Json, type JsonObject, member, typeOf } from "../../base/json/value.ts";
import type { UpstreamReply } from "../../model/upstream.ts";

export type MemberKind = "string" | "number" | "boolean" | "array" | "object" | "url" | "date" | "email" | "uuid";

export interface Hint {
  /** The endpoint's number. A refusal does not give it, and its `at` may be only the end of the path. */
  reply?: number;
  /** Every index is 0. With nothing else, the hint says that this was read. */
  at: PathKey[];
  /** In place of `at`: the text that stands there. */
  holding?: string;
  /** The code cannot go on with another. */
  type?: MemberKind;
  /** The code asked whether it is of this type, or has a default of it. */
  tested?: MemberKind;
  /** Values that it is compared with. */
  choices?: Json[];
  /** A validator refused what is there now. */
  isRefused?: boolean;
  isUnwanted?: boolean;
  /** Whether it is about a member that the reply has. */
  isThere?: boolean;
  /** The code took the reply for XML. */
  isXml?: boolean;
}

const PLAIN_OBJECT = /\{[^{}]*\}/g;

/** What zod, pydantic, serde and Go call each kind. */
const WORDS: [RegExp, MemberKind][] = [
  [/^\[\]|array|list|sequence|tuple/, "array"],
  [/^bool/, "boolean"],
  [/^(?:number|u?int|float|[uif](?:\d+|size)\b)/, "number"],
  [/^(?:url|uri)/, "url"],
  [/^(?:date|time\.time)/, "date"],
  [/^email/, "email"],
  [/^[ug]uid/, "uuid"],
  [/^(?:a )?str(?:ing)?(?![a-z])/, "string"],
  [/object|record|map|dict|model|struct|\./, "object"],
];

function kindCalled(word: Json | undefined): MemberKind | undefined {
  return WORDS.find(([pattern]) => typeof word === "string" && pattern.test(word.toLowerCase()))?.[1];
}

function quotedIn(text: string): string[] {
  return [...text.matchAll(/['`]([^'`]+)['`]/g)].map(([, word]) => word as string);
}

function choicesIn(text: string): Json[] {
  return text.includes("'") ? quotedIn(text) : (text.match(/\d+/g) ?? []).map(Number);
}

function keysOf(path: readonly Json[]): PathKey[] {
  return path.map((key) => (/^\d+$/.test(String(key)) ? 0 : String(key)));
}

/** A line of a probe's log. */
export function hintsOfLine(line: string): Hint[] {
  const { issue, ...hint }: Hint & { issue?: JsonObject } = JSON.parse(line);
  return issue ? hintsOfIssue(issue, hint) : [hint];
}

function hintsOfIssue({ code, expected, values, options, validation, format, keys }: JsonObject, place: Hint): Hint[] {
  if (Array.isArray(keys))
    return keys.map((key) => ({ ...place, at: [...place.at, String(key)], isUnwanted: true, isRefused: true }));
  const listed = code === "invalid_literal" ? [expected ?? null] : (values ?? options ?? quotedIn(String(expected)));
  if (Array.isArray(listed) && listed.length > 0) return [{ ...place, choices: listed, isRefused: true }];
  const type = kindCalled(expected ?? validation ?? format);
  return type ? [{ ...place, type, isRefused: true }] : [];
}

function hintsOfIssues(issues: Json | undefined, above: PathKey[] = []): Hint[] {
  return [issues ?? []].flat().flatMap((issue) => {
    if (!isObject(issue) || !Array.isArray(issue.path)) return [];
    const at = [...above, ...keysOf(issue.path)];
    // Of a union, the first option. zod 3 gives its paths whole.
    const [ofZod3, ofZod4] = [issue.unionErrors, issue.errors].map((options) => [options].flat()[0]);
    if (ofZod3) return hintsOfIssues(member(ofZod3, "issues"), above);
    const isMissing = /^Required$|received undefined$/.test(String(issue.message));
    return ofZod4 ? hintsOfIssues(ofZod4, at) : hintsOfIssue(issue, isMissing ? { at, isThere: false } : { at });
  });
}

/** By their letter in `strptime`. The others are numbers of two digits. */
const PARTS_OF_A_TIME: Record<string, string> = {
  Y: "2020",
  a: "Tue",
  b: "Mar",
  B: "March",
  p: "AM",
  z: "+0000",
  Z: "GMT",
};

const REFUSALS: [RegExp, (...groups: string[]) => Hint][] = [
  // pydantic
  [
    /^(?:([\w.@-]+)\n)? {2}(.*?) \[type=(\w+)(?:, input_value='(.*?)',)?/gm,
    (path, message, type, value) => ({
      at: keysOf(path.split(".").filter(Boolean)),
      ...(!path && value && { holding: value }),
      ...(/^(?:literal|enum)/.test(type) || / one of .*'/.test(message)
        ? { choices: choicesIn(message) }
        : { type: kindCalled(type) }),
      isUnwanted: type === "extra_forbidden",
    }),
  ],
  // zod, where a server has put its complaints into words
  [
    /(?<=^|[:;,\n-] ?)([\w.]+): (?:(?:Invalid input: e|E)xpected (\w+), received (\w+)|Required\b)/g,
    (path, type, got) => ({
      at: keysOf(path.split(".")),
      type: kindCalled(type),
      isThere: /^(?!undefined)./.test(got),
    }),
  ],
  // Python's jsonschema
  [
    /(?:'([^']*)'|[\]}]) is not of type '(\w+)'/g,
    (value, type) => ({ at: [], ...(value && { holding: value }), type: kindCalled(type) }),
  ],
  // Python's conversions, and Go's
  [
    /(?:int\(\) with base 10:|string to float:|strconv\.\w+: parsing) ['"](.*?)['"]/g,
    (holding) => ({ at: [], holding, type: "number" }),
  ],
  [
    /time data '(.*?)' does not match format '(.*?)'/g,
    (holding, format) => ({
      at: [],
      holding,
      choices: [format.replace(/%(.)/g, (_, letter) => PARTS_OF_A_TIME[letter] ?? "03")],
    }),
  ],
  [/(?:isoformat string:|parsing time) ['"](.*?)['"]/g, (holding) => ({ at: [], holding, type: "date" })],
  // A Python function or dataclass that is given a reply's members
  [/unexpected keyword argument '(\w+)'/g, (name) => ({ at: [name], isUnwanted: true })],
  [/'(?<=required \S+ arguments?: [\w', ]{1,999})(\w+)'/g, (name) => ({ at: [name] })],
  // serde, and Python's KeyError
  [
    /missing field `([^`]+)`|KeyError\W+'([^']+)'|(?<!10|float|string): '([\w@.-]+)'$/gm,
    (...names) => ({ at: [names.join("")] }),
  ],
  [/invalid type: string "(.*?)", expected (.*)/g, (holding, type) => ({ at: [], holding, type: kindCalled(type) })],
  [/invalid type: map, expected a sequence/g, () => ({ at: [], type: "array" })],
  [/unknown variant `(.*?)`, expected (.*)/g, (holding, names) => ({ at: [], holding, choices: quotedIn(names) })],
  // Go
  [
    /cannot unmarshal \w+ into Go (?:value|struct field \w*\.(\S+)) of type (\S+)/g,
    (path, type) => ({ at: keysOf(path.split(".").filter(Boolean)), type: kindCalled(type) }),
  ],
];

const NAMED_KIND =
  /(?:['"`]|\b(?:expected|must be|should be|not)(?: to be)?(?: an?)? )(array|list|number|integer|boolean|string|object)\b(?!' object)/i;

/** Code that checks a reply member by member stops at the first that is wrong, and may name only the kind it wanted. */
export function hintsOfNamedKind(refusal: string, read: readonly Hint[], replies: readonly UpstreamReply[]): Hint[] {
  const [type, { reply = -1, at = [] } = {}] = [kindCalled(NAMED_KIND.exec(refusal)?.[1]), read.at(-1)];
  const value = valueAt(replies[reply]?.json, at);
  return type && value !== undefined && typeOf(value) !== type ? [{ reply, at, type }] : [];
}

export function hintsOfRefusal(refusal: string): Hint[] {
  // FastMCP checks what a tool returns as the `result` of a model of its own.
  const text = /for \w+Output\n/.test(refusal) ? refusal.replace(/^result[.\n]/gm, "") : refusal;
  // A text may have several lists of zod's, or one that the server has cut short.
  const issues =
    embeddedJson(text.slice(text.search(/\[\s*\{/), text.lastIndexOf("]") + 1)) ??
    (text.match(PLAIN_OBJECT) ?? []).map((issue) => embeddedJson(issue) ?? null);
  const others = REFUSALS.flatMap(([pattern, hintOf]) =>
    [...text.matchAll(pattern)].map(([, ...groups]) => hintOf(...groups.map((group) => group ?? ""))),
  );
  return [...hintsOfIssues(issues), ...others.map((hint) => ({ ...hint, isRefused: true }))];
}
