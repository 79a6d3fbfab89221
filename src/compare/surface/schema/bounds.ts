import { compareNumbers } from "../../../base/json/decimal.ts";
import { canonicalNumber, toDouble } from "../../../base/json/number.ts";
import type { Json, JsonNumber } from "../../../base/json/value.ts";
import { type Meaning, slotOf } from "./meaning.ts";

const ENDS = [
  { inclusive: slotOf("minimum"), exclusive: slotOf("exclusiveMinimum"), inwards: 1 },
  { inclusive: slotOf("maximum"), exclusive: slotOf("exclusiveMaximum"), inwards: -1 },
];

/** The constraints with one bound at each end. An integer above 0 is an integer from 1. */
export function tightConstraints({ constraints, values }: Meaning): Map<string, Json> {
  const tight = new Map(constraints);
  for (const { inclusive, exclusive, inwards } of ENDS) {
    const open = tight.get(exclusive) as JsonNumber | undefined;
    const closed = tight.get(inclusive) as JsonNumber | undefined;
    if (open === undefined) continue;
    if (closed !== undefined && compareNumbers(closed, open) * inwards > 0) tight.delete(exclusive);
    else if (values.get("number") === "integers" && /^-?\d{1,15}$/.test(canonicalNumber(open))) {
      tight.set(inclusive, toDouble(open) + inwards).delete(exclusive);
    } else tight.delete(inclusive);
  }
  return tight;
}

/** A 64-bit bound comes exact, or rounded by a generator that holds it in a double. */
function spellings(bound: bigint): string[] {
  return [String(bound), String(Number(bound)), String(BigInt(Number(bound)))];
}

const WIDTHS = [8n, 16n, 32n, 64n].flatMap((bits) => [
  { format: `int${bits}`, bits, least: spellings(-(2n ** (bits - 1n))), most: spellings(2n ** (bits - 1n) - 1n) },
  { format: `uint${bits}`, bits, least: ["0"], most: spellings(2n ** bits - 1n) },
]);

/** Whether a bound only says how wide the server's integer type is. */
export function spellsWidth(slot: string, constraints: Map<string, Json>, { values, notes }: Meaning): boolean {
  const end = ENDS.findIndex(({ inclusive }) => inclusive === slot);
  if (end === -1 || values.get("number") !== "integers") return false;
  const [least, most] = ENDS.map(({ inclusive }) => {
    const bound = constraints.get(inclusive);
    return bound === undefined ? "" : canonicalNumber(bound as JsonNumber);
  }) as [string, string];
  const format = notes.get("format");
  if (end === 0 ? least === String(Number.MIN_SAFE_INTEGER) : most === String(Number.MAX_SAFE_INTEGER)) return true;
  if (end === 0 && least === "0" && typeof format === "string" && /^uint\d*$/.test(format)) return true;
  return WIDTHS.some((width) => {
    const fits = [width.least.includes(least), width.most.includes(most)];
    const isWide = width.bits >= 32n;
    // People write 0, 255 and 65535 themselves, so those count only where a format or the other end says so.
    const isTelling = end === 1 || least !== "0" ? isWide : false;
    const isPair = fits.every(Boolean) && (isWide || least !== "0");
    return fits[end] && (format === width.format || isTelling || isPair);
  });
}
