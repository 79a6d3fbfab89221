import { messageOf } from "../../../base/text/words.ts";
import { type Fault, fault } from "../transport.ts";

/** An exchange that ended without a whole response. */
export class ExchangeError extends Error {
  override readonly name = "ExchangeError";
  readonly fault: Fault;

  constructor(why: Fault) {
    super(why.message);
    this.fault = why;
  }
}

export const DROPPED = "The server dropped the stream before it had answered.";

export function faultOf(error: unknown): Fault {
  return error instanceof ExchangeError ? error.fault : fault("connection", messageOf(error));
}

export function networkError(error: unknown, url: URL, proxy?: URL): ExchangeError {
  const { syscall, code } = error as NodeJS.ErrnoException;
  if (proxy && (syscall === "connect" || syscall === "getaddrinfo" || code === "ECONNREFUSED")) {
    const message = `Could not reach the proxy ${proxy.host} (${code}). Correct HTTPS_PROXY, or add ${url.hostname} to NO_PROXY.`;
    return new ExchangeError(fault("connection", message));
  }
  return new ExchangeError(fault("connection", explain(error, url)));
}

function explain(error: unknown, { host, hostname }: URL): string {
  const code = (error as NodeJS.ErrnoException).code ?? "";
  const detail = messageOf(error).trim() || code;
  if (code === "ECONNREFUSED") return `The connection to ${host} was refused. Is the server running on that port?`;
  if (code === "ENOTFOUND" || code === "EAI_AGAIN") return `The host name ${hostname} could not be resolved (${code}).`;
  if (code === "ECONNRESET" || code === "EPIPE") return `${host} dropped the connection before it had answered.`;
  if (/CERT|SIGNATURE|ISSUER/.test(code)) {
    return `The TLS certificate of ${host} was not accepted: ${detail}. For a private CA, set NODE_EXTRA_CA_CERTS.`;
  }
  if (/^EPROTO$|SSL|TLS/.test(code)) return `The TLS handshake with ${host} failed (${code}). Does it speak http://?`;
  if (code.startsWith("HPE_")) return `${host} did not answer in HTTP (${detail}).`;
  if (/^ERR_(INVALID_CHAR|INVALID_HTTP_TOKEN)/.test(code)) return `A header cannot be sent: ${detail}.`;
  return `Could not reach ${host}: ${detail}`;
}
