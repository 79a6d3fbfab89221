import type { Cause, RunRecord } from "../model/result.ts";
import { causesOf } from "./causes/causes.ts";

/** What a command says it checked, so that the fold need not know the commands. */
export interface Checked {
  /** What the parity figure counts. Without it there is no figure. */
  parityOf?: "cases" | "surface";
  /** One implementation is enough, since nothing is compared. */
  worksAlone?: boolean;
  /** Why the run checked nothing, if so. Such a run is not green. */
  emptinessOf(record: RunRecord): string | undefined;
  /** For a command that has told its causes apart already. */
  causesOf?(record: RunRecord): Cause[];
}

export const CASES: Checked = {
  parityOf: "cases",
  emptinessOf({ implementations, cases }) {
    const added = implementations.filter(({ status, earlier }) => status === "recorded" || earlier).map(({ id }) => id);
    if (added.length === 0) {
      const ran = cases.some(({ cells }) => Object.values(cells).some(({ status }) => status !== "skipped"));
      return ran ? undefined : "Everything was skipped.";
    }
    const meets = (ids: string[]): boolean =>
      ids.some((id) => added.includes(id)) && ids.some((id) => !added.includes(id));
    if (cases.some(({ groups }) => meets(groups.flat()))) return undefined;
    const isEarlier = implementations.some(({ earlier }) => earlier);
    return `No case was compared with the ${isEarlier ? "earlier commit" : "recorded run"}.`;
  },
};

export const INPUTS: Checked = {
  // A shard may get none of the tools.
  emptinessOf: ({ exploration }) =>
    exploration?.shard || exploration?.tools.some(({ leftOut }) => !leftOut)
      ? undefined
      : "No tool was called, so nothing was checked.",
  causesOf: (record) => causesOf(record, true),
};

export const SURFACE: Checked = {
  parityOf: "surface",
  emptinessOf: ({ surface }) =>
    surface.some(({ parity }) => parity !== "not-compared")
      ? undefined
      : "Fewer than two servers listed what they offer, so nothing was compared.",
};

export const CHECKS_RUN: Checked = {
  worksAlone: true,
  emptinessOf: ({ checks }) =>
    checks.some(({ status }) => status === "pass" || status === "fail") ? undefined : "No check could be made.",
};
