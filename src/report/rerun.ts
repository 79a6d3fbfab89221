import { shellLine } from "../base/text/words.ts";
import type { CaseResult, RunResult } from "../model/result.ts";

/** The shell line that runs one case alone, where the run knows how it was started. */
export function rerunCommand(result: Pick<RunResult, "rerun">, caseResult: Pick<CaseResult, "id">): string | undefined {
  return result.rerun && shellLine([...result.rerun, "--case", caseResult.id]);
}
