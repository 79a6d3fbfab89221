import { h } from "../dom.ts";
import { focusWithin } from "../focus.ts";
import { count } from "../format.ts";
import type { JsonLine } from "./json-lines.ts";

const NEVER_FOLDED = 30;
const CONTEXT = 4;
const LINES_PER_UNFOLD = 2000;

/** Lines of code. In a long listing, those far from the start of a difference are folded. */
export function listing(lines: JsonLine[]): HTMLElement {
  const shown = new Set<number>();
  const show = (from: number, to: number): void => {
    for (let at = from; at <= to; at++) shown.add(at);
  };
  lines.forEach(({ state }, at) => {
    if (state === "differs" && lines[at - 1]?.state !== "differs") show(at - CONTEXT, at + 3 * CONTEXT);
  });
  show(0, shown.size === 0 || lines.length <= NEVER_FOLDED ? NEVER_FOLDED : CONTEXT);
  const element = h("pre", { class: "lines" });
  for (let at = 0; at < lines.length; ) {
    let end = at;
    while (end < lines.length && !shown.has(end)) end++;
    const hidden = lines.slice(at, end);
    const next = lines[end];
    element.append(...(hidden.length > CONTEXT ? [fold(hidden)] : hidden.map(draw)), ...(next ? [draw(next)] : []));
    at = end + 1;
  }
  return element;
}

function fold(lines: JsonLine[]): HTMLElement {
  const onclick = (): void => {
    const rest = lines.slice(LINES_PER_UNFOLD);
    const shown = lines.slice(0, LINES_PER_UNFOLD).map(draw);
    button.replaceWith(...shown, ...(rest.length > 0 ? [fold(rest)] : []));
    focusWithin(shown[0]);
  };
  const marked = lines.filter(({ state }) => state === "differs").length;
  const label = `Show ${count(lines.length, "line")}${marked > 0 ? `, ${count(marked)} marked` : ""}`;
  const button = h("button", { class: "more", onclick }, label);
  return button;
}

function draw({ depth, text, state, remark }: JsonLine): HTMLElement {
  const line = h(
    "div",
    { class: state && `line-${state}` },
    state === "differs" ? h("mark", {}, text) : text,
    remark && h("i", {}, ` ${remark}`),
  );
  line.style.setProperty("--depth", String(depth));
  return line;
}
