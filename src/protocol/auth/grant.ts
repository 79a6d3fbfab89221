import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
  OAuthTokens,
} from "@modelcontextprotocol/client";
import { conceal, concealCredentials, type OAuthClient } from "./client.ts";

/** Tokens, and all that it takes to renew them. */
export interface Grant {
  accessToken: string;
  refreshToken?: string;
  /** In milliseconds since 1970, a little before the token expires. */
  renewAt?: number;
  scope?: string;
  /** Where the server describes its protection, if it named a place. */
  resourceMetadataUrl?: string;
  /** Of a login. A refresh goes to these and nowhere else, whatever the server says later. */
  source?: {
    issuer: string;
    metadata?: AuthorizationServerMetadata;
    resource?: string;
    /** Absent where the registry names the client. */
    registration?: OAuthClientInformationMixed;
  };
}

const MARGIN_SECONDS = 30;

export function withTokens(earlier: Partial<Grant>, tokens: OAuthTokens): Grant {
  const seconds = tokens.expires_in;
  return {
    ...earlier,
    accessToken: tokens.access_token,
    refreshToken: tokens.refresh_token,
    renewAt: seconds ? Date.now() + 1000 * Math.max(seconds - MARGIN_SECONDS, seconds / 2) : undefined,
    scope: tokens.scope ?? earlier.scope,
  };
}

export function isDue({ renewAt }: Grant): boolean {
  return renewAt !== undefined && Date.now() >= renewAt;
}

export function concealGrant(client: OAuthClient, { accessToken, refreshToken, source }: Grant): void {
  conceal(client, { "access-token": accessToken, "refresh-token": refreshToken });
  concealCredentials(client, source?.registration?.client_id, source?.registration?.client_secret);
}
