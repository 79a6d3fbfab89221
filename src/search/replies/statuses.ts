// The statuses of failure that servers treat apart.

import { STATUS_CODES } from "node:http";
import { distinct } from "../../base/lists.ts";

export const REFUSALS = [401, 403, 400, 422, 409, 404];
/** A server may well ask again after these. */
export const PASSING = [429, 500, 503];

const MOST_OTHERS = 6;
const TEST_OF_A_STATUS = /(?:status\w*\)? (?:[=!]==?|in)|\bcase) .{3,40}/gi;

/** Those that the source looks for, beyond the usual ones. */
export function otherStatusesIn(sources: readonly string[]): number[] {
  const tests = sources.flatMap((source) => source.match(TEST_OF_A_STATUS) ?? []);
  const statuses = distinct(tests.flatMap((test) => test.match(/\b[45]\d\d\b/g) ?? []).map(Number));
  return statuses.filter((one) => STATUS_CODES[one] && ![...REFUSALS, ...PASSING].includes(one)).slice(0, MOST_OTHERS);
}
