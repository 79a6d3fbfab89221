import type { Overview } from "../../report/dashboard/data.ts";
import type { Shown } from "../../report/shown.ts";
import { diffBlock, sideList } from "../case/differences.ts";
import { type DomContent, h } from "../dom.ts";
import { hasMatchingCase } from "../filter.ts";
import { count } from "../format.ts";
import { chip, DIFFERS, KNOWN } from "../looks.ts";
import { overview } from "../store.ts";
import { NO_FILTER, view } from "../view.ts";
import { counted, link, note, paged, panel, ruleBlock, withCodeMarked } from "../widgets.ts";

// A long value is cut after two lines, and where it parts from the others must be in them.
const LONGEST_SHARED = 40;
const MOST_DIFF_LINES = 10;

export function causesPanel(atFirst: number): DomContent {
  const causes = [...overview.causes.entries()].filter(hasMatchingCase());
  if (causes.length === 0) return undefined;
  const size = Math.max(atFirst, Number(view.cause) || 0);
  return panel(
    counted("Causes", causes.length),
    paged(h("ol", { class: "list causes" }), causes, size, ([index, cause]) => causeItem(cause, String(index + 1))),
  );
}

function evidence({ sides, diff, hint }: Shown): DomContent {
  const [before = "", after = ""] = sides.map(({ implementations }) => implementations.join(", "));
  const isShort = diff !== undefined && diff.split("\n").length <= MOST_DIFF_LINES && sides.length === 2;
  return [
    isShort ? diffBlock(diff, [before, after]) : sideList(sides, LONGEST_SHARED),
    hint && note(withCodeMarked(hint)),
  ];
}

function causeItem(cause: Overview["causes"][number], number: string): HTMLElement {
  const look = cause.known ? KNOWN : DIFFERS;
  const size = count(cause.cases.length, "case");
  const example = {
    case: cause.example.case,
    column: cause.against.find((id) => id !== cause.shown?.sides[0]?.implementations[0]) ?? "",
  };
  return h(
    "li",
    { "aria-current": view.cause === number || undefined },
    h("p", { class: "summary title", title: cause.summary }, withCodeMarked(cause.summary)),
    cause.shown && evidence(cause.shown),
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
