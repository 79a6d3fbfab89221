import { type Gap, NOT_COMPARED } from "../../model/gap.ts";
import type { AppliedBaseline } from "./applied.ts";
import { type EntrySubject, literalGlob } from "./patterns.ts";

/** Marks the gaps that the baseline knows. Their entries are never stale, since a search may get in only now and then. */
export function excuseGaps(appliedBaseline: AppliedBaseline, gaps: Gap[], redact: (name: string) => string): void {
  for (const gap of gaps) {
    const [key, name] = subjectOf(gap) ?? [];
    if (key === undefined || name === undefined) continue;
    if (!appliedBaseline.hasGap({ [key]: redact(name) })) {
      if (!appliedBaseline.options.updating) continue;
      appliedBaseline.add({ implementation: "*", [key]: literalGlob(redact(name)), failure: NOT_COMPARED });
    }
    gap.known = true;
  }
}

/** An entry for any other gap would hide a difference, or undo what the command line asks for. */
function subjectOf({ kind, reason, subject = "" }: Gap): [keyof EntrySubject, string] | undefined {
  if (kind === "tool" || kind === "case") return [kind, subject];
  if (kind === "prompt" || kind === "resource" || kind === "template") return ["surface", `${kind}/${subject}`];
  if (kind === "file" || kind === "upstream") return ["check", `${kind}/${subject}`];
  return reason === "no-sequences" ? ["check", "sequences"] : undefined;
}
