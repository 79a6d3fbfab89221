import { clipExactly } from "../base/text/clip.ts";
import { digestOf } from "../base/text/digest.ts";

export const LONGEST_PIN = 160;
/** The end of a pin that shows only the start of its value. */
export const CUT_PIN = / #[\da-f]{16}$/;

/** How a value is printed in a difference and pinned in a baseline: whole, or cut and followed by its digest. */
export function pinOf(text: string): string {
  return text.length <= LONGEST_PIN ? text : longPin(text, digestOf(text));
}

export function longPin(start: string, digest: string): string {
  return `${clipExactly(start, 100)} #${digest.slice(0, 16)}`;
}
