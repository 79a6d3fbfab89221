import { writeFileSync } from "node:fs";
import { createServer as createHttpServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer, type Server, type Socket } from "node:net";
import { join } from "node:path";
import { createServer as createTlsServer, TLSSocket } from "node:tls";
import { escapePattern } from "../../base/text/pattern.ts";
import { preloading } from "../../preloads/preloads.ts";
import type { RunContext, UpstreamsHost } from "../context.ts";
import { Authority } from "./authority.ts";
import { listenOnLoopback, SERVER_OPTIONS, type UpstreamServer } from "./server.ts";

/** What all sessions of a run share. */
interface Trust {
  authority: Authority;
  certificateFile: string;
}

const TLS_HANDSHAKE = 0x16;
const LOOPBACK = "localhost,127.0.0.1,::1";
const trusts = new WeakMap<RunContext, Promise<Trust>>();

/**
 * Catches one session's requests to fixed hosts, and hands them to its upstreams. It passes nothing on. One port takes
 * requests to a proxy, and the plain or TLS connections that the preloads lead to it.
 */
export class HostProxy {
  readonly listener: Server;
  readonly #servers: readonly UpstreamServer[];
  readonly #host: UpstreamsHost;
  readonly #trust: Trust;
  readonly #sockets = new Set<Socket>();
  #port = 0;

  static async start(servers: readonly UpstreamServer[], host: UpstreamsHost): Promise<HostProxy> {
    const trust = trusts.get(host.context) ?? createTrust(host.context);
    trusts.set(host.context, trust);
    const proxy = new HostProxy(servers, host, await trust);
    proxy.#port = await listenOnLoopback(proxy.listener);
    return proxy;
  }

  private constructor(servers: readonly UpstreamServer[], host: UpstreamsHost, trust: Trust) {
    this.#servers = servers;
    this.#host = host;
    this.#trust = trust;

    const http = createHttpServer(SERVER_OPTIONS, (message, response) => this.#handle(message, response));
    const tls = createTlsServer({
      ALPNProtocols: ["http/1.1"],
      SNICallback: (name, done) => {
        if (!this.#serverFor(name)) return done(new Error("The host is not listed."));
        trust.authority.contextFor(name).then((context) => done(null, context), done);
      },
    });
    tls.on("secureConnection", (socket) => http.emit("connection", socket));

    const sort = (socket: Socket): void => {
      socket.once("data", (first: Buffer) => {
        socket.pause().unshift(first);
        (first[0] === TLS_HANDSHAKE ? tls : http).emit("connection", socket);
        if (first[0] !== TLS_HANDSHAKE) socket.resume();
      });
    };
    http.on("connect", ({ url = "" }: IncomingMessage, socket: Socket) => {
      if (!this.#serverFor(url)) return void socket.end("HTTP/1.1 502 Bad Gateway\r\n\r\n");
      socket.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      sort(socket);
      socket.resume();
    });
    this.listener = createServer((socket) => {
      this.#sockets.add(socket.on("error", () => {}).once("close", () => this.#sockets.delete(socket)));
      sort(socket);
    });
  }

  /** Only a server that is started with these variables trusts the run's authority. */
  readonly env = (own: Record<string, string>): Record<string, string> => {
    const { certificateFile } = this.#trust;
    const proxy = `http://127.0.0.1:${this.#port}`;
    const hosts = patternOfHosts(this.#servers.flatMap(({ upstream }) => upstream.hosts)).source;
    return {
      ...own,
      ...{ HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NO_PROXY: LOOPBACK },
      ...{ http_proxy: proxy, https_proxy: proxy, no_proxy: LOOPBACK },
      SSL_CERT_FILE: certificateFile,
      // Without this, Go 1.27 ignores that file on macOS and Windows in a module that names an older Go.
      GODEBUG: [own.GODEBUG, "x509sslcertoverrideplatform=1"].filter(Boolean).join(),
      REQUESTS_CA_BUNDLE: certificateFile,
      CURL_CA_BUNDLE: certificateFile,
      NODE_EXTRA_CA_CERTS: certificateFile,
      ...preloading("hosts", own),
      MCP_RIGOR_HOSTS: JSON.stringify({ port: this.#port, hosts, authority: certificateFile }),
    };
  };

  close(): void {
    this.listener.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #handle(message: IncomingMessage, response: ServerResponse): void {
    const { url = "", headers, socket } = message;
    // A request to a proxy has the whole URL.
    const origin =
      /^https?:\/\/[^/?]*/i.exec(url)?.[0] ?? `${socket instanceof TLSSocket ? "https" : "http"}://${headers.host}`;
    const aim = URL.canParse(origin) ? new URL(origin) : undefined;
    if (aim) aim.hostname = nameIn(aim.hostname);
    const server = aim && this.#serverFor(aim.hostname);
    if (server) void server.handle(message, response, aim);
    else response.writeHead(502).end();
  }

  /** Warns of a host that no upstream lists. */
  #serverFor(address: string): UpstreamServer | undefined {
    const name = nameIn(address);
    const server = this.#servers.find(({ upstream }) => patternOfHosts(upstream.hosts).test(name));
    if (server) return server;
    const message = `It tried to reach ${name}, which no upstream lists in \`hosts\`. The connection was refused.`;
    this.#host.warn({ code: `unlisted-host/${name}`, message });
    return undefined;
  }
}

function nameIn(address: string): string {
  return address.toLowerCase().replace(/\.?(?::\d+)?$/, "");
}

function patternOfHosts(hosts: readonly string[]): RegExp {
  return new RegExp(`^(?:${hosts.map((host) => escapePattern(host).replace(/^\\\*/, ".+")).join("|")})$`);
}

async function createTrust({ scratch }: RunContext): Promise<Trust> {
  const authority = await Authority.create();
  const certificateFile = join(scratch.folder(), "authority.pem");
  writeFileSync(certificateFile, authority.pem);
  return { authority, certificateFile };
}
