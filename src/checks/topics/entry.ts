import { isFolder } from "../../base/folders.ts";
import { plural } from "../../base/text/words.ts";
import type { Implementation } from "../../model/implementation.ts";
import type { Diagnosis } from "../../model/session.ts";
import type { Check, CheckInfo } from "../check.ts";
import { listed } from "../survey.ts";
import { fail, inconclusive, notApplicable, pass, Verdict } from "../verdict.ts";

const folder: CheckInfo = { id: "entry/folder", level: "must", title: "The entry's folder exists" };
const build: CheckInfo = { id: "entry/build", level: "must", title: "The entry's build succeeds" };
const command: CheckInfo = { id: "entry/command", level: "must", title: "The entry's command can be run" };
const start: CheckInfo = { id: "entry/start", level: "must", title: "The server answers within `startupTimeout`" };

/** The steps of a start, in order. */
export const START_CHECKS = [folder, build, command, start];

/** Tells from how a start went which of its steps passed, which failed, and which were never reached. */
export function judgeStart(
  implementation: Implementation,
  { diagnosis, startupMs }: { diagnosis?: Diagnosis; startupMs?: number },
): [CheckInfo, Verdict][] {
  const failed = diagnosis ? START_CHECKS.indexOf(failedStep(implementation, diagnosis)) : START_CHECKS.length;
  return START_CHECKS.map((check, index) => {
    if (index === failed) return [check, fail(diagnosis?.message ?? "")];
    if (check === build && !implementation.build) return [check, notApplicable("The entry has no build.")];
    if (check !== build && check !== start && !implementation.command) {
      return [check, notApplicable("The entry has no command.")];
    }
    if (index > failed) return [check, inconclusive("An earlier step failed.")];
    return [check, check === start ? new Verdict("pass", `It answered in ${startupMs} ms.`) : pass()];
  });
}

function failedStep({ cwd, command: program }: Implementation, diagnosis: Diagnosis): CheckInfo {
  if (program && !isFolder(cwd)) return folder;
  if (diagnosis.stage === "build") return build;
  return diagnosis.notRun ? command : start;
}

export const entryChecks: Check[] = [
  {
    id: "entry/tool-count",
    level: "must",
    title: "The server lists `expectedToolCount` tools",
    async run(server) {
      const expected = server.implementation.expectedToolCount;
      if (expected === undefined) return notApplicable("The entry has no expectedToolCount.");
      const { items, doubt } = await listed(server, "tool");
      if (doubt) return inconclusive(doubt);
      if (items.length === expected) return pass();
      const names = items.length > 0 ? `: ${items.map(({ name }) => name).join(", ")}` : "";
      return fail(`expectedToolCount is ${expected}, but the server lists ${plural(items.length, "tool")}${names}.`);
    },
  },
  {
    id: "entry/categories",
    level: "must",
    title: "The server lists every tool that the specs put in its `expectedCategories`",
    async run(server) {
      const { expectedCategories: expected, toolNames } = server.implementation;
      if (!expected?.length) return notApplicable("The entry has no expectedCategories.");
      const { categories = new Map<string, string[]>() } = server.options;
      const { items, doubt } = await listed(server, "tool");
      if (doubt) return inconclusive(doubt);
      const names = new Set(items.map(({ name }) => name));
      const isListed = (tool: string): boolean =>
        names.has(Object.hasOwn(toolNames, tool) ? `${toolNames[tool]}` : tool);
      const missing = expected.flatMap((category) =>
        (categories.get(category) ?? []).filter((tool) => !isListed(tool)).map((tool) => `${tool} (${category})`),
      );
      if (missing.length > 0) return fail(`The server does not list ${missing.join(", ")}.`);
      const unknown = expected.filter((category) => !categories.has(category));
      return unknown.length > 0 ? inconclusive(`No spec says what is in ${unknown.join(", ")}.`) : pass();
    },
  },
];
