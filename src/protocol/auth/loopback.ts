import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf } from "../../base/text/words.ts";
import { UsageError } from "../../model/diagnostic.ts";
import { onAbort, within } from "../../process/wait.ts";
import type { Approver } from "./client.ts";

export interface LoopbackOptions {
  /** 0 takes a free one. */
  port: number;
  timeoutMs: number;
  signal: AbortSignal;
  /** Gets the user to the page. */
  show(page: URL): void | Promise<void>;
}

const PATH = "/callback";
// The page holds nothing that the request brought.
const HEADERS = { "content-type": "text/plain; charset=utf-8", "cache-control": "no-store", connection: "close" };

/** Listens on this machine alone for the browser to come back. */
export async function listenForRedirect(options: LoopbackOptions): Promise<Approver & { close(): void }> {
  const { port, timeoutMs, signal, show } = options;
  const awaited = new Map<string, (answer: URLSearchParams) => void>();
  const server = createServer(({ url = "" }, response) => {
    const answer = new URLSearchParams(url.startsWith(`${PATH}?`) ? url.slice(PATH.length) : "");
    const arrived = awaited.get(answer.get("state") ?? "");
    if (!arrived) return void response.writeHead(404, HEADERS).end("mcp-rigor is not waiting for this.\n");
    response.once("close", () => arrived(answer));
    response.writeHead(200, HEADERS).end("mcp-rigor has the answer. Close this tab and return to the terminal.\n");
  });
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    throw new UsageError({ message: `Cannot listen on port ${port}: ${messageOf(error)}.`, fix: "Change --port." });
  }

  async function approve(page: URL, state: string): Promise<URLSearchParams> {
    signal.throwIfAborted();
    let forget = (): void => {};
    const arrival = new Promise<URLSearchParams>((resolve, reject) => {
      awaited.set(state, resolve);
      forget = onAbort(signal, () => reject(new Error("The login was interrupted")));
      Promise.resolve(page).then(show).catch(reject);
    });
    const answer = await within(timeoutMs, arrival).finally(() => {
      awaited.delete(state);
      forget();
    });
    if (!answer) throw new Error(`The browser did not come back within ${timeoutMs} ms`);
    return answer;
  }

  return {
    redirectUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}${PATH}`,
    approve,
    close: () => server.close().closeAllConnections(),
  };
}
