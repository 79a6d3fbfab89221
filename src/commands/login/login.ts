// The `login` command: it gets and stores the OAuth tokens of one entry.

import { expandText, needsOnlyVariables } from "../../base/json/placeholders.ts";
import { Scratch } from "../../engine/scratch.ts";
import { type Diagnostic, UsageError } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";
import type { Redacted } from "../../model/redacted.ts";
import { StartError } from "../../model/session.ts";
import { runBuild } from "../../process/build.ts";
import { lookupEnvironment } from "../../process/environment.ts";
import { createAuthorization } from "../../protocol/auth/authorization.ts";
import { clientOf, noToken, type OAuthClient } from "../../protocol/auth/client.ts";
import { concealGrant, type Grant } from "../../protocol/auth/grant.ts";
import { type LoopbackOptions, listenForRedirect } from "../../protocol/auth/loopback.ts";
import { probeAccess } from "../../protocol/auth/probe.ts";
import { loginFile, removeLogin, writeLogin } from "../../protocol/auth/store.ts";
import { addressOf } from "../../protocol/wire/http/client.ts";
import { launch, type Target } from "../../protocol/wire/target.ts";
import type { WireContext } from "../../protocol/wire/transport.ts";
import type { ProjectOptions } from "../common/options.ts";
import { loadProject, selectColumns, serversOf } from "../common/project.ts";
import { checkEnvironment, redactorFor } from "../common/secrets.ts";

export interface LoginOptions
  extends Pick<ProjectOptions, "cwd" | "config" | "servers">,
    Omit<LoopbackOptions, "show"> {
  id: string;
  /** Gets the user to the page. `printable` is its address, redacted. */
  show(page: URL, printable: string): void;
  /** By default the registry's, else the one that the server asks for. */
  scope?: string;
  /** Removes the stored login instead. */
  forget?: boolean;
}

export type LoginOutcome =
  | { status: "stored"; file: string; scope?: string; renewable: boolean }
  | { status: "forgotten" | "absent" }
  | { status: "failed"; problem: Diagnostic };

/** Takes the user through the browser flow for one entry, and stores the tokens once its server has accepted them. */
export async function runLogin(options: LoginOptions): Promise<Redacted<LoginOutcome>> {
  const project = await loadProject({ ...options, implementations: [options.id] });
  const entry = selectColumns(serversOf(project), [options.id])[0] as Implementation;
  checkEnvironment([entry]);
  const redactor = redactorFor(project);
  const context = { limits: project.limits, lookup: lookupEnvironment, signal: options.signal, redactor, warn() {} };
  const client = clientOf(entry, serverOf(entry, createAuthorization(entry, context) !== undefined), context);
  if (options.forget) return redactor.seal({ status: (await removeLogin(client)) ? "forgotten" : "absent" });

  const show = (page: URL): void => options.show(page, redactor.text(page.href));
  const scratch = new Scratch();
  let target: Target | undefined;
  try {
    if (entry.build) await runBuild(entry.build, context);
    target = await launch(entry, context, scratch.folder());
    const grant = await acceptedGrant(entry, target, context, client, { ...options, show });
    await writeLogin(client, grant);
    const renewable = grant.refreshToken !== undefined;
    return redactor.seal({ status: "stored", file: loginFile(client), scope: grant.scope, renewable });
  } catch (error) {
    if (error instanceof UsageError) throw error;
    const { message, fix } = error instanceof StartError ? error.diagnosis : noToken(error, fixFor(error)).fault;
    return redactor.seal({ status: "failed", problem: { message, fix } });
  } finally {
    await target?.child?.stop(false);
    scratch.remove();
  }
}

async function acceptedGrant(
  entry: Implementation,
  target: Target,
  context: WireContext,
  client: OAuthClient,
  options: LoopbackOptions & Pick<LoginOptions, "scope">,
): Promise<Grant> {
  const { demandOf, withBrowser } = await import("../../protocol/auth/flows.ts");
  const demand = demandOf((await probeAccess(entry, target, context)).headers);
  const scope = options.scope ?? client.scope ?? demand.scope;
  const approver = await listenForRedirect(options);
  const grant = await withBrowser(client, { ...demand, scope }, approver).finally(approver.close);
  concealGrant(client, grant);
  const authorization = { token: async () => grant.accessToken, challenged: async () => false };
  if ((await probeAccess(entry, target, { ...context, authorization })).status !== 401) return grant;
  throw new Error(`${client.server.host} refuses the token that ${grant.source?.issuer} gave`);
}

function serverOf({ entryId, url, oauth, source: place }: Implementation, takesTokens: boolean): URL {
  const refuse = (why: string, fix: string): UsageError =>
    new UsageError({ message: `${entryId} ${why}.`, fix, place });
  if (url === undefined)
    throw refuse("has no `url`, and OAuth is for servers on HTTP", "Give it credentials in `env`.");
  if (!takesTokens) throw refuse("has an Authorization header of its own", "Remove it, or add `oauth: true`.");
  if (oauth?.grant === "client-credentials") {
    throw refuse("uses client credentials, so each run gets its own token", "Run it as it is: it needs no login.");
  }
  if (!needsOnlyVariables(url)) {
    throw refuse("has another address at each start, and a login is for one", "Write a fixed port in `url`.");
  }
  const address = expandText(url, lookupEnvironment);
  if (!URL.canParse(address)) throw refuse("has a `url` that is not a URL", "Check the variables in it.");
  return addressOf({ url: new URL(address), headers: {} }).url;
}

function fixFor(error: unknown): string {
  return /dynamic client registration/i.test(String(error))
    ? "If it has no open registration, register a client there, and give its id as `oauth.clientId`."
    : "Nothing was stored. Check `url` and `oauth`, and log in again.";
}
