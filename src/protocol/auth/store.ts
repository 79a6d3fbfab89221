import { randomBytes } from "node:crypto";
import { mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { digestOf } from "../../base/text/digest.ts";
import { homeFolder, IS_WINDOWS } from "../../process/environment.ts";
import { pause } from "../../process/wait.ts";
import { loginCommand, noToken, type OAuthClient } from "./client.ts";
import { EXCHANGE_MS } from "./fetch.ts";
import { concealGrant, type Grant } from "./grant.ts";

const STALE_LOCK_MS = EXCHANGE_MS + 3000;
const LOCK_RETRY_MS = 20;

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
  const temporary = `${file}.${randomBytes(4).toString("hex")}.tmp`;
  try {
    await writeFile(temporary, `${JSON.stringify(grant, null, 2)}\n`, { flag: "wx", mode: 0o600 });
    await rename(temporary, file);
  } finally {
    await rm(temporary, { force: true });
  }
}

/** False where there was none. */
export function removeLogin(client: OAuthClient): Promise<boolean> {
  return rm(loginFile(client)).then(
    () => true,
    (error: NodeJS.ErrnoException) => (error.code === "ENOENT" ? false : Promise.reject(error)),
  );
}

/** A refresh token may work only once, and a second use may end the login. So runs take turns. */
export async function holdingLogin<T>(client: OAuthClient, work: () => Promise<T>): Promise<T> {
  const lock = `${loginFile(client)}.lock`;
  for (const giveUpAt = Date.now() + 2 * STALE_LOCK_MS; !(await tryLock(lock)); await pause(LOCK_RETRY_MS)) {
    client.context.signal.throwIfAborted();
    if (Date.now() > giveUpAt) throw new Error(`Another run holds ${lock}`);
    const held = await stat(lock).catch(() => undefined);
    if (held && Date.now() - held.mtimeMs > STALE_LOCK_MS) await rm(lock, { force: true });
  }
  try {
    return await work();
  } finally {
    await rm(lock, { force: true });
  }
}

function tryLock(lock: string): Promise<boolean> {
  return writeFile(lock, "", { flag: "wx", mode: 0o600 }).then(
    () => true,
    (error: NodeJS.ErrnoException) => (error.code === "EEXIST" ? false : Promise.reject(error)),
  );
}
