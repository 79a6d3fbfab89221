// Where servers disagree with themselves, and the rules that set those places aside.

import { canonicalJson } from "../../base/json/stringify.ts";
import { type CompareOptions, compareAnswers } from "../../compare/answers/compare.ts";
import { generalPath } from "../../compare/answers/paths.ts";
import type { ExploredNoise } from "../../model/exploration.ts";
import type { Limits } from "../../model/limits.ts";
import { addRules, type CompareRules } from "../../model/rules.ts";
import type { ScenarioRules } from "../case.ts";
import type { Operation } from "../operations.ts";
import { repeatedAnswers, type Trial } from "../run/sessions.ts";
import { lastCall, type Scenario } from "../scenario.ts";
import { forAClock } from "./clock-rules.ts";
import { keepingPresence, ruleFor, tokensIn, type Wavering } from "./noise-rules.ts";
import { noisyPlaces } from "./noisy-places.ts";

/** One rule for one place. */
interface Lesson {
  key: string;
  /** Absent for the files. */
  operation?: Operation;
  wide: CompareRules;
  /** In its place, for as long as a running clock explains all that was seen there. */
  narrow?: CompareRules;
}

type Width = "wide" | "narrow";

export class Noise {
  /** Grows whenever the rules change. */
  version = 0;
  readonly #outerRules: CompareRules | undefined;
  readonly #limits: Limits;
  readonly #lessons: Lesson[] = [];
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
  rulesFor(scenario: Scenario, width: Width = "narrow"): ScenarioRules {
    const ofFiles = this.#rulesOf(undefined, width);
    const steps = scenario.calls.map(({ operation, input }) =>
      addRules(addRules(ofFiles, input.compare ?? operation.compare), this.#rulesOf(operation, width)),
    );
    if (steps.length === 1) return { steps, files: steps[0] };
    const { ignoreFiles } = lastCall(scenario).operation.compare ?? {};
    return { steps, files: addRules(ofFiles, ignoreFiles && { ignoreFiles }) };
  }

  /** The wide rules where they hide no more of the trial. They hold however far apart the servers are run later. */
  rulesToSave({ scenario, cells }: Trial): ScenarioRules {
    const answers = [...cells].flatMap(([id, { answer }]) => (answer ? { id, real: answer, shown: answer } : []));
    const countUnder = (width: Width): number =>
      compareAnswers(answers, this.optionsFor(scenario, width)).findings.length;
    const needsNarrow = this.#hasClocks && countUnder("wide") < countUnder("narrow");
    return this.rulesFor(scenario, needsNarrow ? "narrow" : "wide");
  }

  optionsFor(scenario: Scenario, width: Width = "narrow"): CompareOptions {
    const { steps, files } = this.rulesFor(scenario, width);
    const whole = (own: CompareRules | undefined): CompareRules => addRules(this.#outerRules, own) ?? {};
    const rules = { steps: steps.map(whole), files: whole(files), limitMs: this.#limits.checkMs };
    return { rules, redact: (text) => text };
  }

  /** Where each server disagrees with itself over several runs of one scenario, beyond what is set aside already. */
  among(trials: readonly Trial[]): Wavering[] {
    const places = this.#placesAmong(trials, "wide");
    const isNew = (place: Wavering): boolean => !places.some((other) => keyOf(other) === keyOf(place));
    const more = this.#hasClocks ? this.#placesAmong(trials, "narrow").filter(isNew) : [];
    return [...places, ...more.map((place) => ({ ...place, isBeyondAClock: true }))];
  }

  /** Sets aside those places among the trials that `isNoise` allows. */
  learnFrom(trials: readonly Trial[], isNoise: (place: Wavering) => boolean = () => true): void {
    const places = this.among(trials).filter(isNoise);
    const before = this.#lessons.length;
    for (const place of places) {
      if (place.isBeyondAClock) this.#widen(place, this.#lessons);
      else this.#setAside(place, places);
    }
    const guesses = this.#lessons.slice(before).filter(({ narrow }) => narrow);
    if (guesses.length === 0) return;
    for (const place of this.among(trials)) if (place.isBeyondAClock) this.#widen(place, guesses);
  }

  get #hasClocks(): boolean {
    return this.#lessons.some(({ narrow }) => narrow);
  }

  #rulesOf(operation: Operation | undefined, width: Width): CompareRules | undefined {
    return this.#lessons
      .filter((lesson) => lesson.operation === operation)
      .reduce<CompareRules | undefined>((all, lesson) => addRules(all, lesson[width] ?? lesson.wide), undefined);
  }

  #placesAmong(trials: readonly Trial[], width: Width): Wavering[] {
    const [first] = trials;
    if (!first) return [];
    const options = this.optionsFor(first.scenario, width);
    return [...first.cells.keys()].flatMap((id) => {
      const repeats = repeatedAnswers(trials, id).map((answer, at) => ({ id: `${at}`, real: answer, shown: answer }));
      return noisyPlaces(compareAnswers(repeats, options).findings, options.rules.limitMs).map((place) => {
        const operation = place.step === undefined ? undefined : first.scenario.calls[place.step - 1]?.operation;
        return { ...place, id, operation };
      });
    });
  }

  /** `seenWith` are the places that the same runs have shown. */
  #setAside(place: Wavering, seenWith: readonly Wavering[]): void {
    const { id, operation, path, values } = place;
    const advised = ruleFor(place);
    const key = keyOf(place);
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
    const wide = hasTwoForms ? { ignore: [generalPath(path)] } : rule;

    const isLearnt = (lesson: Lesson): boolean =>
      lesson.operation === operation && canonicalJson(lesson.wide) === canonicalJson(wide ?? null);
    if (!wide || this.#lessons.some(isLearnt)) return;
    const allValues = seenWith.flatMap((other) => (keyOf(other) === key ? other.values : []));
    this.#lessons.push({ key, operation, wide, narrow: forAClock(wide, allValues) });
    this.version++;
  }

  #widen(place: Wavering, lessons: readonly Lesson[]): void {
    const own = lessons.filter(({ operation, narrow }) => narrow && operation === place.operation);
    const there = own.filter(({ key }) => key === keyOf(place));
    // A list whose items no longer match is told at its own path, and not at that of the clock inside it.
    for (const lesson of there.length > 0 ? there : own) lesson.narrow = undefined;
    this.version++;
  }
}

function keyOf(place: Wavering): string {
  return `${place.operation?.name} ${generalPath(ruleFor(place)?.ignoreFiles?.[0] ?? place.path)}`;
}
