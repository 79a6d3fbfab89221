import type { CheckResult } from "../model/result.ts";
import type { Frame } from "../model/session.ts";

export interface Framed {
  readonly frames: readonly Frame[];
}

/** A check returns it, or a helper throws it to end the check early. */
export class Verdict {
  readonly status: CheckResult["status"];
  readonly message: string | undefined;
  readonly frames: Frame[];
  /** In place of the level of its check. */
  level: CheckResult["level"] | undefined;

  constructor(status: CheckResult["status"], message: string | undefined, evidence: Framed[] = []) {
    this.status = status;
    this.message = message;
    this.frames = [...new Set(evidence.flatMap(({ frames }) => frames))].sort((a, b) => a.atMs - b.atMs);
  }

  /** For a server that the check's MUST does not bind. */
  asWarning(): this {
    this.level = "should";
    return this;
  }
}

export const pass = (...evidence: Framed[]): Verdict => new Verdict("pass", undefined, evidence);
export const fail = (why: string, ...evidence: Framed[]): Verdict => new Verdict("fail", why, evidence);
export const inconclusive = (why: string, ...evidence: Framed[]): Verdict => new Verdict("inconclusive", why, evidence);
export const notApplicable = (why: string): Verdict => new Verdict("not-applicable", why);
export const undeclared = (what: string): Verdict =>
  new Verdict("capability-skipped", `The server does not declare ${what}.`);

const MOST_PROBLEMS = 3;

/** Fails with the problems of the items that have any. With no items there was nothing to pass, and `none` says so. */
export function judgeEach<T extends Framed>(
  items: readonly T[],
  none: Verdict,
  problemsOf: (item: T) => string[] | string | false | undefined,
): Verdict {
  if (items.length === 0) return none;
  const faulty = items
    .map((item) => ({ item, problems: [problemsOf(item) || []].flat() }))
    .filter(({ problems }) => problems.length > 0);
  if (!faulty[0]) return pass(items[0] as T);
  const problems = [...new Set(faulty.flatMap((each) => each.problems))];
  const more = problems.length > MOST_PROBLEMS ? `; and ${problems.length - MOST_PROBLEMS} more` : "";
  return fail(`${problems.slice(0, MOST_PROBLEMS).join("; ")}${more}.`, faulty[0].item);
}
