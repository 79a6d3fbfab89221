import { messageOf } from "../../base/text/words.ts";
import { fetchFor } from "../../protocol/auth/fetch.ts";
import { addressOf } from "../../protocol/wire/http/client.ts";
import type { Check } from "../check.ts";
import { type CheckedServer, shared } from "../checked-server.ts";
import { isExcused } from "../expect.ts";
import type { Exchange } from "../link/exchange.ts";
import { fail, inconclusive, notApplicable, pass, type Verdict } from "../verdict.ts";

const PROTECTED: Pick<Check, "level" | "transports" | "phase"> = {
  level: "must",
  transports: ["streamable-http", "sse"],
  phase: "rude",
};

const MADE_UP_TOKEN = "Bearer mcp-rigor-made-up-token";
const NO_TOKEN = notApplicable("The entry sends no bearer token.");

/** Where the token that lets the checks in comes from. Throws the verdict where there is none. */
async function credentialsOf(server: CheckedServer): Promise<{ url: URL; isOAuth: boolean }> {
  const { url, headers } = addressOf((await server.caller()).link.target);
  const isOAuth = (await server.options.authorization?.token(url)) !== undefined;
  if (!isOAuth && !/^bearer /i.test(headers.authorization ?? "")) throw NO_TOKEN;
  return { url, isOAuth };
}

async function requestWith(server: CheckedServer, authorization: string | null): Promise<Exchange> {
  const caller = await server.caller();
  const headers = { authorization };
  const exchange = await (caller.link.isStreamableHttp ? caller.plain({ headers }) : caller.http("GET", headers));
  exchange.aborter.abort();
  return exchange;
}

const withoutToken = shared((server) => requestWith(server, null));

/** A fixed token may be a key of the server's own, and following the specification's OAuth is only a SHOULD. */
function failFor({ isOAuth }: { isOAuth: boolean }, why: string, exchange: Exchange): Verdict {
  if (isOAuth) return fail(why, exchange);
  return fail(`${why} That matters only if hosts are to log in with OAuth.`, exchange).asWarning();
}

export const authorizationChecks: Check[] = [
  {
    id: "authorization/invalid-token",
    title: "A token that the server never issued gets 401",
    section: "basic/authorization#token-handling",
    since: "2025-03-26",
    ...PROTECTED,
    async run(server) {
      const credentials = await credentialsOf(server);
      const exchange = await requestWith(server, MADE_UP_TOKEN);
      if (exchange.http?.status === 401) return pass(exchange);
      const got = `A request with a made-up token got ${exchange.http?.status === 200 ? "HTTP 200" : exchange.outcome}`;
      if (!exchange.http || isExcused(exchange)) return inconclusive(`${got}.`, exchange);
      if (exchange.refusedByStatus) return failFor(credentials, `${got}, not HTTP 401.`, exchange);
      const needsToken = credentials.isOAuth || (await withoutToken(server)).refusedByStatus;
      if (!needsToken) return notApplicable("The server answers without a token too.");
      return fail(`${got}, so the server does not check its tokens.`, exchange);
    },
  },
  {
    id: "authorization/resource-metadata",
    title: "A protected server names its authorization server in its resource metadata",
    section: {
      "2025-06-18": "basic/authorization#authorization-server-location",
      "2026-07-28": "basic/authorization/authorization-server-discovery#authorization-server-location",
    },
    since: "2025-06-18",
    ...PROTECTED,
    async run(server) {
      const credentials = await credentialsOf(server);
      const exchange = await withoutToken(server);
      if (!exchange.http) return inconclusive(`A request without a token got ${exchange.outcome}.`, exchange);
      if (!credentials.isOAuth && !exchange.refusedByStatus)
        return notApplicable("The server answers without a token too.");

      const { authorizationServersOf, demandOf } = await import("../../protocol/auth/flows.ts");
      const fetch = fetchFor({ server: credentials.url, context: server.options });
      try {
        const servers = await authorizationServersOf(credentials.url, demandOf(exchange.http.headers), fetch);
        if (servers.length > 0) return pass(exchange);
        return failFor(credentials, "The resource metadata has no authorization_servers.", exchange);
      } catch (error) {
        const why = `No resource metadata was found by WWW-Authenticate or at a well-known address: ${messageOf(error)}`;
        // What fetch throws when it reaches nothing.
        return error instanceof TypeError ? inconclusive(why, exchange) : failFor(credentials, why, exchange);
      }
    },
  },
];
