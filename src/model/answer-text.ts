import { stringifyJson } from "../base/json/stringify.ts";
import type { Answer } from "./answer.ts";

const texts = new WeakMap<Answer, string>();

/** Answers with one text are the same under every rule. It is made once, for the comparison and for the reports. */
export function textOfAnswer(answer: Answer): string {
  let text = texts.get(answer);
  if (text === undefined) {
    text = stringifyJson(answer);
    texts.set(answer, text);
  }
  return text;
}

/** The same text agrees whenever it was given. */
export function timeless(answer: Answer): Answer {
  if (!answer.time) return answer;
  const { time: _, ...rest } = answer;
  return rest;
}
