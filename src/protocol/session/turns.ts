import type { Reply } from "../../model/session.ts";

interface WaitingTurn {
  alone: boolean;
  begin(): void;
}

/**
 * Lets requests run together, except those that must run alone. A server's questions and logs do not say which
 * request they belong to, so only that keeps one cell from getting another's.
 */
export class Turns {
  readonly #waiting: WaitingTurn[] = [];
  #running = 0;
  #alone = false;

  /** The wait needs no deadline of its own, since each request ahead has one. */
  take(alone: boolean, request: () => Promise<Reply>): Promise<Reply> {
    if (this.#waiting.length === 0 && this.#admits(alone)) return this.#run(alone, request);
    return new Promise((resolve) => this.#waiting.push({ alone, begin: () => resolve(this.#run(alone, request)) }));
  }

  #admits(alone: boolean): boolean {
    return this.#running === 0 || (!alone && !this.#alone);
  }

  #run(alone: boolean, request: () => Promise<Reply>): Promise<Reply> {
    this.#running++;
    this.#alone = alone;
    const reply = request();
    reply.then(this.#ended, this.#ended);
    return reply;
  }

  readonly #ended = (): void => {
    this.#running--;
    while (this.#waiting[0] && this.#admits(this.#waiting[0].alone)) this.#waiting.shift()?.begin();
  };
}
