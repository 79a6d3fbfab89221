import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { isInFolder } from "../../base/folders.ts";
import { findRegistry } from "../../config/registry.ts";
import { findPack, PACK } from "../../config/spec/packs.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";
import type { MatrixOptions } from "../common/options.ts";
import { loadProject } from "../common/project.ts";
import type { Plan } from "../test/plan.ts";
import { type Area, globArea, holds, leadsInto, sourcesOf } from "./areas.ts";

const SPEC_FILES = ["**/*.{yaml,yml,json,jsonc,ts,mts,cts,js,mjs,cjs}"];
const REPORT = /^\.?(results\.json|junit\.xml|summary\.md|report\.html|traces\b)/;

/** Which files are followed, and what a change to each one touches. */
export class Scope {
  readonly #options: MatrixOptions;
  readonly #cwd: string;
  readonly #outputDir: string | undefined;
  /** The files that a plan is read from. They are no implementation's sources, even in its folder. */
  readonly #inputs = new Set<string>();
  #specs: Area[] = [];
  #fixtures: Area[] = [];
  #sources: Area[] = [];
  #areas: Area[] = [];

  constructor(options: MatrixOptions) {
    this.#options = options;
    this.#cwd = resolve(options.cwd ?? ".");
    this.#outputDir = options.outputDir === undefined ? undefined : resolve(this.#cwd, options.outputDir);
  }

  get areas(): readonly Area[] {
    return this.#areas;
  }

  /** Whether there is any file that the user could mend. */
  get isEmpty(): boolean {
    return this.#areas.every(({ root }) => !existsSync(root));
  }

  /** Where there is no plan, what was followed before stays followed. */
  async update(plan: Plan | undefined, error: unknown): Promise<void> {
    const { config, baseline, against, specs } = this.#options;
    const cwd = this.#cwd;
    const registry = (plan?.project ?? (await loadProject(this.#options).catch(() => undefined)))?.registry;
    const faulty = error instanceof UsageError ? error.diagnostics.map(({ place }) => place?.file) : [];
    const named = [config ?? findRegistry(cwd), baseline ?? registry?.baseline, against, ...faulty];
    const replies = registry?.upstreams?.flatMap(({ files = [] }) => files) ?? [];
    for (const file of [...named, ...replies, ...(plan?.specs.files ?? [])]) {
      if (typeof file === "string") this.#inputs.add(resolve(cwd, file));
    }
    if (registry) {
      const sources = specs?.length ? specs : (registry.specs ?? ["specs"]);
      this.#specs = sources.flatMap((source) => (typeof source === "string" ? specAreas(source, cwd) : []));
    }
    if (plan) {
      this.#fixtures = [...new Set(plan.cases.flatMap(({ fixture }) => fixture ?? []))].map((root) => ({ root }));
      this.#sources = plan.selected.flatMap(sourcesOf);
    }
    const lone = [...this.#inputs].filter((file) => !this.#specs.some((area) => holds(area, file)));
    this.#areas = [...lone.map((root) => ({ root })), ...this.#specs, ...this.#fixtures, ...this.#sources];
  }

  isInput(file: string): boolean {
    return this.#inputs.has(file);
  }

  follows(file: string): boolean {
    return this.#areas.some((area) => holds(area, file) && !this.#isOurOutput(area, file));
  }

  enters(folder: string): boolean {
    return this.#areas.some(
      (area) => leadsInto(area, folder) && (isInFolder(area.root, folder) || !this.#isOurOutput(area, folder)),
    );
  }

  /** Whether any of these files is among an implementation's sources. */
  touches(files: readonly string[], implementation: Implementation): boolean {
    const areas = sourcesOf(implementation);
    const counts = (area: Area, file: string): boolean =>
      holds(area, file) && (implementation.watch !== undefined || area.root === file || !this.isInput(file));
    return files.some((file) => areas.some((area) => counts(area, file)));
  }

  /** With `--output-dir .` the output folder holds the sources too. */
  #isOurOutput({ root }: Area, path: string): boolean {
    const folder = this.#outputDir;
    if (folder === undefined || !isInFolder(path, folder)) return false;
    return !isInFolder(root, folder) || REPORT.test(relative(folder, path));
  }
}

function specAreas(source: string, cwd: string): Area[] {
  const path = source.startsWith(PACK) ? findPack(source, cwd) : source;
  if (path === undefined) return [];
  const area = globArea(path, cwd);
  return area.globs || /\.\w+$/.test(area.root) ? [area] : [{ ...area, globs: SPEC_FILES }];
}
