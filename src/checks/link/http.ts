import { type HttpClient, type HttpRequest, SESSION_HEADER } from "../../protocol/wire/http/client.ts";
import { carriesMessage } from "../../protocol/wire/http/events.ts";
import { faultOf } from "../../protocol/wire/http/failure.ts";
import { ResumableStream } from "../../protocol/wire/http/resumable.ts";
import type { Fault, Flaw } from "../../protocol/wire/transport.ts";
import type { Exchange, HttpFacts } from "./exchange.ts";

export interface HttpListener {
  frame(text: string, flaw?: Flaw): void;
  changed(): void;
  mayResume: boolean;
  isAnswered(): boolean;
}

/**
 * Makes one HTTP exchange and keeps what a transport would hide: its status, headers, body and event ids. Gives the
 * fault of a connection that broke before the response.
 */
export async function carry(
  client: HttpClient,
  request: HttpRequest,
  exchange: Exchange,
  listener: HttpListener,
): Promise<Fault | undefined> {
  try {
    const note = (text: string): void => exchange.record("note", text);
    const repeatable = exchange.label !== "tools/call";
    const { signal } = exchange.aborter;
    const response = await client.exchange({ ...request, signal, repeatable, note });
    const { status, headers, mediaType } = response;
    const http: HttpFacts = { status, headers, mediaType, body: "", eventIds: [] };
    exchange.http = http;
    listener.changed();
    if (response.isEventStream) {
      const session = headers[SESSION_HEADER];
      const again = { ...request.headers, "content-type": null, ...(session && { [SESSION_HEADER]: session }) };
      const stream = new ResumableStream(client, { headers: again, signal, note }, (event) => {
        if (event.id) http.eventIds.push(event.id);
        if (carriesMessage(event)) listener.frame(event.data, event.flaw);
        // Only the first stream should end by itself: one that was resumed is the client's to close.
        if (stream.resumed && exchange.response) exchange.aborter.abort();
      });
      const isSettled = (): boolean =>
        exchange.id === undefined || exchange.excused || !response.ok || listener.isAnswered();
      await stream.readAnswer(response, isSettled, listener.mayResume);
    } else {
      const { text, flaw } = await response.text();
      http.body = text;
      if (text.trim() !== "") listener.frame(text, flaw);
    }
  } catch (error) {
    const fault = faultOf(error);
    exchange.failure ??= fault.message;
    exchange.excused ||= fault.reason === "limit";
    if (fault.reason === "connection" && !exchange.response && !exchange.aborter.signal.aborted) return fault;
  }
  return undefined;
}
