// Why two runs of one scenario differ: noise, state that a server keeps in memory, or state that outlives a restart.

import { canonicalJson } from "../../base/json/stringify.ts";
import { CUT_PIN } from "../../model/pin.ts";
import type { Operation } from "../operations.ts";
import { repeatedAnswers, type Sessions, type Trial } from "../run/sessions.ts";
import type { Noise } from "./noise.ts";
import type { Wavering } from "./noise-rules.ts";

/** What differs on every run by its nature: a time, an address, a digest or a random id. */
const FLEETING = /\d{4}-\d\d-\d\d[T ][\d:.,]+|\d\d:\d\d:\d\d[\d.,]*|(?:0x)?[0-9a-f]{7,}(?:-[0-9a-f]+)*/gi;
/** Six random texts are each longer than the last less than once in 700 tries. */
const RUNS_TO_PROVE_LEFTOVERS = 6;

export class Unsteadiness {
  /** The implementations whose state outlives a restart. */
  readonly keepingState = new Set<string>();
  /** The operations whose answers were seen to depend on that state. */
  readonly affected = new Set<Operation>();
  readonly #sessions: Sessions;
  readonly #noise: Noise;

  constructor(sessions: Sessions, noise: Noise) {
    this.#sessions = sessions;
    this.#noise = noise;
  }

  /** Draws the lesson from runs of one scenario, with more runs where it is in doubt. Gives the fresh runs. */
  async explain(trials: readonly Trial[]): Promise<Trial[]> {
    const noise = this.#noise;
    noise.learnFrom(trials, isPlainlyNoise);
    const fresh = trials.filter(({ isFresh }) => isFresh);
    const [first] = trials;
    if (!first || noise.among(trials).length === 0) return fresh;

    const all = [...trials];
    const runAgain = async (start: "fresh" | "any"): Promise<Trial> => {
      const trial = await this.#sessions.run(first.scenario, { start, columns: columnsOf(first) });
      if (start === "fresh") for (const list of [all, fresh]) list.push(trial);
      return trial;
    };
    while (fresh.length < 2) await runAgain("fresh");
    while (suspectsOfLeftovers(all).length > 0 && all.length < RUNS_TO_PROVE_LEFTOVERS) await runAgain("fresh");

    const suspects = suspectsOfLeftovers(all);
    if (suspects.length > 0) {
      for (const id of suspects) this.keepingState.add(id);
      for (const { operation } of noise.among(all)) if (operation) this.affected.add(operation);
      return fresh;
    }

    noise.learnFrom(fresh);
    const rest = noise.among(all);
    if (rest.length === 0) return fresh;
    // Only a server that was used before differs. If it does so on the second run of all, that is its memory.
    const isMemory = this.#sessions.needRestarts || noise.among([fresh[0] as Trial, await runAgain("any")]).length > 0;
    if (isMemory) {
      this.#sessions.needRestarts = true;
      this.#sessions.readsKeepState ||= !first.scenario.calls.some(({ operation }) => operation.changesState);
    }
    return fresh;
  }
}

function columnsOf({ scenario, cells }: Trial) {
  return scenario.calls[0]?.operation.columns.filter(({ id, result }) => cells.has(id) && result.status === "ran");
}

/** No state that a call leaves behind would show as this. */
function isPlainlyNoise({ values, rule, isBeyondAClock }: Wavering): boolean {
  // The hour may have turned between two runs, so only runs that are made now can tell.
  if (isBeyondAClock) return false;
  if (rule?.unordered || rule?.tolerance) return true;
  // What differs in a long value may lie beyond the start that is shown, so only its masks say what it is.
  if (values.some((value) => CUT_PIN.test(value)))
    return rule?.mask?.every((mask) => typeof mask === "string") === true;
  return new Set(values.map((value) => value.replace(FLEETING, "#"))).size === 1;
}

/**
 * The servers whose answers to a scenario that writes behave as a store does: they grow with every run, or they
 * change after the first and then stay as they are.
 */
function suspectsOfLeftovers(trials: readonly Trial[]): string[] {
  const [first] = trials;
  if (!first?.scenario.calls.some(({ operation }) => operation.changesState)) return [];
  return [...first.cells.keys()].filter((id) => {
    const wholes = repeatedAnswers(trials, id).map((answer) => canonicalJson(answer));
    // Digits alone may be a clock or a count of milliseconds, and so prove nothing.
    const texts = wholes.map((whole) => whole.replace(FLEETING, "#").replace(/\d+/g, "0"));
    // A random token keeps its length, but what is left of it without its digits may grow by chance.
    const grows = isGrowing(texts) && isGrowing(wholes);
    const settles = first.isFresh && texts.slice(1).every((text) => text !== texts[0] && text === texts[1]);
    return texts.length > 1 && (grows || settles);
  });
}

function isGrowing(texts: string[]): boolean {
  return texts.every((text, at) => at === 0 || text.length > (texts[at - 1] ?? "").length);
}
