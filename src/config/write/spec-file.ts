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
import { editFile } from "./user-file.ts";

export interface SpecFileOptions extends LoadOptions {
  /** The flag that named the file, for messages. */
  flag: string;
  /** The comment at the top of a new YAML file. */
  header: string;
}

export class SpecFile {
  readonly shown: string;
  readonly #path: string;
  readonly #options: SpecFileOptions;

  private constructor(file: string, options: SpecFileOptions) {
    this.#path = resolve(options.cwd, file);
    this.shown = shownPath(this.#path, options.cwd);
    this.#options = options;
  }

  /** Refuses now, before any server starts, a file that cases could not be added to. Rejects with a `UsageError`. */
  static async open(file: string, options: SpecFileOptions): Promise<SpecFile> {
    const spec = new SpecFile(file, options);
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
    const blank = { header: this.#options.header, value: { version: 1 } };
    let added: Case[] = [];
    if (cases.length === 0) return added;
    await editFile(this.#path, this.#options, blank, async (current) => {
      const ids = await this.#idsIn(current);
      const suite = member(current.value, "name") ?? parse(this.#path).name;
      const idOf = (one: Case): string =>
        `${isToolCase(one) ? one.tool : one.suite || suite}/${redactor.name(one.name)}`;
      added = cases.filter((one) => ids.size < ids.add(idOf(one)).size);

      const spec = redactor.spec(specOf(added, dirname(this.#path), member(current.value, "isolation")));
      // What is written must load, whatever the cases held.
      const fixtureFolder = { ...this.#options, cwd: dirname(this.#path) };
      if (added.length > 0) await loadSpecs([spec], fixtureFolder);
      return (["tools", "tests"] as const).flatMap((key): ListChange[] => {
        const items = (spec[key] ?? []) as unknown as JsonObject[];
        return items.length > 0 ? [{ key, insert: new Map([[listAt(current.value, key).length, items]]) }] : [];
      });
    });
    return added;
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
