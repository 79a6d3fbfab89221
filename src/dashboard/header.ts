import { sum } from "../base/lists.ts";
import { incomplete } from "../report/headline.ts";
import { type DomContent, h } from "./dom.ts";
import { count, duration, joined, moment } from "./format.ts";
import { chip, RUN_STATUSES } from "./looks.ts";
import { columns, run } from "./store.ts";
import { go, view } from "./view.ts";
import { withCodeMarked } from "./widgets.ts";

const TITLES: Record<typeof run.command, string> = {
  test: "Parity matrix",
  merge: "Parity matrix",
  diff: "What the servers list",
  validate: "Validation",
  conformance: "Conformance",
  explore: "Exploration",
};

export const TITLE = TITLES[run.command];

export function header(): DomContent {
  const { summary, selection } = run;
  const about = joined([
    count(columns.length, "implementation"),
    run.exploration
      ? count(inputsTried(), "input")
      : summary.cases > 0 && `${count(summary.cases, "case")}${selection?.filtered ? " (filtered)" : ""}`,
    selection?.shard && `shard ${selection.shard.index}/${selection.shard.count}`,
    run.strict && "strict",
    duration(run.durationMs),
    moment(run.startedAt),
  ]);
  const status = RUN_STATUSES[run.status];
  return [
    h(
      "header",
      { class: "top" },
      h("h1", {}, TITLE),
      chip(status),
      h("p", { class: "note" }, about),
      h("small", {}, `${run.runner.name} ${run.runner.version}`),
      h("button", { class: "button", "aria-label": "Switch between light and dark", onclick: switchTheme }, "◐"),
    ),
    incomplete(run.checks).map((text) => h("p", { class: "problems differs" }, text)),
    run.problems.length > 0 &&
      h(
        "ul",
        { class: `problems ${status.tone}`, "aria-label": "Why the run is not green" },
        run.problems.map((problem) => h("li", {}, withCodeMarked(problem))),
      ),
  ];
}

function inputsTried(): number {
  return sum(run.exploration?.tools ?? [], (tool) => tool.validInputs + tool.invalidInputs);
}

function switchTheme(): void {
  const dark = view.theme ? view.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  go({ theme: dark ? "light" : "dark" }, "replace");
}
