import { resolve } from "node:path";
import { placeholderNames, variableNamed } from "../../base/json/placeholders.ts";
import { plural } from "../../base/text/words.ts";
import { findRegistry } from "../../config/registry.ts";
import { type Diagnostic, UsageError } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";
import type { Redacted } from "../../model/redacted.ts";
import type { ImplementationResult } from "../../model/result.ts";
import { DEFAULT_UPSTREAM } from "../../model/upstream.ts";
import { Redactor } from "../../secrets/redactor.ts";
import { EXIT } from "../../verdict/problems.ts";
import { runDiff } from "../diff/diff.ts";
import { type FamilyMember, familiesOf, toolNamesOf, withToolNames } from "./families.ts";
import { isTaken, type NewFile, writeNewFiles } from "./files.ts";
import { type InitOptions, type InitStart, startOf } from "./project.ts";
import { registryText } from "./registry.ts";
import { counterpartOf, dependsOnRunner } from "./repository.ts";
import { schemaComment } from "./schema-comment.ts";
import { starterSpec } from "./starter.ts";
import { hostsOf, learntRoutes, ROUTES_FILE } from "./upstreams.ts";
import { SOURCE_VARIABLE, workflowFile, workflowText } from "./workflow.ts";

export interface InitResult {
  exitCode: number;
  written: Omit<NewFile, "text">[];
  /** The servers that could not be built, started or reached. */
  unreached: ImplementationResult[];
  /** Why some were not even tried. */
  problems: Diagnostic[];
  notes: string[];
  /** The arguments that run what was written. */
  next: string[];
}

const REGISTRY_FILE = "mcp-rigor.yaml";
const WORKFLOW_SUMMARIES = {
  base: "runs the specs on each push, and compares a pull request with its base, by the specs and explore",
  others: "runs the specs and explore on each push and pull request",
  none: "runs the specs on each push and pull request",
};

/** Writes what the project lacks of a registry, specs and a workflow. It calls no tool. Rejects with a `UsageError`. */
export async function runInit(options: InitOptions): Promise<Redacted<InitResult>> {
  const cwd = resolve(options.cwd ?? ".");
  const start = await startOf(options, cwd);
  const { existing, found, specsFolder = "", problems } = start;
  const { limits, signal } = options;
  const listed = start.connect && (await runDiff({ ...start.connect, cwd, limits, signal }));
  const columns = listed?.implementations ?? [];
  const members = columns.flatMap(({ id, status, surface }) =>
    surface && status === "ran" ? { id, implementation: implementationOf(id, start), surface } : [],
  );
  const unreached = columns.filter(({ status }) => status === "error");
  // What the servers said has been redacted by the run, and the rest holds no value of theirs.
  const redactor = new Redactor();
  const next = existing && resolve(cwd, existing) !== findRegistry(cwd) ? ["--config", existing] : [];
  if (listed && (listed.interrupted || members.length === 0)) {
    const exitCode = listed.interrupted ? listed.exitCode : EXIT.error;
    return redactor.seal({ exitCode, written: [], unreached, problems, notes: ["Nothing was written."], next });
  }

  // A registry that someone wrote lists what they want compared.
  const families = existing === undefined ? familiesOf(members) : members.length > 0 ? [members] : [];
  const toolNames = toolNamesOf(families);
  const reached = members.map(({ id }) => id);
  const files = families
    .map((family) => family.map((member) => withToolNames(member, toolNames.get(member.id))))
    .map((family) => specFile(family, families.length === 1, specsFolder, cwd));
  const notes = [...start.notes, ...notesOn(start, families)];
  const learnt = isTaken(resolve(cwd, ROUTES_FILE)) ? undefined : await learntRoutes(start.columns, cwd);
  if (learnt) files.push(learnt);
  if (learnt && existing !== undefined)
    notes.push(`To use those replies, write "routes: ${learnt.file}" under the upstream in ${existing}.`);
  if (existing === undefined) {
    const { hosts, note } = hostsOf(start.columns, families);
    const upstreams = hosts || learnt ? { [DEFAULT_UPSTREAM]: { hosts, routes: learnt?.file } } : undefined;
    if (note) notes.push(note);
    const text =
      schemaComment("registry", REGISTRY_FILE, cwd) +
      registryText(found, { reached, toolNames, specsFolder, upstreams }, cwd);
    const summary = found.map(({ column: { id } }) => (reached.includes(id) ? id : `${id} (disabled)`)).join(", ");
    files.unshift({ file: REGISTRY_FILE, text, summary });
  }
  const workflow = workflowFile(cwd);
  if (options.ci && isTaken(resolve(cwd, workflow))) notes.push(`${workflow} exists, and is kept.`);
  else if (options.ci) {
    const enabled = start.columns.filter(({ id }) => existing !== undefined || reached.includes(id));
    const counterpart = families.length < 2 ? counterpartOf(enabled, cwd) : undefined;
    const text = workflowText(cwd, [...new Set(enabled.flatMap(variablesOf))], next, counterpart);
    files.push({ file: workflow, text, summary: WORKFLOW_SUMMARIES[counterpart ?? "none"] });
    if (counterpart === "base") {
      notes.push(
        "The base runs in a fresh checkout, so the entry's `build` must install its dependencies. Try `mcp-rigor test --against git:HEAD`.",
      );
    }
    if (!dependsOnRunner(cwd)) notes.push(`Set the repository variable ${SOURCE_VARIABLE} to this runner's git URL.`);
  }
  if (files.length === 0) {
    const message = `${existing} and its specs exist, and init overwrites nothing.`;
    throw new UsageError({ message, fix: "Run `mcp-rigor test`, or run init in another folder." });
  }
  writeNewFiles(files, cwd);
  const exitCode = unreached.length + problems.length > 0 ? EXIT.error : EXIT.passed;
  const written = files.map(({ file, summary }) => ({ file, summary }));
  return redactor.seal({ exitCode, written, unreached, problems, notes, next });
}

function implementationOf(id: string, { columns, found }: InitStart): Implementation {
  const column = columns.find((one) => one.id === id) as Implementation;
  const hasSecrets = found.some((one) => one.column.id === id && one.secrets.size > 0);
  return hasSecrets ? { ...column, hasHostSecrets: true } : column;
}

function specFile(family: FamilyMember[], isAlone: boolean, folder: string, cwd: string): NewFile {
  const file = `${folder}/${(family[0] as FamilyMember).id}.yaml`;
  const { text, cases, skipped } = starterSpec(family, isAlone);
  const summary = plural(cases, "case") + (skipped > 0 ? `; ${skipped} skipped, for tools that may write` : "");
  return { file, text: schemaComment("spec", file, cwd) + text, summary };
}

function notesOn({ found }: InitStart, families: FamilyMember[][]): string[] {
  const notes = found.flatMap(({ column: { id }, secrets, hostFile }) => {
    if (secrets.size === 0) return [];
    const source = hostFile ? `Where a variable is not set, ${hostFile} gives its value.` : "Set that before a run.";
    return `No secret was copied: ${id} takes ${[...secrets.keys()].join(", ")} from the environment. ${source}`;
  });
  if (families.length < 2) return notes;
  const groups = families.map((family) => family.map(({ id }) => id).join(" + ")).join("; ");
  return [...notes, `These share few tools, so they have a spec each and are not compared: ${groups}.`];
}

function variablesOf({ command = "", args, env, url = "", headers, oauth, build }: Implementation): string[] {
  const names = placeholderNames(JSON.parse(JSON.stringify([command, args, env, url, headers, oauth, build])));
  return names.flatMap((name) => variableNamed(name) ?? []);
}
