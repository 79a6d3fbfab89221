import { ExactNumber, type JsonNumber } from "./value.ts";

const NUMBER = /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;

export function isNumberText(text: string): boolean {
  return NUMBER.test(text);
}

/** `text` must be a JSON number. It stays a plain number where that loses nothing. */
export function numberFrom(text: string): JsonNumber {
  const value = Number(text);
  return String(value) === text ? value : new ExactNumber(text);
}

export function spelling(value: JsonNumber): string {
  return typeof value === "number" ? String(value) : value.text;
}

export function toDouble(value: JsonNumber): number {
  return typeof value === "number" ? value : Number(value.text);
}

/** One spelling for each value, laid out as ECMAScript does but with every digit kept. */
export function canonicalNumber(value: JsonNumber): string {
  if (typeof value === "number") return String(value);
  const { sign, digits, exponent } = decimal(value);
  if (digits === "") return "0";
  const point = BigInt(digits.length) + exponent;
  if (point > 21n || point <= -6n) {
    const fraction = digits.length > 1 ? `.${digits.slice(1)}` : "";
    return `${sign}${digits[0]}${fraction}e${point > 0n ? "+" : ""}${point - 1n}`;
  }
  const at = Number(point);
  if (at <= 0) return `${sign}0.${"0".repeat(-at)}${digits}`;
  return sign + (at >= digits.length ? digits.padEnd(at, "0") : `${digits.slice(0, at)}.${digits.slice(at)}`);
}

export function isInteger(value: JsonNumber): boolean {
  return typeof value === "number" ? Number.isInteger(value) : decimal(value).exponent >= 0n;
}

const WIDEST_EXPONENT_GAP = 2000n;

/** Decided in decimal, so that neither rounding nor a 64-bit id can slip inside a tolerance. */
export function withinTolerance(a: JsonNumber, b: JsonNumber, tolerance: number): boolean {
  const parts = [decimal(a), decimal(b), decimal(tolerance)];
  let lowest = 0n;
  for (const { exponent } of parts) if (exponent < lowest) lowest = exponent;
  if (parts.some(({ exponent }) => exponent - lowest > WIDEST_EXPONENT_GAP)) {
    return canonicalNumber(a) === canonicalNumber(b);
  }
  const [x = 0n, y = 0n, limit = 0n] = parts.map(
    ({ sign, digits, exponent }) => BigInt(sign + (digits || "0")) * 10n ** (exponent - lowest),
  );
  return (x > y ? x - y : y - x) <= limit;
}

/** The value is `sign digits × 10^exponent`, with no zero at either end of `digits`. */
function decimal(value: JsonNumber): { sign: string; digits: string; exponent: bigint } {
  const [, sign = "", whole = "", fraction = "", power = "0"] = NUMBER.exec(spelling(value)) ?? [];
  const all = (whole + fraction).replace(/^0+/, "");
  let end = all.length;
  while (all[end - 1] === "0") end--;
  const exponent = end === 0 ? 0n : BigInt(power) + BigInt(all.length - end - fraction.length);
  return { sign, digits: all.slice(0, end), exponent };
}
