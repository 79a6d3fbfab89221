import type { PathKey } from "../../base/json/path.ts";
import { isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { digestOf } from "../../base/text/digest.ts";
import { type Input, keyOf, withValueAt } from "../values/input.ts";
import type { Space } from "../values/space.ts";
import { smallerInputs } from "./candidates.ts";
import { switchesOf } from "./switches.ts";
import { covers, traitsOf } from "./traits.ts";

const MOST_CALLS = 500;
const MOST_SWITCHES = 12;
const MOST_SETTINGS = 6;

/** Takes the first smaller input that still shows the finding, again and again, until none does or time is up. */
export async function shrink(
  start: Input,
  space: Pick<Space, "shape" | "admits">,
  stillShows: (input: Input) => Promise<boolean>,
  isOver: () => boolean = () => false,
): Promise<Input> {
  const tried = new Set([digestOf(keyOf(start))]);
  let calls = 0;

  const turnedIn = (input: Input): string =>
    switchesOf(input.arguments, space.shape)
      .flatMap(({ name, isPlain, others }) => (isPlain ? [] : `${name} ${others}`))
      .join();

  async function step(current: Input, keepsSwitches: boolean): Promise<Input | undefined> {
    const turned = turnedIn(current);
    const { broad } = traitsOf(current, space.shape);
    for (const candidate of smallerInputs(current, space.shape)) {
      if (calls >= MOST_CALLS || isOver()) return undefined;
      if (keepsSwitches && turned !== "" && turnedIn(candidate) !== turned) continue;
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
  // Enums and flags go last: in another mode, a large input may well meet another bug.
  for (const keepsSwitches of [true, false]) {
    for (let next = await step(smallest, keepsSwitches); next; next = await step(next, keepsSwitches)) smallest = next;
  }
  for (const [at, number] of integersIn(smallest.arguments)) {
    const withSize = (size: number): Input => ({
      ...smallest,
      arguments: withValueAt(smallest.arguments, at, size * Math.sign(number)) as JsonObject,
    });
    const holds = async (size: number): Promise<boolean> =>
      calls++ < MOST_CALLS && !isOver() && space.admits(withSize(size)) && (await stillShows(withSize(size)));
    const least = await threshold(Math.abs(number), holds);
    if (least < Math.abs(number)) smallest = withSize(least);
  }
  return smallest;
}

function integersIn(value: Json, at: PathKey[] = []): [PathKey[], number][] {
  if (typeof value === "number") return Number.isSafeInteger(value) && Math.abs(value) > 3 ? [[at, value]] : [];
  const members = Array.isArray(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : [];
  return members.flatMap(([key, item]) => integersIn(item, [...at, key]));
}

/** Where a bug begins says most about it. `holds` is true of `size`. */
async function threshold(size: number, holds: (size: number) => Promise<boolean>): Promise<number> {
  if (!(await holds(size - 1))) return size;
  let [low, high] = [1, size - 1];
  while (high - low > 1) {
    const middle = low + Math.floor((high - low) / 2);
    if (await holds(middle)) high = middle;
    else low = middle;
  }
  return high;
}

/** The enums and flags that must keep their plain setting for a finding to show. */
export async function neededSwitches(
  input: Input,
  space: Pick<Space, "shape" | "admits">,
  stillShows: (input: Input) => Promise<boolean>,
  isOver: () => boolean,
): Promise<Set<string>> {
  const needed = new Set<string>();
  for (const { at, name, isPlain, others } of switchesOf(input.arguments, space.shape).slice(0, MOST_SWITCHES)) {
    let isNeeded = isPlain;
    for (const other of others.slice(-MOST_SETTINGS)) {
      const turned = { ...input, arguments: withValueAt(input.arguments, at, other) as JsonObject };
      if (isNeeded && space.admits(turned) && (isOver() || (await stillShows(turned)))) isNeeded = false;
    }
    if (isNeeded) needed.add(name);
  }
  return needed;
}
