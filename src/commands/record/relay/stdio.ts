import type { Child } from "../../../process/child.ts";
import { untilAborted, within } from "../../../process/wait.ts";
import { type HostStreams, type Relay, readerFor, write } from "./relay.ts";
import type { ByteSink } from "./sink.ts";

/** A process that the server left behind may hold its stdout open for ever. */
const LAST_OUTPUT_MS = 10_000;

/** Joins a host's stdio to a server's, byte for byte, until the server exits. */
export async function relayStdio(relay: Relay, child: Child, { input, output }: HostStreams): Promise<void> {
  const { conversation, context, hold } = relay;
  const pipe = async (source: AsyncIterable<Uint8Array>, sink: ByteSink, see: (chunk: Uint8Array) => unknown) => {
    try {
      for await (const chunk of source) {
        await see(chunk);
        await write(sink, chunk);
      }
    } catch {
      // A stream that breaks has ended.
    }
  };
  const fromHost = readerFor(relay, (text) => conversation.fromHost(text));
  const fromServer = readerFor(relay, (text) => conversation.fromServer(text));

  void pipe(input, child.stdin, fromHost).then(() => child.stdin.end());
  const passed = pipe(child.stdout, output, (chunk) => {
    fromServer(chunk);
    return hold();
  });
  await untilAborted(
    context.signal,
    child.exited.then(() => within(LAST_OUTPUT_MS, passed)),
  );
}
