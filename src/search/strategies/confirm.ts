// Runs what has been seen again on other processes, many suspects to a start, and tells findings from noise.

import { circumstanceOf } from "../circumstances.ts";
import type { Search } from "../context.ts";
import type { Engine, Trial } from "../engine/engine.ts";
import { areAlike } from "../engine/workers.ts";
import type { Finding } from "../findings/finding.ts";
import type { Suspect } from "../findings/findings.ts";
import { comesAndGoes, repeatedCall } from "../findings/intermittent.ts";
import { mustWait, rerun } from "../findings/rerun.ts";
import { blamedCall, type Call, keyOfScenario, lastCall, type Scenario } from "../scenario.ts";
import { FIRST, LAST, least, type Strategy } from "../scheduler.ts";

const SHARE = 20;
const MOST_IN_A_BATCH = 40;
const LONGEST_SETUP = 30;

/** The ways to show a suspect again, in the order in which they are tried. */
const WAYS: ((suspect: Suspect, search: Search) => Scenario | undefined)[] = [
  ({ scenario }) => scenario,
  // It may have owed something to a call that set the server up, and that it does not name.
  ({ scenario, occasion }, { facts }) => {
    const writes = occasion.history().filter(({ call, isRefused }) => call.operation.changesState && !isRefused);
    const firsts = writes.filter(
      ({ call }, at) => writes.findIndex((one) => one.call.operation === call.operation) === at,
    );
    const setup = firsts
      .map(({ call }) => call)
      .filter((call) => !scenario.calls.some(({ operation }) => operation === call.operation));
    return facts.keepsMemory && setup.length > 0 ? after(setup.slice(0, LONGEST_SETUP), scenario) : undefined;
  },
  byRepeating,
  ({ scenario, occasion }) => {
    const history = occasion.history().map(({ call }) => call);
    return history.length >= scenario.calls.length
      ? after(history, { ...scenario, calls: [lastCall(scenario)] })
      : undefined;
  },
];

function byRepeating({ scenario, deviation }: Suspect): Scenario | undefined {
  return deviation.kind === "timeout" ? undefined : repeatedCall(scenario);
}

function writesIn(scenario: Scenario | undefined): number {
  return scenario?.calls.filter(({ operation }) => operation.changesState).length ?? 0;
}

function after(calls: Call[], scenario: Scenario): Scenario {
  return { ...scenario, calls: [...calls, ...scenario.calls] };
}

export function confirm(search: Search): Strategy {
  const { findings, facts } = search;

  const unseen = (): Suspect[] => findings.suspects.filter(({ waitsForAStart }) => !waitsForAStart);
  const ready = (): Suspect[] => (mustWait(search) && unseen().length > 0 ? unseen() : findings.suspects);

  /** Undefined once every way has been tried. What was seen on servers that had parted gets only the first. */
  function nextWayOf(suspect: Suspect): Scenario | undefined {
    const isEcho = suspect.occasion.mayShowEarlierIds || (suspect.occasion.wasParted && findings.confirmed.length > 0);
    for (; suspect.failures < (isEcho ? 1 : WAYS.length); suspect.failures++) {
      const scenario = WAYS[suspect.failures]?.(suspect, search);
      if (scenario) return scenario;
    }
    return undefined;
  }

  async function turn(engine: Engine): Promise<void> {
    const first = least(
      ready(),
      ({ failures, deviation }) => 2 * failures + Number(deviation.kind === "order"),
    ) as Suspect;
    // A server that falls is restarted, and a long history needs a fresh one to itself.
    const isAlone = ({ deviation, failures }: Suspect): boolean =>
      /crash|timeout/.test(deviation.kind) || failures === WAYS.length - 1;
    // Each of these would cost the whole batch further starts.
    const goesWithIt = ({ scenario, deviation }: Suspect): boolean =>
      circumstanceOf(scenario.calls) === circumstanceOf(first.scenario.calls) &&
      (facts.isRefillClean || !facts.hasOwnFiles || areAlike(scenario, first.scenario)) &&
      (deviation.kind !== "order" || first.deviation.kind === "order");
    const others = isAlone(first) ? [] : ready().filter((one) => one !== first && !isAlone(one) && goesWithIt(one));
    // What writes least is least in the way of those after it.
    const batch = [first, ...others]
      .slice(0, MOST_IN_A_BATCH)
      .map((suspect) => ({ suspect, scenario: nextWayOf(suspect) }))
      .sort((a, b) => writesIn(a.scenario) - writesIn(b.scenario));
    const scenarios = new Map(batch.flatMap(({ scenario }) => (scenario ? [[keyOfScenario(scenario), scenario]] : [])));
    const repeats = await rerun([...scenarios.values()], batch, engine, search);
    if (!repeats) {
      for (const { suspect } of batch) suspect.waitsForAStart = true;
      return findings.settle(findings.suspects.filter((one) => !findings.stands(one)));
    }

    const settled = batch.filter(({ suspect, scenario }, at) => {
      const trials = scenario && repeats.trials[[...scenarios.keys()].indexOf(keyOfScenario(scenario))];
      const finding = trials && findingOf(suspect, repeats.freshOf(trials), trials);
      if (!findings.stands(suspect)) return true;
      if (suspect.isOfHashes) return findings.dismissed.push(suspect) > 0;
      // One call may show it again by luck.
      if (suspect.comesAndGoes && suspect.failures === 0) {
        suspect.failures = WAYS.indexOf(byRepeating);
        return false;
      }
      if (finding && !dependsOnLastingState(finding)) findings.confirm(finding);
      if (finding) return true;
      // An earlier one of the batch may have been in its way.
      const wasHindered = at > 0 && trials?.at(-1)?.start === "any" && !suspect.wasHindered;
      if (wasHindered) suspect.wasHindered = true;
      else suspect.failures++;
      const isOver = nextWayOf(suspect) === undefined || dependsOnLastingState(suspect);
      if (isOver) findings.dismissed.push(suspect);
      return isOver;
    });
    findings.settle(settled.map(({ suspect }) => suspect));
  }

  function findingOf(suspect: Suspect, fresh: Trial[], all: Trial[]): Finding | undefined {
    const { signature } = suspect.deviation;
    if (all[0]?.scenario.repeats) return comesAndGoes(suspect, fresh, search);
    const shown = fresh.map((trial) => findings.findingOf(trial, signature));
    const isHistory = suspect.failures === WAYS.length - 1;
    if (isHistory && shown.every(Boolean)) {
      facts.keepsMemory = true;
      facts.readsKeepState ||= !all[0]?.scenario.calls.some(({ operation }) => operation.changesState);
    }
    return shown.every(Boolean) ? shown.at(-1) : undefined;
  }

  /** The stores may have begun with different contents. */
  function dependsOnLastingState({ scenario, deviation }: Suspect | Finding): boolean {
    const isOwnFault = !deviation.difference || lastCall(scenario).input.breach !== undefined;
    const { operation } = blamedCall(scenario);
    const isAffected = findings.affected.has(operation) || findings.affected.has(lastCall(scenario).operation);
    return facts.lasting.size > 0 && !isOwnFault && (isAffected || deviation.kind === "refusal");
  }

  // A batch costs the same starts however few are in it.
  function share(): number {
    if (search.isClosing) return FIRST;
    if (facts.keepsMemory === undefined) return 0;
    return mustWait(search) && unseen().length === 0 ? LAST : SHARE;
  }
  return { name: "the confirming", share, tasks: [{ isReady: () => findings.suspects.length > 0, turn }] };
}
