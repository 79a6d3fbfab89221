import type { CompareRules } from "../model/rules.ts";
import { type DomContent, fill, h } from "./dom.ts";
import { focusWithin } from "./focus.ts";
import { count } from "./format.ts";
import { wideRow } from "./grid.ts";
import { go, hrefOf, type View } from "./view.ts";

/** Messages put names between backticks. */
export function withCodeMarked(text: string): DomContent {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? h("code", {}, part) : part));
}

export function link(change: Partial<View>, key: string, ...children: DomContent[]): HTMLElement {
  const onclick = (event: Event): void => {
    const { ctrlKey, metaKey, shiftKey } = event as MouseEvent;
    if (ctrlKey || metaKey || shiftKey) return;
    event.preventDefault();
    go(change);
  };
  return h("a", { href: hrefOf(change), "data-key": key, onclick }, children);
}

export function panel(title: DomContent, ...children: DomContent[]): HTMLElement {
  return h("section", { class: "panel" }, h("h2", {}, title), children);
}

/** A grid with panels beside it, where there are any. */
export function withAside(main: DomContent, ...panels: DomContent[]): HTMLElement {
  const aside = h("aside", { "aria-label": "Findings" }, panels);
  return h("div", { class: "matrix" }, main, aside.childElementCount > 0 && aside);
}

/** A panel's title with the number of things in it. */
export function counted(title: string, size: number): DomContent {
  return [`${title} `, h("span", { class: "count" }, count(size))];
}

export function note(...children: DomContent[]): HTMLElement {
  return h("p", { class: "note" }, children);
}

export function block(text: string): HTMLElement {
  return h("pre", {}, text.replaceAll("\r\n", "\n"));
}

export function copyable(text: string, what: string): HTMLElement {
  const shown = block(text);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(shown);
      button.textContent = "Selected";
    }
  };
  const button = h("button", { class: "button", "aria-label": `Copy ${what}`, onclick: copy }, "Copy");
  return h("div", { class: "copyable" }, shown, button);
}

/** JSON is YAML, so each line can be pasted into a spec. */
export function ruleBlock(rule: CompareRules): HTMLElement {
  const lines = Object.entries(rule).map(([key, value]) => `\n  ${key}: ${JSON.stringify(value)}`);
  return h(
    "details",
    {},
    h("summary", {}, "A rule would settle it"),
    copyable(`compare:${lines.join("")}`, "the rule"),
  );
}

export function facts(pairs: [string, DomContent][]): HTMLElement {
  return h(
    "dl",
    { class: "facts" },
    pairs.map(([name, value]) => Boolean(value) && [h("dt", {}, name), h("dd", {}, value)]),
  );
}

/** Draws the first `size` items into `parent`, and the rest as the reader asks for them. */
export function paged<Parent extends HTMLElement, T>(
  parent: Parent,
  items: readonly T[],
  size: number,
  draw: (item: T) => DomContent,
): Parent {
  const drawFrom = (start: number, end: number): void => {
    fill(parent, items.slice(start, end).map(draw));
    if (end >= items.length) return;
    const onclick = (): void => {
      const last = more.previousElementSibling;
      more.remove();
      drawFrom(end, end + Math.max(size, 50));
      focusWithin(last?.nextElementSibling);
    };
    const button = h("button", { class: "more", onclick }, `Show more (${count(items.length - end)} left)`);
    const more = parent.tagName === "TBODY" ? wideRow(button) : h("li", {}, button);
    parent.append(more);
  };
  drawFrom(0, size);
  return parent;
}
