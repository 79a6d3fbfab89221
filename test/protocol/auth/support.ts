import { readdirSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { startProtectedServer } from "../../../fixtures/oauth/server.mjs";
import { temporaryFolder } from "../session/servers.ts";

/** A protected server, and a folder of logins that is the test's own. */
export async function protectedServer(test, settings = {}) {
  const server = await startProtectedServer(settings);
  const folder = temporaryFolder(test);
  const logins = join(folder, "logins");
  vi.stubEnv("MCP_RIGOR_LOGINS", logins);
  test.onTestFinished(() => void server.close());
  return {
    ...server,
    folder,
    logins,
    files: () => readdirSync(logins).map((name) => join(logins, name)),
    grantTypes: () => server.grants.map(({ grant_type }) => grant_type),
  };
}

/** What a browser does with an authorization server that approves at once. */
export async function visit(page) {
  await (await fetch(page)).text();
}
