import { digestOf } from "../../../base/text/digest.ts";
import { edgesOf, interleave, mapped } from "../../../json-schema/values/edges.ts";
import { PLAIN_FILE } from "../../../json-schema/values/places.ts";
import { randomValues } from "../../../json-schema/values/random.ts";
import { boundariesOf, take } from "./boundaries.ts";
import { breachesOf } from "./breaches.ts";
import { type Input, keyOf } from "./input.ts";
import type { Space } from "./space.ts";

// How much of `runs` may be spent by the end of each phase. What one leaves goes to the next.
const UNTIL = { seeds: 0.3, boundaries: 0.65, breaches: 0.8 };
const MOST_MISSES_IN_A_ROW = 300;
const EDGES_PER_SEED = 400;

/** At most `runs` distinct inputs: the specs' own with one field varied, boundaries, invalid ones, then random ones. */
export function* planOf(space: Space, tool: string, { seed, runs }: { seed: number; runs: number }): Generator<Input> {
  const seen = new Set<string>();
  let base: Input | undefined;

  function* phase(candidates: Iterator<Input>, share: number, mostMisses = MOST_MISSES_IN_A_ROW): Generator<Input> {
    for (let misses = 0; seen.size < Math.ceil(runs * share) && misses < mostMisses; misses++) {
      const { done, value: input } = candidates.next();
      if (done) return;
      const key = digestOf(keyOf(input));
      if (seen.has(key) || !space.admits(input)) continue;
      seen.add(key);
      base ??= input;
      misses = -1;
      yield input;
    }
  }

  // A tool's inputs do not depend on which other tools are explored.
  const ownSeed = seed ^ Number.parseInt(digestOf(tool).slice(0, 8), 16);
  const varied = variations(space);
  const boundaries = mapped(boundariesOf(space.shape), (value) => space.inputOf(value));
  const random = mapped(randomValues(space.shape, ownSeed), ([value, text]): Input => {
    const input = space.inputOf(value);
    return input.files ? { ...input, files: { ...input.files, [PLAIN_FILE]: { kind: "text", text } } } : input;
  });
  yield* phase(varied, UNTIL.seeds);
  yield* phase(boundaries, UNTIL.boundaries);
  if (!base) yield* take(phase(random, 1), 1);
  if (!base) return;
  const valid = base;
  const breaches = mapped(breachesOf(space.shape, valid.arguments), (breach) => ({ ...valid, breach }));
  yield* phase(breaches, UNTIL.breaches);
  yield* phase(random, 1, MOST_MISSES_IN_A_ROW / 5);
  for (const rest of [boundaries, breaches, varied]) yield* phase(rest, 1);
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
