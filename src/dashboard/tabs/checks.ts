import { groupBy } from "../../base/lists.ts";
import type { CheckResult } from "../../model/result.ts";
import { excuseList } from "../case/cells.ts";
import { showButtons } from "../controls.ts";
import { type DomContent, h } from "../dom.ts";
import { searcher } from "../filter.ts";
import { joined } from "../format.ts";
import { grid, gridCell, wideRow } from "../grid.ts";
import { checkLook, chip, type Look, SKIPPED, WARNING } from "../looks.ts";
import { columns, excusesOf, run } from "../store.ts";
import { go, view } from "../view.ts";
import { block, note, paged, withCodeMarked } from "../widgets.ts";

type CheckRow = [CheckResult, ...CheckResult[]];

const SHOWN: [string, string, (check: CheckResult) => boolean][] = [
  ["", "All", () => true],
  ["failing", "Failing", (check) => check.status === "fail" && (check.level === "must" || run.strict)],
  ["warnings", "Warnings", (check) => check.status === "fail" && check.level === "should" && !run.strict],
  ["known", "Known", (check) => check.known === true],
  ["inconclusive", "Inconclusive", (check) => check.status === "inconclusive"],
];

const ARROWS = { sent: "→", received: "←", note: "·" };

function checkRows(): CheckRow[] {
  return groupBy(run.checks, ({ id }) => id);
}

export function checksFilters(): DomContent {
  const rows = checkRows();
  return showButtons(SHOWN.map(([value, label, test]) => [value, label, rows.filter((row) => row.some(test)).length]));
}

export function checksTab(): DomContent {
  const shown = SHOWN.find(([value]) => value === view.show)?.[2] ?? (() => true);
  const found = searcher();
  const rows = checkRows()
    .filter((row) => row.some(shown) && found(`${row[0].id} ${row[0].title ?? ""}`))
    .sort((a, b) => urgencyOf(b) - urgencyOf(a));
  const hint = h("p", { class: "status note" }, "Choose a result to see the messages that were sent and received.");
  const content = grid("Protocol checks by implementation", "Check", paged(h("tbody"), rows, 400, drawRow));
  return h("section", { class: "panel" }, rows.length > 0 ? [hint, content] : note("Nothing matches the filters."));
}

function urgencyOf(row: CheckRow): number {
  return Math.max(
    ...row.map(({ status, known, level }) => (status !== "fail" ? 0 : known ? 1 : level === "must" ? 3 : 2)),
  );
}

function lookOf(check: CheckResult): Look {
  const look = checkLook(check, run.strict);
  return look === WARNING ? { ...look, word: "fail (should)" } : look;
}

function drawRow(row: CheckRow): DomContent {
  const [{ id, title, level, suite }] = row;
  const cells = columns.map((column) => {
    // A suite may report one id several times; the cell shows a failure before anything else.
    const own = row.filter((check) => check.implementation === column);
    const check = own.find(({ status }) => status === "fail") ?? own[0];
    if (!check) return gridCell({ look: SKIPPED, text: "not run", label: `${id} on ${column}: not run` });
    const isOpen = view.check === id && view.column === column;
    return gridCell({
      look: lookOf(check),
      label: `${id} on ${column}: ${lookOf(check).word}`,
      key: `check ${id} ${column}`,
      expanded: isOpen,
      open: () => go(isOpen ? { check: "", column: "" } : { check: id, column }, "replace"),
    });
  });
  const isOpened = (check: CheckResult): boolean =>
    view.check === id && (view.column ? check.implementation === view.column : check.status === "fail");
  const shown = row.filter((check) => isOpened(check) || (check.status === "fail" && !check.known));
  // Frames are each implementation's own, but one message is shown once.
  const alike: CheckRow[] = groupBy(shown, (check) =>
    isOpened(check) ? `${row.indexOf(check)}` : `: ${check.message}`,
  );
  const about = h("small", {}, withCodeMarked(joined([level.toUpperCase(), title, suite])));
  return [
    h("tr", { class: "check" }, h("th", { scope: "row" }, h("span", { class: "name" }, id), about), cells),
    shown.length > 0 && wideRow(alike.map((same) => checkDetail(same, isOpened(same[0])))),
  ];
}

function checkDetail(same: CheckRow, withEvidence: boolean): HTMLElement {
  const [check] = same;
  const frames = check.evidence?.map(({ direction, text }) => `${ARROWS[direction]} ${text}`) ?? [];
  const source =
    /^https?:\/\//.test(check.url ?? "") && h("a", { href: check.url, rel: "noreferrer" }, "Specification");
  return h(
    "div",
    { class: "finding" },
    h(
      "p",
      {},
      chip(lookOf(check), same.map(({ implementation }) => implementation).join(", ")),
      " ",
      withCodeMarked(check.message ?? lookOf(check).word),
      withEvidence && [" ", h("small", {}, check.profile), " ", source],
    ),
    withEvidence && frames.length > 0 && block(frames.join("\n")),
    excuseList(same.flatMap(({ baseline }) => excusesOf(baseline))),
  );
}
