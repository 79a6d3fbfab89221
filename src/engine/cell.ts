import { parsePath } from "../base/json/path.ts";
import {
  expandJson,
  expandText,
  type Lookup,
  placeholderNames,
  UnknownPlaceholderError,
} from "../base/json/placeholders.ts";
import { select } from "../base/json/select.ts";
import { type Json, type JsonObject, member } from "../base/json/value.ts";
import { TimeLimitError } from "../base/text/pattern.ts";
import { messageOf } from "../base/text/words.ts";
import { mismatch } from "../compare/expectations/mismatch.ts";
import type { Answer, FileState, StepAnswer } from "../model/answer.ts";
import type { Case, Step } from "../model/case.ts";
import type { Implementation } from "../model/implementation.ts";
import { LimitError } from "../model/limits.ts";
import { mapContent } from "../model/parts.ts";
import type { CellResult, Mismatch, StepResult } from "../model/result.ts";
import type { Revision } from "../model/revision.ts";
import type { Frame, Session, Warning } from "../model/session.ts";
import { listOf } from "../model/surface.ts";
import type { Fault } from "../protocol/wire/transport.ts";
import { ListError } from "./catalog.ts";
import type { RunContext } from "./context.ts";
import { missingTool, type Verdict } from "./needs.ts";
import { answerOf, paramsOf, perform } from "./perform.ts";
import { SandboxError } from "./sandbox.ts";
import type { StandIns } from "./stand-ins.ts";
import { judgeStep, PASSED, type StepSetting, type StepVerdict } from "./step-verdict.ts";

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
    name === "sandbox" ? this.#setting.sandbox() : this.#host.context.lookup(name);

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
  async run(session: Session, isLastChance = false): Promise<void> {
    for (const step of this.#case.steps.slice(this.#steps.length)) {
      const tearingDown = step.phase === "teardown";
      if (tearingDown && !isLastChance && this.verdict.status === "error") return;
      const skips = this.#host.context.signal.aborted || (this.verdict !== PASSED && !tearingDown);
      this.#answers.push(null);
      const startedAt = performance.now();
      let outcome: StepVerdict = INTERRUPTED;
      try {
        if (!skips) outcome = await this.#step(step, session);
      } catch (error) {
        outcome = this.#trouble(error, step);
      }
      const durationMs = skips ? 0 : Math.round((performance.now() - startedAt) * 100) / 100;
      const { status, mismatches } = outcome;
      this.#steps.push(mismatches ? { status, durationMs, mismatches } : { status, durationMs });
      if (status === "passed") continue;
      const { mismatches: _, ...verdict } = outcome;
      this.#record(verdict, tearingDown);
    }
  }

  /** `files` is what is left in the sandbox. */
  finish(files: Record<string, FileState> | undefined): Attempt {
    const { standIns } = this.#setting;
    const { status } = this.verdict;
    const durationMs = Math.round(this.#steps.reduce((sum, step) => sum + step.durationMs, 0) * 100) / 100;
    // Keys added after a leading spread give each object a hidden class of its own. A copied list has no spare room.
    const cell: CellResult = Object.assign({}, this.verdict, { durationMs, steps: this.#steps.slice() });
    if (cell.message) cell.message = standIns.text(cell.message);
    if (status === "error" || status === "skipped" || cell.reason === "missing-tool") return { cell };
    const seen: Answer = { steps: this.#answers };
    if (this.#revision) seen.revision = this.#revision;
    if (files && Object.keys(files).length > 0) seen.files = files;
    const answer = mapContent(seen, standIns);
    return this.#captures ? { cell, answer, masked: standIns.masked } : { cell, answer };
  }

  #record(verdict: Verdict, tearingDown: boolean): void {
    if (!tearingDown || verdict.reason === "interrupted") {
      if (this.verdict === PASSED) this.verdict = verdict;
    } else if (verdict.status !== "skipped") {
      const message = `The teardown failed${verdict.message ? `: ${verdict.message}` : "."}`;
      if (this.verdict === PASSED) {
        this.verdict = { ...verdict, reason: verdict.status === "failed" ? "teardown" : verdict.reason, message };
      } else if (this.verdict.status !== "skipped") {
        this.verdict = { ...this.verdict, message: [this.verdict.message, message].filter(Boolean).join(" ") };
      }
    }
  }

  async #step(step: Step, session: Session): Promise<StepVerdict> {
    const { action, expect } = step;
    const { implementation, context } = this.#host;
    const written = paramsOf(action);
    const params = written && (expandJson(written, this.lookup) as JsonObject);
    let tool: JsonObject | undefined;
    if (action.kind === "request" && action.method === "tools/call") {
      const found = this.#host.findTool(params?.name, session);
      tool = found instanceof Promise ? await found : found;
      // A test may call an unknown tool on purpose.
      const isUnderTest = this.#case.tool !== undefined && this.#case.tool === params?.name;
      const mustExist = isUnderTest || (expect.status !== "error" && expect.status !== "any");
      if (!tool && mustExist) return missingTool(params?.name, this.#case, implementation);
    }
    const options = { timeoutMs: this.#setting.timeoutMs, signal: context.signal, onFrame: this.#setting.onFrame };
    const { limits } = context;
    const performed = await perform(step, params, { session, implementation, limits, lookup: this.lookup, options });
    const answer = answerOf(action, performed.reply);
    if (context.signal.aborted) return INTERRUPTED;
    if (!answer) return faultVerdict(performed.reply as Fault);
    if (performed.reply.kind === "http" && !session.alive && expect.httpStatus === undefined) {
      return { status: "error", reason: "connection", message: `The session has ended: ${performed.reply.message}` };
    }
    this.#answers[this.#answers.length - 1] = answer;
    const revision = session.server.protocolVersion;
    if (listOf(answer.method) || (answer.method === "resources/read" && answer.error)) this.#revision = revision;
    const uncaptured = this.#capture(step, answer.result ?? answer.error);
    return await judgeStep({ step, answer, performed, revision, tool, uncaptured }, this.#matching);
  }

  /** Gives a mismatch for each capture that finds nothing. */
  #capture({ captures, source }: Step, body: Json | undefined): Mismatch[] {
    if (!captures) return [];
    return captures.flatMap(({ name, path, opaque }) => {
      const value = body === undefined ? undefined : select(body, parsePath(expandText(path, this.lookup)));
      if (value === undefined) {
        return mismatch(
          this.#matching,
          `there is nothing at ${path} to capture as ${name}`,
          { subject: path, actual: body },
          source,
        );
      }
      this.#captures = (this.#captures ?? new Map()).set(name, value);
      if (opaque) this.#setting.standIns.addOpaque(name, value);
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
  const isFromFiles = error instanceof SandboxError || (error instanceof Error && "syscall" in error);
  return { status: "error", reason: isFromFiles ? "sandbox" : "protocol", message };
}
