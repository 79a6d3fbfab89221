import type { Implementation } from "../../model/implementation.ts";
import { HttpClient, POST_HEADERS } from "../wire/http/client.ts";
import type { Target } from "../wire/target.ts";
import type { Challenge, WireContext } from "../wire/transport.ts";

/** One harmless request, to learn whether a server lets us in. Rejects with an `ExchangeError`. */
export async function probeAccess(
  { transport, startupTimeoutMs }: Implementation,
  target: Target,
  context: WireContext,
): Promise<Challenge> {
  const client = new HttpClient(target, context);
  const signal = AbortSignal.any([context.signal, AbortSignal.timeout(startupTimeoutMs)]);
  const body = '{"jsonrpc":"2.0","id":0,"method":"tools/list"}';
  try {
    const request = transport === "sse" ? { method: "GET" } : { method: "POST", body };
    const response = await client.exchange({ ...request, headers: POST_HEADERS, signal });
    return { status: response.status, headers: response.headers };
  } finally {
    client.close();
  }
}
