// The rules that set aside what every server varies in, each for the tool that showed it.

import { canonicalJson } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import type { CompareOptions } from "../../compare/answers/compare.ts";
import { generalPath } from "../../compare/answers/paths.ts";
import type { Column } from "../../engine/column.ts";
import type { Answer } from "../../model/answer.ts";
import type { ExploredNoise } from "../../model/exploration.ts";
import type { Limits } from "../../model/limits.ts";
import { addRules, type CompareRules } from "../../model/rules.ts";
import { type FoundNoise, findNoise, type Noise } from "../../noise/find.ts";
import type { ScenarioRules } from "../case.ts";
import { foldersOf, namesFolderOf, ruleForFoldersOf } from "../engine/own-folders.ts";
import type { Operation } from "../operations.ts";
import { hasOddReplies, lastCall, type Scenario } from "../scenario.ts";
import { type Answered, type Deviation, deviationsIn, isAmong, isInFiles } from "./deviations.ts";

const OF_A_HEADER = /^sent\[\d+\]\.headers\b/;

export interface NoiseSetting {
  /** The registry's. */
  compare?: CompareRules;
  reference?: string;
  limits: Limits;
  /** For the values that the list of noise shows. */
  redactValue(value: Json): Json;
}

export class LearntNoise {
  /** The files of which nothing is left to compare. */
  readonly hiddenFiles = new Set<string>();
  /** The tools of which no request is left to compare. */
  readonly hiddenRequests = new Set<Operation>();
  readonly #setting: NoiseSetting;
  /** Those of the files, and of the headers that one client adds for all tools, have no operation. */
  readonly #rules = new Map<Operation | undefined, CompareRules | undefined>();
  readonly #listed = new Map<string, ExploredNoise>();
  /** Those that every server now takes and now refuses, which no rule can say. */
  readonly #withAnyOutcome = new Set<Operation | undefined>();
  /** Those that give up at an odd reply, while other requests of theirs may or may not go out. */
  readonly #withAnyRequestsAtOddReplies = new Set<Operation>();
  readonly #namingFolders = new Set<Operation>();
  /** By tool and place. It is not set aside. */
  readonly #oneSided = new Map<string, Noise>();
  #deviations = new WeakMap<Answered, Deviation[]>();

  constructor(setting: NoiseSetting) {
    this.#setting = setting;
  }

