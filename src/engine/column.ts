import { readdirSync } from "node:fs";
import { SANDBOX } from "../base/json/placeholders.ts";
import { type Json, type JsonObject, member } from "../base/json/value.ts";
import { shellLine } from "../base/text/words.ts";
import type { ImplementationPhase } from "../model/event.ts";
import type { Implementation } from "../model/implementation.ts";
import type { ImplementationResult } from "../model/result.ts";
import { isStateless, type Revision } from "../model/revision.ts";
import {
  type Connector,
  type Diagnosis,
  type OpenOptions,
  type ServerDescription,
  type Session,
  StartError,
  type Warning,
} from "../model/session.ts";
import { LISTS, type Surface } from "../model/surface.ts";
import type { Upstream } from "../model/upstream.ts";
import { type AttemptHost, Attempts } from "./attempts.ts";
import { ALL_CAPABILITIES, NOT_LISTED, otherLists, STATELESS_PARAMS, startsBeside } from "./capable-client.ts";
import { ListError, type ListingContext, readList, readSurface, toolsByName } from "./catalog.ts";
import type { RunContext } from "./context.ts";
import { RepositoryAtStart } from "./git/start.ts";
import { NO_CAPABILITIES, startsInSandbox } from "./needs.ts";
import { RestartLimit } from "./restart-limit.ts";
import { restartable } from "./restartable.ts";
import { routeDigests } from "./route-digests.ts";
import { removeLinksOut, seedSandbox } from "./sandbox/seed.ts";
import { copyAsRoot, StandIns } from "./stand-ins.ts";
import { type ColumnSession, type SessionOptions, type Surroundings, SurroundingsMaker } from "./surroundings.ts";

export type Connect = (implementation: Implementation, warn: (warning: Warning) => void) => Connector;

interface StartOptions {
  callsTools?: boolean;
  /** Gives the first session its sandbox, and goes on with that session. */
  holder?: { sandbox: string; adopt(session: ColumnSession): void };
}

/** One implementation during a run: its sessions, its surface and what is known of its health. */
export class Column implements AttemptHost {
  readonly implementation: Implementation;
  readonly context: RunContext;
  readonly connector: Connector;
  readonly attempts: Attempts;
  readonly restartLimit: RestartLimit;
  /** Set once it has started. */
  server: ServerDescription | undefined;
  /** Every session gets a scratch home and a copy of its project. Set it before calls are made up for tools that write. */
  usesScratch = false;
  /** `start` also reads what a client with every capability is listed, which may cost a start. */
  asksCapableClient = false;
  /** The folder to read the lists on, for a server that will not start in an empty sandbox. */
  fixture: string | undefined;
  readonly #surroundings: SurroundingsMaker;
  readonly calledUpstreams = new Set<string>();
  readonly #connectorFor: Connect;
  readonly #repository: RepositoryAtStart;
  readonly #result: ImplementationResult;
  #tools = toolsByName([]);
  #hasCalledTools = false;

  constructor(implementation: Implementation, context: RunContext, connect: Connect) {
    const { id, name, language, transport, expectedCategories } = implementation;
    this.implementation = implementation;
    this.context = context;
    this.#result = { id, name, language, status: "ran", transport, warnings: [], expectedCategories };
    const { earlier } = implementation;
    if (earlier) this.#result.earlier = { of: earlier.of, commit: earlier.commit };
    if (implementation.upstreams) this.#result.routes = routeDigests(implementation.upstreams);
    this.#connectorFor = connect;
    this.connector = connect(implementation, (warning) => this.warn(warning));
    this.#surroundings = new SurroundingsMaker(implementation, this);
    this.#repository = new RepositoryAtStart(implementation);
    this.attempts = new Attempts(this);
    this.restartLimit = new RestartLimit(context.limits);
  }

  get result(): ImplementationResult {
    return this.#result;
  }

  get id(): string {
    return this.implementation.id;
  }

