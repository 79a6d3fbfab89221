import { generalPath, isWithin } from "../../../compare/answers/paths.ts";
import type { Input } from "../inputs/input.ts";
import { neededSwitches, shrink } from "../shrink/shrink.ts";
import { traitsOf } from "../shrink/traits.ts";
import { explains, type FoundCause, shows } from "./findings.ts";
import { noiseIn, type Symptom } from "./symptoms.ts";
import type { ToolCaller } from "./tool-caller.ts";
import type { Trial } from "./trial.ts";

/** Inputs that a known cause accounts for are shrunk too while they bring new traits, in case they hold a second one. */
const MOST_SECOND_LOOKS = 12;
/** A value with few possibilities repeats itself by chance, so a server that was noisy once is asked more often. */
const RERUNS_AFTER_NOISE = 6;

/** Sorts what one tool's trials show into causes and noise. */
export class Triage {
  readonly findings: FoundCause[] = [];
  /** Inputs on which a server disagrees with itself, one for each place. */
  readonly noisy: FoundCause[] = [];
  readonly #subject: ToolCaller;
  readonly #noisyPlaces = new Set<string>();
  readonly #shrunkTraits = new Set<string>();
  #secondLooks = 0;

  constructor(subject: ToolCaller) {
    this.#subject = subject;
  }

  /** `probe` runs the input again even where all is well, which is how noise shows in a single implementation. */
  async examine(input: Input, trial: Trial, { probe, isOver }: { probe: boolean; isOver(): boolean }): Promise<void> {
    const symptoms = this.#subject.symptomsOf(trial);
    if (symptoms.length === 0 && !probe) return;
    const seen = this.#finding(input, [trial], symptoms);
    const isNew = (symptom: Symptom): boolean => !this.findings.some((known) => explains(known, symptom, seen));
    const isNovel = (symptom: Symptom): boolean =>
      !input.breach && !symptom.fall && this.#traitKeys(symptom, seen).some((key) => !this.#shrunkTraits.has(key));
    const second = !symptoms.some(isNew) && this.#secondLooks < MOST_SECOND_LOOKS ? symptoms.find(isNovel) : undefined;
    if (!symptoms.some(isNew) && !second && !probe) return;
    if (second) this.#secondLooks++;

    const steady = await this.#steadyOf(seen);
    const isSettled = (symptom: Symptom, from: number): boolean =>
      this.findings.slice(from).some((known) => shows(known, symptom));
    const before = this.findings.length;
    for (const symptom of steady) {
      if (isSettled(symptom, before) || (symptom !== second && !isNew(symptom))) continue;
      for (const one of symptoms) for (const key of this.#traitKeys(one, seen)) this.#shrunkTraits.add(key);
      this.findings.push(await this.#shrunk(seen, symptom, isOver));
    }
  }

  #traitKeys({ key }: Symptom, { traits }: FoundCause): string[] {
    return [...traits.broad].map((trait) => `${key} ${trait}`);
  }

  #finding(input: Input, trials: Trial[], symptoms: Symptom[]): FoundCause {
    return { input, trials, symptoms, traits: traitsOf(input, this.#subject.options.space.shape) };
  }

  /** Runs the input again, records its noise, and gives the symptoms that stayed. */
  async #steadyOf(seen: FoundCause): Promise<Symptom[]> {
    const subject = this.#subject;
    // A fall costs a restart or a wait. It is confirmed once, at the end.
    const columns = subject.columns.filter(({ id }) => seen.trials[0]?.cells.get(id)?.answer);
    let steady = seen.symptoms;
    for (let left = this.noisy.length > 0 ? RERUNS_AFTER_NOISE : 1, isFirst = true; left > 0; left--) {
      seen.trials.push(await subject.call(seen.input, { columns }));
      const noise = noiseIn(seen.trials, subject.options);
      const isNoise = ({ ids, path }: Symptom): boolean =>
        path !== undefined &&
        noise.some((one) => ids.includes(one.id) && (isWithin(path, one.path) || isWithin(one.path, path)));
      steady = steady.filter((symptom) => !isNoise(symptom));
      const places = noise.map(({ id, path }) => `${id} ${generalPath(path)}`);
      if (places.some((place) => !this.#noisyPlaces.has(place)) && !this.noisy.includes(seen)) {
        this.noisy.push(seen);
        if (isFirst) left = RERUNS_AFTER_NOISE;
      }
      for (const place of places) this.#noisyPlaces.add(place);
      isFirst = false;
      if (steady.length === 0) break;
    }
    return steady;
  }

  async #shrunk(seen: FoundCause, symptom: Symptom, isOver: () => boolean): Promise<FoundCause> {
    const subject = this.#subject;
    const columns = subject.columns.filter(({ id }) => symptom.ids.includes(id));
    const hurried = symptom.fall === "timeout";
    const stillShows = async (input: Input): Promise<boolean> =>
      shows({ symptoms: subject.symptomsOf(await subject.call(input, { columns, hurried })) }, symptom);
    const input = await shrink(seen.input, subject.options.space, stillShows, isOver);
    const trial = input === seen.input ? undefined : await subject.call(input, { hurried });
    const small = trial && this.#finding(input, [trial], subject.symptomsOf(trial));
    const finding = small && shows(small, symptom) ? { ...small, origin: seen } : seen;
    finding.needed = await neededSwitches(finding.input, subject.options.space, stillShows, isOver);
    return finding;
  }
}
