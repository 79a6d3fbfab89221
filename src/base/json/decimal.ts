import { canonicalNumber, toDouble } from "./number.ts";
import type { JsonNumber } from "./value.ts";

/** The value is `units × 10^exponent`. */
function scaled(value: JsonNumber): { units: bigint; exponent: bigint } {
  const [mantissa = "", power = "0"] = canonicalNumber(value).split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  return { units: BigInt(whole + fraction), exponent: BigInt(power) - BigInt(fraction.length) };
}

// Scaling further than the other number has digits changes neither order nor divisibility, and could exhaust memory.
function aligned(a: JsonNumber, b: JsonNumber): [bigint, bigint] {
  const [x, y] = [scaled(a), scaled(b)];
  const widest = BigInt(4 * (String(x.units).length + String(y.units).length));
  const scale = (gap: bigint): bigint => (gap <= 0n ? 1n : 10n ** (gap < widest ? gap : widest));
  return [x.units * scale(x.exponent - y.exponent), y.units * scale(y.exponent - x.exponent)];
}

/** Negative, zero or positive, as for sorting. Every digit counts. */
export function compareNumbers(a: JsonNumber, b: JsonNumber): number {
  const [roughA, roughB] = [toDouble(a), toDouble(b)];
  if (roughA !== roughB) return roughA < roughB ? -1 : 1;
  if (a === b) return 0;
  const [x, y] = aligned(a, b);
  return x === y ? 0 : x < y ? -1 : 1;
}

/** Decided in decimal, where 0.07 is a multiple of 0.01. */
export function isMultipleOf(value: JsonNumber, divisor: JsonNumber): boolean {
  const [x, y] = aligned(value, divisor);
  return y !== 0n && x % y === 0n;
}
