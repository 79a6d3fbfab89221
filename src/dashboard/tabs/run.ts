import type { ImplementationResult } from "../../model/result.ts";
import type { PackedFinding } from "../../report/dashboard/data.ts";
import { type DomContent, h } from "../dom.ts";
import { count, joined } from "../format.ts";
import { chip, ERROR, SKIPPED, WARNING } from "../looks.ts";
import { run } from "../store.ts";
import { block, facts, panel, withCodeMarked } from "../widgets.ts";
import { sectionPanels } from "./findings.ts";

/** How each server ran, and then all that the terminal's report says. */
export function runTab(): DomContent {
  const troubledFirst = run.implementations.toSorted((a, b) => Number(!a.diagnosis) - Number(!b.diagnosis));
  const isInItsPanel = ({ kind }: PackedFinding): boolean => kind === "implementation" || kind === "warning";
  return [
    h("div", { class: "pair" }, troubledFirst.map(implementationPanel)),
    sectionPanels(({ findings }) => !findings.every(isInItsPanel)),
  ];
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
        h("p", {}, chip(status === "skipped" ? SKIPPED : ERROR), " ", withCodeMarked(diagnosis.message)),
        diagnosis.fix && h("p", {}, withCodeMarked(diagnosis.fix)),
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
        h("p", {}, chip(WARNING, times > 1 ? `${code} × ${count(times)}` : code), " ", withCodeMarked(message)),
      ),
    ),
  );
}
