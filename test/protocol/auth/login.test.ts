import { chmodSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { MACHINE, PUBLIC_CLIENT } from "../../../fixtures/oauth/server.mjs";
import { project, ROOT } from "../../support/cli.ts";
import { protectedServer, visit } from "./support.ts";

const BROWSER = join(ROOT, "fixtures/oauth/browser.mjs");
const calls = (...names) => ({
  version: 1,
  tests: [{ name: "calls", steps: names.map((name) => ({ tool: { name } })) }],
});

async function staging(t, settings = {}, entry = { oauth: true }) {
  const server = await protectedServer(t, settings);
  const implementations = [{ id: "staging", url: server.url, ...entry }];
  const folder = project({ "mcp-rigor.yaml": { version: 1, implementations }, "specs/a.yaml": calls("whoami") });
  const run = async (...args) => {
    const outcome = await folder.run(args, { BROWSER });
    return { ...outcome, words: `${outcome.stdout}${outcome.stderr}`.replace(/\s+/g, " ") };
  };
  return { ...server, folder, run, login: (...flags) => run("login", "staging", ...flags) };
}

/** Starts a login that opens no browser, and gives the address that it prints. */
async function waitingLogin({ folder }, ...flags) {
  const done = folder.start(["login", "staging", "--no-browser", ...flags]);
  let printed = "";
  const page = await new Promise((resolve) => {
    done.stderr.on("data", (chunk) => {
      printed += chunk;
      const address = /^(http\S+)\n/m.exec(printed)?.[1];
      if (address) resolve(new URL(address));
    });
  });
  return { done, page };
}

test("a run asks for a login, uses it, and shows its tokens nowhere", async (t) => {
  const { run, login, folder, files, logins, secrets, grantTypes } = await staging(t);
  expect(await run("test")).toMatchObject({ exitCode: 3, words: expect.stringContaining("mcp-rigor login staging") });
  const loggedIn = await login();
  expect(loggedIn).toMatchObject({ exitCode: 0, words: expect.stringContaining('with the scope "read"') });
  expect([logins, ...files()].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);

  const { exitCode, words, results } = await run("test", "--verbose", "--trace");
  expect([exitCode, grantTypes()]).toEqual([0, ["authorization_code"]]);
  const trace = results.cases[0].cells.staging.trace;
  const written = ["results.json", "junit.xml", "summary.md", "report.html", trace].map((name) =>
    folder.read(`test-results/${name}`),
  );
  expect(written.at(-1)).toContain("You are [redacted:access-token]");
  for (const secret of secrets) expect([loggedIn.words, words, ...written].join()).not.toContain(secret);

  expect((await login("--forget")).words).toContain("Removed the login");
  expect(files()).toEqual([]);
});

test("an ended token is refreshed within a run, and once for runs side by side", async (t) => {
  const { run, login, folder, expire, grantTypes } = await staging(t);
  await login();
  expire();
  const runs = await Promise.all(["a", "b", "c"].map((dir) => run("test", "--output-dir", dir)));
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
  expect(grantTypes()).toEqual(["authorization_code", "refresh_token"]);
  folder.write("specs/a.yaml", calls("expire", "whoami"));
  expect((await run("test")).exitCode).toBe(0);
  expect(grantTypes()).toHaveLength(3);
});

test.for([
  ["revoked", {}, "[redacted:refresh-token] is not valid (invalid_grant)"],
  ["without a refresh token", { refresh: false }, "came with no refresh token"],
])("a login that has ended, %s, is asked for again", async ([, settings, why], t) => {
  const { run, login, revoke } = await staging(t, settings);
  await login();
  revoke();
  const { exitCode, words } = await run("test");
  expect(words).toContain(why);
  expect([exitCode, words]).toEqual([3, expect.stringContaining("mcp-rigor login staging")]);
});

test("a missing scope is named with the command that adds it", async (t) => {
  const { run, login, folder, grants } = await staging(t, {}, { oauth: { clientId: PUBLIC_CLIENT } });
  folder.write("specs/a.yaml", calls("erase"));
  await login();
  expect((await run("test")).words).toContain("mcp-rigor login staging --scope 'read write'");
  await login("--scope", "read write");
  expect((await run("test")).exitCode).toBe(0);
  expect(grants.map(({ client_id }) => client_id)).toEqual([PUBLIC_CLIENT, PUBLIC_CLIENT]);
});

test("a server without a registry has a login too, for its own id and address alone", async (t) => {
  const { run, url } = await staging(t);
  const other = await protectedServer(t);
  expect((await run("login", "one", "--server", `one=${url}`)).exitCode).toBe(0);
  const exitOf = async (server) => (await run("test", "--server", server)).exitCode;
  expect([await exitOf(`one=${url}`), await exitOf(`two=${url}`), await exitOf(`one=${other.url}`)]).toEqual([0, 3, 3]);
  expect(other.grants).toEqual([]);
});

test("a stored login that is damaged, or open to others, is refused until the next login", async (t) => {
  const { run, login, files, secrets } = await staging(t);
  await login();
  const [file] = files();
  chmodSync(file, 0o644);
  expect((await run("test")).words).toContain("open to other users");
  await login();
  writeFileSync(file, readFileSync(file, "utf8").slice(0, -20));
  const { words } = await run("test");
  expect(words).toContain("cannot be read as a login");
  for (const secret of secrets) expect(words).not.toContain(secret);
});

describe("the redirect", () => {
  test("with another state is ignored, and the login goes on", async (t) => {
    const { done, page } = await waitingLogin(await staging(t));
    const redirect = page.searchParams.get("redirect_uri");
    expect(redirect).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/callback$/);
    expect((await fetch(`${redirect}?code=stray&state=other`)).status).toBe(404);
    await visit(page);
    expect((await done).exitCode).toBe(0);
  });

  test.for([
    [{ deny: true }, {}, "access_denied: The user said no"],
    [{ pkce: false }, {}, "code_challenge_methods_supported"],
    [{ iss: "http://127.0.0.1/other" }, {}, "Issuer mismatch"],
    [{}, { issuer: "http://127.0.0.1/other" }, "but oauth.issuer is"],
  ])("under %j and %j stores nothing", async ([settings, oauth, why], t) => {
    const { login, files, grants } = await staging(t, settings, { oauth });
    expect(await login()).toMatchObject({ exitCode: 3, words: expect.stringContaining(why) });
    expect(grants).toEqual([]);
    expect(files).toThrow(/ENOENT/);
  });

  test("is awaited until a deadline, or Ctrl-C", async (t) => {
    const server = await staging(t);
    expect((await server.login("--no-browser", "--timeout", "50")).words).toContain("did not come back within 50 ms");
    const { done } = await waitingLogin(server);
    done.kill("SIGINT");
    expect((await done).exitCode).toBe(130);
  });

  test("needs its port to be free", async (t) => {
    const { login, url } = await staging(t);
    expect(await login("--port", new URL(url).port)).toMatchObject({
      exitCode: 2,
      words: expect.stringContaining("--port"),
    });
  });
});

test.for([
  [{ url: undefined, command: "node" }, "has no `url`"],
  [{ oauth: { clientId: MACHINE.id, clientSecret: MACHINE.secret } }, "needs no login"],
  [{ headers: { Authorization: "Bearer fixed-token" } }, "Authorization header"],
  [{ command: "node", url: "http://127.0.0.1:${port}/mcp" }, "fixed port"],
  [{ id: "stagin" }, 'Did you mean "stagin"?'],
])("a login to %j is bad usage", async ([entry, why], t) => {
  const { login } = await staging(t, {}, entry);
  expect(await login()).toMatchObject({ exitCode: 2, words: expect.stringContaining(why) });
});

test("client credentials from the environment need no login", async (t) => {
  const { folder, grantTypes } = await staging(
    t,
    {},
    { oauth: { clientId: MACHINE.id, clientSecret: "${env.SECRET}" } },
  );
  const { exitCode, results } = await folder.run(["test"], { SECRET: MACHINE.secret });
  expect([exitCode, grantTypes()]).toEqual([0, ["client_credentials"]]);
  expect(JSON.stringify(results.answers)).toContain("You are [redacted:access-token]");
});
