import { mkdir, readFile, rm, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { writeAtomically } from "../../base/atomic.ts";
import { withLock } from "../../base/lock.ts";
import { digestOf } from "../../base/text/digest.ts";
import { homeFolder, IS_WINDOWS } from "../../process/environment.ts";
import { loginCommand, noToken, type OAuthClient } from "./client.ts";
import { concealGrant, type Grant } from "./grant.ts";

/** A login belongs to one entry at one address, so that its token is sent nowhere else. */
export function loginFile({ entryId, server, clientId }: OAuthClient): string {
  const { MCP_RIGOR_LOGINS, XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  const state = (): string => (IS_WINDOWS ? LOCALAPPDATA : XDG_STATE_HOME) || join(homeFolder(), ".local", "state");
  const name = `${entryId}-${digestOf(JSON.stringify([server.href, clientId]))}.json`;
  return resolve(MCP_RIGOR_LOGINS || join(state(), "mcp-rigor", "logins"), name);
}

export async function readLogin(client: OAuthClient): Promise<Grant | undefined> {
  const file = loginFile(client);
  const status = await stat(file).catch(() => undefined);
  if (!status) return undefined;
  const fix = `Run: ${loginCommand(client)}`;
  if (!IS_WINDOWS && status.mode & 0o077) throw noToken(`${file} is open to other users`, fix);
  // A parser's error would quote the file.
  const grant: Grant | undefined = await readFile(file, "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
  if (typeof grant?.accessToken !== "string" || typeof grant.source?.issuer !== "string") {
    throw noToken(`${file} cannot be read as a login`, fix);
  }
  concealGrant(client, grant);
  return grant;
}

export async function writeLogin(client: OAuthClient, grant: Grant): Promise<void> {
  const file = loginFile(client);
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeAtomically(file, [`${JSON.stringify(grant, null, 2)}\n`], { mode: 0o600 });
}

/** False where there was none. */
export function removeLogin(client: OAuthClient): Promise<boolean> {
  return rm(loginFile(client)).then(
    () => true,
    (error: NodeJS.ErrnoException) => (error.code === "ENOENT" ? false : Promise.reject(error)),
  );
}

/** A refresh token may work only once, and a second use may end the login. So runs take turns. */
export function holdingLogin<T>(client: OAuthClient, work: () => Promise<T>): Promise<T> {
  return withLock(loginFile(client), work, client.context.signal);
}
