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
