import { globSync } from "tinyglobby";
import { escapePlaceholders } from "../../base/json/placeholders.ts";
import type { Json } from "../../base/json/value.ts";
import { ASKS_FOR_REPOSITORY } from "../../engine/git/start.ts";
import type { SandboxContents } from "../../engine/held-session.ts";
import type { Form, Shape } from "../../json-schema/read/form.ts";
import { valuesOfKinds } from "../../json-schema/values/described.ts";
import { interleave } from "../../json-schema/values/iterate.ts";
import { kindsIn } from "../../json-schema/values/kinds.ts";
import { DEEPEST } from "../../json-schema/values/ordinary.ts";
import { fileEndingsIn, textsIn } from "../../json-schema/values/prose.ts";
import { REPOSITORY, SEED_FILES } from "../../json-schema/values/sample-files.ts";
import type { Step, Walk } from "../engine/walk.ts";
import type { Operation } from "../operations.ts";
import { FreshNames, freshNamesIn, refersTo } from "./fresh-names.ts";
import type { Literals } from "./literals/literals.ts";
import { isBlamed, valuesDemandedBy } from "./refusals.ts";
import { seemsToWantRepository } from "./repository.ts";
import { Seen } from "./seen.ts";
import { slotsOf, takesFreeText } from "./slots.ts";

const MOST = { demandedByOne: 12, demanded: 40, accepted: 6, endings: 10, paths: 40 };
const SEED_AND_REPOSITORY = { ...SEED_FILES, ...REPOSITORY };

/** What the whole run has learnt of the values that tools take. */
export class Vocabulary {
  readonly names = new FreshNames();
  readonly literals: Literals;
  /** What tools list before anything has been written, such as the languages that they know. */
  readonly listed = new Seen();
  /** The paths in the fixture, the outermost first. */
  readonly ofFixture: { files: string[]; folders: string[] };
  readonly #fixture: string | undefined;
  readonly #withPaths: Operation[];
  readonly #withRepository: Set<Operation>;
  /** Those that any tool's refusals have asked for. */
  readonly #endings = new Set<string>();
  /** By the name of their argument, values that any tool has accepted. */
  readonly #accepted = new Map<string, Json[]>();
  /** By tool and argument. */
  readonly #demanded = new Map<string, Json[]>();
  readonly #described = new Map<Operation, Json[]>();

  constructor(operations: readonly Operation[], literals: Literals, fixture?: string) {
    this.literals = literals;
    this.#fixture = fixture;
    this.ofFixture = { files: pathsIn(fixture, false), folders: pathsIn(fixture, true) };
    this.#withPaths = operations.filter(({ space }) => takesPath(space.shape));
    this.#withRepository = new Set(
      operations.filter(({ name, description, space }) => seemsToWantRepository(name, description, space.shape)),
    );
  }

  /** What the sandbox holds, unless a scenario wants something else. */
  get contents(): SandboxContents {
    const wantsFolder = this.#withPaths.some((operation) => !this.#withRepository.has(operation));
    if (this.#fixture !== undefined) return { fixture: this.#fixture };
    if (this.#withRepository.size > 0) return { files: wantsFolder ? SEED_AND_REPOSITORY : REPOSITORY };
    return wantsFolder ? { files: SEED_FILES } : {};
  }

  wantsRepository(operation: Operation): boolean {
    return this.#withRepository.has(operation);
  }

  endingsFor({ description }: Operation, form: Form): string[] {
    return [...new Set([...this.#endings, ...fileEndingsIn(`${form.description} ${description}`)])].slice(
      0,
      MOST.endings,
    );
  }

  demandedFor({ name: tool }: Operation, { name }: Form): Json[] {
    return this.#demanded.get(`${tool} ${name}`) ?? [];
  }

  acceptedFor({ name }: Form): Json[] {
    return this.#accepted.get(name) ?? [];
  }

  /** The values that a tool's own description spells out or calls for. */
  describedFor(operation: Operation): Json[] {
    const { description } = operation;
    const values = this.#described.get(operation) ?? [
      ...interleave([textsIn(description).map(escapePlaceholders), valuesOfKinds(kindsIn(description)).values]),
    ];
    this.#described.set(operation, values);
    return values;
  }

  /** For the first step of each kind of answer that a tool gives to a valid call. `said` is what the servers said. */
  learn(walk: Walk, step: Step, said: string): void {
    const { operation, input } = step.call;
    const slots = slotsOf(input.arguments, operation.space.shape);
    if (!step.isRefused) {
      const isUnwritten = [...walk.history, ...walk.steps].every(({ call }) => !call.operation.changesState);
      if (isUnwritten) this.listed.add({ ...step, call: { ...step.call, takes: undefined, input: { arguments: {} } } });
      for (const { form, value } of slots.filter((slot) => takesFreeText(slot) || typeof slot.value === "number")) {
        const known = this.acceptedFor(form);
        const isNew = value !== undefined && !known.includes(value) && !refersTo(value, freshNamesIn(value));
        if (isNew && known.length < MOST.accepted) this.#accepted.set(form.name, [...known, value]);
      }
      return;
    }

    if (ASKS_FOR_REPOSITORY.test(said)) this.#withRepository.add(operation);
    const paths = slots.filter(({ form }) => form.role === "path").map(({ value }) => String(value));
    for (const ending of paths.length > 0 ? fileEndingsIn(said) : []) {
      if (!paths.some((path) => path.includes(ending))) this.#endings.add(ending);
    }
    // A refusal often lists all the values that are allowed, and each may have code of its own.
    for (const { form, value } of slots.filter((slot) => isBlamed(slot, said))) {
      const values = valuesDemandedBy(said, form).filter((one) => one !== value);
      const all = new Set([...this.demandedFor(operation, form), ...values.slice(0, MOST.demandedByOne)]);
      this.#demanded.set(`${operation.name} ${form.name}`, [...all].slice(0, MOST.demanded));
    }
  }
}

function pathsIn(cwd: string | undefined, onlyDirectories: boolean): string[] {
  const paths = cwd === undefined ? [] : globSync("**", { cwd, onlyDirectories, followSymbolicLinks: false });
  const plain = paths.map((path) => escapePlaceholders(path.replace(/\/$/, ""))).sort();
  return plain.sort((a, b) => a.split("/").length - b.split("/").length).slice(0, MOST.paths);
}

function takesPath({ forms }: Shape, depth = 0): boolean {
  return forms.some(({ type, role, properties, rest }) => {
    const children = type === "array" ? [rest] : [...properties.values()];
    return role === "path" || (depth < DEEPEST && children.some((child) => takesPath(child, depth + 1)));
  });
}
