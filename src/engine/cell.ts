import { expandJson, type Lookup, placeholderNames, UnknownPlaceholderError } from "../base/json/placeholders.ts";
import { canonicalJson } from "../base/json/stringify.ts";
import { type Json, type JsonObject, member, omit } from "../base/json/value.ts";
import { TimeLimitError } from "../base/text/pattern.ts";
import { messageOf } from "../base/text/words.ts";
import { mismatch } from "../compare/expectations/mismatch.ts";
import type { Answer, FileState, StepAnswer } from "../model/answer.ts";
import { type Case, groupsOf, type Step } from "../model/case.ts";
import type { Implementation } from "../model/implementation.ts";
import { LimitError } from "../model/limits.ts";
import { mapContent } from "../model/parts.ts";
import type { CellResult, Mismatch, StepResult } from "../model/result.ts";
import type { Revision } from "../model/revision.ts";
import type { Frame, Session, Warning } from "../model/session.ts";
import { byText } from "../model/sides.ts";
import { listOf } from "../model/surface.ts";
import { type SentRequest, UpstreamError } from "../model/upstream.ts";
import { afterGrace } from "../process/wait.ts";
import type { Fault } from "../protocol/wire/transport.ts";
import { captureFrom } from "./captures.ts";
import { ListError } from "./catalog.ts";
import type { RunContext } from "./context.ts";
import { missingTool, type Verdict } from "./needs.ts";
import { answerOf, type Performance, paramsOf, perform } from "./perform.ts";
import { SandboxError } from "./sandbox.ts";
import type { StandIns } from "./stand-ins.ts";
import { judgeStep, PASSED, type StepSetting, type StepVerdict } from "./step-verdict.ts";
import { ObserveError } from "./store.ts";
import type { ColumnSession } from "./surroundings.ts";
import type { SessionUpstreams } from "./upstreams/upstreams.ts";

/** What a cell needs to know of its column. */
export interface CellHost {
  readonly implementation: Implementation;
  readonly context: RunContext;
  /** The tool's entry in the list. A session may have tools that the first one lacked. */
  findTool(name: Json | undefined, session: Session): JsonObject | Promise<JsonObject | undefined>;
  warn(warning: Warning): void;
}

export interface CellSetting {
  /** Where the sandbox is, or would be. */
  sandbox(): string;
  standIns: StandIns;
  timeoutMs: number;
  onFrame?: (frame: Frame) => void;
}

/** One run of a cell. */
export interface Attempt {
  cell: CellResult;
  answer?: Answer;
  /** The opaque captures that were masked in it. */
  masked?: string[];
  /** The server had to be started again after it. */
  fatal?: boolean;
}

export const INTERRUPTED: Verdict = { status: "skipped", reason: "interrupted" };

/** How long the teardowns may take, in all, once a run is interrupted. */
const TEARDOWN_GRACE_MS = 5000;
/** How long a step that expects requests waits for one that the server makes after it has answered. */
const EXPECTED_REQUEST_MS = 50;

/** A step that got its answer and is still to be judged, or one that has ended. */
interface Exchange {
  durationMs: number;
  outcome: StepVerdict;
  answer?: StepAnswer;
  performed?: Performance;
  tool?: JsonObject;
}

const NOT_RUN: Exchange = { outcome: INTERRUPTED, durationMs: 0 };

export function unrun(verdict: Verdict): Attempt {
  return { cell: Object.assign({}, verdict, { durationMs: 0, steps: [] }) };
}

/** Takes one case through its steps on one implementation. */
export class Cell {
  readonly #case: Case;
  readonly #host: CellHost;
  readonly #setting: CellSetting;
  readonly #matching: StepSetting;
  readonly #steps: StepResult[] = [];
  readonly #answers: (StepAnswer | null)[] = [];
  #captures: Map<string, Json> | undefined;
  #revision: Revision | undefined;
  #upstreams: SessionUpstreams | undefined;
  #observed: JsonObject | undefined;
  #hasBegun = false;
  verdict: Verdict = PASSED;

