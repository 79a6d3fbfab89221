import { messageOf } from "../../base/text/words.ts";
import type { Serve, ServerTransport } from "../../model/serve.ts";
import { within } from "../../process/wait.ts";
import { DELIVERED, type Delivery, fault, type Receiver, type Wire } from "./transport.ts";

const CLEAN_UP_MS = 1000;

/** Carries text to a server in this process. What that server throws is its crash, and never ours. */
export class InProcessTransport implements Wire {
  readonly #receiver: Receiver;
  readonly #server: ServerTransport;
  readonly #started: Promise<void>;
  #open = true;
  #cleanedUp: Promise<unknown> | undefined;

  constructor(serve: Serve, sandbox: string, receiver: Receiver) {
    let start = (): void => {};
    this.#receiver = receiver;
    this.#started = new Promise((resolve) => {
      start = resolve;
    });
    const server: ServerTransport = {
      start: async () => start(),
      send: async (message) => {
        const text = typeof message === "string" ? message : JSON.stringify(message);
        setImmediate(() => this.#open && receiver.frame(text));
      },
      close: async () => this.#lose("The server closed the session."),
    };
    this.#server = server;
    void (async () => serve(server, { sandbox }))().then(() => {
      start();
      // It may have taken longer to start than the session lasted.
      if (!this.#open) void this.close();
    }, this.#threw);
  }

  send(text: string, delivery?: Delivery): void {
    this.#started.then(() => this.#open && this.#server.onmessage?.(JSON.parse(text))).catch(this.#threw);
    if (delivery && !delivery.awaitsReply) delivery.end(DELIVERED);
  }

  async close(): Promise<void> {
    this.#open = false;
    if (!this.#server.onclose) return;
    this.#cleanedUp ??= within(CLEAN_UP_MS, (async () => this.#server.onclose?.())()).catch(() => {});
    await this.#cleanedUp;
  }

  readonly #threw = (error: unknown): void => this.#lose(`The server threw: ${messageOf(error)}`);

  /** What it sent before is read first. */
  #lose(message: string): void {
    setImmediate(() => {
      if (!this.#open) return;
      this.#open = false;
      this.#receiver.closed(fault("crash", message));
    });
  }
}
