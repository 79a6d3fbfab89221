import { request as httpsRequest } from "node:https";
import { Readable } from "node:stream";
import { failIfProxyRefuses, proxyFor } from "./proxy.ts";
import { decodedBody } from "./response.ts";

const WITHOUT_BODY = [204, 205, 304];

/** `fetch` for the official SDKs. Node's own ignores `HTTPS_PROXY`. Through a proxy it follows no redirect. */
export async function fetchWithProxy(url: URL, init: RequestInit = {}): Promise<Response> {
  const proxy = proxyFor(url);
  if (!proxy) return fetch(url, init);

  const { HttpsProxyAgent } = await import("https-proxy-agent");
  const request = new Request(url, init);
  const body = request.body ? Buffer.from(await request.arrayBuffer()) : undefined;
  const options = {
    method: request.method,
    headers: Object.fromEntries(request.headers),
    signal: init.signal ?? undefined,
    agent: new HttpsProxyAgent(proxy),
  };
  return new Promise((resolve, reject) => {
    const outgoing = httpsRequest(url, options, (incoming) => {
      const { statusCode: status = 0, headers } = incoming;
      const stream = WITHOUT_BODY.includes(status) ? null : (Readable.toWeb(decodedBody(incoming)) as ReadableStream);
      try {
        resolve(new Response(stream, { status, headers: headers as Record<string, string> }));
      } catch (error) {
        outgoing.destroy(error as Error);
        reject(error);
      }
    });
    failIfProxyRefuses(outgoing, proxy, reject);
    outgoing.on("error", reject).end(body);
  });
}
