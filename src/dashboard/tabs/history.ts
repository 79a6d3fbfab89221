import { type History, type HistoryChange, Mark } from "../../report/dashboard/data.ts";
import { sideList } from "../case/differences.ts";
import { type DomContent, h } from "../dom.ts";
import { count, joined, moment } from "../format.ts";
import { grid } from "../grid.ts";
import { chip, type Look, MARKS, RUN_STATUSES } from "../looks.ts";
import { overview } from "../store.ts";
import { NO_FILTER, type View } from "../view.ts";
import { counted, link, note, paged, panel, withCodeMarked } from "../widgets.ts";

export function historyTab(): DomContent {
  const { history } = overview;
  if (!history) return undefined;
  return [
    h(
      "div",
      { class: "pair" },
      changes("Broke", history.broke, MARKS[Mark.failed]),
      changes("Mended", history.mended, MARKS[Mark.passed]),
    ),
    note("Each result is held against the last earlier run that had it."),
    panel("Parity by run", trendTable(history)),
  ];
}

function changes(title: string, list: HistoryChange[], look: Look): HTMLElement {
  const item = ({ kind, id, implementations, added, was }: HistoryChange): HTMLElement => {
    const targets: Record<HistoryChange["kind"], Partial<View>> = {
      case: { case: id, column: implementations[0] ?? "" },
      surface: { ...NO_FILTER, tab: "surface", q: id },
      check: { ...NO_FILTER, tab: "checks", q: id },
    };
    const heading = h(
      "p",
      { class: "actions" },
      link(targets[kind], `${title} ${kind} ${id}`, id),
      h("small", {}, joined([kind !== "case" && kind, added && "new in this run"])),
      implementations.map((column) => chip(look, column)),
    );
    return h(
      "li",
      {},
      heading,
      was &&
        h("div", { class: "finding" }, note("Before: ", withCodeMarked(was.message)), was.sides && sideList(was.sides)),
    );
  };
  return panel(
    counted(`${title} since the run before`, list.length),
    list.length > 0 ? paged(h("ul", { class: "list" }), list, 15, item) : note("Nothing."),
  );
}

function trendTable({ trend }: History): HTMLElement {
  const body = paged(h("tbody"), trend.toReversed(), 50, ({ startedAt, status, summary, partial, percents }) =>
    h(
      "tr",
      {},
      h(
        "th",
        { scope: "row" },
        chip(RUN_STATUSES[status]),
        ` ${moment(startedAt)} `,
        h(
          "small",
          {},
          joined([partial && "partial run", count(summary.cases, "case"), `${count(summary.diverge)} diverging`]),
        ),
      ),
      percents.map((percent) => h("td", { class: "figure" }, percent === null ? "–" : `${percent}%`)),
    ),
  );
  return grid("Parity by run and implementation", "Run", body);
}
