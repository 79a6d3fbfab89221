import { globSync } from "tinyglobby";
import { interleave } from "../../base/iterate.ts";
import { escapePlaceholders, SANDBOX } from "../../base/json/placeholders.ts";
import type { Json } from "../../base/json/value.ts";
import { distinct } from "../../base/lists.ts";
import { ASKS_FOR_REPOSITORY } from "../../engine/git/start.ts";
import type { SandboxContents } from "../../engine/held-session.ts";
import { isNaming } from "../../ids/affinity.ts";
import { singularWordsOf } from "../../ids/names.ts";
import type { Form, Shape } from "../../json-schema/read/form.ts";
import { valuesOfKinds } from "../../json-schema/values/described.ts";
import { kindsIn } from "../../json-schema/values/kinds.ts";
import { DEEPEST } from "../../json-schema/values/ordinary.ts";
import { fileEndingsIn, textsIn } from "../../json-schema/values/prose.ts";
import { extraFilesFor, REPOSITORY, SEED_FILES, sampleNamed } from "../../json-schema/values/sample-files.ts";
import { sampledFormatsIn } from "../../json-schema/values/sample-formats.ts";
import type { Walk, WalkStep } from "../engine/walk.ts";
import { namedThingsOf, type Operation } from "../operations.ts";
import { hasOddReplies } from "../scenario.ts";
import { FreshNames, freshNamesIn, refersTo } from "./fresh-names.ts";
import { CodeOfATool } from "./literals/code-of-a-tool.ts";
import type { Literals } from "./literals/literals.ts";
import { literalsIn } from "./literals/literals.ts";
import { SourceIndex } from "./literals/source-index.ts";
import { withoutBundles } from "./literals/sources.ts";
import { blamedAmong, valuesDemandedBy } from "./refusals.ts";
import { RelativePaths } from "./relative-paths.ts";
import { seemsToWantRepository } from "./repository.ts";
import { Seen } from "./seen.ts";
import { type Slot, slotsOf } from "./slots.ts";
import { TakenValues } from "./taken.ts";

const ADDRESS = /\b(?!http)[a-z][\w+.-]{1,40}:\/\/[\w/.-]{1,200}/g;
const MOST = { demandedByOne: 12, demanded: 40, accepted: 6, endings: 10, paths: 40 };

/** What the whole run has learnt of the values that tools take. */
export class Vocabulary {
  readonly names = new FreshNames();
  /** The servers' own code, without the libraries that are bundled with it. */
  readonly ownSources: string[];
  readonly literals: Literals;
  readonly taken = new TakenValues();
  readonly relativePaths = new RelativePaths();
  /** What tools list before anything has been written, such as the languages that they know. */
  readonly listed = new Seen();
  /** Those in the servers' answers, which may fill a template. */
  readonly addresses = new Set<string>();
  /** The paths in the fixture, the outermost first. */
  readonly ofFixture: { files: string[]; folders: string[] };
  readonly #index: SourceIndex;
  readonly #code = new Map<Operation, CodeOfATool>();
  readonly #ownNames: Set<Json>;
  readonly #fixture: string | undefined;
  readonly #withPaths: Operation[];
  readonly #withRepository: Set<Operation>;
  /** The endings of the samples that some tool seems to want. */
  readonly #formats: Set<string>;
  readonly #ownEndings: string[];
  #contents: { key: string; contents: SandboxContents } | undefined;
  readonly #hasWorked = new Set<Operation>();
  /** The names of the arguments that take something that an earlier call has made. */
  readonly #naming: Set<string>;
  /** By the name of their argument, those that refusals have asked for. */
  readonly #endings = new Map<string, string[]>();
  /** By the name of their argument, values that any tool has accepted. */
  readonly #accepted = new Map<string, Json[]>();
  /** By tool and argument, and by argument alone. */
  readonly #demanded = new Map<string, Json[]>();
  readonly #described = new Map<Operation, Json[]>();

