import { gutterOf, type Line } from "../lines.ts";
import { defuse, visible } from "../visible.ts";
import type { Appearance } from "./style.ts";
import { widthOf, wrapWords } from "./wrap.ts";

/** Escapes, wraps and colours a line. `lead` is ours, and the lines after the first hang under its end. */
export function layOut(line: Line, lead: string, { columns, paint }: Appearance, paintedLead: string = lead): string[] {
  const gutter = gutterOf(line);
  const hang = " ".repeat(widthOf(lead) + gutter.length);
  const text = visible(line.text);
  const parts = line.verbatim ? [text] : wrapWords(text, columns - hang.length);
  const first = paintedLead + (gutter.trim() ? paint(gutter, "dim") : gutter);
  return parts.map((part, index) => ((index === 0 ? first : hang) + paint(defuse(part), line.tone)).trimEnd());
}
