import { groupBy, sum } from "../base/lists.ts";
import type { ListedImplementation, ListedTool } from "../commands/list/list.ts";
import { renderListing } from "../report/terminal/listing.ts";
import { stdoutLook } from "./look.ts";

export function json(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

export function implementations(listed: ListedImplementation[]): void {
  const notesOf = ({ reference, enabled, optional, role }: ListedImplementation): string =>
    [reference && "reference", !enabled && "disabled", optional && "optional", role === "client" && role]
      .filter(Boolean)
      .join(", ");
  table(
    ["id", "language", "transport", "protocol", "notes", "start"],
    listed.map((one) => [one.id, one.language ?? "", one.transport, one.protocol, notesOf(one), one.start]),
  );
}

export function tools(listed: ListedTool[], withStats: boolean): void {
  if (!withStats) {
    table(
      ["tool", "category", "description"],
      listed.map(({ name, category = "", description = "" }) => [name, category, description]),
    );
    return;
  }
  table(
    ["tool", "category", "cases", "in tests"],
    listed.map(({ name, category = "", cases, tests }) => [name, category, `${cases}`, `${tests}`]),
  );
  const totals = (name: string, same: ListedTool[]): string[] => [
    name,
    `${same.length}`,
    `${sum(same, ({ cases }) => cases)}`,
  ];
  const categories = groupBy(listed, ({ category = "" }) => category).map((same) =>
    totals(same[0]?.category ?? "(none)", same),
  );
  process.stdout.write("\n");
  table(["category", "tools", "cases"], [...categories, totals("all", listed)]);
}

function table(head: string[], rows: string[][]): void {
  process.stdout.write(renderListing(head, rows, stdoutLook()));
}
