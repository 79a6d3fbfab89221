import { stringifyJson } from "../../base/json/stringify.ts";
import { isObject, type Json, mapStrings, member } from "../../base/json/value.ts";
import { digestOf } from "../../base/text/digest.ts";
import type { StepAnswer } from "../../model/answer.ts";
import { gotIn, reasonOf } from "../../model/refusal.ts";
import type { Input } from "./input.ts";

export interface Refusal {
  input: Input;
  /** What the servers said. */
  text: string;
  /** The first one's sentence alone. */
  reason?: string;
}

const MOST_KEPT = 60;
const LONGEST_READ = 2000;
const LARGEST_INPUT = 4000;

/** What one tool has answered to valid inputs. Of those that were answered alike, it keeps the first. */
export class ArgumentHistory {
  readonly accepted: Input[] = [];
  readonly refusals: Refusal[] = [];
  readonly #outlines = new Set<string>();
  readonly #refused = new Set<string>();

  /** `answers` has one for each server that answered. Gives what became of the input, if its answer was new. */
  learn(input: Input, answers: readonly StepAnswer[]): "accepted" | "refused" | undefined {
    if (input.breach || answers.length === 0) return undefined;
    const json = stringifyJson(input.arguments);
    const isAccepted = answers.some(gotIn);
    if (!isAccepted) this.#refused.add(digestOf(json));

    const outline = digestOf(answers.map((answer) => outlineOf(answer, input)).join());
    const kept = isAccepted ? this.accepted : this.refusals;
    const isTooMuch = kept.length >= MOST_KEPT || (json.length > LARGEST_INPUT && kept.length > 0);
    if (isTooMuch || this.#outlines.has(outline)) return undefined;
    this.#outlines.add(outline);
    if (isAccepted) this.accepted.push(input);
    else
      this.refusals.push({ input, text: [...new Set(answers.map(wordsOf))].join("\n"), reason: reasonOf(answers[0]) });
    return isAccepted ? "accepted" : "refused";
  }

  readonly wasRefused = (value: Json): boolean => this.#refused.has(digestOf(stringifyJson(value)));
}

function wordsOf({ result, error }: StepAnswer): string {
  const content = member(result, "content");
  const texts = [
    member(error, "message"),
    ...(Array.isArray(content) ? content.map((one) => member(one, "text")) : []),
  ];
  return texts
    .filter((text) => typeof text === "string")
    .join("\n")
    .slice(0, LONGEST_READ);
}

/**
 * An answer without what it only repeats of the input. A refusal may come as a success that says so, so an answer of a
 * new outline is the best sign of having reached new code.
 */
function outlineOf(answer: StepAnswer, input: Input): string {
  const sent: string[] = [];
  mapStrings(input.arguments, (text) => sent.push(text.replace("${sandbox}", "")) && text);
  const words = sent
    .filter((text) => text.length > 0 && text.length < LONGEST_READ)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, text) => withoutEcho(rest, text), wordsOf(answer));
  const skeleton = words.replace(/\b[\da-f]{7,}\b|\d+/g, "0").slice(0, 400);
  return `${answer.outcome} ${structureOf(member(answer.result, "structuredContent"))} ${skeleton}`;
}

/** A short text also stands inside the server's own words, where it is no echo. */
function withoutEcho(words: string, text: string): string {
  const isWord = /^\w+$/.test(text);
  const bare = isWord ? words.replace(new RegExp(`\\b${text}\\b`, "g"), "") : words.replaceAll(text, "");
  return isWord ? bare : bare.replaceAll(JSON.stringify(text).slice(1, -1), "");
}

function structureOf(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${[...new Set(value.slice(0, 3).map(structureOf))]}]`;
  if (isObject(value)) return `{${Object.entries(value).map(([key, item]) => `${key}:${structureOf(item)}`)}}`;
  return typeof value === "boolean" || value === null ? String(value) : typeof value;
}
