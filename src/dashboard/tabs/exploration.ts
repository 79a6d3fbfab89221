import type { Exploration, ExploredTool } from "../../model/exploration.ts";
import { comparedSentences, exploredStates } from "../../report/compared.ts";
import { type DomContent, h } from "../dom.ts";
import { count, joined } from "../format.ts";
import { grid, gridCell, nameOf } from "../grid.ts";
import { chip, INCONCLUSIVE, SKIPPED, TOOL_STATES, WARNING } from "../looks.ts";
import { cases, columns, run } from "../store.ts";
import { note, paged, panel, prose, withAside } from "../widgets.ts";
import { causesPanel } from "./causes.ts";
import { failuresPanel } from "./failures.ts";
import { isAdvice, sectionPanels } from "./findings.ts";

const LOOKS = {
  ...TOOL_STATES,
  gap: { ...INCONCLUSIVE, word: "not compared" },
  knownGap: { ...SKIPPED, sign: "?", word: "not compared, known" },
};
const stateOf = exploredStates(run);

/** What was tried, reached and left out, beside what was found. */
export function explorationTab(): DomContent {
  if (!run.exploration) return undefined;
  const { seed, tools } = run.exploration;
  const leastReachedFirst = tools.toSorted((a, b) => urgencyOf(b) - urgencyOf(a));
  const reach = panel(
    "What was reached",
    outline(run.exploration),
    grid("Explored tools by implementation", "Tool", paged(h("tbody"), leastReachedFirst, 200, toolRow)),
    note(prose(`Cells count the valid inputs that succeeded. \`--seed ${seed}\` makes the same inputs again.`)),
  );
  const nothing = cases.length === 0 && panel("Findings", note("No findings."));
  return withAside(reach, nothing, failuresPanel(4), causesPanel(6), sectionPanels(isAdvice, 4));
}

function outline({ ended }: Exploration): HTMLElement {
  return h(
    "p",
    { class: "status actions" },
    comparedSentences(run),
    ended === "budget" && chip(WARNING, "the time budget ended the search"),
  );
}

function urgencyOf({ leftOut, compared }: ExploredTool): number {
  return leftOut ? 0 : compared ? 1 : 2;
}

function toolRow(tool: ExploredTool): HTMLElement {
  const { name, kind, leftOut, validInputs, invalidInputs, sequenceCalls, succeeded } = tool;
  const about = joined([
    kind,
    !leftOut && `${count(validInputs)} valid · ${count(invalidInputs)} invalid`,
    Boolean(sequenceCalls) && `${count(sequenceCalls ?? 0)} in sequences`,
  ]);
  const cell = (id: string): HTMLElement => {
    const size = Object.hasOwn(succeeded, id) ? succeeded[id] : undefined;
    const look = LOOKS[stateOf(tool, id)];
    const text = size === undefined ? "not called" : `${count(size)} of ${count(validInputs)}`;
    return gridCell({ look, text, label: `${name} on ${id}: ${text}, ${look.word}` });
  };
  return h(
    "tr",
    { class: "check" },
    h("th", { scope: "row" }, nameOf(name), h("small", {}, about)),
    leftOut ? h("td", { colspan: columns.length, class: "note" }, "Left out: ", prose(leftOut)) : columns.map(cell),
  );
}
