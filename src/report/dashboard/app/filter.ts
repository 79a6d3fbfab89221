import { Flag } from "../data.ts";
import { type CaseEntry, cases, columns, markAt, overview, run } from "./store.ts";
import { view } from "./view.ts";

export const SHOWN = Object.entries(Flag);

export function isFiltered(): boolean {
  return Boolean(view.show || view.only || view.category || view.q.trim() || view.cause);
}

/** Whether a text holds every word of the search. */
export function searcher(): (text: string) => boolean {
  const words = view.q.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

export function chosenCause(): (typeof overview.causes)[number] | undefined {
  return overview.causes[Number(view.cause) - 1];
}

function worstMark(entry: CaseEntry): number {
  return Math.max(...columns.map((_, column) => markAt(entry, column)));
}

/** Indexes into `run.tools`: those with something new to look at, then the others, each in spec order. */
export const toolOrder: number[] = run.tools
  .map(({ implementations }, index) => ({
    index,
    troubled: Object.values(implementations).some(({ state }) => state === "differs" || state === "missing"),
  }))
  .sort((a, b) => Number(b.troubled) - Number(a.troubled))
  .map(({ index }) => index);

const toolPlaces = new Map(toolOrder.map((tool, place) => [tool, place]));

let ordered: CaseEntry[] | undefined;

/** The cases that the filters let through, in the grid's order: by tool, then the most urgent first. */
export function matchingCases(): CaseEntry[] {
  ordered ??= cases
    .map((entry) => ({ entry, place: toolPlaces.get(entry.tool) ?? 0, worst: worstMark(entry) }))
    .sort((a, b) => a.place - b.place || b.worst - a.worst)
    .map(({ entry }) => entry);
  const flag = SHOWN.find(([name]) => name === view.show)?.[1];
  const alone = columns.indexOf(view.only);
  const cause = view.cause ? new Set(chosenCause()?.cases) : undefined;
  const found = searcher();
  return ordered.filter(
    (entry) =>
      (!flag || entry.flags & flag) &&
      (!view.only || entry.alone?.includes(alone)) &&
      (!view.category || entry.category === view.category) &&
      (!cause || cause.has(entry.line)) &&
      found(entry.id),
  );
}
