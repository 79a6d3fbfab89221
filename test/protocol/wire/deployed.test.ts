import { spawnSync } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { json } from "node:stream/consumers";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { proxyFor } from "../../../src/protocol/wire/http/proxy.ts";
import { project } from "../../support/cli.ts";
import { testNeeding } from "../../support/needs.ts";
import { call, connect, HANDSHAKE } from "../session/servers.ts";

async function portOf(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.onTestFinished(() => server.close().closeAllConnections());
  return server.address().port;
}

/** A server whose one tool gives `text`. It encodes the bodies of calls with `encode`, and all others with gzip. */
function compressing({ encoding = "gzip", encode = gzipSync, stream = false, text = "squeezed" } = {}) {
  const results = {
    initialize: { protocolVersion: HANDSHAKE, capabilities: { tools: {} }, serverInfo: { name: "a", version: "1" } },
    "tools/list": { tools: [] },
    "tools/call": { content: [{ type: "text", text }] },
  };
  return async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method } = await json(request);
    if (id === undefined) return response.writeHead(202, { "content-encoding": "gzip" }).end();
    const message = JSON.stringify({ jsonrpc: "2.0", id, result: results[method] ?? {} });
    const isCall = method === "tools/call";
    response
      .setHeader("content-type", stream ? "text/event-stream" : "application/json")
      .setHeader("content-encoding", isCall ? encoding : "gzip")
      .end((isCall ? encode : gzipSync)(stream ? `data: ${message}\n\n` : message));
  };
}

describe.concurrent("a compressed body", () => {
  async function reply(t, settings, limits) {
    const url = `http://127.0.0.1:${await portOf(t, http.createServer(compressing(settings)))}/mcp`;
    const { session } = await connect(t, undefined, { transport: "streamable-http", protocol: HANDSHAKE, url, limits });
    return call(session, "any");
  }

  test.for([
    { encoding: "gzip" },
    { encoding: "gzip", stream: true },
    { encoding: "deflate", encode: deflateSync },
    { encoding: "gzip, br", encode: (text) => brotliCompressSync(gzipSync(text)) },
  ])("is read: %j", async (settings, t) => {
    expect((await reply(t, settings)).result.content[0].text).toBe("squeezed");
  });

  test("is held to the limit by its full size", async (t) => {
    expect(await reply(t, { text: "a".repeat(100_000) }, { messageBytes: 10_000 })).toMatchObject({ reason: "limit" });
  });

  test("that is not in its encoding is named", async (t) => {
    expect((await reply(t, { encode: String })).message).toContain("not in its Content-Encoding, gzip");
  });
});

test.for([
  ["https://a.invalid/", "", true],
  ["https://a.invalid/", "other.invalid, a.invalid:8443", true],
  ["https://ba.invalid/", "a.invalid", true],
  ["https://b.a.invalid/", "x, A.invalid", false],
  ["https://b.a.invalid/", "*.a.invalid", false],
  ["https://a.invalid/", ".invalid:443", false],
  ["https://a.invalid/", "*", false],
  ["https://localhost/", "", false],
  ["http://a.invalid/", "", false],
])("%s with NO_PROXY=%s goes through the proxy: %s", ([url, NO_PROXY, proxied]) => {
  const proxy = proxyFor(new URL(url), { HTTPS_PROXY: "127.0.0.1:3128", NO_PROXY });
  expect(proxy?.href).toBe(proxied ? "http://127.0.0.1:3128/" : undefined);
});

testNeeding("openssl", spawnSync("openssl", ["version"]).status === 0)(
  "HTTPS_PROXY carries every request",
  async (t) => {
    const folder = project();
    const args = "req -x509 -newkey rsa:2048 -nodes -subj /CN=mcp.invalid -keyout key -out cert";
    spawnSync("openssl", args.split(" "), { cwd: folder.dir });
    const port = await portOf(
      t,
      https.createServer({ key: folder.read("key"), cert: folder.read("cert") }, compressing()),
    );
    const asked = new Set();
    const proxy = http.createServer().on("connect", ({ url, headers }, socket) => {
      asked.add(url);
      socket.on("error", () => {});
      if (headers["proxy-authorization"] !== `Basic ${btoa("me:proxy-password")}`) {
        return socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
      }
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(net.connect(port, "127.0.0.1").on("error", () => socket.destroy())).pipe(socket);
    });
    const host = `127.0.0.1:${await portOf(t, proxy)}`;
    const validate = (address) =>
      folder.run(["validate", "--server", "far=https://mcp.invalid/mcp", "--profile", "tools/list", "hosts"], {
        ...{ HTTPS_PROXY: address, https_proxy: "", NO_PROXY: "", no_proxy: "" },
        NODE_EXTRA_CA_CERTS: folder.path("cert"),
      });

    const { results } = await validate(`http://me:proxy-password@${host}`);
    expect(results.implementations[0].diagnosis).toBeUndefined();
    expect(results.checks.map(({ status }) => status)).toEqual(["pass", "pass", "pass"]);
    expect([...asked]).toEqual(["mcp.invalid:443"]);

    const refused = await validate(`http://me:wrong-password@${host}`);
    expect(refused.results.implementations[0].diagnosis.message).toContain(
      `proxy ${host} of HTTPS_PROXY answered HTTP 407`,
    );
    expect(JSON.stringify(refused)).not.toContain("wrong-password");
  },
);
