import { type Json, mapStrings } from "../base/json/value.ts";
import { DOUBTFUL_MARKS, NAMELESS_REDACTION } from "../model/redacted.ts";
import type { Difference } from "../model/result.ts";
import type { Redactor } from "../secrets/redactor.ts";

const STORED = `${NAMELESS_REDACTION.slice(0, -1)}.stored-`;

/**
 * Redacts surfaces before they are compared, and so before their values are cut for display. Texts that differ still
 * differ afterwards. What was taken without a name out of a stored surface is unknown, and equals nothing in another column.
 */
export function surfaceRedactor(redactor: Redactor): (surface: Json, id: string) => Json {
  const originals = new Map<string, string[]>();
  const distinguish = (safe: string, text: string): string => {
    const alike = originals.get(safe) ?? [];
    originals.set(safe, alike);
    const rank = alike.indexOf(text) + 1 || alike.push(text);
    return rank === 1 ? safe : `${safe} (${rank})`;
  };
  return (surface, id) => {
    const unknown = `${STORED}${id.replace(/[^\w.-]/g, (character) => `_${character.charCodeAt(0)}`)}]`;
    const change = (text: string): string => text.replace(DOUBTFUL_MARKS, unknown);
    return redactor.json(mapStrings(surface, change, change), distinguish);
  };
}

/** A difference in what is unknown is a refusal, which no baseline excuses. */
export function refuseHidden(item: string, difference: Difference): Difference {
  const { path, sides } = difference;
  if (![item, path, ...sides.map(({ value }) => value)].some((text) => text.includes(STORED))) return difference;
  const message = `\`${path}\` cannot be compared: redaction hid part of it. Name the secret in \`redact\`, and record again`;
  return { ...difference, kind: "undecided", message };
}
