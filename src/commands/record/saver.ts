import { pause, within } from "../../process/wait.ts";

/** Answers are held back for at most this long in a burst, and then for this share of the time. */
const LONGEST_HOLD_MS = 5000;
const SHARE_HELD = 0.2;

/**
 * Saves after each change. A host may kill us as soon as it has an answer, so the answer waits for the save. In a
 * burst of calls that would be slow, and saves then follow behind.
 */
export class Saver {
  /** Of the last save, if that failed. */
  failure: unknown;
  readonly #save: () => Promise<void>;
  readonly #hurry = new AbortController();
  #saving: Promise<void> | undefined;
  #isBehind = false;
  #allowanceMs = LONGEST_HOLD_MS;
  #allowedAt = performance.now();

  constructor(save: () => Promise<void>) {
    this.#save = save;
  }

  readonly changed = (): void => {
    this.#isBehind = true;
    this.#saving ??= this.#catchUp();
  };

  /** Settles once an answer may be passed on. */
  readonly hold = async (): Promise<void> => {
    if (!this.#saving) return;
    const start = performance.now();
    this.#allowanceMs = Math.min(LONGEST_HOLD_MS, this.#allowanceMs + (start - this.#allowedAt) * SHARE_HELD);
    if (this.#allowanceMs >= 1) await within(this.#allowanceMs, this.#saving);
    this.#allowedAt = performance.now();
    this.#allowanceMs -= this.#allowedAt - start;
  };

  /** Never rejects. */
  async finish(): Promise<void> {
    this.#hurry.abort();
    if (this.failure !== undefined) this.changed();
    await this.#saving;
  }

  async #catchUp(): Promise<void> {
    while (this.#isBehind) {
      const start = performance.now();
      this.#isBehind = false;
      this.failure = undefined;
      await this.#save().catch((error) => {
        this.failure = error;
      });
      // Saving takes the thread that passes messages on.
      if (this.#isBehind) await pause(performance.now() - start, this.#hurry.signal);
    }
    this.#saving = undefined;
  }
}
