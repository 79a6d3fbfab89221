import type { Mask } from "../model/rules.ts";
import { patternOf } from "../text/pattern.ts";

const NAMED = {
  uuid: /[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}/gi,
  timestamp: /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?/g,
};

export const NAMED_MASKS = Object.keys(NAMED) as (keyof typeof NAMED)[];

export function applyMask(text: string, mask: Mask, limitMs: number): string {
  if (typeof mask === "string") return text.replace(NAMED[mask], `<${mask}>`);
  return patternOf(mask.pattern).replace(text, "<masked>", limitMs);
}

export function nameOfMask(mask: Mask): string {
  return typeof mask === "string" ? mask : `/${mask.pattern}/`;
}
