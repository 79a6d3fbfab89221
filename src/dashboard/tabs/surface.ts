import type { SurfaceResult } from "../../model/result.ts";
import { lackersOf, leaderOf } from "../../model/standing.ts";
import { Mark } from "../../report/dashboard/data.ts";
import { differenceMark } from "../../report/dashboard/marks.ts";
import { excuseList } from "../case/cells.ts";
import { differenceList } from "../case/differences.ts";
import { showButtons } from "../controls.ts";
import { type DomContent, h } from "../dom.ts";
import { isFiltered, searcher } from "../filter.ts";
import { count, joined } from "../format.ts";
import { grid, gridCell, rowHead, wideRow } from "../grid.ts";
import { type Look, MARKS, MINOR_LOOK, TOOL_STATES } from "../looks.ts";
import { columns, excusesOf, run } from "../store.ts";
import { view } from "../view.ts";
import { note, paged, withAside } from "../widgets.ts";
import { sectionPanels } from "./findings.ts";

const NOT_LISTED: Look = { ...TOOL_STATES.untested, word: "not listed" };

const SHOWN: [string, string, (item: SurfaceResult) => boolean][] = [
  ["", "All", () => true],
  ["diverging", "Diverging", (item) => item.parity === "diverge"],
  ["missing", "Missing", (item) => lackersOf(item).length > 0],
  ["minor", "Minor", (item) => item.differences.some(({ severity }) => severity === "minor")],
  ["known", "Known", (item) => item.differences.some(({ known }) => known)],
];

export function surfaceFilters(): DomContent {
  return showButtons(SHOWN.map(([value, label, test]) => [value, label, run.surface.filter(test).length]));
}

export function surfaceTab(): DomContent {
  const shown = SHOWN.find(([value]) => value === view.show)?.[2] ?? (() => true);
  const found = searcher();
  const urgency = (item: SurfaceResult): number =>
    item.parity === "diverge" ? (item.known ? 2 : 3) : Math.min(1, item.differences.length);
  const items = run.surface
    .filter((item) => shown(item) && found(`${item.kind}/${item.name}`))
    .sort((a, b) => urgency(b) - urgency(a));
  const content = grid("Listed items by implementation", "Listed", paged(h("tbody"), items, 200, surfaceRows));
  const table = h("section", { class: "panel" }, items.length > 0 ? content : note("Nothing matches the filters."));
  return withAside(table, !isFiltered() && sectionPanels(({ findings }) => findings[0]?.kind === "surface"));
}

function surfaceRows(item: SurfaceResult): DomContent {
  const key = `${item.kind}/${item.name}`;
  const open = (item.parity === "diverge" && !item.known) !== view.toggled.includes(key);
  const size = item.differences.length;
  const about = joined([item.kind !== item.name && item.kind, size > 0 && count(size, "difference")]);
  const cells = columns.map((id) => {
    const look = lookOf(item, id);
    return gridCell({ look, label: `${key} on ${id}: ${look.word}` });
  });
  return [
    h("tr", { class: "tool" }, rowHead(key, item.name, about, size > 0 ? open : undefined), cells),
    open && size > 0 && wideRow(differenceList(item.differences), excuseList(excusesOf(item.baseline))),
  ];
}

function lookOf(item: SurfaceResult, id: string): Look {
  const lackers = lackersOf(item);
  if (lackers.includes(leaderOf(run))) {
    if (lackers.includes(id)) return NOT_LISTED;
    if (item.groups.flat().includes(id)) return { tone: item.known ? "known" : "differs", sign: "+", word: "added" };
  }
  if (lackers.includes(id)) return { ...TOOL_STATES.missing, tone: item.known ? "known" : "bad" };
  const others = item.differences.filter(({ path }) => lackers.length === 0 || path !== "$");
  const mark = differenceMark(others, id);
  if (mark !== Mark.passed) return MARKS[mark];
  if (others.some(({ against }) => against.includes(id))) return MINOR_LOOK;
  if (!item.groups.some((group) => group.includes(id))) return NOT_LISTED;
  const hasCompany = item.groups.flat().some((other) => other !== id && !lackers.includes(other));
  return hasCompany ? { ...TOOL_STATES.parity, word: "agrees" } : { tone: "quiet", sign: "•", word: "listed" };
}
