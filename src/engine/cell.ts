import { expandJson, type Lookup, placeholderNames, UnknownPlaceholderError } from "../base/json/placeholders.ts";
import { canonicalJson } from "../base/json/stringify.ts";
import { type Json, type JsonObject, member } from "../base/json/value.ts";
import { sum } from "../base/lists.ts";
import { mismatch } from "../compare/expectations/mismatch.ts";
import { captureFrom, isFitToShow } from "../ids/captures.ts";
import type { Answer, FileState, StepAnswer } from "../model/answer.ts";
import { type Case, groupsOf, type Step } from "../model/case.ts";
import { mapContent } from "../model/parts.ts";
import type { CellResult, Mismatch, StepResult } from "../model/result.ts";
import type { Revision } from "../model/revision.ts";
import type { Frame, Reply } from "../model/session.ts";
import { byText } from "../model/sides.ts";
import { listOf } from "../model/surface.ts";
import type { SentRequest } from "../model/upstream.ts";
import { afterGrace } from "../process/wait.ts";
import { withTime } from "./call-time.ts";
import type { CellVerdict } from "./needs.ts";
import { paramsOf } from "./perform.ts";
import { type CellHost, type Received, type Sender, sendStep } from "./send.ts";
import type { StandIns } from "./stand-ins.ts";
import { judgeStep, PASSED, type StepSetting, type StepVerdict } from "./step-verdict.ts";
import type { ColumnSession } from "./surroundings.ts";
import { INTERRUPTED, troubleVerdict } from "./trouble.ts";
import type { SessionUpstreams } from "./upstreams/upstreams.ts";

export interface CellSetting {
  /** Where the sandbox is, or would be. */
  sandbox(): string;
  standIns: StandIns;
  timeoutMs: number;
  onFrame?: (frame: Frame) => void;
  made?: MadeCall;
}

/** A cell's only call, which was made before the cell was set up. */
export interface MadeCall {
  begunAt: number;
  durationMs: number;
  reply: Reply;
}

/** One run of a cell. */
export interface Attempt {
  cell: CellResult;
  answer?: Answer;
  /** The requests of a step that then got no answer. */
  sentInVain?: SentRequest[];
  /** The opaque captures that were masked in it. */
  masked?: string[];
  /** The server had to be started again after it. */
  fatal?: boolean;
  /** The same answer passes from any server of this revision, unless its tool has an `outputSchema`. */
  passedUnder?: Revision;
}

/** How long the teardowns may take, in all, once a run is interrupted. */
const TEARDOWN_GRACE_MS = 5000;

/** How a step went. One that got an answer has passed until that is judged. */
interface StepRun {
  durationMs: number;
  outcome: StepVerdict;
  received?: Received;
}

const NOT_RUN: StepRun = { outcome: INTERRUPTED, durationMs: 0 };

export function unrun(verdict: CellVerdict): Attempt {
  return { cell: Object.assign({}, verdict, { durationMs: 0, steps: [] }) };
}

export function durationSince(startedAt: number): number {
  return Math.round((performance.now() - startedAt) * 100) / 100;
}

