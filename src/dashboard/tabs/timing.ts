import type { Percentiles } from "../../report/dashboard/data.ts";
import { type DomContent, h } from "../dom.ts";
import { count, duration } from "../format.ts";
import { grid } from "../grid.ts";
import { overview, run } from "../store.ts";
import { note, paged } from "../widgets.ts";

export function timingTab(): DomContent {
  const { all, tools } = overview.timing;
  const once = (ms: number | undefined): Percentiles | null =>
    ms === undefined ? null : { p50: ms, p95: ms, count: 1 };
  const rows: [string, (Percentiles | null)[]][] = [
    ["Build", run.implementations.map(({ buildMs }) => once(buildMs))],
    ["Start-up", run.implementations.map(({ startupMs }) => once(startupMs))],
    ["All cases", all],
    ...run.tools.map(({ name }, index): [string, (Percentiles | null)[]] => [name, tools[index] ?? []]),
  ];
  const measured = rows.filter(([, figures]) => figures.some(Boolean));
  return h(
    "section",
    { class: "panel timing" },
    grid("Timing by implementation", "p50 / p95", paged(h("tbody"), measured, 200, timingRow)),
    note(
      "A case's time is the sum of its steps, without start-up; timeouts and crashes are left out. ",
      "Bars compare within a row: solid to p50, pale to p95.",
    ),
  );
}

function timingRow([name, figures]: [string, (Percentiles | null)[]]): HTMLElement {
  const slowest = Math.max(Number.MIN_VALUE, ...figures.map((each) => each?.p95 ?? 0));
  const cells = figures.map((each) => {
    if (!each) return h("td", { class: "note" }, "–");
    const bar = h("div", { class: "range", "aria-hidden": true });
    bar.style.setProperty("--p50", `${(100 * each.p50) / slowest}%`);
    bar.style.setProperty("--p95", `${(100 * each.p95) / slowest}%`);
    const tail = each.count > 1 && h("small", {}, ` / ${duration(each.p95)}`);
    return h("td", { title: count(each.count, "measurement") }, duration(each.p50), tail, bar);
  });
  return h("tr", {}, h("th", { scope: "row" }, h("span", { class: "name" }, name)), cells);
}
