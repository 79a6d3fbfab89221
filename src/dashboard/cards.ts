import { groupBy, sum } from "../base/lists.ts";
import type { ImplementationResult } from "../model/result.ts";
import { Mark } from "../report/dashboard/data.ts";
import { differenceMark } from "../report/dashboard/marks.ts";
import { type DomContent, h, svg } from "./dom.ts";
import { COUNTED_MARKS } from "./filter.ts";
import { count, joined } from "./format.ts";
import {
  checkLook,
  chip,
  DIFFERS,
  ERROR,
  EXPLORED_STATES,
  KNOWN,
  type Look,
  MARKS,
  SKIPPED,
  WARNING,
} from "./looks.ts";
import { cases, exploredState, markAt, overview, run } from "./store.ts";
import { NO_FILTER } from "./view.ts";
import { link } from "./widgets.ts";

type LookCounts = [Look, number][];

const OK: Look = { ...MARKS[Mark.passed], word: "ok" };

/** What was skipped or does not apply is no part of the whole. */
function isCounted(look: Look): boolean {
  return look.tone !== "quiet";
}

export function cards(): HTMLElement {
  const className = run.implementations.length > 8 ? "cards many" : "cards";
  return h("ul", { class: className, "aria-label": "Implementations" }, run.implementations.map(card));
}

function card(implementation: ImplementationResult, column: number): HTMLElement {
  const { id, language, protocolVersion, status, parityPercent, diagnosis, warnings } = implementation;
  const about = joined([
    id === run.reference && "reference",
    status === "recorded" && "recorded",
    language !== id && language,
    !id.endsWith(`@${protocolVersion}`) && protocolVersion,
  ]);
  const toRun = (look: Look, text: string): HTMLElement =>
    link({ ...NO_FILTER, tab: "run" }, `card ${column} ${look.word}`, chip(look, text));
  const [unit, tally] = tallyOf(id, column);
  const parts = tally.filter(([, size]) => size > 0);
  const started = status === "ran" || status === "recorded";
  const total = sum(parts, ([look, size]) => (isCounted(look) ? size : 0));
  const figure =
    parityPercent !== undefined
      ? [h("b", {}, `${parityPercent}%`), h("small", {}, run.implementations.length > 1 ? "parity" : "passed")]
      : started && total > 0 && [h("b", {}, count(tally[0]?.[1] ?? 0)), h("small", {}, `of ${count(total)} ${unit}`)];
  return h(
    "li",
    { class: "card" },
    h("h2", { title: id }, id),
    h("small", { class: "about" }, about),
    figure && [h("p", { class: "figure" }, figure, trend(column)), bar(parts)],
    h(
      "p",
      { class: "tally" },
      status === "error" && toRun(ERROR, `could not ${diagnosis?.stage ?? "run"}`),
      status === "skipped" && toRun(SKIPPED, "skipped"),
      figure && parts.map(([look, size]) => tallyItem(look, size, id)),
      figure && (cases.length > 0 || run.exploration) && schemaItem(id),
      warnings.length > 0 && toRun(WARNING, count(warnings.length, "warning")),
    ),
    !started && diagnosis && h("small", { class: "why", title: diagnosis.message }, diagnosis.message),
  );
}

function tallyItem(look: Look, size: number, id: string): HTMLElement {
  const text = `${look.sign} ${count(size)} ${look.word}`;
  const opens = cases.length > 0 && !run.exploration && COUNTED_MARKS.has(look.word);
  const change = { ...NO_FILTER, tab: "matrix", against: id, mark: look.word };
  return h("span", { class: look.tone }, opens ? link(change, `card ${id} ${look.word}`, text) : text);
}

