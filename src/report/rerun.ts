import { shellLine } from "../base/text/words.ts";
import type { CaseResult, RunResult } from "../model/result.ts";

/** The shell line that runs one case alone, where the run knows how it was started. */
export function rerunCommand(
  { rerun, rerunScript }: Pick<RunResult, "rerun" | "rerunScript">,
  { id }: Pick<CaseResult, "id">,
): string | undefined {
  return rerun && shellLine([...(rerunScript ? ["sh", rerunScript] : rerun), "--case", id]);
}
