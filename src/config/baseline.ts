import type { Baseline, BaselineEntry } from "../model/baseline.ts";
import { checkFormat } from "./format/check.ts";
import { type Document, throwProblems } from "./read/document.ts";
import { openDocument } from "./read/open.ts";
import type { LoadOptions } from "./read/text-file.ts";
import { withoutExtensions } from "./values.ts";

const SUBJECTS = ["case", "tool", "surface", "check", "cause"] as const;
const OF_ONE_PLACE = ["failure", "step", "path", "kind", "value", "others"] as const;

/** Entries keep the order of the file. Rejects with one `UsageError` for all its problems. */
export async function loadBaseline(file: string, options: LoadOptions): Promise<Baseline> {
  const document = await openDocument(file, options);
  const { entries: written = [] } = checkFormat<{ entries: BaselineEntry[] }>(document, "baseline");
  const entries = written.map((entry) => {
    checkEntry(document, entry);
    return { ...withoutExtensions(entry), source: document.place(entry) };
  });
  throwProblems(document.problems);
  return { file: document.origin.text?.file ?? file, entries };
}

function checkEntry(document: Document, entry: BaselineEntry): void {
  const [subject, second] = SUBJECTS.filter((key) => entry[key] !== undefined);
  const namesDifference = entry.path !== undefined || entry.kind !== undefined;
  const unfit = OF_ONE_PLACE.find((key) => entry[key] !== undefined);
  if (subject === undefined) {
    document.reportLack(entry, "This entry has no subject.", `Add one of ${SUBJECTS.join(", ")}.`);
  } else if (second !== undefined) {
    document.report(entry, second, `This entry has both "${subject}" and "${second}".`, "Keep one of the two.", "key");
  } else if (subject === "cause" && unfit) {
    document.report(
      entry,
      unfit,
      `An entry for a cause takes no "${unfit}".`,
      "Remove it, or make it two entries.",
      "key",
    );
  } else if (entry.failure !== undefined && namesDifference) {
    document.report(entry, "failure", "This entry is both a failure and a difference.", "Make it two entries.", "key");
  } else if ((subject === "case" || subject === "tool") && entry.failure === undefined && !namesDifference) {
    const fix = 'Add "failure" for a failed case, or "path" or "kind" for a difference.';
    document.reportLack(entry, "This entry does not say what it excuses.", fix);
  }
}
