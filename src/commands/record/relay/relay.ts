// The three ways to stand between a host and a server. Each passes messages on unchanged, and shows them a listener.

import type { Implementation } from "../../../model/implementation.ts";
import { limitAdvice } from "../../../model/limits.ts";
import { FrameReader } from "../../../protocol/wire/framing.ts";
import type { Target } from "../../../protocol/wire/target.ts";
import type { WireContext } from "../../../protocol/wire/transport.ts";
import type { Conversation } from "../conversation.ts";
import type { ByteSink } from "./sink.ts";

export interface Relay {
  implementation: Implementation;
  target: Target;
  /** Its signal ends the relay. */
  context: WireContext;
  conversation: Conversation;
  /** Settles once what the server has said so far may reach the host. */
  hold(): Promise<void>;
  warn(message: string): void;
}

/** The host's side of stdio. */
export interface HostStreams {
  input: AsyncIterable<Uint8Array>;
  output: ByteSink;
}

/** Never rejects: a reader that has gone is noticed by the end of its own stream. */
export function write(sink: ByteSink, chunk: Uint8Array | string): Promise<void> {
  return new Promise((resolve) => sink.write(chunk, () => resolve()));
}

export function tooLargeToRecord({ context, warn }: Relay): void {
  warn(
    `A message is too large to record, and the rest of its stream is only passed on. ${limitAdvice("messageBytes", context.limits)}`,
  );
}

/** Cuts a stream into messages for `listen`. */
export function readerFor(relay: Relay, listen: (text: string) => void): (chunk: Uint8Array) => void {
  const { implementation, context } = relay;
  const reader = new FrameReader(implementation.framing, context.limits.messageBytes, (text, flaw) =>
    flaw === "size" ? tooLargeToRecord(relay) : listen(text),
  );
  return (chunk) => reader.push(Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length));
}
