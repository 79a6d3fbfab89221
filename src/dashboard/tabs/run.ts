import type { BaselineEntry } from "../../model/baseline.ts";
import { formatPlace } from "../../model/diagnostic.ts";
import type { ImplementationResult } from "../../model/result.ts";
import { type Child, h } from "../dom.ts";
import { count, joined } from "../format.ts";
import { chip, ERROR, SKIPPED, WARNING } from "../looks.ts";
import { overview, run } from "../store.ts";
import { block, facts, note, paged, panel, prose } from "../widgets.ts";

export function runTab(): Child {
  const { stale, baselineFile = "the baseline" } = overview;
  const troubledFirst = run.implementations.toSorted((a, b) => Number(!a.diagnosis) - Number(!b.diagnosis));
  return [
    stale.length > 0 &&
      panel(
        ["Stale baseline entries ", h("span", { class: "count" }, count(stale.length))],
        note(prose(`They no longer apply. Remove them from ${baselineFile}, or run with \`--update-baseline\`.`)),
        paged(h("ul", { class: "list" }), stale, 20, staleItem),
      ),
    h("div", { class: "pair" }, troubledFirst.map(implementationPanel)),
    run.notes.length > 0 &&
      panel(
        "Notes",
        h(
          "ul",
          { class: "list" },
          run.notes.map((text) => h("li", {}, prose(text))),
        ),
      ),
  ];
}

function staleItem(entry: BaselineEntry): HTMLElement {
  const subject = entry.case ?? entry.tool ?? entry.surface ?? entry.check;
  return h(
    "li",
    {},
    h("p", {}, h("b", {}, entry.implementation), " ", joined([subject, entry.failure, entry.path, entry.kind])),
    h("small", {}, joined([entry.source && formatPlace(entry.source), entry.reason])),
  );
}

function implementationPanel(implementation: ImplementationResult): HTMLElement {
  const { id, name, language, status, diagnosis, protocolVersion, transport, serverInfo, warnings } = implementation;
  const server = [serverInfo?.name, serverInfo?.version].filter((part) => typeof part === "string").join(" ");
  return panel(
    id,
    h(
      "div",
      { class: "padded" },
      diagnosis && [
        h("p", {}, chip(status === "skipped" ? SKIPPED : ERROR), " ", prose(diagnosis.message)),
        diagnosis.fix && h("p", {}, prose(diagnosis.fix)),
      ],
      facts([
        ["Name", name],
        ["Language", language],
        ["Server", server],
        ["Protocol", joined([protocolVersion, transport])],
        ["Answers", status === "recorded" && "recorded in an earlier run"],
        ["Categories", implementation.expectedCategories?.join(", ")],
        ["Stage", diagnosis?.stage],
        ["Command", diagnosis?.command && h("code", {}, diagnosis.command)],
        ["Folder", diagnosis?.cwd],
        ["Exit", diagnosis?.signal ?? diagnosis?.exitCode?.toString()],
      ]),
      diagnosis?.stderr && block(diagnosis.stderr),
      warnings.map(({ code, message, count: times = 1 }) =>
        h("p", {}, chip(WARNING, times > 1 ? `${code} × ${count(times)}` : code), " ", prose(message)),
      ),
    ),
  );
}
