import { digestOf } from "../../text/digest.ts";
import { type Input, keyOf } from "../inputs/input.ts";
import type { Space } from "../inputs/space.ts";
import { smallerInputs } from "./candidates.ts";
import { covers, traitsOf } from "./traits.ts";

const MOST_CALLS = 500;

/** Takes the first smaller input that still shows the finding, again and again, until none does or time is up. */
export async function shrink(
  start: Input,
  space: Pick<Space, "shape" | "admits">,
  stillShows: (input: Input) => Promise<boolean>,
  isOver: () => boolean = () => false,
): Promise<Input> {
  const tried = new Set([digestOf(keyOf(start))]);
  let calls = 0;

  async function step(current: Input): Promise<Input | undefined> {
    const { broad } = traitsOf(current, space.shape);
    for (const candidate of smallerInputs(current, space.shape)) {
      if (calls >= MOST_CALLS || isOver()) return undefined;
      const key = digestOf(keyOf(candidate));
      if (tried.has(key) || !covers(broad, traitsOf(candidate, space.shape).broad)) continue;
      tried.add(key);
      if (!space.admits(candidate)) continue;
      calls++;
      if (await stillShows(candidate)) return candidate;
    }
    return undefined;
  }

  let smallest = start;
  for (let next = await step(start); next; next = await step(next)) smallest = next;
  return smallest;
}
