// One model of focus for every grid: it is one stop for Tab, and the arrow keys reach all that is in it.

const CONTROLS = "button, a, summary";

/** What can take the focus in a row. A row without a control takes it on its first cell, so that none is passed over. */
function stopsIn(row: HTMLTableRowElement): HTMLElement[] {
  const controls = [...row.querySelectorAll<HTMLElement>(CONTROLS)].filter(
    (control) => control.tagName === "SUMMARY" || !control.closest("details:not([open])"),
  );
  return controls.length > 0 ? controls : [...row.cells].slice(0, 1);
}

export function manageFocus(body: HTMLTableSectionElement): void {
  const makeStop = (stop: Element | undefined): void => {
    for (const each of body.querySelectorAll<HTMLElement>(`${CONTROLS}, [tabindex]`)) each.tabIndex = -1;
    if (stop instanceof HTMLElement) stop.tabIndex = 0;
  };
  makeStop(body.rows[0] && stopsIn(body.rows[0])[0]);
  body.addEventListener("focusin", ({ target }) => makeStop(target as Element));
  body.addEventListener("keydown", (event) => {
    const move = MOVES.get(event.key);
    const from = event.target as HTMLElement;
    const row = from.closest("tr");
    if (!move || !row || event.altKey) return;
    event.preventDefault();
    focusOn(move(stopsIn(row), from, row));
  });
}

type Move = (stops: HTMLElement[], from: HTMLElement, row: HTMLTableRowElement) => HTMLElement | undefined;

const MOVES = new Map<string, Move>([
  ["ArrowRight", (stops, from) => stops[stops.indexOf(from) + 1]],
  ["ArrowLeft", (stops, from) => stops[stops.indexOf(from) - 1]],
  ["Home", (stops) => stops[0]],
  ["End", (stops) => stops.at(-1)],
  ["ArrowDown", (stops, from, row) => upOrDown(1, stops, from, row)],
  ["ArrowUp", (stops, from, row) => upOrDown(-1, stops, from, row)],
]);

/** The controls of a row that spans the grid stand one below another. Elsewhere the focus keeps its column. */
function upOrDown(
  by: 1 | -1,
  stops: HTMLElement[],
  from: HTMLElement,
  row: HTMLTableRowElement,
): HTMLElement | undefined {
  const within = row.cells.length === 1 ? stops[stops.indexOf(from) + by] : undefined;
  const next = (row.parentElement as HTMLTableSectionElement).rows[row.sectionRowIndex + by];
  if (within || !next) return within;
  const there = stopsIn(next);
  if (next.cells.length === 1) return there.at(by === 1 ? 0 : -1);
  const column = next.cells[from.closest<HTMLTableCellElement>("td, th")?.cellIndex ?? 0];
  return there.find((stop) => column?.contains(stop)) ?? there[0];
}

/** Puts the focus at the start of something that has just taken the place of a button. */
export function focusWithin(element: Element | null | undefined): void {
  if (element instanceof HTMLTableRowElement) focusOn(stopsIn(element)[0]);
  else if (element instanceof HTMLElement) focusOn(element.querySelector<HTMLElement>(CONTROLS) ?? element);
}

function focusOn(element: HTMLElement | undefined): void {
  if (!element) return;
  if (!element.matches(`${CONTROLS}, [tabindex]`)) element.tabIndex = -1;
  element.focus({ preventScroll: true });
  // Unlike `focus`, this keeps the margin that clears the sticky head.
  element.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** Puts the focus on the element with this `data-key`, which outlives a redraw. */
export function focusKey(key: string | undefined): void {
  if (key !== undefined) document.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)?.focus();
}

export function focusedKey(): string | undefined {
  return document.activeElement?.getAttribute("data-key") ?? undefined;
}
