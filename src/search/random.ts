import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { digestOf } from "../base/text/digest.ts";

/** Seeded choices. Each user has a name of its own, so that its choices do not depend on how many the others have made. */
export class Random {
  readonly seed: number;
  readonly #generator: ReturnType<typeof xoroshiro128plus>;

  constructor(...names: (string | number)[]) {
    this.seed = Number.parseInt(digestOf(names.join(" ")).slice(0, 7), 16);
    this.#generator = xoroshiro128plus(this.seed);
    // Its first numbers still show the seed.
    this.#generator.jump();
  }

  chance(probability: number): boolean {
    return uniformFloat64(this.#generator) < probability;
  }

  below(count: number): number {
    return Math.floor(uniformFloat64(this.#generator) * count);
  }

  pick<T>(items: readonly T[]): T | undefined {
    return items[this.below(items.length)];
  }

  weighted<T>(items: readonly T[], weightOf: (item: T, at: number) => number): T | undefined {
    const weights = items.map(weightOf);
    let left = uniformFloat64(this.#generator) * weights.reduce((sum, weight) => sum + weight, 0);
    return items.find((_, at) => {
      left -= weights[at] as number;
      return left < 0;
    });
  }

  /** Any of them, but an earlier one more often. */
  pickEarly<T>(items: readonly T[]): T | undefined {
    return this.weighted(items, (_, at) => 1 / (at + 1));
  }
}
