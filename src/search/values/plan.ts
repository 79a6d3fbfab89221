import { digestOf } from "../../base/text/digest.ts";
import { edgesOf } from "../../json-schema/values/edges.ts";
import { interleave, mapped, take } from "../../json-schema/values/iterate.ts";
import { randomValues } from "../../json-schema/values/random.ts";
import { PLAIN_FILE } from "../../json-schema/values/sample-files.ts";
import { boundariesOf } from "./boundaries.ts";
import { breachesOf } from "./breaches.ts";
import { ArgumentHistory } from "./experience.ts";
import { inputsFromFiles } from "./from-files.ts";
import { type Input, keyOf } from "./input.ts";
import { recombinations } from "./recombine.ts";
import { repairs } from "./repairs.ts";
import type { Space } from "./space.ts";
import { likelyWordsTried, Vocabulary, wordsTried } from "./vocabulary.ts";

export interface PlanSettings {
  seed: number;
  runs: number;
  /** What the tool has answered so far. The plan looks at it again before each input. */
  experience?: ArgumentHistory;
  vocabulary?: Vocabulary;
}

// How much of `runs` may be spent by the end of each phase. What one leaves goes to the next.
const UNTIL = { seeds: 0.3, repairs: 0.45, boundaries: 0.65, breaches: 0.8 };
// How much goes to the likeliest values, and then to the first invalid inputs, before any boundary.
const FIRST = { likely: 0.12, breaches: 0.02 };
const MOST_MISSES_IN_A_ROW = 300;
const EDGES_PER_SEED = 400;

/**
 * At most `runs` distinct inputs: the specs' own with one field varied, repairs of refused ones until one gets in,
 * likely values and boundaries round that one, invalid ones, then random ones.
 */
export function* planOf(space: Space, tool: string, settings: PlanSettings): Generator<Input> {
  const { seed, runs, experience = new ArgumentHistory(), vocabulary = new Vocabulary() } = settings;
  const seen = new Set<string>();
  let first: Input | undefined;

  function* phase(candidates: Iterator<Input>, share: number, mostMisses = MOST_MISSES_IN_A_ROW): Generator<Input> {
    for (let misses = 0; seen.size < Math.ceil(runs * share) && misses < mostMisses; misses++) {
      const { done, value: input } = candidates.next();
      if (done) return;
      const key = digestOf(keyOf(input));
      if (seen.has(key) || !space.admits(input)) continue;
      seen.add(key);
      first ??= input;
      misses = -1;
      yield input;
    }
  }

  // A tool's inputs do not depend on which other tools are explored.
  const ownSeed = seed ^ Number.parseInt(digestOf(tool).slice(0, 8), 16);
  const varied = variations(space);
  const random = mapped(randomValues(space.shape, ownSeed), ([value, text]): Input => {
    const input = space.inputOf(value);
    return input.files ? { ...input, files: { ...input.files, [PLAIN_FILE]: { kind: "text", text } } } : input;
  });
  const boundariesRound = (center?: Input): Generator<Input> =>
    mapped(boundariesOf(space.shape, center?.arguments, experience.wasRefused), (value) => space.inputOf(value));

  yield* phase(varied, UNTIL.seeds);
  yield* take(phase(boundariesRound(), 1), 1);
  if (!first) yield* take(phase(random, 1), 1);
  if (!first) return;
  yield* phase(repairs(space, experience, vocabulary), UNTIL.repairs);

  // A spec's case has had its variations, and may need files of its own.
  const center = space.seeds.length > 0 ? undefined : experience.accepted[0];
  const valid = experience.accepted[0] ?? first;
  const boundaries = boundariesRound(center);
  const start = center ?? valid;
  const likely = interleave([likelyWordsTried(space, start, vocabulary), inputsFromFiles(space, start)]);
  const informed = interleave([likely, wordsTried(space, start, vocabulary)]);
  const edges = interleave([boundaries, boundaries, informed]);
  const breaches = mapped(breachesOf(space.shape, valid.arguments), (breach) => ({ ...valid, breach }));
  const mixed = interleave([random, recombinations(space, experience, vocabulary, ownSeed)]);
  // A slow tool may get no further than this.
  yield* take(phase(likely, UNTIL.boundaries), Math.ceil(runs * FIRST.likely));
  yield* take(phase(breaches, UNTIL.boundaries), Math.floor(runs * FIRST.breaches));
  yield* phase(edges, UNTIL.boundaries);
  yield* phase(breaches, UNTIL.breaches);
  yield* phase(mixed, 1, MOST_MISSES_IN_A_ROW / 5);
  for (const rest of [edges, breaches, varied]) yield* phase(rest, 1);
}

function* variations({ shape, seeds, inputOf }: Space): Generator<Input> {
  function* variationsOf(seed: Input, index: number): Generator<Input> {
    yield seed;
    const edges = [...take(edgesOf(shape, seed.arguments, Object.keys(seed.files ?? {})), EDGES_PER_SEED)];
    // Each case starts further on, so that a few turns for each still cover many edges.
    const start = (index * 3) % Math.max(1, edges.length);
    for (const value of [...edges.slice(start), ...edges.slice(0, start)]) yield inputOf(value, seed);
  }
  const each = seeds.map(variationsOf);
  // In pairs, so that a case is varied even where there are more cases than turns.
  const pairs = each.map(function* (inputs) {
    for (let pair = [inputs.next(), inputs.next()]; !pair[0]?.done; pair = [inputs.next(), inputs.next()]) {
      yield pair.flatMap(({ done, value }) => (done ? [] : value));
    }
  });
  for (const pair of interleave(pairs)) yield* pair;
}
