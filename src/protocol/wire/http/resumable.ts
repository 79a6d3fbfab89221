import { pause } from "../../../process/wait.ts";
import { fault } from "../transport.ts";
import type { HttpClient, HttpRequest } from "./client.ts";
import type { ServerEvent } from "./events.ts";
import { DROPPED, ExchangeError, faultOf } from "./failure.ts";
import type { HttpResponse } from "./response.ts";

const DEFAULT_RETRY_MS = 250;
const LEAST_RETRY_MS = 10;

type Reconnection = Pick<HttpRequest, "headers" | "signal" | "note">;

/** An event stream that may span several connections: a server can close one, for the client to ask for the rest. */
export class ResumableStream {
  resumed = false;
  readonly #client: HttpClient;
  readonly #request: Reconnection;
  readonly #onEvent: (event: ServerEvent) => void;
  #lastEventId: string | undefined;
  #retryMs = DEFAULT_RETRY_MS;

  constructor(client: HttpClient, request: Reconnection, onEvent: (event: ServerEvent) => void) {
    this.#client = client;
    this.#request = request;
    this.#onEvent = onEvent;
  }

  /** Reads the stream of a request, and resumes it until that is answered. Rejects with an `ExchangeError`. */
  async readAnswer(first: HttpResponse, isAnswered: () => boolean, mayResume: boolean): Promise<void> {
    await this.read(first);
    while (!isAnswered()) {
      if (!mayResume || !this.#lastEventId) throw new ExchangeError(fault("connection", DROPPED));
      this.resumed = true;
      await this.waitToReconnect();
      const response = await this.connect();
      if (!response.ok || !response.isEventStream) {
        response.discard();
        throw new ExchangeError(fault("connection", `${DROPPED} Resuming it got HTTP ${response.status}.`));
      }
      await this.read(response);
    }
  }

  /** Asks for the events after the last one that was read. */
  connect(): Promise<HttpResponse> {
    const resume = { accept: "text/event-stream", "last-event-id": this.#lastEventId || null };
    const headers = { ...this.#request.headers, ...resume };
    return this.#client.exchange({ ...this.#request, method: "GET", headers, repeatable: true });
  }

  /** Returns when the connection ends or breaks, since either may be resumed. */
  async read(response: HttpResponse): Promise<void> {
    try {
      await response.events({
        event: (event) => {
          this.#lastEventId = event.id ?? this.#lastEventId;
          this.#onEvent(event);
        },
        retry: (ms) => {
          this.#retryMs = Math.max(ms, LEAST_RETRY_MS);
        },
      });
    } catch (error) {
      if (faultOf(error).reason !== "connection") throw error;
    }
  }

  /** As long as the server has asked. */
  waitToReconnect(): Promise<void> {
    return pause(this.#retryMs, this.#request.signal);
  }
}
