import { clipExactly } from "../base/text/clip.ts";
import { digestOf } from "../base/text/digest.ts";

export { ABSENT } from "./sides.ts";

export const LONGEST_PIN = 160;

/** How a value is printed in a difference and pinned in a baseline: whole, or cut and followed by its digest. */
export function pinOf(text: string): string {
  return text.length <= LONGEST_PIN ? text : longPin(text, digestOf(text));
}

export function longPin(start: string, digest: string): string {
  return `${clipExactly(start, 100)} #${digest.slice(0, 16)}`;
}
