import { stringifyJson } from "../../base/json/stringify.ts";
import { isObject, type Json, type JsonObject, member } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import type { Implementation } from "../../model/implementation.ts";
import { RUNNER } from "../../model/package.ts";
import { FIRST_STATELESS_REVISION, isRevision, isStateless, type Revision } from "../../model/revision.ts";
import type {
  OpenOptions,
  Reply,
  RequestOptions,
  ServerDescription,
  Session,
  StartError,
} from "../../model/session.ts";
import { pause, within } from "../../process/wait.ts";
import { InProcessTransport } from "../wire/in-process.ts";
import { openTransport } from "../wire/open.ts";
import { abandon, launch, type StartProblem } from "../wire/target.ts";
import { fault, type WireContext } from "../wire/transport.ts";
import { HOUSEKEEPING } from "./base.ts";
import type { PendingRequest } from "./call.ts";
import { BARE_VERSION, describeReply, disagreement, explain, NO_DISCOVER, WRONG_FRAMING } from "./diagnosis.ts";
import { Dispatcher, NULL_ID, STRAY_OUTPUT } from "./dispatcher.ts";
import { ERROR_CODES, errorCodeOf } from "./envelope.ts";
import { HandshakeSession } from "./handshake.ts";
import type { MirroredHeaders } from "./headers.ts";
import { META, statelessMeta } from "./meta.ts";
import { Peer } from "./peer.ts";
import { StatelessSession } from "./stateless.ts";

const TAKING_ROOTS_MS = 100;
const STREAM_HEADERS_MS = 25;

/** Everything that one `open` needs. */
export interface OpeningPlan {
  implementation: Implementation;
  context: WireContext;
  options: OpenOptions;
  mirrored: MirroredHeaders;
}

/** The revisions that a discovery result, or the refusal of a version, lists. */
export function offeredRevisions(reply: Reply | undefined): Json[] | undefined {
  const offered =
    reply?.kind === "error"
      ? member(member(reply.error, "data"), "supported")
      : reply?.kind === "result" && member(reply.result, "supportedVersions");
  return Array.isArray(offered) ? offered : undefined;
}

/** One start of a server, until it becomes a session or is given up. */
export class Opening {
  readonly peer: Peer;
  /** Called when the server sends an error with no id, which is then no warning. */
  onAnonymousError: (() => void) | undefined;
  wrongFraming = false;
  readonly #plan: OpeningPlan;
  readonly #options: RequestOptions;
  readonly #deadline: number;

  /** Rejects with a `StartError`. */
  static async begin(plan: OpeningPlan, timeoutMs = plan.implementation.startupTimeoutMs): Promise<Opening> {
    const { implementation, context, options } = plan;
    const deadline = performance.now() + timeoutMs;
    const peer = new Peer(
      await launch(implementation, { ...context, additions: options.additions ?? context.additions }, options.sandbox),
      context,
    );
    const opening = new Opening(plan, peer, timeoutMs, deadline);
    peer.transport = context.serve
      ? new InProcessTransport(context.serve, options.sandbox, new Dispatcher(peer))
      : await openTransport(implementation, peer.target, context, new Dispatcher(peer));
    return opening;
  }

  private constructor(plan: OpeningPlan, peer: Peer, timeoutMs: number, deadline: number) {
    this.#plan = plan;
    this.peer = peer;
    this.#deadline = deadline;
    this.#options = { timeoutMs, signal: plan.context.signal, onFrame: plan.options.onFrame };
    peer.intercept = (code, written = "") => {
      if (code === NULL_ID && this.onAnonymousError) {
        this.onAnonymousError();
        return true;
      }
      if (code !== STRAY_OUTPUT || peer.target.url || !/^content-length: *\d+$/i.test(written.trim())) return false;
      this.wrongFraming = true;
      peer.lose(fault("protocol", WRONG_FRAMING.message));
      return true;
    };
  }

  discover(): PendingRequest {
    return this.#statelessRequest("server/discover", this.#meta(), this.#options, this.#deadline);
  }

