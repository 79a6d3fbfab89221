import { member } from "../base/json/value.ts";
import { plural } from "../base/text/words.ts";
import type { Specs } from "../model/case.ts";
import type { Column } from "./column.ts";

/** Warns where a server is not what its registry entry promises. `tools` are those that the specs name. */
export function checkEntry(column: Column, tools: Specs["tools"]): void {
  const { expectedToolCount, expectedCategories = [] } = column.implementation;
  const listed = column.result.surface?.tools;
  if (!listed) return;
  if (expectedToolCount !== undefined && listed.length !== expectedToolCount) {
    const message = `It lists ${plural(listed.length, "tool")}, but expectedToolCount is ${expectedToolCount}.`;
    column.warn({ code: "tool-count", message });
  }
  for (const [tool, names] of Object.entries(column.implementation.argumentNames ?? {})) {
    const schema = column.listedTool(tool)?.inputSchema;
    const properties = member(schema, "properties");
    // A schema without `properties` of its own may take any name.
    const unknown = Object.entries(names).find(
      ([ours]) => !schema || (properties && member(properties, ours) === undefined),
    );
    if (!unknown) continue;
    const message = `argumentNames sends "${unknown[0]}" of ${tool} as "${unknown[1]}", which it does not list.`;
    column.warn({ code: "argument-names", message });
  }
  const lacking = expectedCategories.filter((category) => {
    const members = tools.filter((tool) => tool.category === category);
    return members.length > 0 && !members.some(({ name }) => column.listedTool(name));
  });
  if (lacking.length > 0) {
    const message = `It lists no tool of ${lacking.join(", ")}, which its expectedCategories promise.`;
    column.warn({ code: "missing-category", message });
  }
}
