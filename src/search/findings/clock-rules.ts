// A clock runs by seconds while servers are compared. Its date, its hour and its unit can still be held to account.

import type { CompareRules, Mask } from "../../model/rules.ts";
import { NUMBER_TOKEN } from "./noise-tokens.ts";

/** A running clock changes neither the offset of a timestamp nor the way it is written. */
export const CLOCK_DIGITS = { pattern: String.raw`\d{4}-\d\d-\d\d(?=[T ]\d\d:)|(?<=\d{4}-\d\d-\d\d[T ][\d:.]*)\d+` };

const BELOW_THE_HOUR = { pattern: String.raw`(?<=(?:^|[^\d:])\d\d?:)\d\d:\d\d|(?<=\d:\d\d:\d\d[.,])\d+` };
/** Of seconds and of milliseconds since 1970. Each has its own mask, so that one is not taken for the other. */
const BELOW_1000_SECONDS = [3, 6].map((digits) => ({ pattern: String.raw`(?<=\b[12]\d{6})\d{${digits}}(?:\.\d+)?\b` }));
/** A time of our age, in seconds or in thousandths, millionths or billionths of them. */
export const SINCE_1970 = /^[12](?:\d{9}|\d{12}|\d{15}|\d{18})(?=\.|$)/;
const SECONDS_APART = 1000;

/** A rule for noise, narrowed to what a running clock explains. It may turn out to be too narrow. */
export function forAClock(rule: CompareRules, values: readonly string[]): CompareRules | undefined {
  const [path] = Object.keys(rule.maskAt ?? rule.tolerance ?? {});
  if (path === undefined) return undefined;
  if (rule.maskAt) {
    const masks = rule.maskAt[path] ?? [];
    const narrowed = [...new Set(masks.flatMap(narrowedMask))];
    return narrowed.every((mask) => masks.includes(mask)) ? undefined : { ...rule, maskAt: { [path]: narrowed } };
  }
  // Where the servers count in different units, the finest must not look unsteady.
  const digits = values.map((value) => SINCE_1970.exec(value)?.[0].length ?? 0);
  return digits.includes(0) ? undefined : { tolerance: { [path]: SECONDS_APART * 10 ** (Math.max(...digits) - 10) } };
}

function narrowedMask(mask: Mask): Mask[] {
  if (mask === CLOCK_DIGITS) return [BELOW_THE_HOUR];
  const isForNumbers = typeof mask !== "string" && mask.pattern.includes(NUMBER_TOKEN);
  return isForNumbers ? [BELOW_THE_HOUR, ...BELOW_1000_SECONDS] : [mask];
}
