import { isMeasured, missedChanges, missedLines, type SourceCoverage, shareOf } from "../../model/coverage.ts";
import type { ImplementationResult } from "../../model/result.ts";
import { type DomContent, fill, h } from "../dom.ts";
import { count } from "../format.ts";
import { run } from "../store.ts";
import { note, paged, panel, withCodeMarked } from "../widgets.ts";

export function coverageTab(): DomContent {
  return h("div", { class: "coverage" }, run.implementations.map(serverPanel));
}

function serverPanel({ id, coverage }: ImplementationResult): DomContent {
  if (!coverage) return undefined;
  if (!isMeasured(coverage)) return panel(`${id} could not be measured`, note(withCodeMarked(coverage.unmeasured)));
  const { lines, covered, changed, changedCovered = 0, sources } = coverage;
  const worstFirst = sources.toSorted(
    (a, b) => missedChanges(b).length - missedChanges(a).length || missedLines(b).length - missedLines(a).length,
  );
  return panel(
    `${id}: ${shareOf(covered, lines)}`,
    note(
      `${count(covered)} of ${count(lines, "line")} inside functions ran. `,
      changed !== undefined && `${count(changedCovered)} of ${count(changed, "changed line")} ran.`,
    ),
    paged(h("ul", { class: "list" }), worstFirst, 20, fileItem),
  );
}

function fileItem(source: SourceCoverage): HTMLElement {
  const [missed, changes, all] = [missedLines(source).length, missedChanges(source).length, source.hits.length];
  const summary = h(
    "summary",
    {},
    h("meter", { value: all - missed, max: all, "aria-hidden": true }),
    h("code", {}, source.file),
    h("small", {}, missed > 0 ? `${count(missed)} of ${count(all, "line")} never ran` : "every line ran"),
    changes > 0 && h("span", { class: "count differs" }, `${count(changes)} changed`),
  );
  // A file is drawn when it is first opened, since a server may have hundreds.
  const ontoggle = (): void => {
    if (details.childElementCount > 1) return;
    const listing = listingOf(source);
    fill(details, listing);
    const first = listing.querySelector<HTMLElement>(".bad.changed") ?? listing.querySelector<HTMLElement>(".bad");
    listing.scrollTop = (first?.offsetTop ?? 0) - listing.clientHeight / 3;
  };
  const details = h("details", { ontoggle }, summary);
  return h("li", {}, details);
}

function listingOf({ file, sourceText, hits, changedLines }: SourceCoverage): HTMLElement {
  const [counts, changed] = [new Map(hits), new Set(changedLines)];
  const rows = sourceText
    .trimEnd()
    .split("\n")
    .map((text, at) => {
      const times = counts.get(at + 1);
      const classes = [times === 0 && "bad", times && "good", changed.has(at + 1) && "changed"];
      return h(
        "tr",
        { class: classes.filter(Boolean).join(" ") || undefined },
        h("th", { scope: "row" }, changed.has(at + 1) && "+ ", `${at + 1}`),
        h("td", {}, times === 0 ? "never" : times !== undefined && `${count(times)}×`),
        h("td", {}, text),
      );
    });
  return h(
    "div",
    { class: "source", tabindex: 0, role: "group", "aria-label": file },
    h("table", {}, h("tbody", {}, rows)),
  );
}