  /**
   * Opens the first session and reads the surface. `keep` leaves that session for shared cells. Rejects only with a
   * `UsageError`, where tools are to be called and it cannot be shown that the server's fixed hosts are caught.
   */
  async start(keep: boolean, { callsTools = true, holder }: StartOptions = {}): Promise<void> {
    if (this.#result.status !== "ran" || this.context.signal.aborted) return;
    this.announce("starting");
    const { pool } = this.attempts;
    const sandbox = holder?.sandbox ?? this.attempts.sharedRoot;
    const { reset, upstreams } = this.implementation;
    const probes = callsTools && upstreams?.some(({ hosts }) => hosts.length > 0);
    let session: ColumnSession | undefined;
    try {
      session = await this.#openForLists(sandbox, NO_CAPABILITIES);
      const { protocolVersion, serverInfo } = session.server;
      Object.assign(this.#result, { protocolVersion, serverInfo });
      const surface = await readSurface(session, this.#listing());
      this.#result.surface = this.#withStandIns(surface, session, sandbox);
      if (probes) await (await import("./upstreams/probe.ts")).probeHosts(this, session, surface.tools, sandbox);
      if (this.asksCapableClient) await this.#addCapableLists(this.#result.surface, session, sandbox);
      this.#tools = toolsByName(surface.tools);
      this.server = session.server;
      this.announce("running");
    } catch (error) {
      if (!(error instanceof StartError || error instanceof ListError)) throw error;
      this.fail(error instanceof StartError ? error.diagnosis : this.#diagnose(error, session));
    } finally {
      // A probe has used up replies, and with a reset no other session could start meanwhile.
      if (session?.alive && keep && this.server && !probes && !reset) pool.adopt(session);
      else if (session?.alive && holder && this.server) holder.adopt(session);
      // A server that holds a lock or a port cannot run twice at once.
      else await session?.close();
    }
  }

  async #openForLists(sandbox: string, clientCapabilities: JsonObject): Promise<ColumnSession> {
    const { fixture, implementation, context } = this;
    try {
      return await this.open({ sandbox, clientCapabilities });
    } catch (error) {
      const mayLackIt = fixture && startsInSandbox(implementation) && readdirSync(sandbox).length === 0;
      if (!(error instanceof StartError) || !mayLackIt) throw error;
      seedSandbox(sandbox, { fixture }, context.lookup);
      if (this.usesScratch) removeLinksOut(sandbox);
      return this.open({ sandbox, clientCapabilities });
    }
  }

  async #addCapableLists(surface: Surface, session: ColumnSession, sandbox: string): Promise<void> {
    const revision = session.server.protocolVersion;
    const inASessionOfItsOwn = async (): Promise<Surface | undefined> =>
      (startsBeside(this.implementation) ? await this.#startForCapableClient(revision) : undefined) ??
      // It may be unable to run twice at once.
      session.close().then(() => this.#startForCapableClient(revision));
    const capable = await (isStateless(revision)
      ? this.#listToCapableClient(session, sandbox, STATELESS_PARAMS)
      : inASessionOfItsOwn());
    if (this.context.signal.aborted) return;
    if (!capable) this.warn(NOT_LISTED);
    surface.capable = otherLists(surface, capable);
  }

  /** A column of its own keeps that session's files, requests and warnings apart. Undefined where it lists nothing. */
  async #startForCapableClient(protocol: Revision): Promise<Surface | undefined> {
    const other = this.copy({ protocol });
    const session = await other
      .#openForLists(other.attempts.sharedRoot, ALL_CAPABILITIES)
      .catch((error) => (error instanceof StartError ? undefined : Promise.reject(error)));
    try {
      return session && (await other.#listToCapableClient(session, other.attempts.sharedRoot));
    } finally {
      await session?.close();
    }
  }

  #listToCapableClient(session: ColumnSession, sandbox: string, params?: JsonObject): Promise<Surface | undefined> {
    const listing = this.#listing();
    const options = { ...listing.options, respond: { roots: [{ roots: [] }] } };
    return readSurface(session, { ...listing, options, params, warn: () => {} }).then(
      (surface) => this.#withStandIns(surface, session, sandbox),
      (error) => (error instanceof ListError ? undefined : Promise.reject(error)),
    );
  }

  #withStandIns(surface: Surface, { surroundings }: ColumnSession, sandbox: string): Surface {
    const standIns = new StandIns([[sandbox, SANDBOX], ...copyAsRoot(this.implementation)]);
    standIns.addFolders(surroundings?.workplace?.standIns);
    standIns.addAddresses(surroundings?.upstreams?.addresses);
    // A resource's address may hold a password, and is about to be sent back.
    this.context.redactor.learn(surface as Json);
    return standIns.json(surface as Json) as Surface;
  }

  /** Records that it could not be built, started or reached. An optional entry with no toolchain is skipped. */
  fail(diagnosis: Diagnosis): void {
    if (this.context.signal.aborted) return;
    const fix = this.server || diagnosis.toolchainMissing ? undefined : this.implementation.earlier?.fix;
    const status = this.implementation.optional && diagnosis.toolchainMissing && !this.server ? "skipped" : "error";
    if (this.#result.status !== status) this.#result.diagnosis = fix ? { ...diagnosis, fix } : diagnosis;
    this.#result.status = status;
    if (!this.server) this.announce(status);
  }

  async close(): Promise<void> {
    await this.attempts.pool.close();
    await this.#surroundings.closeAll();
    const called = this.implementation.upstreams?.map(({ name }) => [name, this.calledUpstreams.has(name)]);
    if (called && this.server) this.#result.calledUpstreams = Object.fromEntries(called);
    if (called && this.#hasCalledTools && this.calledUpstreams.size === 0) {
      const message =
        "It made no request to its upstream. If it should have, it may be calling the real API: check the setting that gives it ${upstream}.";
      this.warn({ code: "upstream-not-called", message });
    }
    if (this.server) this.announce("done");
  }

  /**
   * Runs the entry's `reset` and starts the session's upstreams first. Rejects with a `StartError`, which fails the
   * column unless `mayFail` says that the sandbox gives the server cause.
   */
  async open(options: SessionOptions, mayFail = false): Promise<ColumnSession> {
    const inScratch = options.inScratch || this.usesScratch;
    const { workplaces } = this.#surroundings;
    const { isWhole } = workplaces;
    let surroundings: Surroundings | undefined;
    try {
      surroundings = await this.#surroundings.make(options.sandbox, inScratch, options.env);
      const { additions } = surroundings ?? {};
      const session = await restartable(() => this.#connect({ ...options, additions }), surroundings);
      if (inScratch) workplaces.isProven = true;
      await surroundings?.upstreams?.awaitStartup();
      return session;
    } catch (error) {
      await surroundings?.close();
      const mayLackFiles = inScratch && error instanceof StartError && !this.context.signal.aborted;
      if (mayLackFiles && workplaces.widen(isWhole)) return this.open(options, mayFail);
      if (!(error instanceof StartError)) throw error;
      surroundings?.workplace?.nameRealFolders(error.diagnosis);
      surroundings?.upstreams?.explainFailedStart(error.diagnosis);
      if (this.server && !mayFail) this.fail(error.diagnosis);
      throw error;
    }
  }

  /** The same preparation, for a command that starts the server by its own means. A failure becomes the column's. */
  async surround(sandbox: string): Promise<Surroundings | undefined> {
    try {
      return this.#result.status === "ran" ? await this.#surroundings.make(sandbox, this.usesScratch) : undefined;
    } catch (error) {
      if (!(error instanceof StartError)) throw error;
      this.fail(error.diagnosis);
      return undefined;
    }
  }

  /** The same server, to be started apart. Its sessions leave no trace in this column's result or in the run's events. */
  copy(changes?: Partial<Implementation>): Column {
    const { implementation, context, connector } = this;
    // A deployed server's tokens are in its connector.
    const connect = changes && implementation.command ? this.#connectorFor : () => connector;
    const other = new Column({ ...implementation, ...changes }, { ...context, emit() {} }, connect);
    other.usesScratch = this.usesScratch;
    other.fixture = this.fixture;
    other.#tools = this.#tools;
    return other;
  }

  announce(phase: ImplementationPhase): void {
    this.context.emit({ type: "implementation-changed", implementation: this.id, phase });
  }

  /** For what a command finds out about the server by its own means. */
  learn(facts: Partial<ImplementationResult>): void {
    Object.assign(this.#result, facts);
  }

  warn(warning: Warning): void {
    const known = this.#result.warnings.find(({ code }) => code === warning.code);
    if (known) known.count = (known.count ?? 1) + (warning.count ?? 1);
    else this.#result.warnings.push({ ...warning });
  }

  listedTool(name: Json | undefined): JsonObject | undefined {
    return this.#tools.get(name);
  }

  findTool(name: Json | undefined, session: Session): JsonObject | Promise<JsonObject | undefined> {
    this.#hasCalledTools = true;
    return (
      this.#tools.get(name) ??
      readList(session, LISTS[0], { ...this.#listing(), warn: () => {} }).then(
        (tools) => tools.find((tool) => member(tool, "name") === name),
        (error) => (error instanceof ListError && !error.fault ? undefined : Promise.reject(error)),
      )
    );
  }

  #connect(options: OpenOptions): Promise<Session> {
    return this.context.starting(async () => {
      const startedAt = performance.now();
      const session = await this.#repository.open(options.sandbox, () => this.connector.open(options));
      this.#result.startupMs ??= Math.round(performance.now() - startedAt);
      return session;
    });
  }

  #listing(): ListingContext {
    const { implementation, context } = this;
    const options = { timeoutMs: implementation.startupTimeoutMs, signal: context.signal };
    return { implementation, limits: context.limits, options, warn: (warning) => this.warn(warning) };
  }

  #diagnose({ message }: ListError, session: Session | undefined): Diagnosis {
    const { command, args, url, cwd } = this.implementation;
    return {
      stage: "connect",
      message,
      fix: `Mend the list; \`mcp-rigor validate ${shellLine([this.id])}\` shows the frames.`,
      ...(command === undefined ? { command: url } : { command: shellLine([command, ...args]), cwd }),
      stderr: session?.stderr() || undefined,
    };
  }
}

export function upstreamsOf(columns: readonly Column[]): Upstream[] {
  return columns.flatMap(({ implementation }) => implementation.upstreams ?? []);
}
