import type { HttpClient, HttpRequest } from "../../../protocol/wire/http/client.ts";
import { faultOf } from "../../../protocol/wire/http/failure.ts";
import type { Fault, Flaw } from "../../../protocol/wire/transport.ts";
import type { Exchange, HttpFacts } from "./exchange.ts";

export interface HttpListener {
  frame(text: string, flaw?: Flaw): void;
  changed(): void;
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
    const response = await client.exchange({ ...request, signal: exchange.aborter.signal, repeatable, note });
    const { status, headers, mediaType } = response;
    const http: HttpFacts = { status, headers, mediaType, body: "", eventIds: [] };
    exchange.http = http;
    listener.changed();
    if (response.isEventStream) {
      await response.events({
        event: ({ type, id, data, flaw }) => {
          if (id) http.eventIds.push(id);
          if (type === "message" && data !== "") listener.frame(data, flaw);
        },
      });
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
