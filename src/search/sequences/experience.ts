import { embeddedJson } from "../../base/json/parse.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, isObject, type Json } from "../../base/json/value.ts";
import type { Operation } from "../operations.ts";
import { isAccepted, type Trial } from "../run/sessions.ts";
import { type Call, isObservation } from "../scenario.ts";
import { Links } from "./links.ts";

const LONGEST_KEPT_WALK = 10;
const MOST_KEPT_WALKS = 200;
const WORDS_OF_A_SHAPE = 4;
const WORTH_OF_A_REFUSAL = 0.15;

/** What the walks so far have taught about where new answers are to be had. */
export class Experience {
  readonly links = new Links();
  /** Beginnings of walks that led to an answer of a new shape, and so are worth going on from. */
  readonly beginnings: Call[][] = [];
  readonly #shapes = new Map<Operation, Map<string, number>>();

  /**
   * `calls` are those of the walk so far, and `step` is the last one's. A refusal may come as a success that says so,
   * so it is a rare shape that is rewarded, and not success alone.
   */
  learn(calls: readonly Call[], step: Trial, tried: readonly string[]): void {
    const { operation, input } = calls.at(-1) as Call;
    const cells = [...step.cells.values()];
    const sent = stringifyJson(input.arguments).toLowerCase();
    const shape = cells.map(({ answer }) => shapeOf(answer?.steps[0]?.result ?? null, sent)).join();
    const counts = this.#shapes.get(operation) ?? new Map<string, number>();
    const count = counts.get(shape) ?? 0;
    this.#shapes.set(operation, counts.set(shape, count + 1));

    const share = count / [...counts.values()].reduce((sum, one) => sum + one, 0);
    const succeeded = cells.some(isAccepted);
    this.links.learn(tried, (succeeded ? 1 : WORTH_OF_A_REFUSAL) * (1 - 0.7 * share));

    const leadsThere = (call: Call): boolean =>
      call.takes !== undefined ||
      (call === calls.at(-1) ? !isObservation(call) : call.operation.changesState && !call.wasRefused);
    const beginning = calls.filter(leadsThere);
    const isWorthKeeping = count === 0 && succeeded && beginning.length > 1 && beginning.length <= LONGEST_KEPT_WALK;
    if (isWorthKeeping && this.beginnings.length < MOST_KEPT_WALKS) this.beginnings.push(beginning);
  }
}

/** The keys of a value, how long its lists are, and how its prose begins. */
function shapeOf(value: Json, sent: string, name = ""): string {
  if (Array.isArray(value)) return `[${Math.min(value.length, 2)}${shapeOf(value[0] ?? null, sent)}]`;
  if (isObject(value)) return `{${entriesOf(value).map(([key, item]) => key + shapeOf(item, sent, key))}}`;
  if (typeof value === "boolean") return `${value}`;
  if (typeof value !== "string" || name !== "text") return value === 0 ? "0" : "";
  const held = embeddedJson(value);
  if (held !== undefined) return shapeOf(held, sent);
  const words = value.slice(0, 200).match(/\b[A-Za-z]{2,}\b/g) ?? [];
  const own = words.filter((word) => !sent.includes(word.toLowerCase())).slice(0, WORDS_OF_A_SHAPE);
  return `${own.join(" ")} ${Math.min(value.split("\n", 3).length, 3)}`;
}
