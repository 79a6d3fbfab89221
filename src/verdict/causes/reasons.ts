// Why a server refused a call, in words that read the same for another input and in another tool.

import { member } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import { digestOf } from "../../base/text/digest.ts";
import { wordsIn } from "../../compare/answers/lines.ts";
import { isRefusal, reasonOf } from "../../model/refusal.ts";
import { namedValues } from "./inputs.ts";
import type { StoredCase } from "./stored-case.ts";

export interface Reason {
  quote: string;
  key: string;
  /** The server's code has failed. A runtime or a validator has the same words for unrelated faults. */
  isFault: boolean;
}

const INTERNAL_ERROR = -32603;
const LONGEST_QUOTE = 60;
const LONGEST_KEY = 100;
export const FEWEST_TELLING_WORDS = 5;
/** What the official SDKs put before a refusal would fill the whole quote. */
const SDK_PREFIX =
  /^(?:(?:MCP error -?\d+|(?:In|Out)put validation error|(?:Invalid (?:arguments|structured content) for|Error executing) tool \S+): )+/;
/** Each tool puts words of its own before a failure of the code that they share, as in "Error listing notes: …". */
const WRAPPED = /^(?:(?:Error|Failed|Unable|Could not)\b(?:\([^()]*\)|[^:(]){0,100}: )(?:[\w.]+: )*(.*)/i;
const RULED_LINE = /^[=*#_-]{4,}$/gm;
const NAMED = /(?<=: |['"`])\w+/g;
const OF_A_RUNTIME = /\b(?:undefined|null|nil|None(?:Type)?|out of range)\b/;
const DUMP = /^[[{]|\[ \{/;
/** Such as `noteId`, which points to one place in the code. */
const OWN_NAME = /\b[a-z]+[A-Z_]\w/;

/** Undefined where the call was not refused. */
export function reasonAt(stored: StoredCase, id: string | undefined, step: number): Reason | undefined {
  const answer = stored.stepOf(id, step);
  if (!isRefusal(answer)) return undefined;
  const wording = reasonOf(answer) ?? "";
  const whole = (wording.replace(SDK_PREFIX, "") || wording).replace(RULED_LINE, "").replace(/\s+/g, " ").trim();
  const names = namedValues(stored.argumentsOf(step)).flatMap(([name]) => name.split("."));
  // FastMCP calls its models `TOOLArguments` and `TOOLOutput`.
  const isOfTheTool = (word: string): boolean => word.replace(/(?:Arguments|Output)$/, "") === stored.subjectOf(step);
  // One check names each tool and argument that it is used for.
  const unnamed = (text: string): string =>
    text
      .replace(/[\w-]+/g, (word) => (isOfTheTool(word) ? "" : word))
      .replace(NAMED, (word) => (names.includes(word) ? "" : word));
  const tellingIn = (text: string): string[] => wordsIn(stored.given.skeletonOf(unnamed(text)));

  const isOfARuntime = DUMP.test(whole) || (OF_A_RUNTIME.test(whole) && !OWN_NAME.test(whole));
  const [, inner = ""] = WRAPPED.exec(whole) ?? [];
  const own = !isOfARuntime && tellingIn(inner).length >= FEWEST_TELLING_WORDS ? inner : whole;
  const key = tellingIn(own).join(" ");
  return {
    quote: clip(own, LONGEST_QUOTE),
    key: key.length > LONGEST_KEY ? `${clip(key, LONGEST_KEY)} #${digestOf(key).slice(0, 12)}` : key,
    isFault: isOfARuntime || member(answer?.error, "code") === INTERNAL_ERROR,
  };
}
