import { groupBy, sum } from "../base/lists.ts";
import { plural } from "../base/text/words.ts";
import type { Exploration } from "../model/exploration.ts";
import type { CaseResult, CheckResult, ImplementationResult, RunResult, ToolResult } from "../model/result.ts";
import { rowFinder, standingIn } from "../model/standing.ts";
import { exploredStates } from "./compared.ts";
import { Mark as CellMark } from "./dashboard/data.ts";
import { cellMarkOf } from "./dashboard/marks.ts";
import { type Room, WHOLE } from "./findings/finding.ts";
import { durationText } from "./headline.ts";
import type { Tone } from "./lines.ts";

/** A symbol carries the meaning, so that it survives without colour and in a column two characters wide. */
export interface GridSymbol {
  symbol: string;
  meaning: string;
  tone: Tone;
  /** A number of cases that passed, or any other words. */
  count?: number | string;
}

/** A table with a column per implementation, before any format lays it out. */
export interface Grid {
  corner: string;
  columns: string[];
  /** The heading of one more column, after the implementations. */
  last?: string;
  rows: { name: string; marks: GridSymbol[]; last?: { text: string; tone: Tone } }[];
  /** A row of words under the marks. */
  footer?: { name: string; texts: string[] };
  caption?: string;
}

const mark = (symbol: string, meaning: string, tone: Tone): GridSymbol => ({ symbol, meaning, tone });
const AT_PARITY = mark("✓", "passed", "good");
const FAILED = mark("✗", "failed", "bad");
const DIFFERS = mark("≠", "differs", "bad");
const KNOWN = mark("~", "known", "warn");
const MISSING = mark("∅", "missing", "bad");
const UNTESTED = mark("-", "not run", "dim");
const FAILED_MUST = mark("✗", "failed a MUST", "bad");
const FAILED_SHOULD = mark("!", "failed a SHOULD", "warn");
const INCONCLUSIVE = mark("?", "inconclusive", "warn");
const INAPPLICABLE = mark("-", "does not apply", "dim");
const COMPARED = mark("✓", "compared", "good");
const NOT_COMPARED = mark("?", "not compared", "warn");
const KNOWN_GAP = mark("?", "not compared", "dim");

const MOST_ROWS = 40;

export function markText({ symbol, count }: GridSymbol): string {
  return count === undefined ? symbol : `${symbol} ${count}`;
}

export function legendOf({ rows }: Grid): string {
  const used = new Set(rows.flatMap(({ marks }) => marks.map(({ symbol, meaning }) => `${symbol} ${meaning}`)));
  return [...used].join(", ");
}

export function gridsOf(result: RunResult, room: Room): Grid[] {
  const first = result.exploration ? explorationGrid(result, result.exploration, room) : toolGrid(result, room);
  return [first, checkGrid(result, room)].filter(({ rows }) => rows.length > 0);
}

function toolGrid({ implementations, tools, surface, cases, checks }: RunResult, room: Room): Grid {
  const columns = implementations.map(({ id }) => id);
  if (cases.length === 0) return surfaceGrid(columns, checks.length > 0 ? [] : surface, room);
  const rowOf = rowFinder(tools);
  const byRow = new Map(groupBy(cases, (one) => `${rowOf(one)}`).map((group) => [tools[rowOf(group[0])], group]));
  // A job of one implementation compares nothing, and so has no parity to speak of.
  const compares = columns.length > 1;
  const rows = tools
    .filter((tool) => tool.cases > 0)
    .map((tool) => ({
      name: tool.name,
      marks: implementations.map((implementation) => toolMark(tool, implementation, byRow.get(tool) ?? [])),
      last: compares ? toolParity(tool) : undefined,
    }));
  const percent = ({ status, parityPercent }: ImplementationResult): string =>
    parityPercent !== undefined ? `${parityPercent}%` : status === "skipped" || status === "error" ? status : "-";
  const footer = { name: compares ? "at parity" : "passed", texts: implementations.map(percent) };
  return foldQuietRows({ corner: "tool", columns, last: compares ? "parity" : undefined, rows, footer }, room);
}

