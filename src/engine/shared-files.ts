import type { Answer } from "../model/answer.ts";
import type { Case } from "../model/case.ts";
import { mapContent } from "../model/parts.ts";
import { addRules, type CompareRules } from "../model/rules.ts";
import { SHARED_FILES_SUITE } from "../model/shared-files.ts";
import { type Attempt, unrun } from "./cell.ts";
import type { Column } from "./column.ts";
import { filesLeft } from "./sandbox/files-left.ts";
import { StandIns } from "./stand-ins.ts";
import { troubleVerdict } from "./trouble.ts";

/** The case that compares what these cases' shared session leaves. Any of their rules may be meant for those files. */
export function sharedFilesCase(shared: readonly Case[], shard?: { index: number; count: number }): Case {
  const name = shard ? `files left by shard ${shard.index} of ${shard.count}` : "files left";
  const blocks = new Map(shared.map(({ compare }) => [JSON.stringify(compare), compare]));
  const sum = [...blocks.values()].reduce<CompareRules | undefined>(addRules, undefined);
  // One case that compares only outcomes must not hide what the others wrote.
  const hasOneMode = shared.every(({ compare }) => compare?.mode === sum?.mode);
  const compare = sum && !hasOneMode ? { ...sum, mode: undefined } : sum;
  return {
    id: `${SHARED_FILES_SUITE}/${name}`,
    name,
    suite: SHARED_FILES_SUITE,
    isolation: "shared",
    steps: [],
    compare,
  };
}

/** Ends a column's shared sessions, so that they have written all that they will, and reads what they left. */
export async function readSharedFiles({ attempts, context }: Column): Promise<Attempt> {
  const { sharedRoot, sharedCaptures, pool } = attempts;
  await pool.close();
  try {
    const files = filesLeft(sharedRoot, context.limits);
    const { cell } = unrun({ status: "passed" });
    if (Object.keys(files).length === 0) return { cell, answer: { steps: [] } };
    const standIns = [...sharedCaptures, new StandIns([[sharedRoot, "${sandbox}/.."]])];
    return { cell, answer: standIns.reduce(mapContent, { steps: [], detailed: true, files } as Answer) };
  } catch (error) {
    return unrun(troubleVerdict(error));
  }
}
