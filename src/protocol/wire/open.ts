// Transports: they carry text to a server and back over stdio or HTTP, and know nothing of JSON-RPC.

import type { Implementation } from "../../model/implementation.ts";
import { StdioTransport } from "./stdio.ts";
import type { Target } from "./target.ts";
import type { Receiver, Wire, WireContext } from "./transport.ts";

/** Connects to a launched target. Call it at once, since output that nobody reads is dropped. */
export async function openTransport(
  { transport, framing }: Implementation,
  target: Target,
  context: WireContext,
  receiver: Receiver,
): Promise<Wire> {
  if (target.child && !target.url) return new StdioTransport(target.child, framing, context.limits, receiver);
  // Loaded only here, so that a run on stdio does not pay for HTTP and TLS.
  if (transport === "sse") return new (await import("./http/sse.ts")).SseTransport(target, context, receiver);
  return new (await import("./http/streamable.ts")).StreamableTransport(target, context, receiver);
}