function toolMark(tool: ToolResult, { id, diagnosis }: ImplementationResult, cases: CaseResult[]): GridSymbol {
  const counts = tool.implementations[id];
  if (!counts || counts.state === "untested") return UNTESTED;
  if (counts.state === "missing") return MISSING;
  if (counts.state === "parity") return { ...AT_PARITY, count: counts.passed };
  const failing = counts.failed + counts.error;
  const ran = counts.passed + failing;
  if (diagnosis && diagnosis.stage !== "run" && counts.error === ran) return UNTESTED;
  const kind = counts.state === "known" ? KNOWN : failing > 0 && failing >= counts.differing ? FAILED : DIFFERS;
  // One case may fail, differ or do both. Beside new ones, known ones are not counted.
  const least = counts.state === "known" ? CellMark.knownDifference : CellMark.differs;
  const odd = cases.filter((one) => cellMarkOf(one, id) >= least).length;
  return { ...kind, count: odd > 0 ? `${odd}/${ran}` : "schema" };
}

function toolParity({ parity, known, diverging }: ToolResult): { text: string; tone: Tone } {
  if (parity === "agree") return { text: "agree", tone: "good" };
  if (parity === "not-compared") return { text: "-", tone: "dim" };
  if (known) return { text: diverging > 0 ? `${diverging} known` : "known", tone: "warn" };
  return { text: diverging > 0 ? `${diverging} diverge` : "diverge", tone: "bad" };
}

function surfaceGrid(columns: string[], surface: RunResult["surface"], room: Room): Grid {
  const rows = surface.map(({ kind, name, parity, known, groups, differences }) => {
    const markOf = (id: string): GridSymbol => {
      const standing = standingIn({ differences }, id);
      if (standing !== "parity") return standing === "known" ? KNOWN : DIFFERS;
      return groups.some((group) => group.includes(id)) ? { ...AT_PARITY, meaning: "agrees" } : UNTESTED;
    };
    const tone: Tone = parity === "agree" ? "good" : parity === "not-compared" ? "dim" : known ? "warn" : "bad";
    const text = parity === "not-compared" ? "-" : parity === "diverge" && known ? "known" : parity;
    return { name: kind === "server" ? kind : `${kind} ${name}`, marks: columns.map(markOf), last: { text, tone } };
  });
  return foldQuietRows({ corner: "listed", columns, last: "parity", rows }, room);
}

/** In a long table, the rows with nothing to say would hide the others. */
function foldQuietRows(grid: Grid, room: Room): Grid {
  if (grid.rows.length <= room(MOST_ROWS)) return grid;
  const rows = grid.rows.filter(({ marks }) => marks.some(({ tone }) => tone === "bad" || tone === "warn"));
  const caption = `${plural(grid.rows.length - rows.length, "row")} with no failure or difference left out`;
  if (rows.length === grid.rows.length) return grid;
  return { ...grid, rows: rows.length > 0 ? rows : [totalRow(grid)], caption: rows.length > 0 ? caption : undefined };
}

function totalRow({ rows, columns }: Grid): Grid["rows"][number] {
  const marks = columns.map((_, column) => {
    const good = rows.flatMap((row) => (row.marks[column]?.tone === "good" ? row.marks[column] : []));
    const total = sum(good, ({ count }) => (typeof count === "number" ? count : 1));
    return good[0] ? { ...good[0], count: total } : UNTESTED;
  });
  return { name: `all ${rows.length}`, marks, last: (rows.find(({ last }) => last?.tone === "good") ?? rows[0])?.last };
}

