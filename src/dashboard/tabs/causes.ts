import type { Overview } from "../../report/dashboard/data.ts";
import { shownDifference } from "../../report/shown.ts";
import { sideList } from "../case/differences.ts";
import { type DomContent, h } from "../dom.ts";
import { count } from "../format.ts";
import { chip, DIFFERS, KNOWN } from "../looks.ts";
import { cases, evidenceOf, overview } from "../store.ts";
import { NO_FILTER, view } from "../view.ts";
import { counted, link, paged, panel, prose, ruleBlock } from "../widgets.ts";

// A long value is cut after two lines, and where it parts from the others must be in them.
const LONGEST_SHARED = 40;

export function causesPanel(atFirst: number): DomContent {
  const { causes } = overview;
  if (causes.length === 0) return undefined;
  const size = Math.max(atFirst, Number(view.cause) || 0);
  return panel(
    counted("Causes", causes.length),
    paged(h("ol", { class: "list causes" }), [...causes.entries()], size, ([index, cause]) =>
      causeItem(cause, String(index + 1)),
    ),
  );
}

function exampleSides(cause: Overview["causes"][number]): DomContent {
  const entry = cause.cases.map((line) => cases[line]).find((each) => each?.id === cause.example.case);
  const difference = entry && evidenceOf(entry).differences[cause.example.difference];
  return difference && sideList(shownDifference(cause, difference).sides, LONGEST_SHARED);
}

function causeItem(cause: Overview["causes"][number], number: string): HTMLElement {
  const look = cause.known ? KNOWN : DIFFERS;
  const size = count(cause.cases.length, "case");
  const example = { case: cause.example.case, column: cause.against[0] ?? "" };
  return h(
    "li",
    { "aria-current": view.cause === number || undefined },
    h("p", { class: "summary title", title: cause.summary }, prose(cause.summary)),
    exampleSides(cause),
    h(
      "p",
      { class: "actions" },
      link(
        { ...NO_FILTER, tab: "matrix", cause: number },
        `cause ${number}`,
        chip(look, cause.known ? `${size}, known` : size),
      ),
      link(example, `example ${number}`, cause.example.case),
    ),
    cause.rule && ruleBlock(cause.rule),
  );
}
