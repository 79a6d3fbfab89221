import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testNeeding } from "../../support/needs.ts";
import { fixture, temporaryFolder } from "../session/servers.ts";

const transport = "streamable-http";

async function hostOf(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

function diagnose(t, url, entry = {}) {
  return fixture(t, undefined, { transport, url, ...entry }).diagnosis();
}

test.for([transport, "sse"])("a refused connection on %s", async (transport, t) => {
  const server = net.createServer();
  const host = await hostOf(t, server);
  await once(server.close(), "close");
  expect(await diagnose(t, `http://${host}/mcp`, { transport })).toMatchObject({
    stage: "connect",
    command: `http://${host}/mcp`,
    message: expect.stringContaining(`The connection to ${host} was refused`),
  });
});

test("https:// for a server without TLS", async (t) => {
  const { message } = await diagnose(t, `https://${await hostOf(t, http.createServer())}/mcp`);
  expect(message).toMatch(/TLS handshake .* failed.*http:\/\//);
});

testNeeding("openssl", spawnSync("openssl", ["version"]).status === 0)(
  "a certificate that is not trusted",
  async (t) => {
    const cwd = temporaryFolder(t);
    const args = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert";
    spawnSync("openssl", args.split(" "), { cwd });
    const server = https.createServer({ key: readFileSync(join(cwd, "key")), cert: readFileSync(join(cwd, "cert")) });
    const { message } = await diagnose(t, `https://${await hostOf(t, server)}/mcp`);
    expect(message).toMatch(/TLS certificate .* was not accepted: self.signed.*NODE_EXTRA_CA_CERTS/);
  },
);

test("a port that does not speak HTTP", async (t) => {
  const server = net.createServer((socket) =>
    socket
      .on("error", () => {})
      .resume()
      .end("220 ready\r\n"),
  );
  expect((await diagnose(t, `http://${await hostOf(t, server)}/mcp`)).message).toMatch(/did not answer in HTTP/);
});

test.for([transport, "sse"])("a web page at the URL on %s", async (transport, t) => {
  const server = http.createServer((_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end("<h1>Hi</h1>"),
  );
  const probe = fixture(t, undefined, { transport, url: `http://${await hostOf(t, server)}/` });
  expect((await probe.diagnosis()).message).toContain("text/html");
});

test.for([transport, "sse"])("a server that never answers on %s", async (transport, t) => {
  const url = `http://${await hostOf(t, http.createServer())}/mcp`;
  const { message, fix } = await diagnose(t, url, { transport, startupTimeoutMs: 200 });
  expect(message).toContain("No answer to initialize within 200 ms");
  expect(fix).toContain("startupTimeout");
});

test("an HTTP+SSE endpoint on another origin is not posted to", async (t) => {
  let posts = 0;
  const other = await hostOf(
    t,
    http.createServer((_, response) => response.end(String(++posts))),
  );
  const server = http.createServer((_, response) =>
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .write(`event: endpoint\ndata: http://${other}/\n\n`),
  );
  const { message } = await diagnose(t, `http://${await hostOf(t, server)}/sse`, { transport: "sse" });
  expect(message).toContain("not on its own origin");
  expect(posts).toBe(0);
});

test("a fixed port that something else holds", async (t) => {
  const url = `http://${await hostOf(t, http.createServer())}/mcp`;
  const { message } = await fixture(t, "plain", { transport, url, args: ["plain.mjs"] }).diagnosis();
  expect(message).toContain("Something already listens");
});

test.for([
  ["token", /wants credentials.*HTTP 401/, /`headers`/],
  ["loop", /redirected more than 5 times/, /`url`/],
  ["moved", /HTTP 301.*\/elsewhere/, /redirects to in `url`/],
])("an endpoint in mode %s", async ([mode, message, fix], t) => {
  const diagnosis = await fixture(t, "faulty-http", { transport, flags: ["--mode", mode] }).diagnosis();
  expect(diagnosis).toMatchObject({ message: expect.stringMatching(message), fix: expect.stringMatching(fix) });
});

test("a server on the old transport gets that suggested", async (t) => {
  const entry = { transport, args: ["plain.mjs", "--sse", "${port}"], url: "http://127.0.0.1:${port}/sse" };
  expect((await fixture(t, "plain", entry).diagnosis()).fix).toContain("`transport: sse`");
});
