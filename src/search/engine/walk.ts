import type { Attempt } from "../../engine/cell.ts";
import type { Column } from "../../engine/column.ts";
import type { SandboxContents } from "../../engine/held-session.ts";
import { mayWrite } from "../calls/previews.ts";
import type { Circumstance } from "../circumstances.ts";
import { type Call, withoutIdleCaptures } from "../scenario.ts";
import type { Start } from "./workers.ts";

/** One call of a walk, with its answers. */
export interface WalkStep {
  /** It has what was captured from the answers. */
  call: Call;
  /** By implementation, each as of a case with this one call. */
  cells: Map<string, Attempt>;
  /** By implementation, the files that the call changed, and the `observe` commands that now print something else. */
  changed: Map<string, string[]>;
  /** Until the slowest server had answered, or been given up. */
  durationMs: number;
  /** No server took it, as far as could be told at the time. */
  isRefused: boolean;
  /** It was seen to change something, by the files or by a later answer. */
  hadEffect: boolean;
  /** It names what only an earlier walk has made, and so is no example for new servers. */
  namesALeftOver?: boolean;
}

/** A call that some servers have had, with its walk if it was part of one. */
export type EarlierStep = Pick<WalkStep, "call" | "isRefused"> & { walk?: Walk };

/** Proposes the calls of a walk one by one, and is given each one's step: or nothing, where a call was not sent. */
export type Calls<Result = void> = Generator<Call, Result, WalkStep | undefined>;

/** What a walk begins with. Without a `circumstance`, it has that of the `calls` that it is going to follow. */
export type Beginning = SandboxContents & { circumstance?: Circumstance; calls?: readonly Call[] };

/** A scenario that is made up while it runs: each call is chosen after the answers to those before it. */
export class Walk {
  readonly contents: SandboxContents;
  readonly columns: readonly Column[];
  /** What it did start from, which may be better than was asked for. */
  readonly start: Start;
  /** The steps that the servers had had before it began. */
  readonly history: readonly EarlierStep[];
  /** The servers already held different things when it began. */
  readonly beganParted: boolean;
  /** By implementation, what its sandbox held then. */
  readonly before: Map<string, Attempt>;
  readonly steps: WalkStep[] = [];
  /** The servers now hold different things, so that what follows would say nothing. */
  hasParted = false;
  /** They refuse what they took before, as when they have run out of connections. */
  isStuck = false;
  /** A write has left their files with different data. It may go on to get into tools, but no answer is compared. */
  holdsOtherData = false;

  constructor(beginning: Pick<Walk, "contents" | "columns" | "start" | "history" | "beganParted" | "before">) {
    this.contents = beginning.contents;
    this.columns = beginning.columns;
    this.start = beginning.start;
    this.history = beginning.history;
    this.beganParted = beginning.beganParted;
    this.before = beginning.before;
  }

  /** A case stops at a call that fails on some server, and so does a walk. */
  get canGoOn(): boolean {
    const cells = this.steps.at(-1)?.cells.values() ?? [];
    return !this.hasParted && !this.isStuck && [...cells].every(({ cell }) => cell.status === "passed");
  }

  get isCompared(): boolean {
    return this.canGoOn && !this.holdsOtherData;
  }

  /** The calls up to a step, less those before it that seem to have changed and given nothing. */
  callsLeadingTo(last: WalkStep): Call[] {
    const matters = (step: WalkStep): boolean => step.call.takes !== undefined || mayHaveLeftSomething(step);
    const before = this.steps.slice(0, this.steps.indexOf(last)).filter(matters);
    const { calls } = withoutIdleCaptures({ calls: [...before, last].map(({ call }) => call) });
    const isIdle = (call: Call, at: number): boolean =>
      at < before.length && !call.takes && !mayHaveLeftSomething(before[at] as WalkStep);
    return calls.filter((call, at) => !isIdle(call, at));
  }
}

/** A stand-in for an API remembers nothing. */
function mayHaveLeftSomething({ call, cells, changed, isRefused, hadEffect }: WalkStep): boolean {
  const isRequest = [...cells.values()].some(({ answer }) => answer?.steps[0]?.sent?.length);
  if (isRequest && [...changed.values()].flat().length === 0) return false;
  return hadEffect || (mayWrite(call) && !isRefused);
}

/** Whether it has crashed or hung some server, which then costs a start. */
export function hasFallen({ cells }: WalkStep): boolean {
  return [...cells.values()].some(({ cell }) => cell.status === "error");
}
