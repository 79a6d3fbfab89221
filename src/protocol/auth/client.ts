import { expandText, type Lookup } from "../../base/json/placeholders.ts";
import { clip } from "../../base/text/clip.ts";
import { messageOf } from "../../base/text/words.ts";
import type { Implementation, OAuthSettings } from "../../model/implementation.ts";
import type { Warning } from "../../model/session.ts";
import type { Redactor } from "../../secrets/redactor.ts";
import { ExchangeError } from "../wire/http/failure.ts";
import { fault } from "../wire/transport.ts";

/** A person at a browser. */
export interface Approver {
  readonly redirectUrl: string;
  /** Shows the page, and gives the parameters that came back with this `state`. */
  approve(page: URL, state: string): Promise<URLSearchParams>;
}

export interface AuthContext {
  /** Gives `env.NAME`. */
  lookup: Lookup;
  signal: AbortSignal;
  redactor: Pick<Redactor, "add">;
  warn(warning: Warning): void;
  /** A run has none, so that it never waits for a person. */
  approver?: Approver;
}

/** One registry entry, as the OAuth client of the server at one address. */
export interface OAuthClient extends OAuthSettings {
  entryId: string;
  server: URL;
  context: AuthContext;
}

const SHORTEST_SECRET = 4;
const EXCERPT_LENGTH = 400;

export function clientOf({ entryId, oauth }: Implementation, server: URL, context: AuthContext): OAuthClient {
  const fill = (text: string | undefined): string | undefined => {
    try {
      return text && expandText(text, context.lookup);
    } catch (error) {
      throw noToken(error, "Set that variable.");
    }
  };
  const client: OAuthClient = {
    entryId,
    server,
    context,
    grant: oauth?.grant ?? "authorization-code",
    clientId: fill(oauth?.clientId),
    clientSecret: fill(oauth?.clientSecret),
    scope: fill(oauth?.scope),
    issuer: fill(oauth?.issuer),
  };
  concealCredentials(client, client.clientId, client.clientSecret);
  return client;
}

export function conceal({ context }: OAuthClient, secrets: Record<string, string | null | undefined>): void {
  for (const [name, value] of Object.entries(secrets)) {
    if (value && value.length >= SHORTEST_SECRET) context.redactor.add({ name, value });
  }
}

export function concealCredentials(client: OAuthClient, id: string | undefined, secret: string | undefined): void {
  if (!secret) return;
  conceal(client, { clientSecret: secret, "client-credentials": Buffer.from(`${id}:${secret}`).toString("base64") });
}

/** Ends a request as a fault, which no expectation of an error can take for the server's answer. */
export function noToken(cause: unknown, fix: string): ExchangeError {
  if (cause instanceof ExchangeError) return cause;
  const code = (cause as { code?: unknown } | undefined)?.code;
  const text = clip(messageOf(cause), EXCERPT_LENGTH).replace(/\s+/g, " ").replace(/\.$/, "");
  const why = typeof code === "string" && !text.includes(code) ? `${text} (${code})` : text;
  return new ExchangeError({ ...fault("connection", `There is no OAuth token: ${why}.`), fix });
}

export function loginCommand({ entryId }: OAuthClient): string {
  return `mcp-rigor login ${entryId}`;
}