/** Looks in the case's row of `each` first. */
export function withVariables({ variables }: Case, outer: Lookup): Lookup {
  if (!variables) return outer;
  return (name) => {
    const variable = member(variables, name);
    return variable === undefined ? outer(name) : expandJson(variable, outer);
  };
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
  #shownCaptures: JsonObject | undefined;
  #revision: Revision | undefined;
  #upstreams: SessionUpstreams | undefined;
  #startup: SentRequest[] | undefined;
  #sentInVain: SentRequest[] | undefined;
  #observed: JsonObject | undefined;
  #begunAt: number | undefined;
  verdict: CellVerdict = PASSED;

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

  readonly lookup: Lookup = (name) =>
    this.#captures?.has(name) ? this.#captures.get(name) : withVariables(this.#case, this.#surroundings)(name);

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
    this.#setting.standIns.addFolders(session.surroundings?.workplace?.standIns);
    for (const group of groupsOf(this.#case.steps.slice(this.#steps.length))) {
      const tearingDown = group[0]?.phase === "teardown";
      if (tearingDown && !isLastChance && this.verdict.status === "error") return;
      const signal = tearingDown && this.#begunAt ? afterGrace(context.signal, TEARDOWN_GRACE_MS) : context.signal;
      const skips = signal.aborted || (this.verdict !== PASSED && !tearingDown);
      const ended = skips ? group.map(() => NOT_RUN) : await this.#runTogether(group, session, signal);
      for (const { outcome, received, durationMs } of ended) {
        const { mismatches, ...verdict } = outcome;
        const { status } = verdict;
        this.#answers.push(received?.answer ?? null);
        this.#steps.push(mismatches ? { status, durationMs, mismatches } : { status, durationMs });
        if (status !== "passed") this.#record(verdict, tearingDown);
      }
    }
    if (!implementation.observe || !this.#hasAnswer) return;
    try {
      this.#observed = await session.surroundings?.store.observe();
    } catch (error) {
      this.verdict = this.#trouble(error);
    }
  }

  /** `files` is what is left in the sandbox. */
  finish(files: Record<string, FileState> | undefined): Attempt {
    const { standIns } = this.#setting;
    this.#takeLateRequests();
    const durationMs = Math.round(sum(this.#steps, (step) => step.durationMs) * 100) / 100;
    // Keys added after a leading spread give each object a hidden class of its own. A copied list has no spare room.
    const cell: CellResult = Object.assign({}, this.verdict, { durationMs, steps: this.#steps.slice() });
    if (cell.message) cell.message = standIns.text(cell.message);
    if (this.#shownCaptures) cell.captured = this.#shownCaptures;
    if (!this.#hasAnswer) return this.#sentInVain ? { cell, sentInVain: this.#sentInVain } : { cell };
    const seen: Answer = { steps: this.#answers };
    if (this.#revision) seen.revision = this.#revision;
    if (files && Object.keys(files).length > 0) seen.files = files;
    if (this.#startup?.length) seen.startup = this.#startup;
    if (seen.files || this.#upstreams) seen.detailed = true;
    if (this.#observed) seen.observed = this.#observed;
    if (standIns.captures.length > 0) seen.opaque = standIns.captures;
    const answer = withTime(mapContent(seen, standIns), this.#begunAt, this.#case.env?.TZ);
    return this.#captures ? { cell, answer, masked: standIns.masked } : { cell, answer };
  }

  get #hasAnswer(): boolean {
    const { status, reason } = this.verdict;
    return status !== "error" && status !== "skipped" && reason !== "missing-tool";
  }

  #joinUpstreams(upstreams: SessionUpstreams | undefined): void {
    if (upstreams === this.#upstreams) return;
    this.#upstreams = upstreams;
    this.#startup ??= upstreams?.startup;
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

  #record(verdict: CellVerdict, tearingDown: boolean): void {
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
  async #runTogether(group: Step[], session: ColumnSession, signal: AbortSignal): Promise<StepRun[]> {
    const { timeoutMs, onFrame, made } = this.#setting;
    const options = { timeoutMs, signal, onFrame };
    const sender = {
      testCase: this.#case,
      host: this.#host,
      session,
      lookup: this.lookup,
      options,
      isAlone: group.length === 1,
      reply: made?.reply,
    };
    this.#begunAt ??= made?.begunAt ?? Date.now();
    this.#upstreams?.setRoutes([...group, this.#case].flatMap(({ upstream = [] }) => upstream));
    const runs = await Promise.all(group.map((step) => this.#send(step, sender)));

    let sent: SentRequest[] | undefined;
    try {
      sent = this.#upstreams && (await requestsOf(group, this.#upstreams));
    } catch (error) {
      return runs.map(({ durationMs }) => ({ durationMs, outcome: this.#trouble(error) }));
    }
    const last = runs.at(-1)?.received?.answer;
    if (last && sent) last.sent = sent;
    else if (sent?.length) this.#sentInVain ??= this.#presented(sent);

    const revision = session.server.protocolVersion;
    for (const [index, run] of runs.entries()) {
      if (!run.received) continue;
      const step = group[index] as Step;
      const { answer, performed, tool } = run.received;
      if (listOf(answer.method) || (answer.method === "resources/read" && answer.error)) this.#revision = revision;
      try {
        const uncaptured = this.#capture(step, answer.result ?? answer.error);
        run.outcome = await judgeStep({ step, answer, performed, revision, tool, uncaptured, sent }, this.#matching);
      } catch (error) {
        run.outcome = this.#trouble(error, step);
      }
    }
    return runs;
  }

  #presented(sent: SentRequest[]): SentRequest[] {
    for (const request of sent) this.#host.context.redactor.learnRequest(request);
    return this.#matching.present(sent) as SentRequest[];
  }

  async #send(step: Step, sender: Sender): Promise<StepRun> {
    if (this.#captures) this.#setting.standIns.opaque.noteUses(paramsOf(step.action));
    const startedAt = performance.now();
    const ended = await sendStep(step, sender).catch((error) => this.#trouble(error, step));
    const durationMs = this.#setting.made?.durationMs ?? durationSince(startedAt);
    return "answer" in ended ? { durationMs, outcome: PASSED, received: ended } : { durationMs, outcome: ended };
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
      if (isFitToShow(capture, taken.value)) this.#shownCaptures = { ...this.#shownCaptures, [name]: taken.value };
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

  #trouble(error: unknown, step?: Step): StepVerdict {
    if (error instanceof UnknownPlaceholderError) {
      // What it would have cleaned up was never made.
      if (step?.phase === "teardown" && this.verdict !== PASSED) return { status: "skipped" };
      return { status: "failed", reason: "expectation", message: error.message };
    }
    return this.#host.context.signal.aborted ? INTERRUPTED : troubleVerdict(error);
  }
}

async function requestsOf(group: Step[], upstreams: SessionUpstreams): Promise<SentRequest[]> {
  // A server may make a request after it has answered.
  await upstreams.settle({ lingers: group.some(({ expect }) => expect.sent) });
  const sent = upstreams.take();
  // Among steps that are sent together, their order is a matter of chance.
  return group.length > 1 ? sent.sort((a, b) => byText(canonicalJson(a), canonicalJson(b))) : sent;
}
