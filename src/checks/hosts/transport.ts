import type { Frame } from "../../model/session.ts";
import type { Child } from "../../process/child.ts";
import { addressOf } from "../../protocol/wire/http/client.ts";
import { fetchWithProxy } from "../../protocol/wire/http/fetch.ts";
import type { Target } from "../../protocol/wire/target.ts";
import type { CheckedServer } from "../checked-server.ts";
import { frameOf } from "../link/exchange.ts";
import type { HostTransport, OfficialClient } from "./clients.ts";

const MOST_REDIRECTS = 5;

/** Joins an official client to a server that the runner started, and so can end. Frames go to `frames`. */
export async function transportFor(
  host: OfficialClient,
  server: CheckedServer,
  target: Target,
  frames: Frame[],
): Promise<HostTransport> {
  const kind = server.implementation.transport;
  if (kind === "stdio") return overStdio(host, target.child as Child, frames);
  const { url, headers: own } = addressOf(target);
  const headers = new Headers(own);
  const token = await server.options.authorization?.token(url);
  if (token) headers.set("authorization", `Bearer ${token}`);
  const Transport = await host.httpTransport(kind);
  const transport = new Transport(url, { fetch: fetchWith(headers, url.origin, frames) }) as HostTransport;
  transport.onmessage = (message) => frames.push(frameOf("received", JSON.stringify(message)));
  return transport;
}

/** Any header that the user gave may be a credential, so it goes to the server's own origin alone. */
function fetchWith(own: Headers, origin: string, frames: Frame[]): typeof fetch {
  return async (input, init = {}) => {
    if (typeof init.body === "string") frames.push(frameOf("sent", init.body));
    for (let url = new URL(String(input)), redirects = 0; ; redirects++) {
      const headers = new Headers(init.headers);
      if (url.origin === origin) for (const [name, value] of own) headers.set(name, value);
      const response = await fetchWithProxy(url, { ...init, headers, redirect: "manual" });
      const location = response.headers.get("location");
      if (!location || ![307, 308].includes(response.status) || redirects === MOST_REDIRECTS) {
        if (!response.ok) frames.push(frameOf("note", `${init.method ?? "GET"}: HTTP ${response.status}`));
        return response;
      }
      await response.body?.cancel();
      url = new URL(location, url);
    }
  };
}

function overStdio({ ReadBuffer }: OfficialClient, child: Child, frames: Frame[]): HostTransport {
  const buffer = new ReadBuffer();
  const deliver = (): boolean => {
    try {
      const message = buffer.readMessage();
      if (message) transport.onmessage?.(message);
      return Boolean(message);
    } catch (error) {
      transport.onerror?.(error as Error);
      return true;
    }
  };
  const read = (chunk: Buffer): void => {
    frames.push(frameOf("received", chunk.toString().trimEnd()));
    try {
      buffer.append(chunk);
    } catch (error) {
      transport.onerror?.(error as Error);
    }
    while (deliver());
  };
  child.stdout.on("data", read);
  void child.exited.then(() => transport.onclose?.());
  const transport: HostTransport = {
    start: async () => {},
    async send(message) {
      const text = JSON.stringify(message);
      frames.push(frameOf("sent", text));
      child.stdin.write(`${text}\n`);
    },
    async close() {
      child.stdout.off("data", read);
      transport.onclose?.();
    },
  };
  return transport;
}
