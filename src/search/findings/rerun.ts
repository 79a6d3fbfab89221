// Runs a batch of suspects again, with as few starts as will tell findings from noise.

import { groupBy } from "../../base/lists.ts";
import type { Search } from "../context.ts";
import type { Engine, Trial } from "../engine/engine.ts";
import { columnsFor, keyOfScenario, lastCall, type Scenario } from "../scenario.ts";
import { renamed } from "../values/fresh-names.ts";
import { isAmong } from "./deviations.ts";
import type { Suspect } from "./findings.ts";
import { dependsOnHashes } from "./hashes.ts";
import { learnFromRepeatedRead, repeatedCall } from "./intermittent.ts";
import { Repeats } from "./repeats.ts";

/** Each suspect with the scenario that is to show it again, if any is left. */
type Batch = { suspect: Suspect; scenario?: Scenario }[];

/** A false finding does most harm in a run that would otherwise pass, and an order repeats itself by chance. */
const FRESH_PASSES = { usual: 1, forTheFirst: 2, forAnOrder: 4 };
const READS = { usual: 5, forTheFirst: 20 };
const SHARE_FOR_A_PASS = 0.02;

export function mustWait(search: Search): boolean {
  return search.shouldStartsWait && !search.isClosing;
}

/** Undefined where what is left needs a start, and that has to wait. */
export async function rerun(
  scenarios: Scenario[],
  batch: Batch,
  engine: Engine,
  search: Search,
): Promise<Repeats | undefined> {
  const { findings, facts, clock } = search;
  const suspects = batch.map(({ suspect }) => suspect);
  const isAffordable = facts.isRefillClean || scenarios.length * facts.startMs < clock.budgetMs * SHARE_FOR_A_PASS;
  const repeats = new Repeats(scenarios, engine, search, isAffordable ? "clean" : "any");
  if (scenarios.length === 0) return repeats;
  const kinds = new Set(suspects.map(({ deviation }) => deviation.kind));
  const hasFallen = kinds.has("crash") || kinds.has("timeout");
  const isFirstLook = suspects.some(({ waitsForAStart }) => !waitsForAStart);
  const startedAt = clock.now();
  const isStillShown = (): boolean => suspects.some((suspect) => findings.stands(suspect) && !suspect.isOfHashes);
  // Times and random ids, which most noise is, show without a start.
  if (!hasFallen && isFirstLook) {
    const onUsedServers = new Repeats(scenarios, engine, search, "any");
    for (let pass = 0; pass < 2; pass++) await onUsedServers.pass("any");
    onUsedServers.areAlike();
    const firstLooks = suspects.filter(({ failures }) => failures === 0);
    for (const same of groupBy(firstLooks, ({ scenario }) => keyOfScenario(scenario)))
      await lookForChance(same, engine, search);
    if (!isStillShown()) return onUsedServers;
  }
  if (mustWait(search) && isFirstLook) return undefined;
  const passMs = (clock.now() - startedAt) / 2 + facts.startMs;
  if (!kinds.has("timeout")) await repeats.pass(facts.isRefillClean && !hasFallen ? "clean" : "fresh");
  const keys = scenarios.map(keyOfScenario);
  const isSettled = ({ suspect, scenario }: Batch[0]): boolean => {
    const trial = scenario && repeats.trials[keys.indexOf(keyOfScenario(scenario))]?.[0];
    return !trial || !findings.stands(suspect) || (!scenario.repeats && showsNoOtherWords(suspect, trial, search));
  };
  // In a run that has failed already, it is enough that other processes give the very same words.
  if (findings.confirmed.length > 0 && repeats.freshPasses > 0 && !hasFallen && batch.every(isSettled)) return repeats;
  await repeats.pass("fresh");
  const wanted =
    FRESH_PASSES[kinds.has("order") ? "forAnOrder" : findings.confirmed.length === 0 ? "forTheFirst" : "usual"];
  do {
    if (!(await repeats.explain())) facts.keepsMemory = true;
    if (hasFallen || repeats.freshPasses >= wanted || !isStillShown() || clock.msLeft < 2 * passMs) break;
    await repeats.pass("fresh");
  } while (isStillShown());
  return repeats;
}

function showsNoOtherWords({ deviation }: Suspect, trial: Trial, search: Search): boolean {
  const shown = search.noise.deviationsOf(trial).filter(({ signature }) => signature === deviation.signature);
  return shown.every((one) => one.kind !== "order" && (one.kind === "shape" || isAmong([deviation], one)));
}

/** For the suspects of one scenario. It needs no start. */
async function lookForChance(suspects: Suspect[], engine: Engine, search: Search): Promise<void> {
  const { findings } = search;
  const standing = (): Suspect[] => suspects.filter((one) => findings.stands(one));
  const [{ scenario } = {}] = standing();
  if (!scenario) return;
  const withNewNames = (): Scenario => renamed(scenario, search.vocabulary.names);
  if (!lastCall(scenario).operation.changesState && !lastCall(scenario).upstream && !lastCall(scenario).listens) {
    const reads = repeatedCall(withNewNames(), READS[findings.confirmed.length === 0 ? "forTheFirst" : "usual"]);
    const trial = await engine.evaluate(reads, { start: "any" });
    for (const suspect of standing()) {
      if (learnFromRepeatedRead(suspect, trial, search)) suspect.comesAndGoes = true;
    }
  }
  const hasDatabase = columnsFor(scenario).some(({ implementation }) => implementation.reset);
  const isInDoubt = standing().some(({ deviation }) => hasDatabase || deviation.kind === "order");
  if (isInDoubt && (await dependsOnHashes(withNewNames(), engine, search)))
    for (const one of suspects) one.isOfHashes = true;
}
