import { rerunCommand } from "../../report/rerun.ts";
import { type DomContent, h, replace } from "../dom.ts";
import { matchingCases } from "../filter.ts";
import { focusedKey, focusKey } from "../focus.ts";
import { count, joined } from "../format.ts";
import { chip, DIFFERS, KNOWN, type Look, SKIPPED, TOOL_STATES, WARNING } from "../looks.ts";
import { type CaseEntry, cases, type Evidence, evidenceOf, overview, run } from "../store.ts";
import { go, view } from "../view.ts";
import { copyable, note, ruleBlock, withCodeMarked } from "../widgets.ts";
import { answerSections } from "./answers.ts";
import { cellChips, cellFindings, cellOutput, excuseList } from "./cells.ts";
import { differenceList } from "./differences.ts";

const PARITIES: Record<Evidence["parity"], Look> = {
  agree: { ...TOOL_STATES.parity, word: "answers agree" },
  diverge: { ...DIFFERS, word: "answers diverge" },
  "not-compared": { ...SKIPPED, word: "not compared" },
};

// A selection that is dragged out of the case ends with a click outside it, and must not close it.
let isPressedOutside = false;

export const caseDialog: HTMLDialogElement = h("dialog", {
  "aria-labelledby": "case-title",
  onclose: () => view.case && !caseDialog.open && close(),
  oncancel: (event) => {
    event.preventDefault();
    close();
  },
  onpointerdown: (event) => {
    isPressedOutside = event.target === caseDialog;
  },
  onclick: (event) => isPressedOutside && event.target === caseDialog && close(),
  onkeydown: (event) => {
    const { key, ctrlKey, metaKey, altKey } = event as KeyboardEvent;
    if ((key === "j" || key === "k") && !ctrlKey && !metaKey && !altKey) step(key === "j" ? 1 : -1);
  },
});

function close(): void {
  go({ case: "", column: "" });
}

function step(by: number): void {
  const list = matchingCases();
  const next = list[list.findIndex(({ id }) => id === view.case) + by];
  if (next) go({ case: next.id }, "replace");
}

export function syncCaseDialog(): void {
  if (!view.case) {
    caseDialog.close();
    return;
  }
  const focused = caseDialog.open ? focusedKey() : undefined;
  const entry = cases.find(({ id }) => id === view.case);
  const body = entry ? caseBody(entry) : note("This run has no such case.");
  replace(caseDialog, titleBar(), h("div", { class: "body", tabindex: 0, "data-key": "case body" }, body));
  if (!caseDialog.open) caseDialog.showModal();
  focusKey("case body");
  focusKey(focused);
}

function titleBar(): HTMLElement {
  const list = matchingCases();
  const at = list.findIndex(({ id }) => id === view.case);
  const button = (sign: string, label: string, onclick: () => void, disabled = false): HTMLElement =>
    h("button", { class: "button", title: label, "aria-label": label, "data-key": label, disabled, onclick }, sign);
  return h(
    "header",
    {},
    h("h2", { id: "case-title" }, view.case),
    at >= 0 && [
      h("small", {}, `${count(at + 1)} of ${count(list.length)}`),
      button("↑", "Previous case (k)", () => step(-1), at === 0),
      button("↓", "Next case (j)", () => step(1), at === list.length - 1),
    ],
    button("✕", "Close (Esc)", close),
  );
}

function caseBody(entry: CaseEntry): DomContent {
  const evidence = evidenceOf(entry);
  const { flaky, source, differences, masked = [], excuses = [] } = evidence;
  // A sequence is read step by step first.
  const isSequence = evidence.steps.length > 1;
  const differenceSection = differences.length > 0 && [
    h("h3", {}, "Differences"),
    differenceList(differences, evidence),
  ];
  const rerun = rerunCommand(run, entry);
  return [
    h(
      "p",
      { class: "actions" },
      chip(verdictOf(evidence)),
      flaky && chip(WARNING, "flaky"),
      h("small", {}, joined([entry.category, source])),
    ),
    cellChips(entry, evidence),
    causeList(entry),
    !isSequence && differenceSection,
    cellFindings(evidence),
    excuses.length > 0 && [h("h3", {}, "Known in the baseline"), excuseList(excuses)],
    answerSections(evidence),
    isSequence && differenceSection,
    masked.length > 0 && [
      h("h3", {}, "Masked"),
      h(
        "p",
        { class: "actions" },
        masked.map((rule) => h("code", {}, rule)),
      ),
    ],
    cellOutput(evidence),
    rerun && [h("h3", {}, "Run it again"), copyable(rerun, "the command")],
  ];
}

/** Green only where no cell failed, since those that did not answer are in no comparison. */
function verdictOf({ parity, known, cells }: Evidence): Look {
  if (known) return { ...KNOWN, word: "known to diverge" };
  const failing = [...cells.values()].filter(({ status }) => status === "failed" || status === "error");
  if (parity !== "agree" || failing.length === 0) return PARITIES[parity];
  const hasAnswer = failing.every(({ answer }) => answer !== undefined);
  return {
    tone: "quiet",
    sign: "=",
    word: hasAnswer ? "the same answers, but not as expected" : "those that answered agree",
  };
}

/** The causes that this case shows, each with the rule that was checked to settle it. */
function causeList({ line }: CaseEntry): DomContent {
  const causes = overview.causes.filter(({ cases: lines }) => lines.includes(line));
  const items = causes.map(({ summary, rule }) =>
    h("li", { class: "finding" }, h("p", {}, withCodeMarked(summary)), rule && ruleBlock(rule)),
  );
  return causes.length > 0 && [h("h3", {}, "Causes"), h("ul", { class: "differences own-causes" }, items)];
}
