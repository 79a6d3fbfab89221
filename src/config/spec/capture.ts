import { attempt } from "../../base/attempt.ts";
import { patternOf } from "../../base/text/pattern.ts";
import type { Capture } from "../../model/case.ts";
import type { StepInput } from "../input.ts";
import type { Document, Holder } from "../read/document.ts";
import { checkPlaceholders, type PlaceholderNames, withoutUndefined, withStandIns } from "../values.ts";
import { checkPatternAt, checkResultPath } from "./expectation.ts";

export function capturesOf(
  document: Document,
  written: NonNullable<StepInput["capture"]>,
  names: PlaceholderNames,
): Capture[] {
  return Object.entries(written).map(([name, capture]) => {
    checkName(document, written, name);
    checkPlaceholders(document, written, name, names);
    if (typeof capture === "string") {
      checkResultPath(document, written, name);
      return { name, path: capture, opaque: false };
    }
    const { path, pattern, type, opaque = false } = capture;
    checkResultPath(document, capture, "path");
    checkPatternAt(document, capture, "pattern");
    if (pattern !== undefined && lacksGroup(withStandIns(pattern))) {
      document.report(capture, "pattern", "This pattern has no group.", "Put ( ) around the part to capture.");
    }
    return withoutUndefined({ name, path, pattern, type, opaque });
  });
}

function lacksGroup(pattern: string): boolean {
  // That it is no pattern has been reported.
  return attempt(() => patternOf(pattern).hasGroup) === false;
}

/** Of a capture, or of a column of `each`. */
export function checkName(document: Document, holder: Holder, name: string): void {
  if (name !== "sandbox" && /^[\p{L}_][\p{L}\p{N}_-]*$/u.test(name)) return;
  const fix = 'Use letters, digits, _ and -, and any name but "sandbox".';
  document.report(holder, name, `"${name}" cannot name a placeholder.`, fix, "key");
}
