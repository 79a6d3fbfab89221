import { once } from "node:events";
import http, { type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";

/** Sends a request that we received on to the origin of `server`. `path` goes as it is. It follows no redirect. */
export async function forward(
  server: URL,
  path: string,
  { method }: IncomingMessage,
  headers: OutgoingHttpHeaders,
  body: Buffer,
  signal?: AbortSignal,
): Promise<IncomingMessage> {
  const library = server.protocol === "https:" ? https : http;
  const options = { method, path, headers: { ...headers, host: server.host }, agent: false, signal };
  const [response] = await once(
    library
      .request(server, options)
      .on("error", () => {})
      .end(body),
    "response",
  );
  return response;
}
