// Learns which earlier values feed which arguments.

import { isIdName, wordsOf } from "./names.ts";
import type { SeenValue } from "./seen.ts";

const NAMING_WORDS = ["name", "title", "key", "id", "slug"];
const SEEKING_WORDS = ["query", "q", "search", "pattern", "filter", "term", "keyword", "old", "find", "prefix", "text"];

/** Whether an argument is something to look for, and not the exact name of a thing. */
export function isSeeking(argument: string): boolean {
  return wordsOf(argument).some((word) => SEEKING_WORDS.includes(word));
}

/** The affinity of two names that end in the same word. */
export const OF_LIKE_NAMES = 4;

/** How likely an argument is to take values such as this one, judged by their names alone. */
export function affinity(operation: string, argument: string, { name, from, isId }: SeenValue): number {
  const [wanted, offered] = [wordsOf(argument), wordsOf(name)];
  const isAbout = (words: string[]): boolean => wordsOf(from).some((word) => words.includes(word));
  if (isId && isIdName(argument)) return isAbout(wanted) || isAbout(wordsOf(operation)) ? 16 : 6;
  if (wanted.join() === offered.join()) return 5;
  if (wanted.at(-1) === offered.at(-1)) return OF_LIKE_NAMES;
  if (wanted.some((word) => offered.includes(word))) return 2;
  if (isId || NAMING_WORDS.includes(offered.at(-1) ?? "")) return 2;
  return isSeeking(argument) ? 1.2 : 0.3;
}

/** How well each source of values has done for each argument. A link is the argument and the source, as one text. */
export class Links {
  readonly #tries = new Map<string, { count: number; reward: number }>();

  /** From 0 to 1. It is squared, so that a source which is mostly refused soon gets few turns. */
  worth(link: string): number {
    const { count = 0, reward = 0 } = this.#tries.get(link) ?? {};
    return ((reward + 1) / (count + 2)) ** 2;
  }

  /** `reward` is from 0 to 1. */
  learn(links: readonly string[], reward: number): void {
    for (const link of new Set(links)) {
      const known = this.#tries.get(link) ?? { count: 0, reward: 0 };
      this.#tries.set(link, { count: known.count + 1, reward: known.reward + reward });
    }
  }
}
