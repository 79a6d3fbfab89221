import { type Limits, limitAdvice } from "../model/limits.ts";
import type { Frame } from "../model/session.ts";

// Room for the most that a cell may be sent, and for the rest of its exchange.
const ALLOWANCE = 2;

/** The frames of one cell's trace. A server that writes without end fills it, and a last note says so. */
export class FrameLog {
  readonly frames: Frame[] = [];
  readonly #limits: Limits;
  #length = 0;
  #isFull = false;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  readonly add = (frame: Frame): void => {
    if (this.#isFull) return;
    const limits = this.#limits;
    const tooMany = this.frames.length >= ALLOWANCE * limits.notifications;
    this.#length += frame.text.length;
    this.#isFull = tooMany || this.#length > ALLOWANCE * limits.messageBytes;
    if (!this.#isFull) this.frames.push(frame);
    else {
      const text = `The trace ends here. ${limitAdvice(tooMany ? "notifications" : "messageBytes", limits)}`;
      this.frames.push({ atMs: frame.atMs, direction: "note", text });
    }
  };
}
