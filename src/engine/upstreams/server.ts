import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo, Socket, Server as SocketServer } from "node:net";
import { messageOf } from "../../base/text/words.ts";
import { LimitError } from "../../model/limits.ts";
import {
  type HttpReply,
  type SentRequest,
  type Upstream,
  UpstreamError,
  type UpstreamReply,
} from "../../model/upstream.ts";
import { pause } from "../../process/wait.ts";
import type { RealUpstream, RunContext } from "../context.ts";
import { readBody } from "./body.ts";
import { openApiOf } from "./declared.ts";
import { Mock } from "./mock.ts";
import type { NewConnections } from "./new-connections.ts";
import type { OpenApiReplies } from "./openapi.ts";
import { bodyAndType } from "./reply-body.ts";
import { sentRequestOf } from "./request.ts";

/** What an upstream needs of the session that it belongs to. */
export interface UpstreamOwner {
  readonly context: RunContext;
  readonly newConnections: NewConnections;
  /** Records a request, and gives the reply of the first route that matches it. */
  receive(request: Promise<SentRequest>): Promise<[SentRequest, UpstreamReply | undefined]>;
  noteUnmatched(request: SentRequest): void;
  fail(error: Error): void;
  trace(text: () => string): void;
}

const NO_DECLARED_REPLIES: UpstreamReply = { json: {} };
const NOT_FOUND: UpstreamReply = { status: 404, json: { message: "Not Found" } };
/** Node's own limits would refuse a long URL, or close a connection just as the client uses it again. */
export const SERVER_OPTIONS = { maxHeaderSize: 1024 * 1024, keepAliveTimeout: 0, requestTimeout: 0 };

/** One upstream of one session: an HTTP server on loopback. */
export class UpstreamServer {
  readonly upstream: Upstream;
  /** With no slash at its end. */
  origin = "";
  readonly #owner: UpstreamOwner;
  readonly #server: Server;
  readonly #closed = new AbortController();
  readonly #real: RealUpstream | undefined;
  #mock: Mock | undefined;
  #openApi: OpenApiReplies | undefined;

  constructor(upstream: Upstream, owner: UpstreamOwner, real?: RealUpstream) {
    this.#real = real;
    this.upstream = upstream;
    this.#owner = owner;
    this.#server = createServer(SERVER_OPTIONS, (message, response) => void this.handle(message, response));
    this.#server.on("connection", (socket) => owner.newConnections.add(socket));
    this.#server.on("clientError", (error: NodeJS.ErrnoException, socket: Socket) => {
      if (error.code?.startsWith("HPE_") && error.code !== "HPE_INVALID_EOF_STATE") {
        owner.fail(new UpstreamError(upstream.name, `it was sent something that is not plain HTTP (${error.message})`));
      }
      socket.destroy();
    });
  }

  /** Rejects with a `StartError`. */
  async start(): Promise<void> {
    const { name, command } = this.upstream;
    if (command && !this.#real) this.#mock = await Mock.start(name, command, this.#owner.context);
    this.#openApi = await openApiOf(this.upstream);
    this.origin = `http://127.0.0.1:${await listenOnLoopback(this.#server)}`;
  }

  /** Set once its mock has gone. */
  get failure(): UpstreamError | undefined {
    const ending = this.#closed.signal.aborted ? undefined : this.#mock?.ending;
    return ending === undefined ? undefined : new UpstreamError(this.upstream.name, ending);
  }

  /** `aim` is where a request to a fixed host was meant to go. Never rejects. */
  async handle(message: IncomingMessage, response: ServerResponse, aim?: URL): Promise<void> {
    this.#owner.newConnections.markUsed(message.socket);
    try {
      const reply = await this.#replyTo(message, aim);
      this.#owner.trace(
        () => `upstream ${this.upstream.name} replies: ${reply ? `${reply.status} ${reply.body}` : "drop"}`,
      );
      if (reply) response.writeHead(reply.status, reply.headers).end(reply.body);
      else response.destroy();
    } catch (error) {
      // A client that hangs up in the middle of its request is no fault of the upstream.
      const isOurs = error instanceof LimitError || (message.complete && !this.#closed.signal.aborted);
      const failure = error instanceof LimitError ? error : new UpstreamError(this.upstream.name, messageOf(error));
      if (isOurs) this.#owner.fail(this.failure ?? failure);
      response.destroy();
    }
  }

  async close(): Promise<void> {
    this.#closed.abort();
    this.#server.close().closeAllConnections();
    await this.#mock?.stop();
  }

  async #replyTo(message: IncomingMessage, aim: URL | undefined): Promise<HttpReply | undefined> {
    const { name, routes, hosts } = this.upstream;
    const { limits, redactor } = this.#owner.context;
    const body = readBody(message, `A request to the upstream "${name}"`, limits);
    const describe = (bytes: Buffer): SentRequest => {
      const request = sentRequestOf(name, message, bytes, limits);
      redactor.learnRequest(request);
      return request;
    };
    if (this.#real) return this.#real(describe(await body), message, await body, this.origin);
    const [request, routed] = await this.#owner.receive(
      body.then((bytes) => {
        const described = describe(bytes);
        if (aim && aim.hostname !== hosts[0]) described.headers.host = aim.hostname;
        if (aim?.protocol === "http:") described.scheme = "http";
        if (aim?.port) described.port = Number(aim.port);
        return described;
      }),
    );
    if (!routed && this.#mock) return this.#mock.replyTo(message, await body, this.origin);

    const unmatched = routes.length > 0 || this.#openApi ? NOT_FOUND : NO_DECLARED_REPLIES;
    const reply = routed ?? this.#openApi?.replyTo(request) ?? unmatched;
    if (reply === NOT_FOUND) this.#owner.noteUnmatched(request);
    if (reply.delayMs) await pause(reply.delayMs, this.#closed.signal);
    return reply.drop ? undefined : onTheWire(reply);
  }
}

export async function listenOnLoopback(server: SocketServer): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

function onTheWire(reply: UpstreamReply): HttpReply {
  const { status = 200, headers = {} } = reply;
  const [body, type] = bodyAndType(reply);
  const usual = body.length > 0 ? { "content-type": type, "content-length": Buffer.byteLength(body) } : {};
  const written = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]);
  return { status, headers: { ...usual, ...Object.fromEntries(written) }, body };
}
