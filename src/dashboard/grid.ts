import { type Child, h } from "./dom.ts";
import { type Look, signed } from "./looks.ts";
import { columns, run } from "./store.ts";
import { go, view } from "./view.ts";

/** A table with a column for each implementation. It is one stop for Tab, and the arrow keys move inside it. */
export function grid(label: string, corner: string, body: HTMLElement): HTMLElement {
  const heads = columns.map((id) =>
    h(
      "th",
      { scope: "col", title: id },
      id.split(/(?=@)/).map((part, at) => h(at === 0 ? "span" : "small", {}, part)),
      id === run.reference && h("small", {}, "reference"),
    ),
  );
  const table = h(
    "table",
    { class: "grid", "aria-label": label, onkeydown: move },
    h("thead", {}, h("tr", {}, h("th", { scope: "col" }, corner), heads)),
    body,
  );
  table.style.setProperty("--columns", String(columns.length));
  const makeStop = (stop: Element | null): void => {
    for (const each of table.querySelectorAll<HTMLElement>(CONTROLS)) each.tabIndex = each === stop ? 0 : -1;
  };
  makeStop(table.querySelector(CONTROLS));
  table.addEventListener("focusin", (event) => makeStop(event.target as Element));
  return h("div", { class: columns.length > 8 ? "scroll wide" : "scroll" }, table);
}

const CONTROLS = "button, a";

function move(event: Event): void {
  const { key, altKey, target } = event as KeyboardEvent;
  const cell = (target as Element).closest<HTMLTableCellElement>("td, th");
  const row = cell?.closest("tr");
  if (!cell || !row || altKey) return;
  const cells = [...row.cells];
  const rows = [...(row.parentElement as HTMLTableSectionElement).rows];
  const inColumn = (each: HTMLTableRowElement): Element | undefined => each.cells[cell.cellIndex] ?? each.cells[0];
  const ways: Record<string, () => (Element | undefined)[]> = {
    ArrowRight: () => cells.slice(cell.cellIndex + 1),
    ArrowLeft: () => cells.slice(0, cell.cellIndex).reverse(),
    ArrowDown: () => rows.slice(row.sectionRowIndex + 1).map(inColumn),
    ArrowUp: () => rows.slice(0, row.sectionRowIndex).reverse().map(inColumn),
    Home: () => cells,
    End: () => cells.toReversed(),
  };
  const way = ways[key]?.();
  if (!way) return;
  event.preventDefault();
  way
    .map((each) => each?.querySelector<HTMLElement>(CONTROLS))
    .find(Boolean)
    ?.focus();
}

export interface GridCell {
  look: Look;
  text?: Child;
  /** All that the cell means, for a tooltip and a screen reader. */
  label: string;
  key?: string;
  open?: () => void;
}

export function gridCell({ look, text, label, key, open }: GridCell): HTMLElement {
  const common = { class: `cell ${look.tone}`, title: label, "aria-label": label };
  const content = signed(look, text);
  if (!open) return h("td", {}, h("span", { ...common, role: "img" }, content));
  return h("td", {}, h("button", { ...common, "data-key": key, onclick: open }, content));
}

export function wideRow(...children: Child[]): HTMLElement {
  return h("tr", { class: "detail" }, h("td", { colspan: columns.length + 1 }, children));
}

/** The name of a row. Where `open` is given, it is a button that shows and hides the rows below. */
export function rowHead(key: string, name: string, about: Child, open?: boolean): HTMLElement {
  const toggled = view.toggled.includes(key) ? view.toggled.filter((each) => each !== key) : [...view.toggled, key];
  const button = { "aria-expanded": open, "data-key": key, onclick: () => go({ toggled }, "replace") };
  const words = [h("span", { class: "name" }, name), h("small", {}, about)];
  const head =
    open === undefined ? h("span", { class: "row-name" }, words) : h("button", { class: "row-name", ...button }, words);
  return h("th", { scope: "row" }, head);
}
