import { numberFrom } from "../../base/json/number.ts";
import type { JsonNumber } from "../../base/json/value.ts";
import type { Form } from "../read/form.ts";

const numbers = (text: string): JsonNumber[] => text.trim().split(/\s+/).map(numberFrom);

export const DENSE_NUMBERS = numbers("0 -7 2.5 2147483648 9007199254740993 0.1 -0.5 30.0");

export const EDGE_NUMBERS = [
  ...DENSE_NUMBERS,
  ...numbers(`1 -1 2 10 0.5 1.5 -2.5 1.005 0.125 -0.0 1e2 100 255 256 1000 65536 16777217 1234567.891 2147483647
    -2147483648 -2147483649 4294967296 9007199254740991 -9007199254740993 9223372036854775807 9223372036854775808
    -9223372036854775808 18446744073709551616 1e21 1e-7 0.00001 0.30000000000000004 1e308 -1e308 5e-324`),
];

/** The least and the greatest value that a form allows, and their neighbours inside. */
export function numbersAtBounds({ type, min, max, step }: Form): number[] {
  const unit = step ?? 1;
  const isWhole = type === "integer" || step !== undefined;
  const [low, high] = isWhole ? [Math.ceil(min / unit) * unit, Math.floor(max / unit) * unit] : [min, max];
  const near = isWhole ? [] : [low + 0.001, high - 0.001];
  const multiples = step ? [step, 3 * step, -step] : [];
  const middle = isWhole ? Math.round((low + high) / 2 / unit) * unit : (low + high) / 2;
  return [low, high, low + unit, high - unit, ...near, middle, ...multiples]
    .filter(Number.isFinite)
    .map(withoutRoundingError);
}

/** Drops the error that arithmetic on fractions leaves, and the sign of zero. */
export function withoutRoundingError(number: number): number {
  return (Number.isInteger(number) ? number : Number(number.toPrecision(14))) || 0;
}
