import type { PackedFinding, PackedSection } from "../../report/dashboard/data.ts";
import { type DomContent, h } from "../dom.ts";
import { count } from "../format.ts";
import { LEVELS } from "../looks.ts";
import { overview } from "../store.ts";
import { counted, link, note, paged, panel, withCodeMarked } from "../widgets.ts";

/** The sections of the terminal's report that pass a test, each as a panel. */
export function sectionPanels(isWanted: (section: PackedSection) => boolean, atFirst = 10): DomContent[] {
  return overview.sections
    .filter(isWanted)
    .map(({ title, findings, more }) =>
      panel(
        counted(title, findings.length + more),
        paged(h("ul", { class: "list findings" }), findings, atFirst, findingItem),
        more > 0 && note(`${count(more)} more are in results.json.`),
      ),
    );
}

/** Whether a section has no cases, listed items or checks, which other panels show. */
export function isAdvice({ findings }: PackedSection): boolean {
  return findings.every(({ kind }) => kind === undefined || kind === "noise" || kind === "stale" || kind === "gap");
}

function findingItem({ title, level, lines, example, implementations }: PackedFinding): HTMLElement {
  const { tone, sign, word } = LEVELS[level];
  const heading = [
    h("span", { class: `sign ${tone}`, role: "img", "aria-label": word }, sign),
    h("span", { class: "title" }, withCodeMarked(title)),
  ];
  if (lines.length === 0) return h("li", {}, h("p", {}, heading));
  const details = lines.map(({ label = "", text, verbatim }) => [
    h("dt", {}, label),
    h("dd", { class: verbatim && "value" }, verbatim ? text : withCodeMarked(text)),
  ]);
  return h(
    "li",
    {},
    h(
      "details",
      {},
      h("summary", {}, heading),
      h("dl", { class: "facts" }, details),
      example !== undefined &&
        link({ case: example, column: implementations?.[0] ?? "" }, `open ${title}`, "Open the case"),
    ),
  );
}
