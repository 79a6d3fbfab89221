// The rule for one place of noise. It has to hold for the next input too, and to hide nothing else.

import { isNumberText } from "../../base/json/number.ts";
import { holdsStandIn } from "../../compare/answers/masks.ts";
import { generalPath } from "../../compare/answers/paths.ts";
import type { CompareRules, Mask } from "../../model/rules.ts";
import type { Operation } from "../operations.ts";
import { CLOCK_DIGITS } from "./clock-rules.ts";
import type { NoisyPlace } from "./noisy-places.ts";

/** One place at which one server's runs of a scenario differ. */
export interface Wavering extends NoisyPlace {
  id: string;
  operation?: Operation;
  /** It is set aside already, but as a clock, which does not explain it. */
  isBeyondAClock?: boolean;
}

const ANY_DISTANCE = 1e300;
/** A shorter one would make a mask that fits ordinary words. */
const TOKEN = /^"([\w+/=.:-]{8,})"$/;

/** It names no index, and no file name that a server made up. */
export function ruleFor({ path, rule, values }: Wavering): CompareRules | undefined {
  if (rule?.mask) {
    const { mask: masks, ...others } = rule;
    const narrowed = masks.map((mask) => (mask === "timestamp" ? CLOCK_DIGITS : mask));
    return { ...others, ...masking(path, narrowed) };
  }
  if (!rule?.ignore) return rule;
  const file = /^files\["([^"]*)"\]$/.exec(path)?.[1];
  if (file === undefined || !values.includes("(absent)")) return { ...rule, ignore: rule.ignore.map(generalPath) };
  return { ignoreFiles: [file.replace(/[\w-]*\d[\w-]*/g, "*")] };
}

/** In place of ignoring a value, a rule under which a server that lacks it, or gives another type, still differs. */
export function keepingPresence(place: Wavering): CompareRules | undefined {
  const { path, rule, values } = place;
  if (!rule?.ignore) return undefined;
  if (values.every(isNumberText)) return { tolerance: { [generalPath(path)]: ANY_DISTANCE } };
  const tokens = tokensIn(place);
  const length = tokens?.[0]?.length;
  if (!tokens?.every((token) => token.length === length)) return undefined;
  const characters = tokens.every((token) => /^[0-9a-f]+$/.test(token)) ? "0-9a-f" : String.raw`\w+/=.:-`;
  return masking(path, [{ pattern: `^[${characters}]{${length}}$` }]);
}

/** The masks hold only at the place, unless its path has a masked key, which no rule can spell. */
function masking(path: string, masks: Mask[]): CompareRules {
  return holdsStandIn(path) ? { mask: masks } : { maskAt: { [generalPath(path)]: masks } };
}

/** The values, where each is a text of one word. */
export function tokensIn({ values }: Wavering): string[] | undefined {
  const tokens = values.flatMap((value) => TOKEN.exec(value)?.[1] ?? []);
  return tokens.length === values.length ? tokens : undefined;
}
