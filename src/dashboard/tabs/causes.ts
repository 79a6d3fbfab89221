import type { Overview } from "../../report/dashboard/data.ts";
import { sideList } from "../case/differences.ts";
import { type Child, h } from "../dom.ts";
import { count } from "../format.ts";
import { chip, DIFFERS, KNOWN } from "../looks.ts";
import { cases, evidenceOf, overview } from "../store.ts";
import { NO_FILTER, view } from "../view.ts";
import { link, paged, panel, prose, ruleBlock } from "../widgets.ts";

// A long value is cut after two lines, and where it parts from the others must be in them.
const LEAD = 20;

export function causesPanel(atFirst: number): Child {
  const { causes } = overview;
  if (causes.length === 0) return undefined;
  const size = Math.max(atFirst, Number(view.cause) || 0);
  return panel(
    ["Causes ", h("span", { class: "count" }, count(causes.length))],
    paged(h("ol", { class: "list causes" }), [...causes.entries()], size, ([index, cause]) =>
      causeItem(cause, String(index + 1)),
    ),
  );
}

function exampleSides({ kind, cases: lines, example }: Overview["causes"][number]): Child {
  // The summary of an outcome names its sides already.
  if (kind === "outcome") return undefined;
  const entry = lines.map((line) => cases[line]).find((each) => each?.id === example.case);
  const difference = entry && evidenceOf(entry).differences[example.difference];
  return difference && sideList(difference, LEAD);
}

function causeItem(cause: Overview["causes"][number], number: string): HTMLElement {
  const look = cause.known ? KNOWN : DIFFERS;
  const size = count(cause.cases.length, "case");
  const example = { case: cause.example.case, column: cause.against[0] ?? "" };
  return h(
    "li",
    { "aria-current": view.cause === number || undefined },
    h("p", { class: "summary", title: cause.summary }, prose(cause.summary)),
    exampleSides(cause),
    h(
      "p",
      { class: "actions" },
      link({ ...NO_FILTER, cause: number }, `cause ${number}`, chip(look, cause.known ? `${size}, known` : size)),
      link(example, `example ${number}`, cause.example.case),
    ),
    cause.rule && ruleBlock(cause.rule),
  );
}
