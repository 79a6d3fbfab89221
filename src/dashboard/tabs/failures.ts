import { Mark } from "../../report/dashboard/data.ts";
import { type Child, h } from "../dom.ts";
import { count } from "../format.ts";
import { chip, MARKS } from "../looks.ts";
import { type CaseEntry, cases, columns, evidenceOf, markAt, run } from "../store.ts";
import { link, paged, panel, prose } from "../widgets.ts";

/** The cases of one tool that fail on the same implementations. */
interface Failure {
  ids: string[];
  first: CaseEntry;
  size: number;
}

const failures: Failure[] = gatherFailures();

function gatherFailures(): Failure[] {
  const groups = new Map<string, Failure>();
  for (const entry of cases) {
    const ids = columns.filter((_, column) => markAt(entry, column) >= Mark.failed && !neverStarted(column));
    if (ids.length === 0) continue;
    const key = JSON.stringify([entry.tool, ids]);
    const group = groups.get(key);
    if (group) group.size++;
    else groups.set(key, { ids, first: entry, size: 1 });
  }
  return [...groups.values()].sort((a, b) => b.size - a.size);
}

// Its card says why, once.
function neverStarted(column: number): boolean {
  const stage = run.implementations[column]?.diagnosis?.stage;
  return stage !== undefined && stage !== "run";
}

/** A crash, or an expectation that every implementation misses, is no divergence and so has no cause. */
export function failuresPanel(atFirst: number): Child {
  if (failures.length === 0) return undefined;
  return panel(
    ["Failures ", h("span", { class: "count" }, count(failures.length))],
    paged(h("ol", { class: "list causes" }), failures, atFirst, failureItem),
  );
}

function failureItem({ ids, first, size }: Failure): HTMLElement {
  const [column = ""] = ids;
  const cell = evidenceOf(first).cells.get(column);
  const why = cell?.message ?? cell?.steps.flatMap(({ mismatches = [] }) => mismatches)[0]?.message ?? cell?.reason;
  return h(
    "li",
    {},
    h("p", { class: "summary" }, `${ids.join(", ")}: `, prose(why ?? "")),
    h(
      "p",
      { class: "actions" },
      chip(MARKS[markAt(first, columns.indexOf(column))], count(size, "case")),
      link({ case: first.id, column }, `failure ${first.line}`, first.id),
    ),
  );
}
