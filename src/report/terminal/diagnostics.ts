import { clip, clipStart } from "../../base/text/clip.ts";
import { type Diagnostic, formatPlace } from "../../model/diagnostic.ts";
import type { Redacted } from "../../model/redacted.ts";
import { defuse, visible } from "../visible.ts";
import { type Paint, painter } from "./style.ts";
import { widthOf } from "./wrap.ts";

const AROUND_CARET = 70;

export function renderDiagnostics(diagnostics: Redacted<Diagnostic[]>, { color }: { color: boolean }): string {
  const paint = painter(color);
  return diagnostics.map((diagnostic) => `${describe(diagnostic, paint).join("\n")}\n`).join("\n");
}

function describe({ message, fix, place, sourceLine }: Diagnostic, paint: Paint): string[] {
  const labelled = (label: string, text: string): string[] =>
    text.split(/\r?\n/).map((line, index) => `${index === 0 ? label : "   "} ${defuse(visible(line))}`);
  const lines = labelled(paint("error:", "bad"), message);
  if (place) lines.push(`  ${paint("-->", "dim")} ${defuse(visible(formatPlace(place)))}`);
  if (place && sourceLine !== undefined) {
    // A minified file is one long line, so only the part around the caret is shown.
    const before = visible(clipStart(sourceLine.slice(0, place.column - 1), AROUND_CARET));
    const after = visible(clip(sourceLine.slice(place.column - 1).replace(/\r$/, ""), AROUND_CARET));
    const number = `  ${place.line}`;
    lines.push(
      `${paint(`${number} |`, "dim")} ${defuse(before + after)}`,
      `${paint(`${" ".repeat(number.length)} |`, "dim")} ${" ".repeat(widthOf(defuse(before)))}${paint("^", "bad")}`,
    );
  }
  return fix ? [...lines, ...labelled(`  ${paint("fix:", "strong")}`, fix)] : lines;
}
