import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { constants, createBrotliDecompress, createUnzip } from "node:zlib";
import { messageOf } from "../../../base/text/words.ts";
import { withoutConnection } from "../../../engine/upstreams/request.ts";
import { SERVER_OPTIONS } from "../../../engine/upstreams/server.ts";
import { UsageError } from "../../../model/diagnostic.ts";
import { untilAborted } from "../../../process/wait.ts";
import { addressOf, SESSION_HEADER } from "../../../protocol/wire/http/client.ts";
import { EventReader } from "../../../protocol/wire/http/events.ts";
import { isLoopback } from "../../../protocol/wire/port.ts";
import type { Channel } from "../conversation.ts";
import { forward } from "./forward.ts";
import { type Relay, tooLargeToRecord, write } from "./relay.ts";

/** The server's own path and query may hold a key, so the host is given this one. */
const ENDPOINT = "/mcp";

/** Serves the server's URL on a port of loopback, until the relay is ended or a server of ours exits. */
export async function proxyUrl(relay: Relay, port: number, onListening: (url: string) => void): Promise<void> {
  const server = createServer(SERVER_OPTIONS, (message, response) => void handle(relay, message, response));
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    throw new UsageError({
      message: `Port ${port} cannot be used: ${messageOf(error)}`,
      fix: "Give --listen another.",
    });
  }
  onListening(`http://127.0.0.1:${(server.address() as AddressInfo).port}${ENDPOINT}`);
  await untilAborted(relay.context.signal, relay.target.child?.exited ?? new Promise(() => {}));
  server.close().closeAllConnections();
}

/** Never rejects. */
async function handle(relay: Relay, message: IncomingMessage, response: ServerResponse): Promise<void> {
  // The entry's credentials are added here, so a web page must not get to use them.
  if (!isFromThisMachine(message)) return void response.writeHead(403).end();
  const hungUp = new AbortController();
  response.once("close", () => hungUp.abort());
  try {
    await exchange(relay, message, response, hungUp.signal);
  } catch (error) {
    if (hungUp.signal.aborted) return;
    relay.warn(`A request could not be passed on: ${messageOf(error)}`);
    if (response.headersSent) response.destroy();
    else response.writeHead(502).end();
  }
}

function isFromThisMachine({ headers: { host, origin } }: IncomingMessage): boolean {
  const isWeb = origin !== undefined && (origin === "null" || /^https?:/i.test(origin));
  return [`http://${host}`, ...(isWeb ? [origin] : [])].every((url) => URL.canParse(url) && isLoopback(new URL(url)));
}

async function exchange(relay: Relay, message: IncomingMessage, response: ServerResponse, signal: AbortSignal) {
  const { conversation, context, target, hold } = relay;
  const { url, headers: own } = addressOf(target);
  const body = Buffer.concat(await message.toArray());
  const channel: Channel = { session: message.headers[SESSION_HEADER] as string | undefined, request: message };
  conversation.fromHost(body.toString(), channel);

  const token = message.headers.authorization ? undefined : await context.authorization?.token(url);
  const headers = {
    ...own,
    ...(token && { authorization: `Bearer ${token}` }),
    ...withoutConnection(message),
    ...(body.length > 0 && { "content-length": body.length }),
  };
  const path = message.url === ENDPOINT ? url.pathname + url.search : (message.url ?? "/");
  const answer = await forward(url, path, message, headers, body, signal);
  const length = answer.headers["content-length"];
  response.writeHead(answer.statusCode ?? 502, {
    ...withoutConnection(answer),
    ...(length && { "content-length": length }),
  });

  const see = decoding(answer, (text) => conversation.fromServer(text, channel), relay);
  if (isEventStream(answer)) {
    response.flushHeaders();
    for await (const chunk of answer) {
      await see(chunk);
      await hold();
      await write(response, chunk);
    }
    response.end();
    return;
  }
  const whole = Buffer.concat(await answer.toArray());
  await see(whole);
  await hold();
  response.end(whole);
}

function isEventStream({ headers }: IncomingMessage): boolean {
  return /^text\/event-stream/i.test(headers["content-type"] ?? "");
}

/** Reads the messages in a copy of the bytes, which may be compressed. A body that is no stream comes whole. */
function decoding(answer: IncomingMessage, listen: (text: string) => void, relay: Relay) {
  const limit = relay.context.limits.messageBytes;
  const events = isEventStream(answer) && new EventReader(limit, { event: ({ data }) => listen(data) });
  const encoding = answer.headers["content-encoding"] ?? "identity";
  const unpacker =
    encoding !== "identity" &&
    (encoding === "br" ? createBrotliDecompress() : createUnzip({ flush: constants.Z_SYNC_FLUSH }));
  const unpacked: Buffer[] = [];
  let [held, isLost] = [0, false];
  if (unpacker) {
    unpacker.on("error", () => relay.warn(`An answer could not be unpacked as ${encoding}, and is not recorded.`));
    unpacker.on("data", (bytes: Buffer) => {
      held += bytes.length;
      if (held <= limit) unpacked.push(bytes);
    });
  }
  return async (chunk: Buffer): Promise<void> => {
    if (isLost) return;
    if (unpacker) await new Promise((resolve) => unpacker.once("close", resolve).write(chunk, resolve));
    if (unpacker) unpacker.removeAllListeners("close");
    const bytes = unpacker ? Buffer.concat(unpacked.splice(0)) : chunk;
    isLost = held > limit || (events ? !events.push(bytes) : bytes.length > limit);
    held = 0;
    if (isLost) tooLargeToRecord(relay);
    else if (!events) listen(bytes.toString());
  };
}
