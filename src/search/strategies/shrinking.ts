// Shrinks findings, and further scenarios that may have causes of their own. The tools take turns.

import { Counts } from "../../base/counts.ts";
import { least } from "../../base/lists.ts";
import { digestOf } from "../../base/text/digest.ts";
import type { Search } from "../context.ts";
import type { Engine } from "../engine/engine.ts";
import type { Start } from "../engine/workers.ts";
import { areTheSame, type Deviation, isAmong, isInFiles } from "../findings/deviations.ts";
import {
  type DeviatingScenario,
  type Finding,
  isInOtherLines,
  isInvalid,
  isOfAnyInput,
  mayOweToItsBatch,
  repeats,
} from "../findings/finding.ts";
import type { Operation } from "../operations.ts";
import {
  blamedCall,
  columnsFor,
  isObservation,
  keyOfScenario,
  lastCall,
  type Scenario,
  usualMsOf,
} from "../scenario.ts";
import type { Strategy } from "../scheduler.ts";
import { PASSES, PASSES_ON_ANY_SERVER, plainestFirst, QUICK_PASSES } from "../shrink/passes.ts";
import { Shrinker } from "../shrink/shrink.ts";
import { hasVariedStore } from "../stores/varied.ts";
import { renamed } from "../values/fresh-names.ts";

const MOST_ROUNDS = 4;
const MOST_DOUBTS = 3;
const MOST_TRIES_OF_LINES = 5;
const RUNS_AGAINST_LUCK = { least: 2, most: 8, inMs: 100 };
const SHARE_FOR_STARTS = 0.15;
const TIME_FOR_A_ROUND = { shareOfTheBudget: 1 / 30, starts: 3 };
/** The first round for a finding counts for more than anything else, and more still as the time runs out. */
const SHARE = { first: 8, firstWhenLate: 25, other: 2, lateFrom: 0.6 };