  constructor(testCase: Case, host: CellHost, setting: CellSetting) {
    this.#case = testCase;
    this.#host = host;
    this.#setting = setting;
    const { limits, redactor } = host.context;
    this.#matching = {
      lookup: this.lookup,
      limits,
      present: (value) => redactor.json(setting.standIns.json(value)),
      sandbox: setting.sandbox,
      warn: (warning) => host.warn(warning),
    };
  }

  readonly lookup: Lookup = (name) => {
    if (this.#captures?.has(name)) return this.#captures.get(name);
    const variable = member(this.#case.variables, name);
    return variable === undefined ? this.#surroundings(name) : expandJson(variable, this.#surroundings);
  };

  readonly #surroundings: Lookup = (name) =>
    name === "sandbox" ? this.#setting.sandbox() : (this.#upstreams?.lookup(name) ?? this.#host.context.lookup(name));

  /** The first roots that a step scripts. They also answer a server that asks at a time of its own. */
  get roots(): JsonObject | undefined {
    const written = this.#case.steps.find(({ respond }) => respond?.roots)?.respond?.roots?.[0];
    const isKnown = (name: string): boolean => this.lookup(name) !== undefined;
    return written && placeholderNames(written).every(isKnown)
      ? (expandJson(written, this.lookup) as JsonObject)
      : undefined;
  }

  get hasTeardownLeft(): boolean {
    return this.#steps.length < this.#case.steps.length;
  }

  /** Runs the steps that are left. It stops before the teardown if the session has gone, for another to run that. */
  async run(session: ColumnSession, isLastChance = false): Promise<void> {
    const { implementation, context } = this.#host;
    this.#joinUpstreams(session.surroundings?.upstreams);
    for (const group of groupsOf(this.#case.steps.slice(this.#steps.length))) {
      const tearingDown = group[0]?.phase === "teardown";
      if (tearingDown && !isLastChance && this.verdict.status === "error") return;
      const signal = tearingDown && this.#hasBegun ? afterGrace(context.signal, TEARDOWN_GRACE_MS) : context.signal;
      const skips = signal.aborted || (this.verdict !== PASSED && !tearingDown);
      const ended = skips ? group.map(() => NOT_RUN) : await this.#runTogether(group, session, signal);
      for (const { outcome, answer = null, durationMs } of ended) {
        const { mismatches, ...verdict } = outcome;
        const { status } = verdict;
        this.#answers.push(answer);
        this.#steps.push(mismatches ? { status, durationMs, mismatches } : { status, durationMs });
        if (status !== "passed") this.#record(verdict, tearingDown);
      }
    }
    if (!implementation.observe || !this.#hasAnswer) return;
    try {
      this.#observed = await session.surroundings?.store.observe();
    } catch (error) {
      this.verdict = context.signal.aborted ? INTERRUPTED : troubleVerdict(error);
    }
  }

  /** `files` is what is left in the sandbox. */
  finish(files: Record<string, FileState> | undefined): Attempt {
    const { standIns } = this.#setting;
    this.#takeLateRequests();
    const durationMs = Math.round(this.#steps.reduce((sum, step) => sum + step.durationMs, 0) * 100) / 100;
    // Keys added after a leading spread give each object a hidden class of its own. A copied list has no spare room.
    const cell: CellResult = Object.assign({}, this.verdict, { durationMs, steps: this.#steps.slice() });
    if (cell.message) cell.message = standIns.text(cell.message);
    if (!this.#hasAnswer) return { cell };
    const seen: Answer = { steps: this.#answers };
    if (this.#revision) seen.revision = this.#revision;
    if (files && Object.keys(files).length > 0) seen.files = files;
    if (this.#observed) seen.observed = this.#observed;
    if (standIns.captures.length > 0) seen.opaque = standIns.captures;
    const answer = mapContent(seen, standIns);
    return this.#captures ? { cell, answer, masked: standIns.masked } : { cell, answer };
  }

  get #hasAnswer(): boolean {
    const { status, reason } = this.verdict;
    return status !== "error" && status !== "skipped" && reason !== "missing-tool";
  }

  #joinUpstreams(upstreams: SessionUpstreams | undefined): void {
    if (upstreams === this.#upstreams) return;
    this.#upstreams = upstreams;
    upstreams?.beginCell(this.#case.upstream ?? [], this.lookup, this.#setting.onFrame);
    this.#setting.standIns.addAddresses(upstreams?.addresses);
  }

  /** What a server sends after its last answer, or on its way out, counts with the last step. */
  #takeLateRequests(): void {
    try {
      const late = this.#upstreams?.take() ?? [];
      this.#answers.findLast((answer) => answer?.sent)?.sent?.push(...late);
    } catch (error) {
      if (this.#hasAnswer) this.verdict = troubleVerdict(error);
    }
  }

  #record(verdict: Verdict, tearingDown: boolean): void {
    if (!tearingDown || verdict.reason === "interrupted") {
      // Among steps that are sent together, a crash says more than a failed expectation.
      const isWorse = verdict.status === "error" && this.verdict.status === "failed";
      if (this.verdict === PASSED || isWorse) this.verdict = verdict;
    } else if (verdict.status !== "skipped") {
      const message = `The teardown failed${verdict.message ? `: ${verdict.message}` : "."}`;
      if (this.verdict === PASSED) {
        this.verdict = { ...verdict, reason: verdict.status === "failed" ? "teardown" : verdict.reason, message };
      } else if (this.verdict.status !== "skipped") {
        this.verdict = { ...this.verdict, message: [this.verdict.message, message].filter(Boolean).join(" ") };
      }
    }
  }

  /** Sends one step, or several at once, and judges them in their order once all have an answer. */
  async #runTogether(group: Step[], session: Session, signal: AbortSignal): Promise<Exchange[]> {
    this.#hasBegun = true;
    const upstreams = this.#upstreams;
    upstreams?.setRoutes([...group, this.#case].flatMap(({ upstream = [] }) => upstream));
    const exchanges = await Promise.all(group.map((step) => this.#send(step, session, signal, group.length === 1)));

    let sent: SentRequest[] | undefined;
    if (upstreams) {
      await upstreams.settle(group.some(({ expect }) => expect.sent) ? EXPECTED_REQUEST_MS : 0);
      try {
        sent = upstreams.take();
      } catch (error) {
        return exchanges.map(({ durationMs }) => ({
          durationMs,
          outcome: signal.aborted ? INTERRUPTED : troubleVerdict(error),
        }));
      }
      // No request says which of the steps it is for, and their order is a matter of chance.
      if (group.length > 1) sent.sort((a, b) => byText(canonicalJson(a), canonicalJson(b)));
      const last = exchanges.at(-1)?.answer;
      if (last) last.sent = sent;
    }

    const revision = session.server.protocolVersion;
    for (const [index, exchange] of exchanges.entries()) {
      const { answer, performed, tool } = exchange;
      const step = group[index] as Step;
      if (!answer || !performed) continue;
      if (listOf(answer.method) || (answer.method === "resources/read" && answer.error)) this.#revision = revision;
      try {
        const uncaptured = this.#capture(step, answer.result ?? answer.error);
        exchange.outcome = await judgeStep(
          { step, answer, performed, revision, tool, uncaptured, sent },
          this.#matching,
        );
      } catch (error) {
        exchange.outcome = this.#trouble(error, step);
      }
    }
    return exchanges;
  }

  async #send(step: Step, session: Session, signal: AbortSignal, isAlone: boolean): Promise<Exchange> {
    const startedAt = performance.now();
    const ended = (outcome: StepVerdict, answer?: StepAnswer, performed?: Performance, tool?: JsonObject): Exchange => {
      return { outcome, answer, performed, tool, durationMs: Math.round((performance.now() - startedAt) * 100) / 100 };
    };
    const { action, expect } = step;
    const { implementation, context } = this.#host;
    try {
      const written = paramsOf(action);
      if (this.#captures) this.#setting.standIns.opaque.noteUses(written);
      const params = written && (expandJson(written, this.lookup) as JsonObject);
      let tool: JsonObject | undefined;
      if (action.kind === "request" && action.method === "tools/call") {
        const found = this.#host.findTool(params?.name, session);
        tool = found instanceof Promise ? await found : found;
        // A test may call an unknown tool on purpose.
        const isUnderTest = this.#case.tool !== undefined && this.#case.tool === params?.name;
        const mustExist = isUnderTest || (expect.status !== "error" && expect.status !== "any");
        if (!tool && mustExist) return ended(missingTool(params?.name, this.#case, implementation));
      }

      const notifications =
        action.kind === "request" && (step.compare?.notifications ?? context.comparesNotifications ?? false);
      // A log does not say which request it belongs to.
      const wants = { progress: notifications, logs: notifications && isAlone };
      const options = { timeoutMs: this.#setting.timeoutMs, signal, onFrame: this.#setting.onFrame };
      const { limits } = context;
      const performed = await perform(step, params, {
        session,
        implementation,
        limits,
        lookup: this.lookup,
        options,
        wants,
      });
      const { reply, progress, logs } = performed;
      const answer = answerOf(action, reply);
      if (signal.aborted) return ended(INTERRUPTED);
      if (!answer) return ended(faultVerdict(reply as Fault));
      if (reply.kind === "http" && !session.alive && expect.httpStatus === undefined) {
        return ended({ status: "error", reason: "connection", message: `The session has ended: ${reply.message}` });
      }
      if (wants.progress) answer.progress = progress.map((report) => omit(report, "progressToken", "_meta"));
      if (wants.logs) answer.logs = logs.map((log) => omit(log, "_meta"));
      return ended(PASSED, answer, performed, tool);
    } catch (error) {
      return ended(this.#trouble(error, step));
    }
  }

  /** Gives a mismatch for each capture that finds nothing. */
  #capture(step: Step, body: Json | undefined): Mismatch[] {
    const { captures, source, action } = step;
    if (!captures) return [];
    return captures.flatMap((capture) => {
      const { name, path, opaque } = capture;
      const taken = captureFrom(body, capture, this.#matching);
      if ("problem" in taken)
        return mismatch(this.#matching, taken.problem, { subject: path, actual: taken.actual }, source);
      this.#captures = (this.#captures ?? new Map()).set(name, taken.value);
      if (!opaque) return [];
      const tool = member(paramsOf(action), "name");
      this.#setting.standIns.addOpaque(name, taken.value, {
        step: this.#case.steps.indexOf(step),
        path: path.includes("${") ? "$" : path,
        tool: typeof tool === "string" ? tool : undefined,
        before: taken.before,
      });
      return [];
    });
  }

  #trouble(error: unknown, step: Step): StepVerdict {
    if (error instanceof UnknownPlaceholderError) {
      // What it would have cleaned up was never made.
      if (step.phase === "teardown" && this.verdict !== PASSED) return { status: "skipped" };
      return { status: "failed", reason: "expectation", message: error.message };
    }
    if (this.#host.context.signal.aborted) return INTERRUPTED;
    return error instanceof ListError && error.fault ? faultVerdict(error.fault) : troubleVerdict(error);
  }
}

function faultVerdict({ reason, message }: Fault): Verdict {
  return { status: "error", reason: reason === "cancelled" ? "connection" : reason, message };
}

/** For whatever is thrown while a cell runs. It costs that cell and no other. */
export function troubleVerdict(error: unknown): Verdict {
  const message = messageOf(error);
  if (error instanceof LimitError || error instanceof TimeLimitError)
    return { status: "error", reason: "limit", message };
  if (error instanceof UpstreamError) return { status: "error", reason: "upstream", message };
  if (error instanceof ObserveError) return { status: "error", reason: "observe", message };
  const isFromFiles = error instanceof SandboxError || (error instanceof Error && "syscall" in error);
  return { status: "error", reason: isFromFiles ? "sandbox" : "protocol", message };
}
