// Load this file only with `await import`: the SDK takes about 250 ms.
import { randomBytes } from "node:crypto";
import {
  auth,
  ClientCredentialsProvider,
  discoverOAuthProtectedResourceMetadata,
  extractWWWAuthenticateParams,
  type OAuthClientInformationMixed,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type OAuthTokens,
  refreshAuthorization,
  validateAuthorizationResponseIssuer,
} from "@modelcontextprotocol/client";
import { RUNNER } from "../../model/package.ts";
import { type Approver, conceal, concealCredentials, type OAuthClient } from "./client.ts";
import { checkAddress, checkRecipient, fetchFor } from "./fetch.ts";
import { type Grant, withTokens } from "./grant.ts";

/** What a server asks for in `WWW-Authenticate`. */
export interface Demand {
  scope?: string;
  resourceMetadataUrl?: string;
  error?: string;
}

// The SDK would otherwise write to the console, past the redactor.
const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

export function demandOf(headers: Record<string, string>): Demand {
  const response = new Response(null, { headers: { "www-authenticate": headers["www-authenticate"] ?? "" } });
  const { scope, resourceMetadataUrl, error } = extractWWWAuthenticateParams(response);
  return { scope, resourceMetadataUrl: resourceMetadataUrl?.href, error };
}

/** Looks for a server's protected-resource metadata as a host does. Rejects where there is none. */
export async function authorizationServersOf(
  server: URL,
  { resourceMetadataUrl }: Demand,
  fetch: ReturnType<typeof fetchFor>,
): Promise<string[]> {
  const metadata = await discoverOAuthProtectedResourceMetadata(server, { resourceMetadataUrl }, fetch);
  return metadata.authorization_servers ?? [];
}

export async function withClientCredentials(client: OAuthClient, demand: Demand): Promise<Grant> {
  const { clientId = "", clientSecret = "", issuer: expectedIssuer } = client;
  const provider = new ClientCredentialsProvider({ clientId, clientSecret, expectedIssuer, logger: SILENT });
  const saveDiscoveryState = (found: OAuthDiscoveryState): void => checkRecipient(client, issuerOf(found));
  await auth(Object.assign(provider, { saveDiscoveryState }), optionsOf(client, demand));
  const { scope, resourceMetadataUrl } = demand;
  return withTokens({ scope, resourceMetadataUrl }, provider.tokens() as OAuthTokens);
}

export async function withBrowser(client: OAuthClient, demand: Demand, approver: Approver): Promise<Grant> {
  const state = randomBytes(24).toString("base64url");
  const { redirectUrl } = approver;
  const source: NonNullable<Grant["source"]> = { issuer: "" };
  let discovery: OAuthDiscoveryState | undefined;
  let verifier = "";
  let page!: URL;
  let tokens!: OAuthTokens;
  const provider: OAuthClientProvider = {
    sdkLogger: SILENT,
    redirectUrl,
    clientMetadata: {
      client_name: RUNNER.name,
      software_version: RUNNER.version,
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    state: () => state,
    discoveryState: () => discovery,
    saveDiscoveryState(found) {
      discovery = found;
      source.metadata = found.authorizationServerMetadata;
      source.issuer = issuerOf(found);
      checkIssuer(client, source.issuer);
      checkRecipient(client, source.issuer);
      checkPkce(found);
    },
    saveResourceUrl: (resource) => void Object.assign(source, { resource }),
    clientInformation: () => identityOf(client, source),
    saveClientInformation(registration) {
      concealCredentials(client, registration.client_id, registration.client_secret);
      if (!client.clientId) source.registration = registration;
    },
    codeVerifier: () => verifier,
    saveCodeVerifier(made) {
      verifier = made;
    },
    redirectToAuthorization(url) {
      page = url;
    },
    tokens: () => undefined,
    saveTokens(issued) {
      tokens = issued;
    },
  };
  const options = optionsOf(client, demand);
  await auth(provider, options);
  checkAddress(page, client);
  const answer = await approver.approve(page, state);
  const [authorizationCode, iss] = [answer.get("code"), answer.get("iss") ?? undefined];
  conceal(client, { "authorization-code": authorizationCode, "code-verifier": verifier });
  // Even the words of a refusal are believed only from the issuer that was asked.
  const issParameterSupported = source.metadata?.authorization_response_iss_parameter_supported === true;
  validateAuthorizationResponseIssuer({ iss, expectedIssuer: source.metadata?.issuer, issParameterSupported });
  if (!authorizationCode) {
    const why = [answer.get("error") ?? "no code", answer.get("error_description")].filter(Boolean).join(": ");
    throw new Error(`The authorization server answered ${why}`);
  }
  await auth(provider, { ...options, authorizationCode, iss });
  return withTokens({ scope: page.searchParams.get("scope") ?? undefined, source }, tokens);
}

export async function withRefreshToken(client: OAuthClient, grant: Grant): Promise<Grant> {
  const { source, refreshToken } = grant;
  const clientInformation = source && identityOf(client, source);
  if (!refreshToken || !clientInformation) throw new Error("The login has ended, and came with no refresh token");
  const { issuer, metadata, resource } = source;
  checkIssuer(client, issuer);
  const options = { metadata, clientInformation, refreshToken, resource, fetchFn: fetchFor(client) };
  return withTokens(grant, await refreshAuthorization(issuer, options));
}

function identityOf(
  { clientId, clientSecret }: OAuthClient,
  { registration }: NonNullable<Grant["source"]>,
): OAuthClientInformationMixed | undefined {
  return clientId ? { client_id: clientId, client_secret: clientSecret } : registration;
}

function issuerOf({ authorizationServerMetadata, authorizationServerUrl }: OAuthDiscoveryState): string {
  return authorizationServerMetadata?.issuer ?? authorizationServerUrl;
}

function checkIssuer({ issuer }: OAuthClient, found: string): void {
  if (!issuer || issuer.replace(/\/$/, "") === found.replace(/\/$/, "")) return;
  throw new Error(`The authorization server is ${found}, but oauth.issuer is ${issuer}`);
}

function checkPkce({ authorizationServerMetadata: metadata, resourceMetadata }: OAuthDiscoveryState): void {
  // A server of 2025-03-26 may have neither document, and must support PKCE without saying so.
  if ((!metadata && !resourceMetadata) || metadata?.code_challenge_methods_supported?.includes("S256")) return;
  throw new Error(
    "The authorization server does not list S256 under code_challenge_methods_supported in its metadata, " +
      "so it may not support PKCE, without which MCP forbids a login",
  );
}

function optionsOf(client: OAuthClient, { scope, resourceMetadataUrl }: Demand): Parameters<typeof auth>[1] {
  return {
    serverUrl: client.server,
    scope,
    resourceMetadataUrl: resourceMetadataUrl === undefined ? undefined : new URL(resourceMetadataUrl),
    fetchFn: fetchFor(client),
  };
}
