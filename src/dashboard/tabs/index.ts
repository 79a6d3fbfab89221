import { type DomContent, h } from "../dom.ts";
import { focusKey } from "../focus.ts";
import { count } from "../format.ts";
import { cases, overview, run } from "../store.ts";
import { go, NO_FILTER, view } from "../view.ts";
import { checksFilters, checksTab } from "./checks.ts";
import { coverageTab } from "./coverage.ts";
import { explorationTab } from "./exploration.ts";
import { historyTab } from "./history.ts";
import { matrixFilters, matrixTab } from "./matrix.ts";
import { runTab } from "./run.ts";
import { surfaceFilters, surfaceTab } from "./surface.ts";
import { timingTab } from "./timing.ts";

export interface Tab {
  id: string;
  label: string;
  draw(): DomContent;
  filters?(): DomContent;
  /** How many things in it need a look. */
  alerts?: number;
}

const RUN: Tab = {
  id: "run",
  label: "Run",
  draw: runTab,
  alerts: run.implementations.reduce(
    (sum, { status, warnings }) => sum + warnings.length + Number(status === "error"),
    run.stale.length,
  ),
};

// Only those with content.
const TABS: Tab[] = [
  run.exploration && { id: "exploration", label: "Exploration", draw: explorationTab },
  cases.length > 0 && { id: "matrix", label: "Matrix", draw: matrixTab, filters: matrixFilters },
  run.surface.length > 0 && {
    id: "surface",
    label: "Lists",
    draw: surfaceTab,
    filters: surfaceFilters,
    alerts: run.surface.filter(({ parity, known }) => parity === "diverge" && !known).length,
  },
  run.checks.length > 0 && {
    id: "checks",
    label: "Protocol checks",
    draw: checksTab,
    filters: checksFilters,
    alerts: new Set(run.checks.filter(({ status, known }) => status === "fail" && !known).map(({ id }) => id)).size,
  },
  run.implementations.some(({ coverage }) => coverage) && { id: "coverage", label: "Coverage", draw: coverageTab },
  run.implementations.some(({ startupMs }, column) => startupMs !== undefined || overview.timing.all[column]) && {
    id: "timing",
    label: "Timing",
    draw: timingTab,
  },
  overview.history && { id: "history", label: "History", draw: historyTab, alerts: overview.history.broke.length },
  RUN,
].filter((tab) => typeof tab === "object");

export function currentTab(): Tab {
  const nothingStarted = run.implementations.every(({ status }) => status === "error" || status === "skipped");
  const wanted = [view.tab, nothingStarted && "run", "exploration", "matrix", "checks", "surface"];
  return wanted.map((id) => TABS.find((tab) => tab.id === id)).find(Boolean) ?? RUN;
}

export function tabList(): HTMLElement {
  const current = currentTab();
  const choose = (tab: Tab): void => {
    if (tab !== current) go({ ...NO_FILTER, tab: tab.id, check: "", column: "" });
    focusKey(`tab ${tab.id}`);
  };
  const onkeydown = (event: Event): void => {
    const at = TABS.indexOf(current);
    const moves: Record<string, number> = { ArrowLeft: at - 1, ArrowRight: (at + 1) % TABS.length, Home: 0, End: -1 };
    const { key, altKey } = event as KeyboardEvent;
    const to = altKey ? undefined : moves[key];
    if (to === undefined) return;
    event.preventDefault();
    choose(TABS.at(to) ?? current);
  };
  const buttons = TABS.map((tab) =>
    h(
      "button",
      {
        role: "tab",
        id: `tab-${tab.id}`,
        "aria-selected": tab === current,
        "aria-controls": "content",
        tabindex: tab === current ? 0 : -1,
        "data-key": `tab ${tab.id}`,
        onclick: () => choose(tab),
      },
      tab.label,
      tab.alerts ? [" ", h("span", { class: "count differs", title: "Need a look" }, count(tab.alerts))] : undefined,
    ),
  );
  return h("div", { class: "tabs", role: "tablist", onkeydown }, buttons);
}
