// The one writer of specs: it adds cases to a YAML or JSON file, or makes it.

import { existsSync } from "node:fs";
import { dirname, parse, resolve } from "node:path";
import { type JsonObject, member } from "../../base/json/value.ts";
import type { Case } from "../../model/case.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Redactor } from "../../secrets/redactor.ts";
import type { SpecInput, ToolCaseInput, ToolInput } from "../input.ts";
import { type LoadOptions, limitsOf, readTextFile, shownPath } from "../read/text-file.ts";
import { loadSpecs } from "../specs.ts";
import { caseInput, isToolCase } from "./case-input.ts";
import { EditableText } from "./edit.ts";
import { type ListChange, listAt } from "./list-change.ts";
import { editFile, type PlanEdit } from "./user-file.ts";

export interface SpecFileOptions extends LoadOptions {
  /** The flag that named the file, for messages. */
  flag: string;
  /** The comment at the top of a new YAML file. */
  header: string;
}

export class WritableSpecFile {
  readonly shown: string;
  readonly #path: string;
  readonly #options: SpecFileOptions;

  private constructor(file: string, options: SpecFileOptions) {
    this.#path = resolve(options.cwd, file);
    this.shown = shownPath(this.#path, options.cwd);
    this.#options = options;
  }

  /** Refuses now, before any server starts, a file that cases could not be added to. Rejects with a `UsageError`. */
  static async open(file: string, options: SpecFileOptions): Promise<WritableSpecFile> {
    const spec = new WritableSpecFile(file, options);
    if (!/\.(?:ya?ml|jsonc?)$/i.test(file)) {
      const message = `${options.flag} cannot write ${spec.shown}.`;
      throw new UsageError({ message, fix: "End its name in .yaml, .yml or .json." });
    }
    if (existsSync(spec.#path)) {
      const { text } = await readTextFile(file, options);
      await spec.#idsIn(await EditableText.parse(spec.shown, text, limitsOf(options)));
    }
    return spec;
  }

  /** Adds the cases whose names the file does not hold yet, and gives them. Rejects with a `UsageError`. */
  async add(cases: readonly Case[], redactor: Redactor): Promise<Case[]> {
    let added: Case[] = [];
    if (cases.length === 0) return added;
    await this.#edit(async (current) => {
      const ids = await this.#idsIn(current);
      added = cases.filter((one) => ids.size < ids.add(this.#idOf(one, current, redactor)).size);
      return added.length === 0 ? [] : this.#additions(added, current, redactor);
    });
    return added;
  }

  /** Adds a test under the first free name, and gives that. Rejects with a `UsageError`. */
  async addTest(test: Case, redactor: Redactor): Promise<string> {
    let { name } = test;
    await this.#edit(async (current) => {
      const ids = await this.#idsIn(current);
      for (let count = 2; ids.has(this.#idOf({ ...test, name }, current, redactor)); count++) {
        name = `${test.name} ${count}`;
      }
      return this.#additions([{ ...test, name }], current, redactor);
    });
    return name;
  }

  /** Puts a test in place of the one of its name, or at the end if that has gone. Rejects with a `UsageError`. */
  async replaceTest(test: Case, redactor: Redactor): Promise<void> {
    await this.#edit(async (current) => {
      const [addition] = (await this.#additions([test], current, redactor)) as [Required<ListChange>];
      const [items = []] = addition.insert.values();
      const at = listAt(current.value, "tests").findLastIndex(({ name }) => name === items[0]?.name);
      return [at === -1 ? addition : { key: "tests", remove: new Set([at]), insert: new Map([[at + 1, items]]) }];
    });
  }

  #edit(plan: PlanEdit): Promise<void> {
    return editFile(this.#path, this.#options, { header: this.#options.header, value: { version: 1 } }, plan);
  }

  #idOf(testCase: Case, current: EditableText, redactor: Redactor): string {
    const suite = testCase.suite || (member(current.value, "name") ?? parse(this.#path).name);
    return `${isToolCase(testCase) ? testCase.tool : suite}/${redactor.name(testCase.name)}`;
  }

  async #additions(cases: Case[], current: EditableText, redactor: Redactor): Promise<ListChange[]> {
    const folder = dirname(this.#path);
    const spec = redactor.spec(specOf(cases, folder, member(current.value, "isolation")));
    // What is written must load, whatever the cases held.
    await loadSpecs([spec], { ...this.#options, cwd: folder });
    return (["tools", "tests"] as const).flatMap((key): ListChange[] => {
      const items = (spec[key] ?? []) as unknown as JsonObject[];
      return items.length > 0 ? [{ key, insert: new Map([[listAt(current.value, key).length, items]]) }] : [];
    });
  }

  async #idsIn(current: EditableText): Promise<Set<string>> {
    if (current.value === undefined) return new Set();
    const { cases, targets } = await loadSpecs([this.#path], this.#options);
    if (targets.length === 0) return new Set(cases.map(({ id }) => id));
    const message = `${this.#options.flag} cannot add cases to ${this.shown}, which has a "target" of its own.`;
    throw new UsageError({ message, fix: 'Name a new file, or a spec without a "target".' });
  }
}

/** Cases as the `tools` and `tests` of a spec in `folder`. They leave out an `isolation` that the file gives them. */
export function specOf(cases: readonly Case[], folder: string, inherited: unknown = "test"): SpecInput {
  const tools = new Map<string, ToolInput>();
  const spec: SpecInput = {};
  for (const testCase of cases) {
    const input = caseInput(testCase, folder);
    if (input.isolation === inherited) delete input.isolation;
    if ("steps" in input) spec.tests = [...(spec.tests ?? []), input];
    else {
      const name = testCase.tool as string;
      tools.set(name, { name, testCases: [...(tools.get(name)?.testCases ?? []), input as ToolCaseInput] });
    }
  }
  return tools.size > 0 ? { tools: [...tools.values()], ...spec } : spec;
}
