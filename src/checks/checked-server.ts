import { type Json, member } from "../base/json/value.ts";
import type { Implementation } from "../model/implementation.ts";
import { isStateless, type Revision } from "../model/revision.ts";
import { type ServerDescription, StartError } from "../model/session.ts";
import { LISTS } from "../model/surface.ts";
import { MirroredHeaders } from "../protocol/session/headers.ts";
import { SESSION_HEADER } from "../protocol/wire/http/client.ts";
import { abandon, launch, retryingTakenPorts, type Target } from "../protocol/wire/target.ts";
import type { WireContext } from "../protocol/wire/transport.ts";
import { Caller, type CallOptions, type CallSettings } from "./link/caller.ts";
import type { Exchange } from "./link/exchange.ts";
import { Link } from "./link/link.ts";

export interface CheckedServerOptions extends WireContext {
  /** The value of `${sandbox}` in the registry. */
  sandbox: string;
  /** For each request. */
  timeoutMs: number;
  /** Tools that may be run although they are not marked `readOnlyHint`, by the specs' names or the server's. */
  tools?: string[];
  /** The tools that the specs put in each category. */
  categories?: Map<string, string[]>;
}

const FAREWELL_MS = 400;

/**
 * The server under check. It is started again whenever a check has killed or stalled it, and never runs twice at once,
 * since a server may hold a lock or a port.
 */
export class CheckedServer {
  readonly implementation: Implementation;
  readonly options: CheckedServerOptions;
  readonly description: ServerDescription;
  readonly revision: Revision;
  readonly callSettings: CallSettings;
  /** Every connection so far. */
  readonly links: Link[] = [];
  /** Whether the running check sends what a client should not. */
  rude = false;
  #target: Target | undefined;
  #caller: Caller | undefined;
  #greeted = false;

  constructor(implementation: Implementation, description: ServerDescription, options: CheckedServerOptions) {
    this.implementation = implementation;
    this.options = options;
    this.description = description;
    this.revision = description.protocolVersion;
    const list = LISTS.find(({ capability }) => this.declares(capability));
    const plainMethod = list?.method ?? (this.stateless ? "server/discover" : "ping");
    this.callSettings = {
      revision: this.revision,
      timeoutMs: options.timeoutMs,
      plainMethod,
      inputRounds: options.limits.inputRounds,
      mirrored: new MirroredHeaders(),
    };
  }

  get stateless(): boolean {
    return isStateless(this.revision);
  }

  declares(capability: string): boolean {
    return Boolean(capability.split(".").reduce<Json | undefined>(member, this.description.capabilities));
  }

  /** A connection that is ready for requests. Rejects with a `StartError`. */
  async caller(): Promise<Caller> {
    const link = this.#caller?.link;
    const usable = link && !link.lost && !link.stalled && !link.target.child?.exit && (this.rude || !link.provoked);
    const caller = usable && this.#greeted ? (this.#caller as Caller) : await this.#greet();
    caller.link.provoked ||= this.rude;
    return caller;
  }

  async request(...call: [method: string, params?: Exchange["params"], options?: CallOptions]): Promise<Exchange> {
    return (await this.caller()).request(...call);
  }

  /** A connection on which nothing has been said, to a process that has heard nothing. */
  async fresh(): Promise<Caller> {
    const link = await Link.open(this.implementation, await this.restart(), this.options);
    this.links.push(link);
    this.#caller = new Caller(link, this.callSettings);
    return this.#caller;
  }

  /** Works with a second connection, on which nothing has been said, to the server of the usual one. Only for HTTP. */
  async alongside<T>(work: (first: Caller, second: Caller) => Promise<T>): Promise<T> {
    const first = await this.caller();
    const link = await Link.open(this.implementation, first.link.target, this.options);
    const second = new Caller(link, this.callSettings);
    first.link.provoked = link.provoked = true;
    try {
      return await work(first, second);
    } finally {
      if (link.headers[SESSION_HEADER]) await second.http("DELETE", {}, FAREWELL_MS);
      await link.close();
    }
  }

  async restart(): Promise<Target> {
    await this.close();
    const { implementation, options } = this;
    this.#target = await retryingTakenPorts(implementation, () => launch(implementation, options, options.sandbox));
    return this.#target;
  }

  async close(): Promise<void> {
    const [caller, target] = [this.#caller, this.#target];
    this.#caller = this.#target = undefined;
    this.#greeted = false;
    if (caller?.link.headers[SESSION_HEADER] && !target?.child) await caller.http("DELETE", {}, FAREWELL_MS);
    await caller?.link.close();
    await target?.child?.stop(false);
  }

  async #greet(): Promise<Caller> {
    const caller = await this.fresh();
    const timeoutMs = this.implementation.startupTimeoutMs;
    const greeting = await (this.stateless
      ? caller.request("server/discover", undefined, { timeoutMs })
      : caller.initialize(this.revision, timeoutMs));
    if (greeting.result === undefined) {
      const message = `The server answered on its first connection, but on a later one ${greeting.label} got ${greeting.outcome}.`;
      const fix = "The checks connect several times, one after another. Read the server's stderr.";
      throw new StartError({ ...(await abandon(caller.link.target, { message, fix })).diagnosis, stage: "run" });
    }
    if (!this.stateless) await caller.notify("notifications/initialized");
    this.#greeted = true;
    return caller;
  }
}

/** Makes a step run once for each server, however many checks judge what it found. */
export function shared<T>(step: (server: CheckedServer) => Promise<T>): (server: CheckedServer) => Promise<T> {
  const found = new WeakMap<CheckedServer, Promise<T>>();
  return (server) => {
    if (!found.has(server)) found.set(server, step(server));
    return found.get(server) as Promise<T>;
  };
}
