import { messageOf } from "../../base/text/words.ts";
import type { Message, Reply, RequestOptions } from "../../model/session.ts";
import { onAbort, setDeadline } from "../../process/wait.ts";
import { type Fault, fault, limitFault, type WireContext } from "../wire/transport.ts";

type Accepts = (notification: Message) => boolean;

interface Waiter {
  accepts: Accepts;
  end(reply: Reply): void;
}

const WAIT_CANCELLED = fault("cancelled", "The wait was cancelled.");

/** Notifications that no step has taken yet, so that an early one is not missed. */
export class Inbox {
  readonly #context: WireContext;
  readonly #waiters = new Set<Waiter>();
  #queue: { notification: Message; length: number }[] = [];
  #heldLength = 0;
  #overflow: Fault | undefined;
  #lost: Fault | undefined;

  constructor(context: WireContext) {
    this.#context = context;
  }

  /** `length` is that of its text. Together they may be as long as one message. */
  add(notification: Message, length: number): void {
    for (const waiter of this.#waiters) if (offer(waiter, notification)) return;
    const { limits } = this.#context;
    const tooMany = this.#queue.length >= limits.notifications;
    if (!tooMany && this.#heldLength + length <= limits.messageBytes) {
      this.#queue.push({ notification, length });
      this.#heldLength += length;
    } else if (!this.#overflow) {
      const limit = tooMany ? "notifications" : "messageBytes";
      this.#overflow = limitFault("The server sent more notifications than can be held.", limit, limits);
      for (const waiter of this.#waiters) waiter.end(this.#overflow);
    }
  }

  take(accepts: Accepts, { timeoutMs, signal }: RequestOptions): Promise<Reply> {
    return new Promise((resolve) => {
      const index = this.#queue.findIndex(({ notification }) => offer({ accepts, end: resolve }, notification));
      if (index !== -1) {
        this.#heldLength -= this.#queue.splice(index, 1)[0]?.length ?? 0;
        return;
      }
      const hopeless = this.#lost ?? this.#overflow ?? (signal?.aborted ? WAIT_CANCELLED : undefined);
      if (hopeless) return resolve(hopeless);
      const end = (reply: Reply): void => {
        this.#waiters.delete(waiter);
        clearDeadline();
        forgetSignal?.();
        resolve(reply);
      };
      const waiter = { accepts, end };
      const clearDeadline = setDeadline(timeoutMs, () => end(this.#timeout(timeoutMs)));
      const forgetSignal = signal && onAbort(signal, () => end(WAIT_CANCELLED));
      this.#waiters.add(waiter);
    });
  }

  clear(): void {
    this.#queue = [];
    this.#heldLength = 0;
    this.#overflow = undefined;
  }

  close(why: Fault): void {
    this.#lost = why;
    for (const waiter of this.#waiters) waiter.end(why);
  }

  #timeout(ms: number): Fault {
    const others = [...new Set(this.#queue.map(({ notification }) => notification.method))].slice(0, 5);
    const clue = others.length > 0 ? ` Others came: ${others.join(", ")}.` : "";
    return fault("timeout", `No such notification within ${ms} ms.${clue}`);
  }
}

// `accepts` is the caller's code, and runs inside a stream's event, where a throw would end the process.
function offer({ accepts, end }: Waiter, notification: Message): boolean {
  try {
    if (!accepts(notification)) return false;
    end({ kind: "result", result: notification.params ?? {} });
  } catch (error) {
    end(fault("protocol", `${notification.method} could not be checked: ${messageOf(error)}`));
  }
  return true;
}
