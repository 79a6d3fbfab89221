import { patternOf } from "../../base/text/pattern.ts";
import type { Mask } from "../../model/rules.ts";
import { sparingMarks } from "./secrets.ts";

const NAMED = {
  uuid: /[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}/gi,
  timestamp: /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?/g,
};

export const NAMED_MASKS = Object.keys(NAMED) as (keyof typeof NAMED)[];

const STAND_IN = /<(uuid|timestamp|masked\+*)>/g;

// Random, so that no server can write it.
const PENDING = `\uE001${Math.random().toString(36).slice(2)}`;

/** Becomes the stand-in of the pattern with this index in `applyMasks`, which would take the stand-in itself for a server's. */
export function pendingStandIn(pattern: number): string {
  return `${PENDING}${"+".repeat(pattern)}\uE001`;
}

/** Each mask has a stand-in of its own, which is not the same as a server writing those very characters. */
export function applyMasks(
  text: string,
  masks: readonly Mask[],
  limitMs: number,
  onUse?: (mask: Mask) => void,
): string {
  return sparingMarks(text, (plain) => withStandIns(plain, masks, limitMs, onUse));
}

function withStandIns(text: string, masks: readonly Mask[], limitMs: number, onUse?: (mask: Mask) => void): string {
  let masked = masks.length > 0 && text.includes("<") ? text.replace(STAND_IN, "<literal $1>") : text;
  if (masked.includes(PENDING)) masked = masked.replace(new RegExp(`${PENDING}(\\+*)\uE001`, "g"), "<masked$1>");
  let patterns = 0;
  for (const mask of masks) {
    const next =
      typeof mask === "string"
        ? masked.replace(NAMED[mask], `<${mask}>`)
        : patternOf(mask.pattern).replace(masked, `<masked${"+".repeat(patterns++)}>`, limitMs);
    if (next !== masked) onUse?.(mask);
    masked = next;
  }
  return masked;
}

export function matchesOf(mask: keyof typeof NAMED, text: string): string[] {
  return text.match(NAMED[mask]) ?? [];
}

/** A running clock does not change an offset, so this stands in for `timestamp` where only noise is to be hidden. */
export const CLOCK: Mask = { pattern: String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?` };

/** How each timestamp in the text writes its offset, such as `Z` or `+09:00`; empty where it has none. */
export function offsetsIn(text: string): string[] {
  return matchesOf("timestamp", text).map((stamp) => /(?:Z|[+-][\d:]+)?$/.exec(stamp.slice(11))?.[0] ?? "");
}

export function holdsStandIn(text: string): boolean {
  return text.search(STAND_IN) !== -1;
}

export function nameOfMask(mask: Mask): string {
  return typeof mask === "string" ? mask : `/${mask.pattern}/`;
}
