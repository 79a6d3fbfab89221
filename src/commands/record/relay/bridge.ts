import { stringifyJson } from "../../../base/json/stringify.ts";
import { isObject, type Json, type JsonObject, member } from "../../../base/json/value.ts";
import type { Reply } from "../../../model/session.ts";
import { untilAborted } from "../../../process/wait.ts";
import { MirroredHeaders } from "../../../protocol/session/headers.ts";
import { META } from "../../../protocol/session/meta.ts";
import { openTransport } from "../../../protocol/wire/open.ts";
import type { Delivery, Fault, Wire } from "../../../protocol/wire/transport.ts";
import { messagesInLine } from "../conversation.ts";
import { type HostStreams, type Relay, readerFor, write } from "./relay.ts";

const INTERNAL_ERROR = -32603;

/** A message of the host's, until the server has taken or answered it. */
interface Posted extends Delivery {
  settled: boolean;
  method: Json | undefined;
  ended: Promise<void>;
  settle(): void;
}

/** Carries the messages of a host on stdio to a server at a URL, and back. Gives the fault that ended it, if one did. */
export async function bridgeToUrl(relay: Relay, host: HostStreams): Promise<Fault | undefined> {
  const bridge = new Bridge(relay, host);
  return untilAborted(relay.context.signal, bridge.run()).finally(() => bridge.close());
}

class Bridge {
  readonly #relay: Relay;
  readonly #host: HostStreams;
  readonly #mirrored = new MirroredHeaders();
  readonly #requests = new Map<string, Posted>();
  #wire!: Wire;
  #sent: Promise<unknown> = Promise.resolve();
  #written = Promise.resolve();

  constructor(relay: Relay, host: HostStreams) {
    this.#relay = relay;
    this.#host = host;
  }

  async run(): Promise<Fault | undefined> {
    const { implementation, target, context } = this.#relay;
    let closed!: (fault: Fault) => void;
    const lost = new Promise<Fault>((resolve) => {
      closed = resolve;
    });
    this.#wire = await openTransport(implementation, target, context, { frame: (text) => this.#receive(text), closed });
    return Promise.race([lost, this.#readHost()]);
  }

  async close(): Promise<void> {
    await this.#written;
    await this.#wire?.close();
  }

  async #readHost(): Promise<undefined> {
    const read = readerFor(this.#relay, (text) => {
      if (text.trim() !== "") this.#sent = this.#sent.then(() => this.#send(text));
    });
    for await (const chunk of this.#host.input) read(chunk);
    await this.#sent;
    await Promise.all([...this.#requests.values()].map(({ ended }) => ended));
    return undefined;
  }

  /** Settles once the next message may follow. HTTP keeps no order, and a session must be open before it is used. */
  async #send(text: string): Promise<void> {
    const { conversation, context } = this.#relay;
    conversation.fromHost(text);
    const [message = {}] = messagesInLine(text, context.limits);
    const { method, params } = message;
    const posted = this.#posted(message);
    if (method === "notifications/cancelled") {
      const cancelled = this.#requests.get(stringifyJson(member(params, "requestId")));
      cancelled?.settle();
      cancelled?.abort?.();
    }
    this.#wire.send(text, posted);
    if (!posted.awaitsReply || posted.opensSession) await posted.ended;
    if (method === "notifications/initialized") await this.#wire.listen?.();
  }

  #posted({ id, method, params }: JsonObject): Posted {
    const key = method !== undefined && id !== undefined ? stringifyJson(id) : undefined;
    const revision = member(member(params, "_meta"), META.protocolVersion);
    let resolve!: () => void;
    const posted: Posted = {
      method,
      awaitsReply: key !== undefined,
      repeatable: false,
      opensSession: method === "initialize",
      headers:
        typeof revision === "string" && isObject(params)
          ? this.#mirrored.of(revision, String(method), params)
          : undefined,
      settled: false,
      ended: new Promise((settle) => {
        resolve = settle;
      }),
      settle: () => {
        posted.settled = true;
        if (key !== undefined) this.#requests.delete(key);
        resolve();
      },
      end: (reply) => {
        if (posted.settled) return;
        posted.settle();
        if (key !== undefined) this.#refuse(id ?? null, reply);
      },
    };
    if (key !== undefined) this.#requests.set(key, posted);
    return posted;
  }

  /** HTTP refused or lost the request. The host must not wait for ever, but only a server's own error is recorded. */
  #refuse(id: Json, reply: Reply): void {
    const why = "message" in reply ? reply.message : "The server gave no answer.";
    const error = reply.kind === "error" ? reply.error : { code: INTERNAL_ERROR, message: why };
    const text = stringifyJson({ jsonrpc: "2.0", id, error });
    if (reply.kind === "error") this.#relay.conversation.fromServer(text);
    else this.#relay.warn(why);
    this.#pass(text);
  }

  #receive(text: string): void {
    this.#relay.conversation.fromServer(text);
    this.#pass(text);
    for (const { id, method, result = null } of messagesInLine(text, this.#relay.context.limits)) {
      const request = method === undefined ? this.#requests.get(stringifyJson(id)) : undefined;
      const revision = member(result, "protocolVersion");
      if (request?.opensSession && typeof revision === "string") this.#wire.agreed?.(revision);
      if (request?.method === "tools/list") this.#mirrored.learn(result, () => {});
      request?.settle();
    }
  }

  /** On stdio a message is one line. In JSON, a line end can only stand where a space may. */
  #pass(text: string): void {
    const line = `${text.trim().replace(/[\r\n]+/g, " ")}\n`;
    this.#written = this.#written.then(this.#relay.hold).then(() => write(this.#host.output, line));
  }
}
