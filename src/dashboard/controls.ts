import { type DomContent, h } from "./dom.ts";
import { count } from "./format.ts";
import { go, type View, view } from "./view.ts";

const search = h("input", {
  type: "search",
  "aria-label": "Search",
  "aria-keyshortcuts": "/",
  placeholder: "Search  /",
  // Back undoes a search as a whole.
  oninput: () => go({ q: search.value, toggled: [] }, view.q ? "replace" : "push"),
});

const choices = h("div", { class: "choices" });

/** It outlives each redraw, so that typing keeps its caret and an input method its state. */
export const filterBar = h("search", { class: "filters" }, choices, search);

export function setFilterBar(controls: DomContent): void {
  filterBar.hidden = !controls;
  choices.replaceChildren(...h("div", {}, controls).children);
  if (search.value !== view.q) search.value = view.q;
}

export function focusSearch(): void {
  search.focus();
}

/** Each option is the value of `show`, its label and how many it would show. */
export function showButtons(options: [value: string, label: string, size: number][]): HTMLElement {
  const buttons = options.map(([value, label, size]) =>
    h(
      "button",
      {
        "aria-pressed": view.show === value,
        "data-key": `show ${value}`,
        onclick: () => go({ show: value, toggled: [] }),
      },
      label,
      " ",
      h("span", { class: "count" }, count(size)),
    ),
  );
  return h("div", { class: "segments", role: "group", "aria-label": "Show" }, buttons);
}

export function dropdown(key: keyof View & ("only" | "category"), label: string, values: string[]): HTMLElement {
  const options = view[key] && !values.includes(view[key]) ? [...values, view[key]] : values;
  const select = h(
    "select",
    { "aria-label": label, "data-key": key, onchange: () => go({ [key]: select.value, toggled: [] }) },
    h("option", { value: "" }, `${label}…`),
    options.map((value) => h("option", { value, selected: value === view[key] }, value)),
  );
  return h("label", { class: view[key] ? "dropdown chosen" : "dropdown" }, view[key] && `${label}: `, select);
}
