import { shellLine } from "../../base/text/words.ts";
import type { Challenge } from "../wire/transport.ts";
import { loginCommand, noToken, type OAuthClient } from "./client.ts";
import type { Demand } from "./flows.ts";
import { concealGrant, type Grant, isDue } from "./grant.ts";
import { holdingLogin, readLogin, writeLogin } from "./store.ts";

/** How long a failure stands, so that a thousand cells do not each try a wrong secret. */
const RETRY_AFTER_MS = 5000;

/** Holds one client's token and renews it, once for all the requests that are waiting. */
export class TokenHolder {
  readonly #client: OAuthClient;
  #grant: Grant | undefined;
  #renewal: Promise<void> | undefined;
  #failure: { error: unknown; until: number } | undefined;

  static async open(client: OAuthClient): Promise<TokenHolder> {
    const stored = client.grant === "authorization-code" && !client.context.approver;
    return new TokenHolder(client, stored ? await readLogin(client) : undefined);
  }

  private constructor(client: OAuthClient, grant: Grant | undefined) {
    this.#client = client;
    this.#grant = grant;
  }

  get hasToken(): boolean {
    return this.#grant !== undefined;
  }

  async token(): Promise<string | undefined> {
    const grant = this.#grant;
    // If this fails the old token may still do, and if it does not, the challenge reports why.
    if (grant && isDue(grant) && !this.#client.context.approver) await this.#renew(grant).catch(() => {});
    return this.#grant?.accessToken;
  }

  async challenged({ status, headers, token }: Challenge): Promise<boolean> {
    const demand = (await import("./flows.ts")).demandOf(headers);
    if (status === 403 && demand.error !== "insufficient_scope") return false;
    await this.#renewal;
    if (token !== this.#grant?.accessToken) return true;
    const held = scopesOf(this.#grant?.scope);
    const scope = [...new Set([...held, ...scopesOf(demand.scope)])].join(" ") || undefined;
    if (status === 403 && (scopesOf(scope).length === held.length || !this.#mayWiden(scope ?? ""))) return false;
    await this.#renew({ ...demand, scope: this.#client.scope ?? scope });
    return true;
  }

  #mayWiden(scope: string): boolean {
    const client = this.#client;
    // Whoever wrote a scope may be testing what it does not allow.
    if (client.scope !== undefined) return false;
    if (client.grant === "client-credentials" || client.context.approver) return true;
    const message = `The login lacks a scope. Run: ${loginCommand(client)} ${shellLine(["--scope", scope])}`;
    client.context.warn({ code: "oauth-scope", message });
    return false;
  }

  #renew(demand: Demand): Promise<void> {
    if (this.#failure && performance.now() < this.#failure.until) return Promise.reject(this.#failure.error);
    this.#renewal ??= this.#obtain(demand)
      .then((grant) => {
        concealGrant(this.#client, grant);
        this.#grant = grant;
      })
      .catch((cause: unknown) => {
        const mine = this.#client.grant === "client-credentials";
        const error = noToken(cause, mine ? "Check `oauth` in the registry." : `Run: ${loginCommand(this.#client)}`);
        this.#failure = { error, until: performance.now() + RETRY_AFTER_MS };
        throw error;
      })
      .finally(() => {
        this.#renewal = undefined;
      });
    return this.#renewal;
  }

  async #obtain(demand: Demand): Promise<Grant> {
    const client = this.#client;
    const flows = await import("./flows.ts");
    if (client.grant === "client-credentials") return flows.withClientCredentials(client, demand);
    if (client.context.approver) return flows.withBrowser(client, demand, client.context.approver);
    if (!this.#grant) throw new Error(`Nobody has logged in to ${client.entryId}`);
    return holdingLogin(client, async () => {
      const stored = await readLogin(client);
      if (!stored) throw new Error("The login was removed");
      if (stored.accessToken !== this.#grant?.accessToken && !isDue(stored)) return stored;
      const renewed = await flows.withRefreshToken(client, stored);
      await writeLogin(client, renewed);
      return renewed;
    });
  }
}

function scopesOf(scope: string | undefined): string[] {
  return [...new Set(scope?.split(" ").filter(Boolean))];
}
