import type { CheckResult, RunResult, ToolState } from "../model/result.ts";
import { Mark, type PackedFinding } from "../report/dashboard/data.ts";
import { type DomContent, h } from "./dom.ts";

/** Each state has a sign and a word of its own, so that colour only repeats them. */
export interface Look {
  tone: "good" | "known" | "differs" | "bad" | "quiet";
  sign: string;
  word: string;
}

const PASSED: Look = { tone: "good", sign: "✓", word: "passed" };
const FAILED: Look = { tone: "bad", sign: "✕", word: "failed" };
export const ERROR: Look = { tone: "bad", sign: "!", word: "error" };
export const DIFFERS: Look = { tone: "differs", sign: "≠", word: "differs" };
export const KNOWN: Look = { tone: "known", sign: "≈", word: "known" };
export const SKIPPED: Look = { tone: "quiet", sign: "–", word: "skipped" };
export const WARNING: Look = { tone: "differs", sign: "△", word: "warning" };
export const INCONCLUSIVE: Look = { tone: "differs", sign: "?", word: "inconclusive" };

export const MARKS: Record<Mark, Look> = {
  [Mark.none]: { tone: "quiet", sign: "·", word: "not run" },
  [Mark.skipped]: SKIPPED,
  [Mark.passed]: PASSED,
  [Mark.knownDifference]: KNOWN,
  [Mark.knownFailure]: { ...KNOWN, word: "known failure" },
  [Mark.differs]: DIFFERS,
  [Mark.failed]: FAILED,
  [Mark.error]: ERROR,
};

export const TOOL_STATES: Record<ToolState, Look> = {
  parity: { ...PASSED, word: "at parity" },
  known: KNOWN,
  differs: DIFFERS,
  missing: { tone: "bad", sign: "∅", word: "missing" },
  untested: { ...SKIPPED, word: "untested" },
};

export const EXPLORED_STATES = {
  ...TOOL_STATES,
  gap: { ...INCONCLUSIVE, word: "not compared" },
  knownGap: { ...SKIPPED, sign: "?", word: "not compared, known" },
};

const CHECK_STATUSES: Record<CheckResult["status"], Look> = {
  pass: { ...PASSED, word: "pass" },
  fail: { ...FAILED, word: "fail" },
  "capability-skipped": { ...SKIPPED, word: "no capability" },
  "not-applicable": { ...SKIPPED, word: "not applicable" },
  inconclusive: INCONCLUSIVE,
};

export const MINOR_LOOK: Look = { tone: "quiet", sign: "~", word: "minor" };

/** A failed SHOULD fails the run only under `--strict`. */
export function checkLook({ status, known, level }: CheckResult, strict: boolean): Look {
  if (status !== "fail") return CHECK_STATUSES[status];
  return known ? KNOWN : level === "must" || strict ? CHECK_STATUSES.fail : WARNING;
}

export const LEVELS: Record<PackedFinding["level"], Look> = {
  error: FAILED,
  warning: WARNING,
  note: { tone: "quiet", sign: "·", word: "note" },
};

export const RUN_STATUSES: Record<RunResult["status"], Look> = {
  passed: PASSED,
  inconclusive: INCONCLUSIVE,
  failed: FAILED,
  error: ERROR,
  interrupted: { ...WARNING, word: "interrupted" },
};

export function signed(look: Look, text: DomContent = look.word): DomContent {
  return [h("span", { class: "sign", "aria-hidden": true }, look.sign), text];
}

export function chip(look: Look, text: DomContent = look.word): HTMLElement {
  return h("span", { class: `chip ${look.tone}` }, signed(look, text));
}
