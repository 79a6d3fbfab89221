import { some } from "../../base/text/words.ts";
import type { Redacted } from "../../model/redacted.ts";
import type { ChangeKind, RunChange } from "../../verdict/changes.ts";
import type { Tone } from "../lines.ts";
import { layOut } from "./layout.ts";
import { type Appearance, lookOf } from "./style.ts";

/** What `--watch` says between its runs. */
export type WatchEvent =
  /** With no files, everything is run again. */
  | { type: "rerunning"; files: string[] }
  | { type: "compared"; changes: RunChange[] }
  | { type: "passed-over"; files: string[] }
  | { type: "waiting"; trouble?: string };

export interface WatchLook {
  columns?: number;
  color: boolean;
  verbose?: boolean;
  /** Enter can be pressed. */
  interactive: boolean;
}

const MOST_FILES = 4;
const MOST_OF_A_KIND = 10;
/** What broke comes last, next to the cursor. */
const KINDS: [ChangeKind, string, Tone][] = [
  ["mended", "✓ Mended ", "good"],
  ["excused", "· Excused", "dim"],
  ["dropped", "! Dropped", "warn"],
  ["broke", "✗ Broke  ", "bad"],
];

export function renderWatchEvent(event: Redacted<WatchEvent>, options: WatchLook): string {
  return ["", ...linesOf(event, options, lookOf(options)), ""].join("\n");
}

function linesOf(event: WatchEvent, { verbose, interactive }: WatchLook, look: Appearance): string[] {
  const say = (text: string, tone: Tone): string[] => layOut({ text, tone }, "", look);
  switch (event.type) {
    case "rerunning": {
      const cause = event.files.length > 0 ? `Changed: ${some(event.files, MOST_FILES)}` : "Running everything again";
      return [look.paint("━".repeat(look.columns), "dim"), ...say(cause, "strong")];
    }
    case "compared":
      if (event.changes.length === 0) return say("Nothing was mended, and nothing broke.", "dim");
      return changeLines(event.changes, verbose ? Number.POSITIVE_INFINITY : MOST_OF_A_KIND, look);
    case "passed-over":
      return say(
        `No rerun for ${some(event.files, MOST_FILES)}, which the runs seem to write. If that was an edit, save it again; if not, have git ignore it or set \`watch\` in the entry.`,
        "warn",
      );
    case "waiting": {
      const trouble = `Some changes may go unseen (${event.trouble}), so every run is a whole one. Narrow the entries' \`watch\`.`;
      const keys = `${interactive ? "Enter runs everything; " : ""}Ctrl-C quits.`;
      return [...(event.trouble ? say(trouble, "warn") : []), ...say(`Watching for changes. ${keys}`, "dim")];
    }
  }
}

function changeLines(changes: RunChange[], most: number, look: Appearance): string[] {
  return KINDS.flatMap(([kind, label, tone]) => {
    const texts = changes.filter((change) => change.kind === kind).map(({ text }) => text);
    const shown = texts.length > most ? [...texts.slice(0, most), `and ${texts.length - most} more`] : texts;
    return shown.flatMap((text) => layOut({ text }, `${label}  `, look, `${look.paint(label, tone)}  `));
  });
}