// These lower the percentage too, though they are no cases.
function schemaItem(id: string): DomContent {
  const marks = run.surface.flatMap(({ underTest, differences }) =>
    underTest
      ? differenceMark(
          differences.filter(({ path }) => path !== "$"),
          id,
        )
      : [],
  );
  const size = marks.filter((mark) => mark > Mark.passed).length;
  const look = marks.includes(Mark.differs) ? DIFFERS : KNOWN;
  const change = { ...NO_FILTER, tab: "surface", show: "diverging" };
  const text = `${look.sign} ${count(size, "schema")}`;
  return size > 0 && h("span", { class: look.tone }, link(change, `card ${id} schema`, text));
}

/** Counts what this run is about: its cases, else its checks, else its surface. The good ones come first. */
function tallyOf(id: string, column: number): [unit: string, LookCounts] {
  if (run.exploration) return ["tools agree", exploredTally(id)];
  if (cases.length > 0) return ["cases", markTally(cases.map((entry) => markAt(entry, column)))];
  if (run.checks.length > 0) return ["checks pass", checkTally(id)];
  return ["listed items agree", markTally(run.surface.map(({ differences }) => differenceMark(differences, id)))];
}

function markTally(marks: Mark[]): LookCounts {
  const size = (wanted: Mark[] = []): number => marks.filter((mark) => wanted.includes(mark)).length;
  return [
    [OK, size([Mark.passed])],
    ...[KNOWN, { ...DIFFERS, word: "differing" }, MARKS[Mark.failed]].map((look): LookCounts[number] => [
      look,
      size(COUNTED_MARKS.get(look.word)),
    ]),
    [SKIPPED, size([Mark.skipped])],
  ];
}

function checkTally(id: string): LookCounts {
  const looks = run.checks.filter((check) => check.implementation === id).map((check) => checkLook(check, run.strict));
  const others = groupBy(
    looks.filter(({ tone }) => tone !== "good"),
    ({ word }) => word,
  );
  return [
    [OK, looks.filter(({ tone }) => tone === "good").length],
    ...others.map((same): LookCounts[number] => [
      same[0] === WARNING && same.length > 1 ? { ...WARNING, word: "warnings" } : same[0],
      same.length,
    ]),
  ];
}

/** An exploration's cases are only its findings, so its figure counts tools. */
function exploredTally(id: string): LookCounts {
  const states = run.exploration?.tools.filter(({ leftOut }) => !leftOut).map((tool) => exploredState(tool, id)) ?? [];
  const size = (...wanted: string[]): number => states.filter((state) => wanted.includes(state)).length;
  return [
    [OK, size("parity")],
    [KNOWN, size("known", "knownGap")],
    [{ ...DIFFERS, word: "with findings" }, size("differs", "missing")],
    [EXPLORED_STATES.gap, size("gap")],
  ];
}

function bar(parts: LookCounts): HTMLElement {
  const pieces = parts
    .filter(([look]) => isCounted(look))
    .map(([look, size]) => {
      const piece = h("span", { class: look.tone });
      piece.style.flexGrow = String(size);
      return piece;
    });
  return h("div", { class: "bar", "aria-hidden": true }, pieces);
}

function trend(column: number): DomContent {
  const percents = overview.history?.trend.map((point) => point.percents[column] ?? null) ?? [];
  const known = percents.filter((percent) => percent !== null);
  const [before, now] = known.slice(-2);
  if (known.length < 2 || percents.at(-1) === null) return undefined;
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const heightOf = (percent: number): number => (high === low ? 10 : 18 - (16 * (percent - low)) / (high - low));
  const points = known.map((percent, index) => `${2 + (52 * index) / (known.length - 1)},${heightOf(percent)}`);
  const change = typeof before === "number" && typeof now === "number" ? Number((now - before).toFixed(2)) : 0;
  return h(
    "span",
    { class: `trend ${change > 0 ? "good" : change < 0 ? "bad" : "quiet"}` },
    svg(
      "svg",
      { viewBox: "0 0 56 20", role: "img", "aria-label": `Trend: ${known.join("%, ")}%` },
      svg("polyline", { points: points.join(" ") }),
    ),
    change !== 0 && `${change > 0 ? "+" : "−"}${Math.abs(change)}`,
  );
}
