import type { Implementation } from "../../model/implementation.ts";
import type { Authorization } from "../wire/transport.ts";
import type { AuthContext } from "./client.ts";
import type { Keeper } from "./token-holder.ts";

/** The tokens of one column. An entry without `oauth`, as in a host's file, has them once the user has logged in to it. */
export function createAuthorization(implementation: Implementation, context: AuthContext): Authorization | undefined {
  const { url, headers, oauth } = implementation;
  const ownCredentials = Object.keys(headers).some((name) => name.toLowerCase() === "authorization");
  if (url === undefined || (!oauth && ownCredentials)) return undefined;
  // A token is for one address, and `${port}` gives each start its own.
  const keepers = new Map<string, Promise<Keeper | undefined>>();

  async function open(server: URL): Promise<Keeper | undefined> {
    const [{ clientOf }, { Keeper }] = await Promise.all([import("./client.ts"), import("./token-holder.ts")]);
    const keeper = await Keeper.open(clientOf(implementation, server, context));
    return oauth || keeper.hasToken ? keeper : undefined;
  }

  function keeperOf(server: URL): Promise<Keeper | undefined> {
    const keeper = keepers.get(server.href) ?? open(server);
    keepers.set(server.href, keeper);
    return keeper;
  }

  return {
    token: async (server) => (await keeperOf(server))?.token(),
    challenged: async (challenge, server) => (await keeperOf(server))?.challenged(challenge) ?? false,
  };
}
