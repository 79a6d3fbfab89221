import type { ExploredTool } from "../../model/result.ts";
import { type Child, h } from "../dom.ts";
import { count, joined } from "../format.ts";
import { grid } from "../grid.ts";
import { columns, run } from "../store.ts";
import { note, paged, panel, prose } from "../widgets.ts";

export function explorationTab(): Child {
  if (!run.exploration) return undefined;
  const { seed, tools } = run.exploration;
  return panel(
    "Valid inputs answered with success",
    grid("Explored tools by implementation", "Tool", paged(h("tbody"), tools, 200, toolRow)),
    note(prose(`\`--seed ${seed}\` makes the same inputs again.`)),
  );
}

function toolRow({ name, leftOut, validInputs, invalidInputs, accepted, ungenerated = [] }: ExploredTool): HTMLElement {
  const about = joined([
    !leftOut && `${count(validInputs)} valid and ${count(invalidInputs)} invalid inputs`,
    ungenerated.length > 0 && `no input for ${ungenerated.join(", ")}`,
  ]);
  const share = (id: string): string => (Object.hasOwn(accepted, id) ? `${accepted[id]} of ${validInputs}` : "–");
  return h(
    "tr",
    { class: "check" },
    h("th", { scope: "row" }, h("span", { class: "name" }, name), h("small", {}, about)),
    leftOut
      ? h("td", { colspan: columns.length, class: "note" }, "Left out: ", prose(leftOut))
      : columns.map((id) => h("td", { class: "figure" }, share(id))),
  );
}