  /** What was set aside. A text that only repeats `structuredContent` is not listed again. */
  get listed(): ExploredNoise[] {
    const all = [...this.#listed.values()];
    const isCopy = ({ name, path }: ExploredNoise): boolean => {
      const original = generalPath(path.replace(/^\$\.content\[\d+\]\.text(?=[.[])/, "$.structuredContent"));
      return (
        original !== generalPath(path) && all.some((one) => one.name === name && generalPath(one.path) === original)
      );
    };
    return all.filter((one) => !isCopy(one));
  }

  /** What a spec of this scenario has to say: its tools' own rules, and those for noise. */
  rulesFor(scenario: Scenario, learnt = this.#rules): ScenarioRules {
    const ofAll = learnt.get(undefined);
    const steps = scenario.calls.map((call) => {
      const { operation, input } = call;
      const rules = addRules(addRules(ofAll, input.compare ?? operation.compare), learnt.get(operation));
      const hasAnyRequests = hasOddReplies(call) && this.#withAnyRequestsAtOddReplies.has(operation);
      return hasAnyRequests ? addRules(rules, { ignore: ["sent"] }) : rules;
    });
    if (steps.length === 1) return { steps, files: steps[0] };
    const { ignoreFiles } = lastCall(scenario).operation.compare ?? {};
    return { steps, files: addRules(ofAll, ignoreFiles && { ignoreFiles }) };
  }

  /** With the noise that is known by now set aside. */
  deviationsOf(answered: Answered): Deviation[] {
    const isChance = ({ difference, step }: Deviation): boolean =>
      difference?.kind === "outcome" && this.#withAnyOutcome.has(answered.scenario.calls[step]?.operation);
    const known =
      this.#deviations.get(answered) ??
      deviationsIn(answered, () => this.#optionsFor(answered.scenario)).filter((one) => !isChance(one));
    this.#deviations.set(answered, known);
    return known;
  }

  /** The same, less how the files differed already. */
  deviationsSince(before: Answered | undefined, answered: Answered): Deviation[] {
    const all = this.deviationsOf(answered);
    const inherited = before && all.some(isInFiles) ? this.deviationsOf(before).filter(isInFiles) : [];
    return all.filter((one) => !isAmong(inherited, one));
  }

  /** Where each server disagrees with itself over several runs of one scenario, beyond what is set aside already unless `isAnew`. */
  among(runs: readonly Answered[], isAnew = false): FoundNoise {
    const [first] = runs;
    if (!first) return { shared: [], oneSided: [] };
    const sides = [...first.cells.keys()].map((id) => ({ id, answers: repeatedAnswers(runs, id) }));
    const sent = (first.whole ?? first.scenario).calls.map(({ input }) => input.arguments);
    const { reference, redactValue } = this.#setting;
    return findNoise(
      sides,
      { ...this.#optionsFor(first.scenario, isAnew ? new Map() : this.#rules), redactValue, isForSaving: true },
      reference,
      sent,
    );
  }

  varies(runs: readonly Answered[]): Noise[] {
    const { shared, oneSided } = this.among(runs);
    return [...shared, ...oneSided];
  }

  /** Sets aside what every side varies in. The runs must have begun alike, unless `isNoise` can tell without that. */
  learnFrom(runs: readonly Answered[], isNoise: (noise: Noise) => boolean = () => true): void {
    if (runs[0]) this.#maskOwnFolders(runs[0]);
    const [{ shared, oneSided }, scenario] = [this.among(runs), runs[0]?.scenario];
    for (const noise of oneSided.filter(isNoise)) this.#oneSided.set(placeOf(scenario, noise), noise);
    // A rule from a few runs may fit only some of the values, and so make one side seem steady.
    const isInDoubt = (noise: Noise): boolean =>
      oneSided.some(({ step, path }) => step === noise.step && path === noise.path);
    const anew = oneSided.length > 0 && this.#rules.size > 0 ? this.among(runs, true).shared.filter(isInDoubt) : [];
    for (const { step, path, implementations, values, rule, hidesFile } of [...shared, ...anew].filter(isNoise)) {
      const operation = operationAt(scenario, step);
      const hidesRequests = operation && rule?.ignore?.includes("sent");
      const isOfOddReplies = hidesRequests && hasOddReplies(scenario?.calls[(step ?? 0) - 1]);
      const key = `${operation?.name} ${isOfOddReplies} ${canonicalJson((rule as Json) ?? generalPath(path))}`;
      if (this.#listed.has(key)) continue;
      this.#listed.set(key, { name: operation?.name, implementations, path, values, rule });
      if (hidesRequests) (isOfOddReplies ? this.#withAnyRequestsAtOddReplies : this.hiddenRequests).add(operation);
      const owner = rule?.maskAt && OF_A_HEADER.test(path) ? undefined : operation;
      if (!isOfOddReplies) this.#rules.set(owner, addRules(this.#rules.get(owner), rule));
      if (!rule) this.#withAnyOutcome.add(operation);
      if (hidesFile) this.hiddenFiles.add(hidesFile);
      this.#deviations = new WeakMap();
    }
  }

  /** Whether every server has been seen to vary at this place of the scenario's tool. */
  variesAt(scenario: Scenario, { path }: Pick<Noise, "path">): boolean {
    const { name } = lastCall(scenario).operation;
    return [...this.#listed.values()].some((one) => one.name === name && generalPath(one.path) === generalPath(path));
  }

  /** What only some servers have been seen to vary in, at this place of the scenario's tool. */
  oneSidedAt(scenario: Scenario, place: Pick<Noise, "step" | "path">): Noise | undefined {
    // A race may have shown on one server first, and on the others later.
    return this.variesAt(scenario, place) ? undefined : this.#oneSided.get(placeOf(scenario, place));
  }

  #maskOwnFolders({ scenario, cells }: Answered): void {
    for (const [step, { operation }] of scenario.calls.entries()) {
      const columns = operation.columns.filter(({ id }) => cells.has(id));
      const namesItsOwn = (column: Column): boolean => namesFolderOf(column, cells.get(column.id)?.answer?.steps[step]);
      if (this.#namingFolders.has(operation) || foldersOf(columns).length < 2 || !columns.every(namesItsOwn)) continue;
      this.#namingFolders.add(operation);
      this.#rules.set(operation, addRules(this.#rules.get(operation), ruleForFoldersOf(operation.columns)));
      this.#deviations = new WeakMap();
    }
  }

  #optionsFor(scenario: Scenario, learnt = this.#rules): CompareOptions {
    const { compare, limits } = this.#setting;
    const { steps, files } = this.rulesFor(scenario, learnt);
    const whole = (own: CompareRules | undefined): CompareRules => addRules(compare, own) ?? {};
    return {
      rules: { steps: steps.map(whole), files: whole(files), limitMs: limits.checkMs },
      limits,
      redact: (text) => text,
    };
  }
}

function operationAt(scenario: Scenario | undefined, step: number | undefined): Operation | undefined {
  return step === undefined ? undefined : scenario?.calls[step - 1]?.operation;
}

function placeOf(scenario: Scenario | undefined, { step, path }: Pick<Noise, "step" | "path">): string {
  const { operation, withPrevious } = scenario?.calls.at(step === undefined ? -1 : step - 1) ?? {};
  return `${operation?.name} ${withPrevious} ${generalPath(path)}`;
}

/** One server's answers to several runs of a scenario, as far as all of them got. A run that stopped early says nothing of the rest. */
export function repeatedAnswers(runs: readonly Answered[], id: string): Answer[] {
  const answers = runs.flatMap(({ cells }) => cells.get(id)?.answer ?? []);
  const stops = answers.map(({ steps }) => steps.indexOf(null)).filter((at) => at !== -1);
  return stops.length === 0
    ? answers
    : answers.map(({ steps, time }) => ({ steps: steps.slice(0, Math.min(...stops)), time }));
}
