import type { ClientRequest } from "node:http";
import { isLoopback } from "../port.ts";
import { fault } from "../transport.ts";
import { ExchangeError } from "./failure.ts";

/** The proxy that `HTTPS_PROXY` names for an https:// address, unless `NO_PROXY` covers it or it is on this machine. */
export function proxyFor(url: URL, env = process.env): URL | undefined {
  const named = env.https_proxy || env.HTTPS_PROXY;
  if (!named || url.protocol !== "https:" || isLoopback(url)) return undefined;
  const exceptions = (env.no_proxy || env.NO_PROXY || "").toLowerCase().split(/[\s,]+/);
  if (exceptions.some((exception) => covers(exception, url))) return undefined;
  const address = named.includes("://") ? named : `http://${named}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  // The value is not shown, since it may hold a password.
  const message = `HTTPS_PROXY is not an http:// or https:// address. Correct it, or add ${url.hostname} to NO_PROXY.`;
  throw new ExchangeError(fault("connection", message));
}

function covers(exception: string, { hostname, port }: URL): boolean {
  const suffix = exception.replace(/^\*?\./, "");
  const names = [hostname.replace(/^\[|\]$/g, ""), `${hostname}:${port || 443}`];
  return exception === "*" || (suffix !== "" && names.some((name) => `.${name}`.endsWith(`.${suffix}`)));
}

/** The agent would pass a proxy's refusal on as the server's own response. */
export function failIfProxyRefuses(request: ClientRequest, proxy: URL, fail: (error: ExchangeError) => void): void {
  request.once("proxyConnect", ({ statusCode }: { statusCode: number }) => {
    if (statusCode === 200) return;
    const message = `The proxy ${proxy.host} of HTTPS_PROXY answered HTTP ${statusCode} when asked for ${request.host}.`;
    fail(new ExchangeError(fault("connection", message)));
  });
}
