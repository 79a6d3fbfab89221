import { type DomContent, h } from "./dom.ts";
import { manageFocus } from "./focus.ts";
import { type Look, signed } from "./looks.ts";
import { columns, run } from "./store.ts";
import { go, view } from "./view.ts";

/** A table with a column for each implementation. It is one stop for Tab, and the arrow keys move inside it. */
export function grid(label: string, corner: string, body: HTMLTableSectionElement): HTMLElement {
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
    { class: "grid", "aria-label": label },
    h("thead", {}, h("tr", {}, h("th", { scope: "col" }, corner), heads)),
    body,
  );
  table.style.setProperty("--columns", String(columns.length));
  table.style.setProperty("--longest-name", String(Math.min(14, Math.max(...columns.flatMap(wordLengthsOf)))));
  manageFocus(body);
  return h("div", { class: columns.length > 8 ? "scroll wide" : "scroll" }, table);
}

/** In a box that can scroll sideways, a head sticks to the box and not to the window. This moves it along. */
export function keepHeadsInView(): void {
  for (const box of document.querySelectorAll<HTMLElement>(".scroll")) {
    const past = getComputedStyle(box).overflowX === "visible" ? 0 : Math.max(0, -box.getBoundingClientRect().top);
    box.querySelector("thead")?.style.setProperty("--scrolled-past", `${past}px`);
  }
}

function wordLengthsOf(id: string): number[] {
  return [...id.split(/[-@]/), ...(id === run.reference ? ["reference"] : [])].map(({ length }) => length);
}

export interface GridCell {
  look: Look;
  text?: DomContent;
  /** All that the cell means, for a tooltip and a screen reader. */
  label: string;
  key?: string;
  open?: () => void;
  /** For a cell that opens a row below its own. */
  expanded?: boolean;
}

export function gridCell({ look, text, label, key, open, expanded }: GridCell): HTMLElement {
  const common = { class: `cell ${look.tone}`, title: label, "aria-label": label };
  const content = signed(look, text);
  if (!open) return h("td", {}, h("span", { ...common, role: "img" }, content));
  return h("td", {}, h("button", { ...common, "data-key": key, "aria-expanded": expanded, onclick: open }, content));
}

export function wideRow(...children: DomContent[]): HTMLElement {
  return h("tr", { class: "detail" }, h("td", { colspan: columns.length + 1 }, children));
}

/** The name of a row. Where `open` is given, it is a button that shows and hides the rows below. */
export function rowHead(key: string, name: string, about: DomContent, open?: boolean): HTMLElement {
  const toggled = view.toggled.includes(key) ? view.toggled.filter((each) => each !== key) : [...view.toggled, key];
  const button = { "aria-expanded": open, "data-key": key, onclick: () => go({ toggled }, "replace") };
  const words = [breakableName(name), h("small", {}, about)];
  const head =
    open === undefined ? h("span", { class: "row-name" }, words) : h("button", { class: "row-name", ...button }, words);
  return h("th", { scope: "row" }, head);
}

/** A name that breaks after its punctuation before it breaks inside a word. */
export function breakableName(name: string): HTMLElement {
  return h(
    "span",
    { class: "name" },
    name.split(/(?<=[_/])/).map((part) => [part, h("wbr")]),
  );
}
