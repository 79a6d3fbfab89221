import { isObject, type Json, type JsonObject, member } from "../../base/json/value.ts";
import type { OAuthSettings, Transport } from "../../model/implementation.ts";
import type { ImplementationInput, TargetInput } from "../input.ts";
import type { LoadOptions } from "../read/text-file.ts";
import { withoutUndefined } from "../values.ts";
import { processOf } from "./process.ts";
import type { HostValues } from "./values.ts";
import { placeholderOf } from "./variables.ts";

const TRANSPORTS = new Map<string, Transport>([
  ["stdio", "stdio"],
  ["local", "stdio"],
  ["remote", "streamable-http"],
  ["http", "streamable-http"],
  ["streamablehttp", "streamable-http"],
  ["sse", "sse"],
]);

/** Where nothing names the transport, the customary path is the first guess. */
export function transportAt(url: string): Transport {
  return /\/sse\/?(?:\?|$)/.test(url) ? "sse" : "streamable-http";
}

/** Reads one server of a host's file as a registry entry. Keys that mean something only to the host are passed over. */
export async function entryOfServer(
  name: string,
  server: JsonObject,
  values: HostValues,
  options: LoadOptions,
): Promise<{ entry: Partial<ImplementationInput>; isTransportGuessed: boolean }> {
  const seconds = Number(values.text(server, "startup_timeout_sec"));
  const startupTimeout = seconds * 1000 || Number(values.text(server, "startup_timeout_ms")) || undefined;
  const url = values.firstText(server, "httpUrl", "url", "serverUrl");
  const named = namedTransport(server, values);
  const transport = named ?? (url === undefined || server.command ? "stdio" : transportAt(url));
  const connection =
    transport === "stdio" ? await processOf(server, values, options) : { url, ...accessTo(server, values) };
  const enabled = isEnabled(name, server, values.file.content);
  return {
    entry: withoutUndefined({ enabled, startupTimeout, transport, ...connection }),
    isTransportGuessed:
      transport !== "stdio" &&
      (named === undefined || server.type === "remote" || values.file.host.alwaysTriesSse === true),
  };
}

function isEnabled(name: string, server: JsonObject, content: Json): boolean {
  if (String(server.disabled) === "true" || String(server.enabled) === "false") return false;
  // An entry that only configures one of Zed's extensions has nothing to start.
  if (isObject(server.settings) && !server.command && !server.url) return false;
  const [allowed, excluded] = ["allowed", "excluded"].map((key) => member(member(content, "mcp"), key));
  return !(Array.isArray(allowed) && !allowed.includes(name)) && !(Array.isArray(excluded) && excluded.includes(name));
}

function namedTransport(server: JsonObject, { document }: HostValues): Transport | undefined {
  const key = ["type", "transport", "transportType"].find((name) => typeof server[name] === "string");
  if (key === undefined) return server.httpUrl && !server.command ? "streamable-http" : undefined;
  const written = server[key] as string;
  const transport = TRANSPORTS.get(written.toLowerCase().replace(/[-_]/g, ""));
  if (!transport) document.report(server, key, `Unknown transport "${written}".`, "Use stdio, http or sse.");
  return transport;
}

function accessTo(server: JsonObject, values: HostValues): Pick<TargetInput, "headers" | "oauth"> {
  const headers = { ...values.map(server, "headers"), ...values.map(server, "http_headers") };
  for (const [name, variable] of Object.entries(values.map(server, "env_http_headers"))) {
    if (process.env[variable]?.trim()) headers[name] = placeholderOf(variable);
  }
  const token = values.text(server, "bearer_token_env_var");
  if (token !== undefined) headers.Authorization = `Bearer ${placeholderOf(token)}`;
  return { headers, oauth: oauthOf(server, values) };
}

/** A host always sends its user through the browser, with or without a client's secret. */
function oauthOf(server: JsonObject, values: HostValues): OAuthSettings | undefined {
  const oauth = [server.oauth, server.auth].find(isObject) ?? {};
  if (oauth.enabled === false) return undefined;
  const clientId = values.firstText(oauth, "clientId", "client_id", "CLIENT_ID");
  const clientSecret = values.firstText(oauth, "clientSecret", "client_secret", "CLIENT_SECRET");
  const scoped = oauth.scopes === undefined ? server : oauth;
  const scope = Array.isArray(scoped.scopes)
    ? values.texts(scoped, "scopes").join(" ")
    : (values.text(scoped, "scopes") ?? values.text(oauth, "scope"));
  if (!clientId && !scope) return undefined;
  return withoutUndefined({ grant: "authorization-code", clientId, clientSecret, scope: scope || undefined });
}
