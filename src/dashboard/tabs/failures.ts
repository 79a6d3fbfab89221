import { Mark, type PackedFinding } from "../../report/dashboard/data.ts";
import { type DomContent, h } from "../dom.ts";
import { hasMatchingCase } from "../filter.ts";
import { count } from "../format.ts";
import { chip, MARKS } from "../looks.ts";
import { cases, columns, findingsOf, markAt } from "../store.ts";
import { NO_FILTER, view } from "../view.ts";
import { counted, link, paged, panel, withCodeMarked } from "../widgets.ts";

/** A crash, or an expectation that every implementation misses, is no divergence and so has no cause. */
export function failuresPanel(atFirst: number): DomContent {
  const failures = [...findingsOf("failure").entries()].filter(hasMatchingCase());
  if (failures.length === 0) return undefined;
  const size = Math.max(atFirst, Number(view.failure) || 0);
  return panel(
    counted("Failures", failures.length),
    paged(h("ol", { class: "list causes" }), failures, size, ([index, failure]) =>
      failureItem(failure, String(index + 1)),
    ),
  );
}

function failureItem(failure: PackedFinding, number: string): HTMLElement {
  const { title, why = "", implementations: [column = ""] = [], cases: lines = [], example = "" } = failure;
  const first = cases[lines[0] ?? -1];
  const isError = first && markAt(first, columns.indexOf(column)) === Mark.error;
  const size = chip(MARKS[isError ? Mark.error : Mark.failed], count(lines.length, "case"));
  return h(
    "li",
    { "aria-current": view.failure === number || undefined },
    h("p", { class: "summary title" }, title),
    h("small", { class: "summary" }, withCodeMarked(why)),
    h(
      "p",
      { class: "actions" },
      link({ ...NO_FILTER, tab: "matrix", failure: number }, `failure ${number}`, size),
      link({ case: example, column }, `failed case ${number}`, example),
    ),
  );
}
