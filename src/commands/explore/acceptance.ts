// Whether a call got past a server's checks. This guides the search and the report of its reach; it compares nothing.

import { embeddedJson } from "../../base/json/parse.ts";
import { entriesOf, isObject, type Json, member } from "../../base/json/value.ts";
import type { StepAnswer } from "../../model/answer.ts";

const LONGEST_SENTENCE = 200;
const OPENS_WITH_FAILURE =
  /^[^\p{L}\d]{0,4}(?:\w*(?:error|exception)\b|failed\b|cannot\b|could not\b|unable to\b|invalid\b|no such\b|(?:access|permission) denied\b)/iu;
const MISSING = "(?:not found|does not exist|doesn't exist)";
const SAYS_MISSING = new RegExp(`\\b${MISSING}\\b`, "i");
const ENDS_WITH_MISSING = new RegExp(`\\b${MISSING}\\.?$`, "i");
const FAILED_STATUS = /^(?:error|failed|failure|invalid)$|not[_ ]?found$/i;

/** A request to an upstream shows that the arguments passed, whatever the server made of the reply. */
export function gotIn(answer: StepAnswer | null | undefined): boolean {
  if (!answer) return false;
  return Boolean(answer.sent?.length) || (answer.outcome === "success" && !isRefusalInWords(answer));
}

/** Many servers set no `isError`, and refuse with a success that says "Error: …" or `{ "success": false }`. */
export function isRefusalInWords({ method, outcome, result }: StepAnswer): boolean {
  if (method !== "tools/call" || outcome !== "success") return false;
  const content = member(result, "content");
  const text = Array.isArray(content) && content.length === 1 ? member(content[0], "text") : undefined;
  return saysItFailed(member(result, "structuredContent")) || saysItFailed(text);
}

function saysItFailed(value: Json | undefined): boolean {
  if (typeof value === "string") return textSaysItFailed(value);
  if (!isObject(value)) return false;
  const { success, ok, error, status, result } = value;
  const isFailedStatus = (word: Json | undefined): boolean => typeof word === "string" && FAILED_STATUS.test(word);
  if (success === false || ok === false || error || isFailedStatus(status) || isFailedStatus(result)) return true;
  // An answer may be wrapped, as in `{ "result": … }`, or stand under the name of what it is about.
  const [only, ...others] = entriesOf(value);
  return (
    only !== undefined && others.length === 0 && (only[0] === "result" || isObject(only[1])) && saysItFailed(only[1])
  );
}

function textSaysItFailed(text: string): boolean {
  const held = embeddedJson(text);
  if (held !== undefined) return isObject(held) && saysItFailed(held);
  // A refusal may repeat an input of any length. Other long texts are content, which may speak of anything.
  const [start, end] = [text.slice(0, LONGEST_SENTENCE), text.slice(-LONGEST_SENTENCE)];
  const isOneSentence = start === text && !text.includes("\n");
  return OPENS_WITH_FAILURE.test(start) || (isOneSentence ? SAYS_MISSING : ENDS_WITH_MISSING).test(end);
}
