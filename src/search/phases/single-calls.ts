// The second phase: each operation on its own, with ordinary, boundary, invalid and random inputs.

import type { Column } from "../../engine/column.ts";
import type { SandboxEntry } from "../../model/case.ts";
import { type FoundCause, traitsOfCall } from "../findings/findings.ts";
import type { Triage } from "../findings/triage.ts";
import type { Operation } from "../operations.ts";
import { type Trial, wasInterrupted } from "../run/sessions.ts";
import { Walk } from "../run/walk.ts";
import { columnsFor, lastCall, scenarioOf } from "../scenario.ts";
import { covers } from "../shrink/traits.ts";
import type { SearchState } from "../state.ts";
import type { Input } from "../values/input.ts";

/** Times in a row that a known crash or hang comes as foreseen, before its server is spared such inputs. */
const FORESEEN_FALLS = { crash: 4, timeout: 2 };
/** Where a clean start needs a restart, this many calls share one. */
const MOST_CALLS_IN_A_WALK = 100;
const MOST_EARLY_RESTARTS = 4;
const EARLY_INPUTS_IF_UNSHARED = 3;
const EARLY_INPUTS_IF_REFUSED = { least: 6, most: 20, inAll: 300 };
const INPUTS_BEFORE_THE_BARE_CALL = 1;

interface Fall {
  finding: FoundCause;
  id: string;
  fall: "crash" | "timeout";
}

export function tellInputs(operation: Operation, input: Input, { cells }: Trial): void {
  operation.inputs.learn(
    input,
    [...cells.values()].flatMap(({ answer }) => answer?.steps.at(-1) ?? []),
  );
}

/** A host may leave `arguments` out where there is nothing to put in it. */
function bareCallTo({ kind, inputs }: Operation): Input[] {
  const input: Input = { arguments: {}, omitsArguments: true };
  return (kind === undefined || kind === "prompt") && inputs.space.admits(input) ? [input] : [];
}

/** The single calls of one operation. They can be left and taken up again. */
export class SingleCalls {
  readonly operation: Operation;
  readonly #state: SearchState;
  readonly #triage: Triage;
  readonly #waiting: Input[];
  readonly #falls = new Map<FoundCause, number>();
  #sent = 0;
  #partings = 0;
  #walk: Walk | undefined;
  #isWalkShared = false;

  /** `taken` are inputs that the operation has given already. */
  constructor(operation: Operation, state: SearchState, triage: Triage, taken: Input[] = []) {
    this.operation = operation;
    this.#state = state;
    this.#triage = triage;
    this.#waiting = [...taken];
  }

  get isDone(): boolean {
    return this.#state.reachOf(this.operation).isDone;
  }

