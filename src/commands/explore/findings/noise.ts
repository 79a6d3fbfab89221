// Where servers disagree with themselves, and the rules that set those places aside.

import { canonicalJson } from "../../../base/json/stringify.ts";
import { type CompareOptions, noiseAmong } from "../../../compare/answers/compare.ts";
import { generalPath } from "../../../compare/answers/paths.ts";
import type { Limits } from "../../../model/limits.ts";
import type { ExploredNoise } from "../../../model/result.ts";
import { addRules, type CompareRules } from "../../../model/rules.ts";
import type { ScenarioRules } from "../case.ts";
import type { Operation } from "../operations.ts";
import { repeatedAnswers, type Trial } from "../run/sessions.ts";
import { lastCall, type Scenario } from "../scenario.ts";
import { keepingPresence, ruleFor, tokensIn, type Wavering } from "./noise-rules.ts";

export class Noise {
  /** Grows with each new rule. */
  version = 0;
  readonly #outerRules: CompareRules | undefined;
  readonly #limits: Limits;
  /** By operation. The files' are under undefined. */
  readonly #rules = new Map<Operation | undefined, CompareRules>();
  readonly #learnt = new Set<string>();
  readonly #firstRules = new Map<string, string>();
  readonly #listed = new Map<string, ExploredNoise>();

  /** `outerRules` are the registry's. */
  constructor(outerRules: CompareRules | undefined, limits: Limits) {
    this.#outerRules = outerRules;
    this.#limits = limits;
  }

  /** What was set aside. A text that only repeats `structuredContent` is not listed again. */
  get listed(): ExploredNoise[] {
    const isCopy = ({ name, path }: ExploredNoise): boolean => {
      const original = path.replace(/^\$\.content\[\d+\]\.text(?=[.[])/, "$.structuredContent");
      return original !== path && this.#listed.has(`${name} ${generalPath(original)}`);
    };
    return [...this.#listed.values()].filter((one) => !isCopy(one));
  }

  isKnownIn(operation: Operation): boolean {
    return [...this.#listed.values()].some(({ name }) => name === operation.name);
  }

  /** What a spec of this scenario has to say: its tools' own rules, and those for noise. */
  rulesFor(scenario: Scenario): ScenarioRules {
    const ofFiles = this.#rules.get(undefined);
    const steps = scenario.calls.map(({ operation, input }) =>
      addRules(addRules(ofFiles, input.compare ?? operation.compare), this.#rules.get(operation)),
    );
    if (steps.length === 1) return { steps, files: steps[0] };
    const { ignoreFiles } = lastCall(scenario).operation.compare ?? {};
    return { steps, files: addRules(ofFiles, ignoreFiles && { ignoreFiles }) };
  }

  optionsFor(scenario: Scenario): CompareOptions {
    const { steps, files } = this.rulesFor(scenario);
    const whole = (own: CompareRules | undefined): CompareRules => addRules(this.#outerRules, own) ?? {};
    const rules = { steps: steps.map(whole), files: whole(files), limitMs: this.#limits.checkMs };
    return { rules, redact: (text) => text };
  }

  /** Where each server disagrees with itself over several runs of one scenario, beyond what is set aside already. */
  among(trials: readonly Trial[]): Wavering[] {
    const [first] = trials;
    if (!first) return [];
    const options = this.optionsFor(first.scenario);
    return [...first.cells.keys()].flatMap((id) => {
      const repeats = repeatedAnswers(trials, id).map((answer, at) => ({ id: `${at}`, real: answer, shown: answer }));
      return (noiseAmong(repeats, options) ?? []).map((place) => {
        const operation = place.step === undefined ? undefined : first.scenario.calls[place.step - 1]?.operation;
        return { ...place, id, operation };
      });
    });
  }

  setAside(places: readonly Wavering[]): void {
    for (const place of places) {
      const { id, operation, path, values } = place;
      const advised = ruleFor(place);
      const key = `${operation?.name} ${generalPath(advised?.ignoreFiles?.[0] ?? path)}`;
      const known = this.#listed.get(key);
      const listed = known ?? { name: operation?.name, implementations: [], path, values, rule: advised };
      if (!listed.implementations.includes(id)) listed.implementations.push(id);
      this.#listed.set(key, listed);

      // Two servers may each make up a token in a form of their own, and one mask does not equal another.
      const rule = keepingPresence(place) ?? advised;
      const first = this.#firstRules.get(key) ?? canonicalJson(rule ?? null);
      this.#firstRules.set(key, first);
      const isOnBoth = listed.implementations.length > 1;
      const hasTwoForms = isOnBoth && first !== canonicalJson(rule ?? null) && tokensIn(place) !== undefined;
      this.#add(operation, hasTwoForms ? { ignore: [generalPath(path)] } : rule);
    }
  }

  #add(operation: Operation | undefined, rule: CompareRules | undefined): void {
    const lesson = `${operation?.name} ${canonicalJson(rule ?? null)}`;
    if (!rule || this.#learnt.has(lesson)) return;
    this.#learnt.add(lesson);
    this.#rules.set(operation, addRules(this.#rules.get(operation), rule) as CompareRules);
    this.version++;
  }
}
