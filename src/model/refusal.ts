// Whether a server refused a call, and why. It is partly a guess, so it never decides whether two answers agree.

import { embeddedJson } from "../base/json/parse.ts";
import { entriesOf, isObject, type Json, member } from "../base/json/value.ts";
import type { StepAnswer } from "./answer.ts";

const LONGEST_SENTENCE = 200;
const OPENS_WITH_FAILURE =
  /^[^\p{L}\d]{0,4}(?:\w*(?:error|exception)\b|failed\b|cannot\b|could not\b|unable to\b|invalid\b|no such\b|(?:access|permission) denied\b|please (?:set|configure|provide|(?:log|sign) ?in)\b)/iu;
/** The whole name of a member, or the start of a text. */
const SAYS_ERROR =
  /^[^\p{L}\d]{0,4}(?:err(?:ore?|eur|o)?|fehler|ошибка|错误|エラー|오류)(?:_?(?:message|msg))?(?:$| ?[:：])/iu;
/** As in "Database error: …" and "An unexpected error occurred", but not in "Standard error: 0.3". */
const OPENS_WITH_A_SORT_OF_FAILURE =
  /^[^\p{L}\d]{0,4}(?:\w+ ){1,3}(?:error|exception|failed)(?: (?:has )?occurred\b| while | during |: (?!-?[\d.]+(?:$|\n)|none\b))/iu;
/** What a runtime says when code fails, in whatever language the words round it are. */
const RUNTIME_FAILURE =
  /\b(?:Type|Key|Attribute|Index|Reference|Value)Error: |Cannot read properties of |\w is not (?:a function|iterable)$|' object (?:has no attribute|is not \w+able)|indices must be integers|not supported between instances of|name '\w+' is not defined/;
/** What the JSON parsers of JavaScript and Python end with, after words in any language and an echo of any length. */
const ENDS_WITH_PARSER_FAILURE =
  /(?:is not valid JSON|JSON at position \d+[^\n]{0,30}|: line \d+ column \d+ \(char \d+\))$/;
/** The start of what zod and pydantic say of a bad value. */
const VALIDATOR_FAILURE =
  /\[\s*\{\s*(?:"\w+": "\w+",\s*){0,2}"code": "(?:invalid_\w+|too_small|too_big)"|\d validation errors? for \w/;
const MISSING = "(?:not found|does not exist|doesn't exist)";
const SAYS_MISSING = new RegExp(`\\b${MISSING}\\b`, "i");
const ENDS_WITH_MISSING = new RegExp(`\\b${MISSING}\\.?$`, "i");
const REASON_KEYS = ["message", "error", "reason", "detail"];
const FAILED_STATUS = /^(?:error|failed|failure|invalid)$|not[_ ]?found$/i;

export function isRefusal(answer: StepAnswer | null | undefined): boolean {
  return answer?.outcome.endsWith("-error") === true || isRefusalInWords(answer);
}

/** Many servers set no `isError`, and refuse with a success that says "Error: …" or `{ "success": false }`. */
export function isRefusalInWords(answer: StepAnswer | null | undefined): boolean {
  if (answer?.outcome !== "success") return false;
  const { method, result } = answer;
  const content = member(result, method === "resources/read" ? "contents" : "content");
  const text = Array.isArray(content) && content.length === 1 ? member(content[0], "text") : undefined;
  // A longer resource is a document, which may well be about errors.
  if (method === "resources/read") return String(text).length <= LONGEST_SENTENCE && saysItFailed(text);
  if (method !== "tools/call") return false;
  return member(result, "success") === false || saysItFailed(member(result, "structuredContent")) || saysItFailed(text);
}

/** The sentence in a refusal of any kind, without the JSON that may be around it. */
export function reasonOf(answer: StepAnswer | null | undefined): string | undefined {
  const content = member(answer?.result, "content") ?? member(answer?.result, "contents");
  const text = Array.isArray(content) ? member(content[0], "text") : member(answer?.error, "message");
  if (typeof text !== "string") return sentenceIn(member(answer?.result, "structuredContent"));
  return sentenceIn(embeddedJson(text)) ?? text;
}

function sentenceIn(value: Json | undefined): string | undefined {
  if (!isObject(value)) return undefined;
  const told = REASON_KEYS.map((key) => member(value, key));
  const sentence = told.find((one) => typeof one === "string");
  return sentence ?? Object.values(value).map(sentenceIn).find(Boolean);
}

function saysItFailed(value: Json | undefined): boolean {
  if (typeof value === "string") return textSaysItFailed(value);
  if (!isObject(value)) return false;
  const { success, ok, error, status, result } = value;
  const isFailedStatus = (word: Json | undefined): boolean => typeof word === "string" && FAILED_STATUS.test(word);
  if (success === false || ok === false || error || isFailedStatus(status) || isFailedStatus(result)) return true;
  if (entriesOf(value).some(([key, said]) => said && typeof said === "string" && SAYS_ERROR.test(key))) return true;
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
  if (isOneSentence && RUNTIME_FAILURE.test(text)) return true;
  if (VALIDATOR_FAILURE.test(start) || ENDS_WITH_PARSER_FAILURE.test(end)) return true;
  if ([OPENS_WITH_FAILURE, OPENS_WITH_A_SORT_OF_FAILURE, SAYS_ERROR].some((opening) => opening.test(start)))
    return true;
  return (isOneSentence ? SAYS_MISSING : ENDS_WITH_MISSING).test(end);
}