  /** False where other operations are on two servers or more, and this one is not. */
  get isShared(): boolean {
    return this.operation.columns.length >= Math.min(2, this.#state.operations[0]?.columns.length ?? 0);
  }

  /** It seems to need what another tool makes. */
  get waitsForSequences(): boolean {
    const { reachOf, hasWrites, operations } = this.#state;
    const { least, most, inAll } = EARLY_INPUTS_IF_REFUSED;
    const enough = Math.min(most, Math.max(least, inAll / operations.length));
    return hasWrites && reachOf(this.operation).needsOthers && this.#sent >= enough;
  }

  /** The rest of its inputs wait for the other phases: they keep costing restarts, or have nothing to be compared with. */
  get canWait(): boolean {
    const isIdle = !this.isShared && this.#sent >= EARLY_INPUTS_IF_UNSHARED;
    return this.#partings >= MOST_EARLY_RESTARTS || isIdle || this.waitsForSequences;
  }

  /** Tries at least one input, if there is one left. */
  async advance(isTurnOver: () => boolean, isFirstRound: boolean): Promise<void> {
    const { operation } = this;
    const { findings, runs } = this.#state;
    do {
      if (this.#sent === INPUTS_BEFORE_THE_BARE_CALL) this.#waiting.push(...bareCallTo(operation));
      const isLeft = this.#sent < runs && !findings.isSwamped(operation);
      const input = isLeft ? (this.#waiting.shift() ?? operation.inputs.next()) : undefined;
      if (!input || columnsFor(scenarioOf(operation, input)).length === 0) {
        this.#state.reachOf(operation).isDone = true;
        break;
      }
      await this.#try(input);
      this.#state.showProgress(`${operation.name} (input ${++this.#sent} of ${runs})`);
    } while (!isTurnOver() && !(isFirstRound && this.canWait));
    await this.#endWalk();
  }

  async #try(input: Input): Promise<void> {
    const { operation } = this;
    const { sessions, symptoms, findings } = this.#state;
    // An address has no schema to break.
    if (input.breach && (operation.kind === "resource" || operation.kind === "template")) return;
    const reach = this.#state.reachOf(operation);
    const foreseen = this.#foreseenFalls(input);
    const spared = foreseen.filter(({ finding, fall }) => (this.#falls.get(finding) ?? 0) >= FORESEEN_FALLS[fall]);
    const risked = foreseen.filter((one) => !spared.includes(one));
    for (const id of new Set(spared.map(({ id }) => id))) reach.spared.set(id, (reach.spared.get(id) ?? 0) + 1);
    const all = columnsFor(scenarioOf(operation, input));
    const columns = all.filter(({ id }) => !spared.some((one) => one.id === id));
    if (columns.length === 0 || (columns.length < all.length && sessions.needRestarts)) return;

    const walk = await this.#walkFor(input, columns);
    const step = await walk.send(
      { operation, input },
      risked.some(({ fall }) => fall === "timeout"),
    );
    if (wasInterrupted(step)) return;
    for (const { finding, id } of risked) {
      this.#falls.set(finding, step.cells.get(id)?.answer ? 0 : (this.#falls.get(finding) ?? 0) + 1);
    }
    tellInputs(operation, input, step);

    const hasParted = symptoms.of(step).some((one) => findings.partsState(one));
    if (hasParted && operation.changesState && sessions.needRestarts) this.#partings++;
    const isFull = walk.steps.length >= MOST_CALLS_IN_A_WALK;
    if (!sessions.needRestarts || !walk.canGoOn || isFull || (hasParted && operation.changesState))
      await this.#endWalk();
  }

  /** Calls that share a start share a sandbox too, so it holds the files that any of them may want. */
  async #walkFor(input: Input, columns: Column[]): Promise<Walk> {
    const { sessions, files } = this.#state;
    // Another text in a file that is there anyway is not worth a restart.
    const isOwn = ([name, entry]: [string, SandboxEntry]): boolean =>
      entry.kind === "text" ? !files?.[name] : entry !== files?.[name];
    const hasOwnFiles = input.fixture !== undefined || Object.entries(input.files ?? {}).some(isOwn);
    const canShare = sessions.needRestarts && !hasOwnFiles;
    if (!canShare || !this.#isWalkShared) await this.#endWalk();
    this.#isWalkShared = canShare;
    this.#walk ??= await Walk.begin(sessions, canShare ? { files } : input, columns);
    return this.#walk;
  }

  async #endWalk(): Promise<void> {
    const walk = this.#walk;
    this.#walk = undefined;
    if (!walk) return;
    await walk.end();
    for (const step of walk.steps) this.#state.reachOf(this.operation).add(lastCall(step.scenario).input, step);
    await this.#triage.examine(walk);
  }

  #foreseenFalls(input: Input): Fall[] {
    const falls = this.#state.findings.all.flatMap((finding) =>
      finding.blamed === this.operation && finding.earlier.size === 0
        ? finding.symptoms.flatMap(({ fall, ids: [id = ""] }) => (fall ? { finding, id, fall } : []))
        : [],
    );
    if (falls.length === 0) return [];
    const scenario = scenarioOf(this.operation, input);
    const { exact, plain } = traitsOfCall(lastCall(scenario), scenario);
    return falls.filter(({ finding }) => {
      const { breach, omitsArguments } = lastCall(finding.scenario).input;
      if (breach || omitsArguments)
        return breach?.kind === input.breach?.kind && omitsArguments === input.omitsArguments;
      return covers(exact, finding.traits.exact) && covers(plain, finding.needed);
    });
  }
}

/** Each operation gets an equal part of the time that is left, so that a slow one cannot starve the others. */
export async function inTurns(all: SingleCalls[], state: SearchState, share: number): Promise<void> {
  const isFirstRound = share < 1;
  const [start, length] = [performance.now(), state.msLeft() * share];
  // The part of an operation that waits for the sequences goes to them.
  const part = (): number => (isFirstRound ? 1 - all.filter((one) => one.waitsForSequences).length / all.length : 1);
  const msLeft = (): number => start + length * part() - performance.now();
  const isOver = (): boolean => state.isOver() || msLeft() <= 0;
  const isOpen = ({ isDone, canWait }: SingleCalls): boolean => !isDone && !(isFirstRound && canWait);
  const getsAShare = ({ isShared }: SingleCalls): boolean => isShared || !isFirstRound;
  for (let open = all.filter(isOpen); open.length > 0 && !isOver(); open = open.filter(isOpen)) {
    for (const [at, calls] of open.entries()) {
      if (state.isOver()) return;
      const turnEnd = performance.now() + msLeft() / Math.max(1, open.slice(at).filter(getsAShare).length);
      await calls.advance(() => state.isOver() || performance.now() >= turnEnd, isFirstRound);
    }
  }
}
