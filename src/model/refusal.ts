// Whether a server refused a call, and why. It is partly a guess, so it never decides whether two answers agree.

import { embeddedJson } from "../base/json/parse.ts";
import { entriesOf, isObject, type Json, member } from "../base/json/value.ts";
import type { StepAnswer } from "./answer.ts";
import { LONGEST_SENTENCE, SAYS_ERROR, tellsOfFailure } from "./failure-words.ts";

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
  const text = textOfRefusal(answer);
  if (text === undefined) return sentenceIn(member(answer?.result, "structuredContent"));
  return sentenceIn(embeddedJson(text)) ?? text;
}

export function textOfRefusal(answer: StepAnswer | null | undefined): string | undefined {
  const content = member(answer?.result, "content") ?? member(answer?.result, "contents");
  const text = Array.isArray(content) ? member(content[0], "text") : member(answer?.error, "message");
  return typeof text === "string" ? text : undefined;
}

function sentenceIn(value: Json | undefined): string | undefined {
  if (Array.isArray(value)) return value.map(sentenceIn).find(Boolean);
  if (!isObject(value)) return undefined;
  const told = REASON_KEYS.map((key) => member(value, key));
  const sentence = told.find((one) => typeof one === "string");
  return sentence ?? Object.values(value).map(sentenceIn).find(Boolean);
}

function saysItFailed(value: Json | undefined): boolean {
  if (typeof value === "string") {
    const held = embeddedJson(value);
    return held === undefined ? tellsOfFailure(value) : saysItFailed(held);
  }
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

const OVER_A_RATE = /\brate.?limit(?:ed| (?:\w+ )?(?:reached|exceeded))/i;

/** Whether a server has used up the requests that it allows itself, and so has sent none. A new one begins afresh. */
export function isOverItsRate(answer: StepAnswer | null | undefined): boolean {
  return answer?.sent?.length === 0 && isRefusal(answer) && OVER_A_RATE.test(reasonOf(answer) ?? "");
}
