import { type Json, member } from "../base/json/value.ts";
import { compareLists, compareSurfaces } from "../compare/surface/compare.ts";
import type {
  CaseResult,
  Difference,
  ImplementationResult,
  RunRecord,
  StepSummary,
  SurfaceResult,
} from "../model/result.ts";
import { LISTS, type Surface } from "../model/surface.ts";
import type { Redactor } from "../secrets/redactor.ts";
import type { AppliedBaseline } from "./baseline/applied.ts";
import { excuseSurface } from "./baseline/surface.ts";
import { refuseHidden, surfaceRedactor } from "./redacted-surface.ts";

type SurfaceRun = Pick<RunRecord, "implementations" | "cases" | "reference" | "strict">;

const USES: Record<string, [kind: string, key: string]> = {
  "tools/call": ["tool", "name"],
  "prompts/get": ["prompt", "name"],
  "resources/read": ["resource", "uri"],
};

/** Compares what the columns list. `everything` puts every item under test, and not only those that the cases use. */
export function judgeSurface(
  run: SurfaceRun,
  everything: boolean,
  appliedBaseline: AppliedBaseline,
  redactor: Redactor,
): SurfaceResult[] {
  const columns = run.implementations.filter(
    ({ id, status, surface }) => surface && (status === "recorded" || appliedBaseline.options.columns.includes(id)),
  );
  const redactDistinctly = surfaceRedactor(redactor);
  const surfaces = columns.map(({ id, surface, protocolVersion }: ImplementationResult) => ({
    id,
    revision: protocolVersion,
    surface: redactDistinctly(surface as Json, id) as Surface,
  }));
  const users = usersOf(run.cases, redactor);
  return compareSurfaces(surfaces, run.reference).map((whole) => {
    const { ran, skipped } = users.get(`${whole.kind}/${whole.name}`) ?? {};
    const list = LISTS.find(({ kind }) => kind === whole.kind);
    let found = whole;
    if (list && skipped?.size) {
      // A port is not missing what every spec spares it.
      const lists = surfaces
        .map(({ id, revision, surface }) => {
          return { id, revision, items: surface[list.key].filter((item) => item[list.identity] === whole.name) };
        })
        .filter(({ id, items }) => items.length > 0 || ran?.has(id) || !skipped.has(id));
      found = compareLists(list, lists, run.reference)[0] ?? whole;
    }
    found = { ...found, differences: found.differences.map((one) => refuseHidden(whole.name, one)) };
    const item: SurfaceResult = redactor.seal(everything || ran?.size ? { ...found, underTest: true } : found);
    excuseSurface(appliedBaseline, item, (difference) => failsRun(item, difference, run.strict));
    return item;
  });
}

/** Whether a difference of surface fails the run, unless the baseline knows it. */
export function failsRun({ underTest }: SurfaceResult, { severity }: Difference, strict: boolean): boolean {
  return strict || (underTest === true && !severity);
}

/** By `KIND/NAME`: the columns that ran a case which uses the item, and those that skipped one. */
function usersOf(cases: CaseResult[], redactor: Redactor): Map<string, { ran: Set<string>; skipped: Set<string> }> {
  const users = new Map<string, { ran: Set<string>; skipped: Set<string> }>();
  for (const { steps, cells } of cases) {
    for (const step of steps) {
      const used = usedBy(step);
      if (used === undefined) continue;
      const name = redactor.text(used);
      const user = users.get(name) ?? { ran: new Set(), skipped: new Set() };
      users.set(name, user);
      for (const id in cells) (cells[id]?.status === "skipped" ? user.skipped : user.ran).add(id);
    }
  }
  return users;
}

function usedBy({ method, params }: StepSummary): string | undefined {
  const use = Object.hasOwn(USES, method) ? USES[method] : undefined;
  return use && `${use[0]}/${member(params, use[1])}`;
}