  constructor(operations: readonly Operation[], sources: readonly string[], fixture?: string) {
    this.ownSources = withoutBundles(sources);
    this.literals = literalsIn(this.ownSources);
    this.#index = new SourceIndex(
      sources,
      operations.map(({ name }) => name),
    );
    this.#ownNames = new Set(operations.flatMap(({ name, space }) => [name, ...space.memberNames]));
    this.#naming = new Set(namedThingsOf(operations));
    this.#fixture = fixture;
    this.ofFixture = { files: pathsIn(fixture, false), folders: pathsIn(fixture, true) };
    this.#withPaths = operations.filter(({ space }) => pathFormsIn(space.shape).length > 0);
    this.#ownEndings = ownEndingsOf(operations, sources);
    this.#formats = new Set(
      this.#withPaths.flatMap((one) => pathFormsIn(one.space.shape).flatMap((form) => this.#formatsOf(one, form))),
    );
    this.#withRepository = new Set(
      operations.filter(({ name, description, space }) => seemsToWantRepository(name, description, space.shape)),
    );
  }

  /** What the sandbox holds, unless a scenario wants something else. */
  get contents(): SandboxContents {
    if (this.#fixture !== undefined) return { fixture: this.#fixture };
    const wantsFolder = this.#withPaths.some((operation) => !this.#withRepository.has(operation));
    const key = `${wantsFolder} ${this.#withRepository.size > 0} ${this.#formats.size}`;
    if (key !== this.#contents?.key) {
      const samples = extraFilesFor([...this.#formats].map(sampleNamed));
      const files = { ...(wantsFolder && SEED_FILES), ...(this.#withRepository.size > 0 && REPOSITORY), ...samples };
      this.#contents = { key, contents: Object.keys(files).length > 0 ? { files } : {} };
    }
    return this.#contents.contents;
  }

  /** The endings of the samples in the sandbox. */
  get formats(): string[] {
    return this.#fixture === undefined ? [...this.#formats] : [];
  }

  /** The files of the formats that an argument seems to take, where the sandbox has samples of them. */
  samplesFor(operation: Operation, form: Form, refusal = ""): string[] {
    const endings = this.#formatsOf(operation, form, refusal);
    return endings
      .filter((ending) => this.formats.includes(ending))
      .map((ending) => `${SANDBOX}/${sampleNamed(ending)}`);
  }

  /** By the refusal first, then by what is said of the argument, and then of its tool. */
  #formatsOf(operation: Operation, form: Form, refusal = ""): string[] {
    if (form.role !== "path" || form.isFolder) return [];
    const { name, description } = operation;
    const [summary = ""] = description.trim().split("\n");
    const said = [refusal, `${form.name} ${form.description}`, `${name} ${summary}`].map((text) =>
      text.replaceAll("_", " "),
    );
    // One that refuses an ending may not say which it takes.
    const inCode = fileEndingsIn(refusal).length > 0 ? this.codeOf(operation).literals.texts : [];
    const endings = inCode.filter((text) => text.startsWith(".")).join(" ");
    return [...new Set([...[...said, endings].flatMap(sampledFormatsIn), ...this.#ownEndings])];
  }

  /** What the servers' source says of a tool. */
  codeOf(operation: Operation): CodeOfATool {
    const code = this.#code.get(operation) ?? new CodeOfATool(this.#index.linesOf(operation.name));
    this.#code.set(operation, code);
    return code;
  }

  /** Those of the tool's own code first. */
  literalsOf(operation: Operation): Literals {
    const [own, all] = [this.codeOf(operation).literals, this.literals];
    return {
      texts: distinct([...own.texts, ...all.texts]),
      numbers: distinct([...own.numbers, ...all.numbers]),
      replaced: own.replaced ?? all.replaced,
    };
  }

  /** Whether it is the name of a tool or an argument, which refusals quote without asking for it. One word may be both. */
  isOwnName(value: Json): boolean {
    return this.#ownNames.has(value) && singularWordsOf(String(value)).length > 1;
  }

  wantsRepository(operation: Operation): boolean {
    return this.#withRepository.has(operation);
  }

  /** Those that refusals have asked for, of this argument first, and those that the descriptions name. */
  endingsFor({ description }: Operation, form: Form): string[] {
    const described = fileEndingsIn(`${form.description} ${description}`);
    return [
      ...new Set([...(this.#endings.get(form.name) ?? []), ...described, ...[...this.#endings.values()].flat()]),
    ].slice(0, MOST.endings);
  }

  /** By this tool's refusals, and then by those of others for an argument of that name. */
  demandedFor({ name: tool }: Operation, { name }: Form): Json[] {
    return [...new Set([...(this.#demanded.get(`${tool} ${name}`) ?? []), ...(this.#demanded.get(name) ?? [])])];
  }

  /** Whether it has been refused, and has never taken a made-up word. */
  isPicky(operation: Operation, form: Form): boolean {
    const wasBlamed = this.#demanded.has(`${operation.name} ${form.name}`);
    return this.demandedFor(operation, form).length > 0 || (wasBlamed && !this.taken.hasTakenAnyWord(operation, form));
  }

  /** Whether an argument of this name takes something that an earlier call has made. */
  namesSomething({ name }: Form): boolean {
    return this.#naming.has(name);
  }

  /** What has worked for an argument of this name, where others have been refused. */
  provenFor(form: Form): Json | undefined {
    return this.#demanded.has(form.name) ? this.acceptedFor(form)[0] : undefined;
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
  learn(walk: Walk, step: WalkStep, said: string): void {
    const { operation, input } = step.call;
    const slots = slotsOf(input.arguments, operation.space.shape);
    if (step.isRefused) this.#learnFromRefusal(operation, slots, said);
    else if (!this.#hasWorked.has(operation) || step.hadEffect) this.#learnFromSuccess(walk, step, slots);
    for (const address of step.isRefused ? [] : (said.match(ADDRESS) ?? [])) this.addresses.add(address);
    const isUnwritten = [...walk.history, ...walk.steps].every(({ call }) => !call.operation.changesState);
    if (isUnwritten && !hasOddReplies(step.call))
      this.listed.add({ ...step, call: { ...step.call, takes: undefined, input: { arguments: {} } } });
  }

  #learnFromSuccess(walk: Walk, step: WalkStep, slots: Slot[]): void {
    const made = freshNamesIn(
      walk.steps.slice(0, -1).map(({ call, isRefused }) => (isRefused ? {} : call.input.arguments)),
    );
    const isFirst = !this.#hasWorked.has(step.call.operation);
    this.#hasWorked.add(step.call.operation);
    for (const { form, value = null } of slots.filter(({ form }) => !form.members)) {
      if (isFirst && refersTo(value, made) && (this.#demanded.has(form.name) || isNaming(form.name)))
        this.#naming.add(form.name);
      const known = this.acceptedFor(form);
      const isLiteral =
        typeof value === "number" ||
        (typeof value === "string" && /^(?! )[ -#%-~]{1,80}$/.test(value) && freshNamesIn(value).length === 0);
      if (isLiteral && !known.includes(value) && known.length < MOST.accepted)
        this.#accepted.set(form.name, [...known, value]);
    }
  }

  /** A refusal often lists all the values that are allowed, and each may have code of its own. */
  #learnFromRefusal(operation: Operation, slots: Slot[], said: string): void {
    if (ASKS_FOR_REPOSITORY.test(said)) this.#withRepository.add(operation);
    const add = <T>(map: Map<string, T[]>, key: string, values: T[]): void => {
      map.set(key, [...new Set([...(map.get(key) ?? []), ...values])].slice(0, MOST.demanded));
    };
    const blamed = blamedAmong(slots, said);
    for (const { form, value } of blamed.length > 0 ? blamed : slots.filter(({ form }) => form.role)) {
      const endings = form.role === "path" ? fileEndingsIn(said) : [];
      for (const ending of this.#formatsOf(operation, form, said)) this.#formats.add(ending);
      if (!endings.some((ending) => String(value).endsWith(ending))) add(this.#endings, form.name, endings);
    }
    for (const { form, value } of blamed) {
      const isUseful = (one: Json): boolean =>
        one !== value && freshNamesIn(one).length === 0 && !String(one).includes(SANDBOX) && !this.isOwnName(one);
      const values = valuesDemandedBy(said, form).filter(isUseful).slice(0, MOST.demandedByOne);
      for (const key of [`${operation.name} ${form.name}`, form.name]) add(this.#demanded, key, values);
    }
  }
}

function pathsIn(cwd: string | undefined, onlyDirectories: boolean): string[] {
  const paths = cwd === undefined ? [] : globSync("**", { cwd, onlyDirectories, followSymbolicLinks: false });
  const plain = paths.map((path) => escapePlaceholders(path.replace(/\/$/, ""))).sort();
  return plain.sort((a, b) => a.split("/").length - b.split("/").length).slice(0, MOST.paths);
}

function pathFormsIn({ forms }: Shape, depth = 0): Form[] {
  return forms.flatMap((form) => {
    const children = form.type === "array" ? [form.rest] : [...form.properties.values()];
    return form.role === "path"
      ? form
      : depth < DEEPEST
        ? children.flatMap((child) => pathFormsIn(child, depth + 1))
        : [];
  });
}

/** As `.org`, where a tool is called `list_org_files` and the source looks for that ending. */
function ownEndingsOf(operations: readonly Operation[], sources: readonly string[]): string[] {
  const words = operations.flatMap(
    ({ name }) =>
      singularWordsOf(name)
        .join(" ")
        .match(/\b[a-z\d]+(?= file\b)/) ?? [],
  );
  const isLookedFor = (word: string): boolean => sources.some((text) => new RegExp(`[*"']\\.${word}["']`).test(text));
  return [...new Set(words)].filter(isLookedFor).map((word) => `.${word}`);
}
