import type { CaseResult, CellResult, Difference, RunResult } from "../model/result.ts";
import { differencesAgainst, isNewFailure, standingIn } from "../model/standing.ts";
import { failsRun } from "./surface.ts";

/** `excused`: the baseline now knows it. `dropped`: it is no longer checked, which mends nothing. */
export type ChangeKind = "broke" | "mended" | "excused" | "dropped";

export interface RunChange {
  kind: ChangeKind;
  text: string;
}

interface ItemState {
  /** `alone` passed with nothing to compare with. */
  state: "failing" | "differing" | "excused" | "alone" | "good";
  subject: string;
  why?: string;
}

/** How each thing that can make a run red stands, by its kind and name. */
export type RunState = ReadonlyMap<string, ItemState>;

const STAGES = { build: "built", start: "started", connect: "reached", run: "kept running" };

/** What a run could not find out, since a server did not start or it bailed, stays as it was `before`. */
export function runStateOf(result: RunResult, before: RunState = new Map()): RunState {
  const { implementations, cases, surface, strict, stale, baseline } = result;
  const marks = new Map<string, ItemState>();
  const broken = implementations.filter(({ status }) => status === "error").map(({ id }) => id);
  const set = (kind: string, subject: string, state: ItemState["state"], why?: string): void =>
    void marks.set(`${kind} ${subject}`, { state, subject, why });

  for (const { id, status, diagnosis, warnings } of implementations) {
    if (status === "error") set("server", id, "failing", `could not be ${STAGES[diagnosis?.stage ?? "start"]}`);
    else if (status !== "skipped") set("server", id, "good");
    for (const { code } of strict ? warnings : []) set("fault", `${id}: warning ${code}`, "failing");
  }
  for (const one of cases) {
    for (const [id, cell] of Object.entries(one.cells)) {
      const subject = `${id}: ${one.id}`;
      const earlier = before.get(`cell ${subject}`);
      const now = broken.includes(id) || cell.reason === "bail" ? earlier : markOf(one, id, cell, subject);
      const isUnsettled = earlier?.state === "differing" && !isRed(now) && Object.keys(one.cells).some(isAbsent);
      const mark = isUnsettled ? earlier : now;
      if (mark) marks.set(`cell ${subject}`, mark);
    }
    function isAbsent(id: string): boolean {
      return broken.includes(id) || one.cells[id]?.reason === "bail";
    }
  }
  for (const item of surface) {
    for (const id of new Set(item.differences.flatMap(({ against }) => against))) {
      const own = item.differences.filter((one) => one.against.includes(id) && (strict || !one.severity));
      const red = own.find((one) => !one.known && failsRun(item, one, strict));
      const state = red ? "differing" : own.every(({ known }) => known) ? "excused" : "alone";
      if (own.length > 0) set("fault", `${id}: ${item.kind} ${item.name} as listed`, state, red && differsAt(red));
    }
  }
  for (const entry of stale.flatMap((index) => baseline?.entries[index] ?? [])) {
    const subject = entry.case ?? entry.tool ?? entry.surface ?? entry.check;
    set("fault", `${entry.implementation}: the baseline's entry for ${subject}`, "failing", "stale");
  }
  if (broken.length > 0) for (const [key, mark] of before) if (isFault(key) && !marks.has(key)) marks.set(key, mark);
  return marks;
}

function markOf(
  { differences, parity }: CaseResult,
  id: string,
  cell: CellResult,
  subject: string,
): ItemState | undefined {
  if (cell.status === "skipped") return undefined;
  if (isNewFailure(cell)) return { state: "failing", subject, why: cell.reason };
  const fresh = differencesAgainst(id, differences).find(({ known }) => !known);
  if (fresh) return { state: "differing", subject, why: differsAt(fresh) };
  const isExcused = cell.known || standingIn({ differences }, id) === "known";
  return { state: isExcused ? "excused" : parity === "not-compared" ? "alone" : "good", subject };
}

const differsAt = ({ path }: Difference): string => `differs at ${path}`;
const isRed = (mark: ItemState | undefined): boolean => mark?.state === "failing" || mark?.state === "differing";
/** A fault is marked only while it lasts, where a cell or a server that has no mark was left out. */
const isFault = (key: string): boolean => key.startsWith("fault ");

export function changesBetweenRuns(before: RunState, after: RunState): RunChange[] {
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((key): RunChange[] => {
    const [was, is] = [before.get(key), after.get(key)];
    if (is && isRed(is) && !isRed(was)) return [{ kind: "broke", text: is.subject + (is.why ? ` (${is.why})` : "") }];
    if (!was || isRed(is)) return [];
    if (was.state === "excused" && is?.state === "good") return [{ kind: "mended", text: was.subject }];
    if (!isRed(was)) return [];
    const isMended = is ? is.state === "good" || (is.state === "alone" && was.state === "failing") : isFault(key);
    return [{ kind: isMended ? "mended" : is?.state === "excused" ? "excused" : "dropped", text: was.subject }];
  });
}
