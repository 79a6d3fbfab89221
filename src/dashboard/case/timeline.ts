import { placeholderNames } from "../../base/json/placeholders.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { member } from "../../base/json/value.ts";
import { groupBy } from "../../base/lists.ts";
import { clip } from "../../base/text/clip.ts";
import type { StepSummary } from "../../model/result.ts";
import { Mark } from "../../report/dashboard/data.ts";
import { type DomContent, h } from "../dom.ts";
import { joined } from "../format.ts";
import { chip, DIFFERS, KNOWN, type Look, MARKS, SKIPPED } from "../looks.ts";
import type { Evidence } from "../store.ts";
import { note } from "../widgets.ts";
import type { Voice } from "./voices.ts";

const LONGEST_INPUT = 160;

/** A step that the servers part at or fail in is open. `draw` gives what is in a step, counted from 0. */
export function timeline(evidence: Evidence, voices: Voice[], draw: (index: number) => DomContent): HTMLElement {
  const looks = evidence.steps.map((_, index) => lookOf(evidence, voices, index));
  const parting = Math.min(...evidence.differences.flatMap(({ step, incidental }) => (incidental ? [] : (step ?? []))));
  const isQuiet = looks.every(({ tone }) => tone === "good" || tone === "quiet");
  const items = evidence.steps.map((step, index) => {
    const look = looks[index] ?? SKIPPED;
    const input = toolOf(step) === undefined ? step.params : member(step.params, "arguments");
    const title = [
      h("b", {}, `Step ${index + 1}`),
      h("span", { class: "name" }, toolOf(step) ?? step.method),
      input !== undefined && h("code", {}, clip(stringifyJson(input), LONGEST_INPUT)),
      h("small", {}, joined([step.phase, step.name, step.withPrevious && "together with the step before"])),
      chip(look, index + 1 === parting && look.tone !== "bad" ? "they part here" : look.word),
    ];
    const open = isQuiet || look.tone === "bad" || index + 1 === parting || look === DIFFERS;
    return h(
      "li",
      { class: look.tone },
      h("details", { open }, h("summary", {}, title), h("div", { class: "step" }, draw(index))),
      capturedIn(step, evidence),
    );
  });
  return h("ol", { class: "timeline", "aria-label": "Steps" }, items);
}

/** What each placeholder of a step stood for. */
function capturedIn({ params }: StepSummary, { cells }: Evidence): DomContent {
  return [...new Set(placeholderNames(params ?? null))].map((name) => {
    const taken = [...cells].flatMap(([id, { captured }]) => {
      const value = member(captured, name);
      return value === undefined ? [] : { id, value: stringifyJson(value) };
    });
    const told = groupBy(taken, ({ value }) => value).map(
      (same) => `${same[0].value} on ${same.map(({ id }) => id).join(", ")}`,
    );
    return told.length > 0 && note(h("code", {}, `\${${name}}`), ` was ${told.join("; ")}`);
  });
}

function lookOf({ cells, differences }: Evidence, voices: Voice[], index: number): Look {
  const failing = [...cells].flatMap(([id, { steps }]) => {
    const status = steps[index]?.status;
    return status === "failed" || status === "error" ? id : [];
  });
  if (failing.length > 0) return { ...MARKS[Mark.failed], word: `fails on ${failing.join(", ")}` };
  const own = differences.filter(({ step }) => step === index + 1);
  if (own.length > 0) {
    if (own.every(({ incidental }) => incidental))
      return { ...DIFFERS, tone: "quiet", word: "differs, as told elsewhere" };
    return own.every(({ known }) => known) ? KNOWN : DIFFERS;
  }
  const answered = voices.filter(({ answer }) => answer.steps[index]);
  if (answered.length === 0) return { ...SKIPPED, word: "not run" };
  return { ...MARKS[Mark.passed], word: cells.size > 1 && answered.length === voices.length ? "agree" : "passed" };
}

export function toolOf({ method, params }: StepSummary): string | undefined {
  const name = member(params, "name");
  return method === "tools/call" && typeof name === "string" ? name : undefined;
}
