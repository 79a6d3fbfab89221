import { expandText } from "../../../base/json/placeholders.ts";
import type { Implementation, Transport } from "../../../model/implementation.ts";
import type { WireContext } from "../transport.ts";
import { HttpClient, POST_HEADERS } from "./client.ts";
import { ExchangeError } from "./failure.ts";

const PING = {
  method: "POST",
  headers: POST_HEADERS,
  body: '{"jsonrpc":"2.0","id":0,"method":"ping"}',
};
// An HTTP+SSE server names its endpoint at once, and a Streamable HTTP server may keep a stream silent for ever.
const ENDPOINT_WAIT_MS = 3000;

/** Asks a deployed server which HTTP transport it has, as hosts do. Undefined where its answers do not tell. */
export async function findTransport(
  implementation: Implementation,
  context: WireContext,
): Promise<Transport | undefined> {
  const fill = (text: string): string => expandText(text, context.lookup);
  const url = fill(implementation.url ?? "");
  if (!/^https?:/i.test(url) || !URL.canParse(url)) return undefined;
  const headers = Object.fromEntries(
    Object.entries(implementation.headers).map(([name, value]) => [name, fill(value)]),
  );
  const client = new HttpClient({ url: new URL(url), headers }, context);
  const within = (ms: number): AbortSignal => AbortSignal.any([context.signal, AbortSignal.timeout(ms)]);
  try {
    const { ok, status } = await client.exchange({ ...PING, signal: within(implementation.startupTimeoutMs) });
    if (ok) return "streamable-http";
    if (status === 401 || status === 403 || status >= 500) return undefined;
    if (await namesEndpoint(client, within(ENDPOINT_WAIT_MS))) return "sse";
    // That is how a Streamable HTTP server refuses a request from outside any session.
    return status === 400 ? "streamable-http" : undefined;
  } catch (error) {
    // Opening a session meets the same fault, and explains it.
    if (error instanceof ExchangeError) return undefined;
    throw error;
  } finally {
    client.close();
  }
}

async function namesEndpoint(client: HttpClient, signal: AbortSignal): Promise<boolean> {
  const response = await client.exchange({ method: "GET", headers: { accept: "text/event-stream" }, signal });
  if (!response.ok || !response.isEventStream) return false;
  return new Promise((resolve) => {
    const ended = (): void => resolve(false);
    response.events({ event: ({ type }) => type === "endpoint" && resolve(true) }).then(ended, ended);
  });
}
