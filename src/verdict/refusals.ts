import { member } from "../base/json/value.ts";
import type { Answer } from "../model/answer.ts";
import type { Case } from "../model/case.ts";
import { isRefusal } from "../model/refusal.ts";
import type { CaseResult } from "../model/result.ts";

/** A case that takes any outcome passes on a refusal, so a tool can be green without ever having worked. */
export function refusalNotes(cases: readonly Case[], results: CaseResult[], answers: Record<string, Answer>): string[] {
  const unsure = new Set(cases.filter(({ steps }) => steps.some(isUnsure)).map(({ tool }) => tool));
  const [refused, accepted] = [new Set<string>(), new Set<string>()];
  for (const { cells, steps } of results) {
    for (const [at, { params }] of steps.entries()) {
      const tool = member(params, "name");
      if (typeof tool !== "string" || !unsure.has(tool)) continue;
      for (const { answer = "" } of Object.values(cells)) {
        const step = answers[answer]?.steps[at];
        if (step) (isRefusal(step) ? refused : accepted).add(tool);
      }
    }
  }
  const tools = [...refused].filter((tool) => !accepted.has(tool));
  if (tools.length === 0) return [];
  return [`Every call of ${tools.join(", ")} was refused, so agreement says little. Add a case that succeeds.`];
}

function isUnsure({ phase, expect }: Case["steps"][number]): boolean {
  return phase === "test" && expect.status === "any";
}
