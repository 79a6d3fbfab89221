import { messageOf } from "../../base/text/words.ts";
import { fetchWithProxy } from "../wire/http/fetch.ts";
import { isLoopback } from "../wire/port.ts";
import type { OAuthClient } from "./client.ts";

const EXCHANGE_MS = 15_000;

/** The server chooses these addresses, so a deployed one may not point at this machine, or at plain HTTP elsewhere. */
export function checkAddress(url: URL, { server, issuer }: Pick<OAuthClient, "server" | "issuer">): void {
  const named = [server.href, issuer].some((own) => own && URL.canParse(own) && new URL(own).origin === url.origin);
  const allowed = isLoopback(url) ? isLoopback(server) : url.protocol === "https:";
  if (/^https?:$/.test(url.protocol) && (named || allowed)) return;
  const why = isLoopback(url) ? "is on this machine, and the server is not" : "is not an https:// address";
  throw new Error(`The server's OAuth settings lead to ${url.protocol}//${url.host}, which ${why}`);
}

/** A server must not choose who gets the client's secret, unless that stays on this machine. */
export function checkRecipient(
  { server, issuer, clientSecret }: Pick<OAuthClient, "server" | "issuer" | "clientSecret">,
  named: string,
): void {
  if (!clientSecret || issuer || (isLoopback(server) && isLoopback(new URL(named)))) return;
  throw new Error(`The server wants the client's secret sent to ${named}. If that issued it, name it as oauth.issuer`);
}

/** What the SDK's helpers fetch with. */
export function fetchFor(
  client: Pick<OAuthClient, "server" | "issuer"> & { context: { signal: AbortSignal } },
): (url: string | URL, init?: RequestInit) => Promise<Response> {
  return async (address, init) => {
    const url = new URL(address);
    checkAddress(url, client);
    const signal = AbortSignal.any([client.context.signal, AbortSignal.timeout(EXCHANGE_MS)]);
    try {
      return await fetchWithProxy(url, { ...init, signal });
    } catch (error) {
      // Discovery passes over any other kind of error, and would go on to guess at addresses.
      throw new TypeError(`Could not reach ${url.host}: ${messageOf((error as Error).cause ?? error)}`);
    }
  };
}
