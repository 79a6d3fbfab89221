import type { Difference } from "../../model/result.ts";
import { type Child, h } from "../dom.ts";
import { joined } from "../format.ts";
import { chip, DIFFERS, KNOWN, type Look } from "../looks.ts";
import { note, paged, prose, ruleBlock } from "../widgets.ts";

export const MINOR: Look = { tone: "quiet", sign: "~", word: "minor" };

export function differenceList(differences: Difference[], severalSteps = false): HTMLElement {
  return paged(h("ul", { class: "differences" }), differences, 5, (difference) => {
    const { step, path, kind, severity, known, message, hint, diff, rule } = difference;
    const look = known ? KNOWN : severity === "minor" ? MINOR : DIFFERS;
    return h(
      "li",
      { class: "finding" },
      h(
        "p",
        { class: "actions" },
        chip(look, joined([look !== DIFFERS && look.word, kind])),
        h("span", {}, prose(message)),
        path !== "$" && h("code", { class: "path" }, path),
        severalSteps && step !== undefined && h("small", {}, `step ${step}`),
      ),
      sideList(difference),
      hint && note(prose(hint)),
      diff && diffBlock(diff),
      rule && ruleBlock(rule),
    );
  });
}

/** Who answered what. `lead` is how many characters to keep of the start that all the values share. */
export function sideList({ sides }: Difference, lead = Number.POSITIVE_INFINITY): HTMLElement {
  const values = sides.map(({ value }) => value);
  return h(
    "dl",
    { class: "facts" },
    sides.map(({ implementations, value }) => [
      h("dt", {}, implementations.join(", ")),
      h("dd", { class: "value" }, withUnsharedMarked(value, values, lead)),
    ]),
  );
}

/** Marks what lies between the start and the end that all the values share. */
function withUnsharedMarked(value: string, all: string[], lead: number): Child {
  const own = [...value];
  const others = all.map((each) => [...each]);
  const shortest = Math.min(...others.map(({ length }) => length));
  let start = 0;
  let end = 0;
  while (start < shortest && others.every((other) => other[start] === own[start])) start++;
  while (start + end < shortest && others.every((other) => other.at(-1 - end) === own.at(-1 - end))) end++;
  if (start + end <= 2) return value;
  const part = (from: number, to?: number): string => own.slice(from, to).join("");
  const shared = start > lead ? `…${part(start - lead, start)}` : part(0, start);
  return [shared, start + end < own.length && h("mark", {}, part(start, own.length - end)), part(own.length - end)];
}

export function diffBlock(diff: string): HTMLElement {
  const classes: Record<string, string> = { "-": "removed", "+": "added", "@": "note" };
  return h(
    "pre",
    { class: "lines" },
    diff.split("\n").map((line) => h("div", { class: classes[line.charAt(0)] }, line)),
  );
}
