/** Everything that the URL's fragment keeps. An empty text is the default. */
export type View = Record<(typeof KEYS)[number], string> & {
  /** The rows of the grid that the reader has opened, or closed while a filter is on. */
  toggled: string[];
};

const KEYS = [
  "tab",
  "show",
  "only",
  "against",
  "mark",
  "category",
  "q",
  "cause",
  "failure",
  "case",
  "column",
  "check",
  "theme",
] as const;

export const NO_FILTER: Partial<View> = {
  show: "",
  only: "",
  against: "",
  mark: "",
  category: "",
  q: "",
  cause: "",
  failure: "",
  toggled: [],
};

function readView(): View {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const texts = Object.fromEntries(KEYS.map((key) => [key, parameters.get(key) ?? ""]));
  return { ...texts, toggled: parameters.getAll("row") } as View;
}

export let view: View = readView();
let listener: (before: View) => void = () => {};

export function hrefOf(change: Partial<View>): string {
  const next = { ...view, ...change };
  const parameters = new URLSearchParams(KEYS.filter((key) => next[key]).map((key) => [key, next[key]]));
  for (const row of next.toggled) parameters.append("row", row);
  return `#${parameters}`;
}

/** `replace` keeps small steps, such as typing, out of the browser's history. */
export function go(change: Partial<View>, mode: "push" | "replace" = "push"): void {
  const href = hrefOf(change);
  show({ ...view, ...change });
  history[mode === "push" ? "pushState" : "replaceState"](null, "", href);
}

function show(next: View): void {
  const before = view;
  view = next;
  listener(before);
}

export function onViewChange(redraw: (before: View) => void): void {
  listener = redraw;
  addEventListener("popstate", () => {
    // The theme is a preference, and not a step to go back over.
    const next = readView();
    show({ ...next, theme: view.theme || next.theme });
    history.replaceState(null, "", hrefOf({}));
  });
}
