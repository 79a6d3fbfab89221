import { patternOf } from "../../base/text/pattern.ts";
import type { Mask } from "../../model/rules.ts";

const NAMED = {
  uuid: /[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}/gi,
  timestamp: /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?/g,
};

export const NAMED_MASKS = Object.keys(NAMED) as (keyof typeof NAMED)[];

const STAND_IN = /<(uuid|timestamp|masked\+*)>/g;

/** Each mask has a stand-in of its own, which is not the same as a server writing those very characters. */
export function applyMasks(
  text: string,
  masks: readonly Mask[],
  limitMs: number,
  onUse?: (mask: Mask) => void,
): string {
  let masked = masks.length > 0 && text.includes("<") ? text.replace(STAND_IN, "<literal $1>") : text;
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

/** How each timestamp in the text writes its offset, such as `Z` or `+09:00`; empty where it has none. */
export function offsetsIn(text: string): string[] {
  return (text.match(NAMED.timestamp) ?? []).map((stamp) => /(?:Z|[+-][\d:]+)?$/.exec(stamp.slice(11))?.[0] ?? "");
}

export function holdsStandIn(text: string): boolean {
  return text.search(STAND_IN) !== -1;
}

export function nameOfMask(mask: Mask): string {
  return typeof mask === "string" ? mask : `/${mask.pattern}/`;
}