  initialize(protocolVersion: Revision): PendingRequest {
    const capabilities = this.#plan.options.clientCapabilities;
    const params = stringifyJson({ protocolVersion, capabilities, clientInfo: RUNNER });
    return this.peer.request({ method: "initialize", params, deadline: this.#deadline }, this.#options);
  }

  /** Makes a session of the reply to `server/discover`. */
  async finishStateless(first: Reply): Promise<Session> {
    const revision = FIRST_STATELESS_REVISION;
    // A server that refuses a version while listing it is asked once more, as the specification says.
    const again = first.kind === "error" && offeredRevisions(first)?.includes(revision);
    const reply = again ? await this.discover().reply : first;
    const offered = offeredRevisions(reply);
    if (reply.kind === "result" && offered?.includes(revision)) {
      const server = describe(revision, reply.result, member(member(reply.result, "_meta"), META.serverInfo));
      this.peer.intercept = undefined;
      return new StatelessSession(this.peer, server, this.#plan.options.clientCapabilities, this.#plan.mirrored);
    }
    if (offered && !offered.includes(revision)) throw await this.#disagree(revision, `offers ${excerpt(offered)}.`);
    const mistake = await this.statelessMistake(reply);
    throw await (mistake ? this.fail(mistake) : this.#refused("server/discover", revision, reply));
  }

  /** Makes a session of the reply to `initialize`. With `exact`, the server may not choose another revision. */
  async finishHandshake(reply: Reply, wanted: Revision, exact: boolean): Promise<Session> {
    if (reply.kind !== "result") throw await this.#refused("initialize", wanted, reply);
    const revision = member(reply.result, "protocolVersion");
    if (!isRevision(revision) || isStateless(revision) || (exact && revision !== wanted)) {
      throw await this.#disagree(wanted, revision === undefined ? "named none." : `chose ${excerpt(revision)}.`);
    }
    const { peer } = this;
    peer.intercept = undefined;
    peer.transport.agreed?.(revision);
    const { clientCapabilities, roots = { roots: [] } } = this.#plan.options;
    const server = describe(revision, reply.result, member(reply.result, "serverInfo"));
    const session = new HandshakeSession(peer, server, clientCapabilities.roots ? roots : undefined);
    const method = "notifications/initialized";
    const told = await peer.notify({ method }, this.#options);
    if (told.kind === "fault") throw await this.fail(this.#explain(method, told));
    if (told.kind !== "result") peer.warn("initialized-refused", this.#explain(method, told).message);
    await this.#settle(session);
    return session;
  }

  /** Lets the server finish what the handshake set off, so that the first request does not overtake it. */
  async #settle(session: Session): Promise<void> {
    const listening = this.peer.transport.listen?.().then(() => true);
    // Some servers send a stream's headers only with its first event. A round trip then shows that they have the GET.
    if (listening && !(await within(STREAM_HEADERS_MS, listening))) await Promise.race([listening, session.responds()]);
    // Many ask for roots at once, and that question belongs to no request.
    if (this.#plan.options.clientCapabilities.roots) await session.responds();
    // Nothing tells when a server has taken the roots in.
    if (session.wasAskedForRoots && this.#plan.options.roots)
      await pause(TAKING_ROOTS_MS).then(() => session.responds());
  }

  /** Looks for the two usual mistakes of a stateless server, after it has refused `server/discover`. */
  async statelessMistake(discovery: Reply): Promise<StartProblem | undefined> {
    if (discovery.kind !== "error") return undefined;
    const options = { ...this.#options, ...HOUSEKEEPING };
    const listTools = async (meta: JsonObject): Promise<Json | undefined> => {
      const reply = await this.#statelessRequest("tools/list", meta, options).reply;
      return reply.kind === "result" ? reply.result : undefined;
    };
    const proper = await listTools(this.#meta());
    if (proper === undefined) {
      return (await listTools({ ...this.#meta(), protocolVersion: FIRST_STATELESS_REVISION }))
        ? BARE_VERSION
        : undefined;
    }
    // Many older servers list their tools without a handshake too, but they have `initialize`.
    const stateless =
      member(proper, "resultType") !== undefined ||
      errorCodeOf(await this.initialize(FIRST_STATELESS_REVISION).reply) === ERROR_CODES.methodNotFound;
    return stateless && errorCodeOf(discovery) === ERROR_CODES.methodNotFound ? NO_DISCOVER : undefined;
  }

  /** Stops the server, and gives the error to throw. */
  async fail(problem: StartProblem): Promise<StartError> {
    const error = abandon(this.peer.target, problem);
    await this.peer.close(false);
    return error;
  }

  #refused(method: string, wanted: Revision, reply: Reply): Promise<StartError> {
    const pinned = this.#plan.implementation.protocol !== "auto";
    const aboutVersion = reply.kind === "error" && reply.httpStatus !== 401 && reply.httpStatus !== 403;
    if (pinned && aboutVersion) return this.#disagree(wanted, `answered ${method} with ${describeReply(reply)}`);
    return this.fail(this.#explain(method, reply));
  }

  #disagree(wanted: Revision, offered: string): Promise<StartError> {
    return this.fail(disagreement(this.#plan.implementation, wanted, offered));
  }

  #explain(method: string, reply: Reply): StartProblem {
    if (this.wrongFraming) return WRONG_FRAMING;
    const problem = explain(method, reply, this.#plan.implementation, this.peer.target.child?.tail() ?? "");
    return this.#plan.context.serve ? { ...problem, fix: "Check its function in the `connect` option." } : problem;
  }

  #meta(): JsonObject {
    return statelessMeta(FIRST_STATELESS_REVISION, this.#plan.options.clientCapabilities);
  }

  #statelessRequest(method: string, _meta: JsonObject, options: RequestOptions, deadline?: number): PendingRequest {
    const headers = this.#plan.mirrored.of(FIRST_STATELESS_REVISION, method, undefined);
    return this.peer.request({ method, params: stringifyJson({ _meta }), headers, deadline }, options);
  }
}

function describe(protocolVersion: Revision, result: Json, serverInfo: Json | undefined): ServerDescription {
  const capabilities = member(result, "capabilities");
  const instructions = member(result, "instructions");
  return {
    protocolVersion,
    capabilities: isObject(capabilities) ? capabilities : {},
    ...(isObject(serverInfo) && { serverInfo }),
    ...(typeof instructions === "string" && { instructions }),
  };
}

function excerpt(value: Json): string {
  return clip(stringifyJson(value), 200);
}