function explorationGrid(result: RunResult, { tools, seed, shard }: Exploration, room: Room): Grid {
  const columns = result.implementations.map(({ id }) => id);
  const marks = {
    parity: COMPARED,
    gap: NOT_COMPARED,
    knownGap: KNOWN_GAP,
    known: KNOWN,
    differs: DIFFERS,
    missing: MISSING,
    untested: UNTESTED,
  };
  const stateOf = exploredStates(result, result.causes);
  const rows = tools
    .filter(({ leftOut }) => !leftOut)
    .map((tool) => ({
      name: tool.name,
      marks: columns.map((id): GridSymbol => {
        const count = Object.hasOwn(tool.succeeded, id) ? `${tool.succeeded[id]}/${tool.validInputs}` : undefined;
        return { ...marks[stateOf(tool, id)], count };
      }),
      last: { text: `${tool.invalidInputs}`, tone: "dim" as const },
    }));
  const worst = (row: Grid["rows"][number]): number =>
    Math.max(...row.marks.map(({ tone }) => ["warn", "bad"].indexOf(tone)));
  const shown =
    rows.length > room(MOST_ROWS) ? rows.toSorted((a, b) => worst(b) - worst(a)).slice(0, MOST_ROWS / 2) : rows;
  const caption = [
    "Counts are the valid inputs that succeeded",
    shown.length < rows.length && `${plural(rows.length - shown.length, "more row")} under --verbose`,
    `${shard ? `Shard ${shard.index}/${shard.count}, seed` : "Seed"} ${seed}, ${durationText(result.durationMs)}`,
  ];
  return { corner: "tool", columns, last: "invalid", rows: shown, caption: caption.filter(Boolean).join(". ") };
}

/** A profile is one row of counts, followed by a row for each of its checks that some implementation fails. */
function checkGrid({ implementations, checks }: RunResult, room: Room): Grid {
  const columns = implementations.map(({ id }) => id);
  const marksOf = (group: CheckResult[], markOf: (checks: CheckResult[]) => GridSymbol): GridSymbol[] =>
    columns.map((id) => markOf(group.filter(({ implementation }) => implementation === id)));
  // Implementations on different revisions share a row.
  const topicOf = ({ profile, suite, id }: CheckResult): string =>
    profile?.replace(/^\d{4}-\d\d-\d\d\//, "") ?? (id.includes("/") ? id.slice(0, id.lastIndexOf("/")) : (suite ?? id));
  const rows = groupBy(checks, topicOf).flatMap((profile) => [
    { name: topicOf(profile[0]), marks: marksOf(profile, profileMark) },
    ...groupBy(profile, ({ id }) => id)
      .filter((group) => room === WHOLE || group.some(({ status }) => status === "fail"))
      .map((group) => ({ name: `  ${group[0].id}`, marks: marksOf(group, worstMark) })),
  ]);
  const suites = [...new Set(checks.flatMap(({ suite }) => suite ?? []))];
  const footer = { name: "revision", texts: implementations.map(({ protocolVersion }) => protocolVersion ?? "-") };
  const caption = `${suites.map((suite) => `From ${suite}. `).join("")}Passing these checks is not a certification`;
  return { corner: "check", columns, rows, footer, caption };
}

function worstMark(checks: CheckResult[]): GridSymbol {
  const failed = checks.filter(({ status }) => status === "fail");
  if (failed.some(({ known, level }) => !known && level === "must")) return FAILED_MUST;
  if (failed.length > 0) return failed.every(({ known }) => known) ? KNOWN : FAILED_SHOULD;
  if (checks.some(({ status }) => status === "pass")) return AT_PARITY;
  return checks.some(({ status }) => status === "inconclusive") ? INCONCLUSIVE : INAPPLICABLE;
}

function profileMark(checks: CheckResult[]): GridSymbol {
  const count = (wanted: CheckResult["status"]): number => checks.filter(({ status }) => status === wanted).length;
  const [passed, failed] = [count("pass"), count("fail")];
  if (passed + failed === 0) return worstMark(checks);
  return { ...worstMark(checks), count: failed > 0 ? `${failed}/${passed + failed}` : `${passed}` };
}
