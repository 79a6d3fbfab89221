import { groupBy } from "../base/lists.ts";
import type {
  CaseResult,
  CellResult,
  ImplementationResult,
  RunRecord,
  SurfaceResult,
  ToolResult,
  ToolState,
} from "../model/result.ts";
import { lackersOf, type Standing, standingIn } from "../model/standing.ts";
import type { Checked } from "./checked.ts";

type Counts = ToolResult["implementations"][string];

/** A row for each tool or suite with cases, in spec order, and then one for each listed tool that no spec covers. */
export function toolsOf(record: RunRecord): ToolResult[] {
  const listed = new Map(record.surface.flatMap((item) => (item.kind === "tool" ? [[item.name, item] as const] : [])));
  const rows = groupBy(record.cases, rowName).map((cases) => rowOf(record, cases, listed.get(rowName(cases[0]))));
  const covered = new Set([...rows.map(({ name }) => name), ...(record.selection?.toolsInSpecs ?? [])]);
  const uncovered = [...listed.values()].filter(({ name }) => !covered.has(name));
  return [...rows, ...uncovered.map((item) => uncoveredRow(record, item))];
}

/** A suite that is named after a tool, as a saved sequence is, shares that tool's row. */
function rowName({ tool, suite = "" }: CaseResult): string {
  return tool ?? suite;
}

function rowOf({ implementations }: RunRecord, cases: CaseResult[], item: SurfaceResult | undefined): ToolResult {
  const first = cases[0] as CaseResult;
  const diverging = cases.filter(({ parity }) => parity === "diverge");
  const divergences = [...diverging, ...(item?.underTest && item.parity === "diverge" ? [item] : [])];
  return {
    name: rowName(first),
    kind: item || cases.some(({ tool }) => tool !== undefined) ? "tool" : "suite",
    category: first.category,
    cases: cases.length,
    parity:
      divergences.length > 0 ? "diverge" : cases.some(({ parity }) => parity === "agree") ? "agree" : "not-compared",
    known: (divergences.length > 0 && divergences.every(({ known }) => known)) || undefined,
    diverging: diverging.length,
    implementations: Object.fromEntries(implementations.map(({ id }) => [id, countsOf(id, cases, item)])),
  };
}

function countsOf(id: string, cases: CaseResult[], item: SurfaceResult | undefined): Counts {
  const counts: Counts = { state: "untested", passed: 0, failed: 0, error: 0, skipped: 0, differing: 0 };
  const standings = new Set<Standing>();
  let missing = 0;
  for (const one of cases) {
    const cell = one.cells[id];
    if (!cell) continue;
    counts[cell.status]++;
    if (cell.status === "skipped") continue;
    if (cell.reason === "missing-tool") missing++;
    if (cell.status !== "passed") standings.add(cell.known ? "known" : "differs");
    const standing = standingIn(one, id);
    if (standing !== "parity") counts.differing++;
    if (standing !== "parity" || !lacksRecording(one)) standings.add(standing);
  }
  if (standings.size === 0) return counts;
  if (item?.underTest) standings.add(standingIn(item, id));
  const worst = (["differs", "known", "parity"] as const).find((standing) => standings.has(standing)) as ToolState;
  return { ...counts, state: missing === counts.passed + counts.failed + counts.error ? "missing" : worst };
}

function uncoveredRow({ implementations, reference }: RunRecord, { name }: SurfaceResult): ToolResult {
  const lacks = ({ surface }: ImplementationResult): boolean =>
    surface?.tools.every((tool) => tool.name !== name) ?? false;
  const isAdded = implementations.some((column) => column.id === reference && lacks(column));
  const countsFor = (column: ImplementationResult): Counts => {
    const state = lacks(column) && !isAdded ? "missing" : "untested";
    return { state, passed: 0, failed: 0, error: 0, skipped: 0, differing: 0 };
  };
  const columns = Object.fromEntries(implementations.map((column) => [column.id, countsFor(column)]));
  return { name, kind: "tool", cases: 0, parity: "not-compared", diverging: 0, implementations: columns };
}

/** A breaking difference in the surface under test counts as one more case that is not at parity. */
export function parityPercentOf(
  record: RunRecord,
  { parityOf }: Checked,
  { id, surface }: ImplementationResult,
): number | undefined {
  if (!surface || !parityOf || !comparesAnything(record, parityOf)) return undefined;
  const isAtParity = (subject: CaseResult | SurfaceResult): boolean => standingIn(subject, id) === "parity";
  const items = record.surface.filter(
    ({ underTest, groups }) => underTest && groups.some((group) => group.includes(id)),
  );
  if (parityOf === "surface") return percent(items.filter(isAtParity).length, items.length);
  const isDue = (cell: CellResult | undefined): boolean =>
    cell !== undefined && (cell.status !== "skipped" || cell.reason === "not-recorded");
  const ran = record.cases.filter(({ cells }) => isDue(cells[id]));
  const good = ran.filter((one) => one.cells[id]?.status === "passed" && isAtParity(one) && !lacksRecording(one));
  const lists = ({ kind, name }: SurfaceResult): boolean =>
    kind !== "tool" || surface.tools.some((tool) => tool.name === name);
  return percent(good.length, ran.length + items.filter((item) => lists(item) && !isAtParity(item)).length);
}

/** Servers that have only their handshake in common have not been compared either. */
function comparesAnything({ cases, surface, gaps }: RunRecord, parityOf: "cases" | "surface"): boolean {
  if (gaps?.some(({ reason }) => reason === "skipped")) return false;
  if (parityOf === "cases") return cases.some(({ parity }) => parity !== "not-compared");
  return surface.some((item) => item.kind !== "server" && item.groups.flat().length - lackersOf(item).length > 1);
}

/** A case that a recording should have been compared in, and was not, shows nothing about parity. */
function lacksRecording({ cells }: CaseResult): boolean {
  for (const id in cells) if (cells[id]?.reason === "not-recorded") return true;
  return false;
}

function percent(part: number, whole: number): number | undefined {
  return whole === 0 ? undefined : Math.floor((part * 100) / whole);
}
