// OAuth for servers on HTTP: getting, keeping and renewing the tokens that requests carry.

import type { Implementation } from "../../model/implementation.ts";
import type { Authorization } from "../wire/transport.ts";
import type { AuthContext } from "./client.ts";
import type { TokenHolder } from "./token-holder.ts";

/** The tokens of one column. An entry without `oauth`, as in a host's file, has them once the user has logged in to it. */
export function createAuthorization(implementation: Implementation, context: AuthContext): Authorization | undefined {
  const { url, headers, oauth } = implementation;
  const ownCredentials = Object.keys(headers).some((name) => name.toLowerCase() === "authorization");
  if (url === undefined || (!oauth && ownCredentials)) return undefined;
  // A token is for one address, and `${port}` gives each start its own.
  const tokenHolders = new Map<string, Promise<TokenHolder | undefined>>();

  async function open(server: URL): Promise<TokenHolder | undefined> {
    const [{ clientOf }, { TokenHolder }] = await Promise.all([import("./client.ts"), import("./token-holder.ts")]);
    const tokenHolder = await TokenHolder.open(clientOf(implementation, server, context));
    return oauth || tokenHolder.hasToken ? tokenHolder : undefined;
  }

  function tokenHolderFor(server: URL): Promise<TokenHolder | undefined> {
    const tokenHolder = tokenHolders.get(server.href) ?? open(server);
    tokenHolders.set(server.href, tokenHolder);
    return tokenHolder;
  }

  return {
    token: async (server) => (await tokenHolderFor(server))?.token(),
    challenged: async (challenge, server) => (await tokenHolderFor(server))?.challenged(challenge) ?? false,
  };
}
