import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseJson } from "../base/json/parse.ts";
import { isWrittenAlike } from "../base/json/stringify.ts";
import { digestOf } from "../base/text/digest.ts";
import type { Answer } from "../model/answer.ts";
import { textOfAnswer } from "../model/answer-text.ts";

/** An answer that waits for the other implementations' answers to its case. */
export interface WaitingAnswer {
  /** Its text, or the digest of a long one. */
  readonly identity: string;
  readonly length: number;
  answer?: Answer;
  file?: string;
}

const LONG = 4096;
// Each is held as a value and as text, and the heap grows to four times what is alive.
const MOST_IN_MEMORY = 4 * 1024 * 1024;

/** Keeps each distinct answer of a case once, and on disk when one server is far ahead of another. */
export class HeldAnswers {
  readonly #makeFolder: () => string;
  #folder: string | undefined;
  #inMemory = 0;
  #files = 0;

  constructor(makeFolder: () => string) {
    this.#makeFolder = makeFolder;
  }

  /** `others` are those already held for the same case. */
  hold(answer: Answer, others: WaitingAnswer[]): WaitingAnswer {
    const twin = others.find((other) => isWrittenAlike(other.answer, answer));
    if (twin) return twin;
    const text = textOfAnswer(answer);
    const identity = text.length > LONG ? digestOf(text) : text;
    const same = others.find((other) => other.identity === identity);
    if (same) return same;
    const file = text.length > LONG && this.#inMemory + text.length > MOST_IN_MEMORY ? this.#spill(text) : undefined;
    const held: WaitingAnswer = file ? { identity, length: 0, file } : { identity, length: text.length, answer };
    this.#inMemory += held.length;
    others.push(held);
    return held;
  }

  /** Brings back the answers of a case that is complete. */
  release(all: readonly WaitingAnswer[]): void {
    for (const held of all) {
      this.#inMemory -= held.length;
      if (!held.file) continue;
      held.answer = parseJson(readFileSync(held.file, "utf8"), Number.POSITIVE_INFINITY) as Answer;
      rmSync(held.file);
    }
  }

  /** On a full disk the answer stays in memory. */
  #spill(text: string): string | undefined {
    try {
      this.#folder ??= this.#makeFolder();
      const file = join(this.#folder, `${this.#files++}.json`);
      writeFileSync(file, text, { mode: 0o600 });
      return file;
    } catch {
      return undefined;
    }
  }
}