export function shrinking(search: Search): Strategy {
  const { findings, facts, clock, setup, vocabulary } = search;
  const hasBaseline = setup.accepts !== undefined;
  /** By signature. */
  const doubts = new Counts<string>();
  /** Tries that showed nothing, which a later round for the same finding need not pay for again. */
  const failed = new Set<string>();
  const turns = new Counts<Operation>();
  /** By signature. */
  const triesOfLines = new Counts<string>();
  const open = (): Finding[] =>
    findings.confirmed.filter((one) => !one.isMinimal && one.rounds < MOST_ROUNDS && !mayOweToItsBatch(one));

  /** Tools that wrap an API share the code for it, and two of them are enough to show a mistake there. */
  function isShared({ scenario, deviation }: Pick<DeviatingScenario, "scenario" | "deviation">): boolean {
    const { operation } = lastCall(scenario);
    const showing = operation.replies
      ? findings.confirmed.filter(
          (one) => one.isMinimal && lastCall(one.scenario).operation !== operation && isAmong(one.shown, deviation),
        )
      : [];
    return showing.length >= 2;
  }

  function isPromising(one: DeviatingScenario): boolean {
    return triesOfLines.of(one.deviation.signature) < MOST_TRIES_OF_LINES && isInOtherLines(one, findings.confirmed);
  }

  /** The lower, the sooner. What many tools show alike, and what only invalid input shows, can wait. */
  function rankOf(one: DeviatingScenario | Finding): number {
    const isShownElsewhere = findings.confirmed.some(
      ({ rounds, deviation }) => rounds > 0 && deviation.manner === one.deviation.manner,
    );
    const hasKnownWords = (): boolean => findings.confirmed.some(({ shown }) => isAmong(shown, one.deviation));
    const ofQueued = (): number => (isPromising(one) ? 0.5 : findings.isExplained(one) ? 3 : hasKnownWords() ? 1.5 : 1);
    const stage = "rounds" in one ? Math.min(one.rounds, 1) * 2 + one.rounds / 10 : ofQueued();
    const own = turns.of(blamedCall(one.scenario).operation);
    return (
      1000 * (isShownElsewhere && isShared(one) ? 4 : stage) +
      400 * Number(isInvalid(one)) +
      300 * Number(isShownElsewhere) +
      Math.min(250, 5 * own + one.traits.size / 10)
    );
  }

  async function turn(engine: Engine): Promise<void> {
    const deviating = least<DeviatingScenario | Finding>([...open(), ...findings.queued], rankOf) as
      | DeviatingScenario
      | Finding;
    const finding = "rounds" in deviating ? deviating : undefined;
    const { operation } = blamedCall(deviating.scenario);
    turns.add(operation);
    if (!finding && isPromising(deviating)) triesOfLines.add(deviating.deviation.signature);
    if (!finding) findings.queued.splice(findings.queued.indexOf(deviating), 1);
    if (!finding && findings.isSwamped(operation)) return;
    if (
      finding &&
      finding.rounds++ === 0 &&
      repeats(
        finding,
        findings.confirmed.filter(({ isMinimal }) => isMinimal),
        hasBaseline,
      )
    ) {
      findings.demote(finding);
      return;
    }
    const smaller = await shrunk(deviating, finding, engine);
    if (!smaller) return;
    // With other calls it may show noise that the larger one did not, such as an id that one of them had captured.
    const isKnown = (one: Deviation): boolean => one.kind !== "value" || findings.isConfirmed(one.signature);
    findings.addTrial(smaller.trial, { known: smaller.shown.filter(isKnown) });
    findings.confirm(smaller, finding);
  }

  async function shrunk(
    deviating: DeviatingScenario,
    finding: Finding | undefined,
    engine: Engine,
  ): Promise<Finding | undefined> {
    const { scenario, deviation } = deviating;
    const writes = scenario.calls.some(({ operation }) => operation.changesState);
    // Where every clean start is a restart, the first round is a guess on the servers as they are.
    const isGuess =
      !facts.isRefillClean &&
      writes &&
      (finding?.rounds ?? 1) === 1 &&
      !isObservation(lastCall(scenario)) &&
      !hasVariedStore(scenario);
    const isQuick = !isGuess && finding?.shown.every((one) => isShared({ scenario, deviation: one })) === true;
    const isCheap = !isQuick && finding?.rounds === 1 && (facts.isRefillClean || !writes) && !facts.readsKeepState;
    const stillShows = testFor(deviating);
    let latest: Finding | undefined;
    async function run(candidate: Scenario, start: Start, isWhole = false): Promise<Finding | undefined> {
      const columns = columnsFor(candidate).filter(({ id }) => isWhole || deviation.ids.includes(id));
      const timeoutMs =
        deviation.kind === "timeout" && !isWhole ? lastCall(candidate).operation.patience.hurriedMs : undefined;
      const trial = await engine.evaluate(start === "any" ? renamed(candidate, vocabulary.names) : candidate, {
        start,
        columns,
        timeoutMs,
      });
      const found = findings.findingOf(trial, deviating);
      if (start === "any" && writes) engine.spoil();
      return found && stillShows(found) ? found : undefined;
    }

    const start = isGuess ? "any" : "clean";
    if (!finding && !(await run(scenario, start))) return undefined;
    // One that comes and goes may have been confirmed by luck, and one of a batch by what the others had left.
    const checks = isCheap ? runsAgainstLuck(scenario) : Number(finding?.trial.start === "any" && !isGuess);
    const doubted = doubts.of(deviation.signature);
    for (let count = 0; finding && doubted < (isCheap ? MOST_DOUBTS : 1) && count < checks; count++) {
      if (await run(scenario, start)) continue;
      doubts.add(deviation.signature);
      findings.doubt(finding);
      return undefined;
    }
    const isOver = clock.timer(
      Math.min(
        clock.msLeft - (findings.suspects.length > 0 ? 5 : 2) * facts.startMs,
        Math.max(clock.budgetMs * TIME_FOR_A_ROUND.shareOfTheBudget, facts.startMs * TIME_FOR_A_ROUND.starts),
      ),
    );
    const shrinker = new Shrinker(
      scenario,
      async (candidate) => {
        const key = finding && !isGuess && digestOf(`${deviation.signature} ${keyOfScenario(candidate)}`);
        const found = key && failed.has(key) ? undefined : await run(candidate, start);
        if (key && !found) failed.add(key);
        latest = found ?? latest;
        return found !== undefined;
      },
      isOver,
    );
    if (isQuick) {
      await shrinker.run(QUICK_PASSES);
      const plainer = latest && (await run(shrinker.best, start, true));
      return { ...(plainer ?? (finding as Finding)), rounds: MOST_ROUNDS };
    }
    const isMinimal = (await shrinker.run(isGuess ? PASSES_ON_ANY_SERVER : PASSES)) && !isGuess;
    const rounds = finding?.rounds ?? 1;
    if (finding && shrinker.best === scenario && !isGuess) return { ...finding, isMinimal };
    if (latest && !finding && repeats({ ...latest, isMinimal }, findings.confirmed, hasBaseline)) return undefined;

    // As it will be under `test`, where there is time for that.
    const isAffordable =
      engine.shareOfStarts < SHARE_FOR_STARTS && facts.startMs * (open().length + 2) < clock.msLeft / 8;
    const last = isAffordable || isGuess ? "fresh" : "clean";
    for (const candidate of isGuess ? plainestFirst(shrinker.best) : [shrinker.best]) {
      const confirmed = await run(candidate, last, true);
      if (confirmed) return { ...confirmed, rounds, isMinimal };
    }
    // What only clean servers seemed to show has come from their memory.
    if (!isGuess && latest && last === "fresh")
      Object.assign(facts, { keepsMemory: true, readsKeepState: facts.readsKeepState || !writes });
    return undefined;
  }

  /** Shrinking must not slide to another difference at the same place: one in other lines, or that every input shows. */
  function testFor(deviating: DeviatingScenario): (other: Finding) => boolean {
    const { deviation } = deviating;
    const isAtItsPlace = (one: Deviation): boolean =>
      isInFiles(one) ? one.manner === deviation.manner : one.signature === deviation.signature;
    const shrunk = findings.confirmed.filter((one) => one.rounds > 0 && one !== deviating);
    const usual = shrunk.filter(isOfAnyInput).flatMap(({ shown }) => shown.filter(isAtItsPlace));
    const [isUsual, isApart] = [isAmong(usual, deviation), isInOtherLines(deviating, shrunk)];
    return (found) =>
      found.shown.some(
        (other) =>
          areTheSame(other, deviation) &&
          (isUsual || !isAmong(usual, other)) &&
          (!isApart || isInOtherLines({ ...found, deviation: other }, shrunk)) &&
          (!hasBaseline || other.detail === deviation.detail),
      );
  }

  function share(): number {
    if (facts.keepsMemory === undefined && !search.isClosing) return 0;
    const hasNew = open().some(({ rounds }) => rounds === 0) || findings.queued.some(isPromising);
    return !hasNew ? SHARE.other : clock.shareUsed > SHARE.lateFrom ? SHARE.firstWhenLate : SHARE.first;
  }
  const isReady = (): boolean => open().length + findings.queued.length > 0 && clock.msLeft > 2 * facts.startMs;
  return { name: "the shrinking", share, tasks: [{ isReady, turn }] };
}

function runsAgainstLuck(scenario: Scenario): number {
  const { least, most, inMs } = RUNS_AGAINST_LUCK;
  const affordable = inMs / usualMsOf(scenario);
  return Math.max(least, Math.min(most, affordable));
}
