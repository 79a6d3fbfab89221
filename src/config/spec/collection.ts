import { parse } from "node:path";
import { canonicalJson } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import type { Case, Specs } from "../../model/case.ts";
import { formatPlace } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";
import type { Limits } from "../../model/limits.ts";
import { checkFormat } from "../format/check.ts";
import { columnsOf, idFrom } from "../implementation.ts";
import type { SpecInput, TargetInput, TestInput, ToolCaseInput, ToolInput } from "../input.ts";
import type { Document } from "../read/document.ts";
import { withUpstreams } from "../upstreams.ts";
import { addHints, checkPlaceholders, withoutUndefined } from "../values.ts";
import { type CaseContext, casesOf, type Owner } from "./case.ts";
import { Expansion } from "./expansion.ts";
import { type Settings, settingsOf } from "./settings.ts";

/** Gathers the documents of a run, and reports to each what is wrong with it or clashes with an earlier one. */
export class SpecCollection {
  readonly #limits: Limits;
  readonly #cases = new Map<string, Case>();
  readonly #targets = new Map<string, Implementation>();
  readonly #tools = new Map<string, Specs["tools"][number]>();
  readonly #environment = new Map<string, Specs["environment"][number]>();
  #explore: Specs["explore"] = {};

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  specs(files: string[]): Specs {
    return {
      cases: [...this.#cases.values()],
      targets: [...this.#targets.values()],
      tools: [...this.#tools.values()],
      explore: this.#explore,
      files,
      environment: [...this.#environment.values()],
    };
  }

  async add(document: Document): Promise<void> {
    const input = checkFormat<SpecInput>(document, "spec");
    if (document.problems.length === 0 && !input.tools?.length && !input.tests?.length && !input.explore) {
      document.report(input, undefined, "This spec has no tools and no tests.", 'Add "tools" or "tests".');
    }
    const context: CaseContext = {
      document,
      limits: this.#limits,
      expansion: new Expansion(document, this.#limits),
      schemas: new Set(),
      onEnvironment: (name, holder, key) => {
        if (!this.#environment.has(name)) this.#environment.set(name, { name, source: document.place(holder, key) });
      },
    };
    const suite = input.name ?? parse(document.origin.path ?? "spec").name;
    const target = input.target && this.#addTarget(document, input.target, suite);
    const defaults: Settings = { shared: withoutUndefined({ isolation: "test", target }), setup: [], teardown: [] };
    const settings = settingsOf(document, defaults, input, input.defaults ?? {});
    checkPlaceholders(document, input, "explore", { known: ["sandbox"], onEnvironment: context.onEnvironment });
    this.#explore = addHints(this.#explore, input.explore);
    // Cases stand in the order of the file, whichever of the two keys comes first.
    for (const key of Object.keys(input)) {
      if (key === "tools") input.tools?.forEach((tool) => void this.#addTool(tool, settings, context));
      if (key === "tests")
        for (const test of input.tests ?? []) this.#addCases([test], { suite: test.suite ?? suite }, settings, context);
    }
    await checkSchemas(context);
  }

  #addTool(tool: ToolInput, outer: Settings, context: CaseContext): void {
    const { document, onEnvironment } = context;
    const { name, description, explore } = tool;
    const settings = settingsOf(document, outer, tool, tool);
    this.#tools.set(name, {
      ...withoutUndefined({ name, category: settings.shared.category, description }),
      ...this.#tools.get(name),
    });
    checkPlaceholders(document, tool, "explore", { known: ["sandbox"], onEnvironment });
    if (explore) this.#explore = addHints(this.#explore, { [name]: explore });
    this.#addCases(tool.testCases, { tool: name }, settings, context);
  }

  #addCases(
    inputs: (ToolCaseInput | TestInput)[] | undefined,
    owner: Owner,
    outer: Settings,
    context: CaseContext,
  ): void {
    inputs?.forEach((input) => {
      for (const added of casesOf(input, owner, outer, context)) {
        const earlier = this.#cases.get(added.id);
        if (!earlier) this.#cases.set(added.id, added);
        else if (input.name !== undefined) {
          const where = earlier.source ? `; the first is at ${formatPlace(earlier.source)}` : "";
          const fix = input.each ? "Put a value that differs in each row into the name." : "Rename one of the two.";
          context.document.report(input, "name", `Duplicate case "${added.id}"${where}.`, fix);
        }
      }
    });
  }

  /** Files that describe one server in the same words share its column. */
  #addTarget(document: Document, target: TargetInput, suite: string): string | undefined {
    if (Array.isArray(target.protocol)) {
      document.report(target, "protocol", "A target has one revision.", "For a column each, use a registry.");
    }
    const [column] = columnsOf(document, target, target.id ?? idFrom(suite));
    if (!column) return undefined;
    const meaning = (other: Implementation): string =>
      canonicalJson({ ...other, id: "", entryId: "", source: null, upstreams: null });
    const same = [...this.#targets.values()].find(
      (other) => meaning(other) === meaning(column) && (target.id ?? other.id) === other.id,
    );
    if (same) return same.id;
    if (target.id !== undefined && this.#targets.has(target.id)) {
      document.report(target, "id", `Another file's target has the id "${target.id}".`, "Rename one of the two.");
    }
    let { id } = column;
    for (let count = 2; this.#targets.has(id); count++) id = `${column.id}-${count}`;
    this.#targets.set(id, withUpstreams({ ...column, id, entryId: id }));
    return id;
  }
}

async function checkSchemas({ document, schemas, limits }: CaseContext): Promise<void> {
  if (schemas.size === 0) return;
  const { schemaProblems } = await import("../../json-schema/check/validate.ts");
  for (const matcher of schemas) {
    const [problem] = await schemaProblems(matcher.schema as Json, limits);
    if (problem) document.report(matcher, "schema", `This is not a JSON Schema: ${problem}.`, "Correct the schema.");
  }
}
