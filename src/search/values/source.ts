// Makes each tool's inputs, and learns from the answers. The search asks here, and adds what depends on a session's state.
import type { Lookup } from "../../base/json/placeholders.ts";
import { type Json, type JsonObject, member } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import { ASKS_FOR_REPOSITORY } from "../../engine/git/start.ts";
import { type Form, guessedPlaces, type Shape } from "../../json-schema/read/form.ts";
import { DEEPEST } from "../../json-schema/values/ordinary.ts";
import { type Files, REPOSITORY, SEED_FILES } from "../../json-schema/values/sample-files.ts";
import type { StepAnswer } from "../../model/answer.ts";
import type { Case } from "../../model/case.ts";
import type { ArgumentHints, Implementation } from "../../model/implementation.ts";
import type { Limits } from "../../model/limits.ts";
import { ArgumentHistory, type Refusal } from "./experience.ts";
import type { Input } from "./input.ts";
import { type Literals, literalsOf } from "./literals/literals.ts";
import { planOf } from "./plan.ts";
import { isBlamed } from "./refusals.ts";
import { seemsToWantRepository } from "./repository.ts";
import { type Slot, slotsOf, takesFreeText } from "./slots.ts";
import { type Space, spaceOf } from "./space.ts";
import { Vocabulary } from "./vocabulary.ts";

export interface InputSettings {
  tools: readonly SourceTool[];
  /** For the literals in their source. */
  implementations: readonly Implementation[];
  /** Of all specs. */
  cases: readonly Case[];
  hints: ArgumentHints;
  seed: number;
  runs: number;
  lookup: Lookup;
  limits: Pick<Limits, "checkMs">;
}

interface SourceTool {
  tool: string;
  /** As each implementation lists it. */
  entries: JsonObject[];
  writes: boolean;
}

export interface RunInputs {
  /** The sandbox that a sequence of calls starts from. Undefined where no tool takes a path. */
  readonly files: Files | undefined;
  of(tool: string): ToolInputs;
}

export interface ToolInputs {
  space: Space;
  /** Undefined after `runs` inputs, or when no other can be made. */
  next(): Input | undefined;
  /** Takes the answers to any call of the tool, one for each server that answered. */
  learn(input: Input, answers: readonly StepAnswer[]): void;
  readonly hasSucceeded: boolean;
  /** The first input that was accepted. */
  base(): Input | undefined;
  /** Inputs that were accepted, one for each outline of an answer. */
  readonly accepted: readonly Input[];
  /** Paths in the sandbox with the endings that the tools ask for, at which nothing is yet. */
  newPaths(): string[];
  /** The values that the tool's refusals have asked for in an argument. */
  demandedFor(form: Form): Json[];
  /** What the reader must know to weigh the tool's results, and what would help. */
  advice(): string[];
}

/** What all the tools of a run have in common. */
interface Shared {
  literals: Literals;
  acceptedValues: Map<string, Json[]>;
  endings: Set<string>;
  withRepository: Set<string>;
}

const MOST_VALUES_PER_NAME = 6;

export async function inputsFor(settings: InputSettings): Promise<RunInputs> {
  const literals = literalsOf(settings.implementations);
  const shared: Shared = { literals, acceptedValues: new Map(), endings: new Set(), withRepository: new Set() };
  const byTool = new Map<string, ToolInputs>();
  for (const listed of settings.tools) byTool.set(listed.tool, await toolInputs(listed, settings, shared));

  const withPaths = [...byTool].filter(([, { space }]) => takesPath(space.shape)).map(([tool]) => tool);
  return {
    get files() {
      const { withRepository } = shared;
      const wantsFolder = withPaths.some((tool) => !withRepository.has(tool));
      if (withRepository.size > 0) return { ...(wantsFolder && SEED_FILES), ...REPOSITORY };
      return wantsFolder ? SEED_FILES : undefined;
    },
    of: (tool) => byTool.get(tool) as ToolInputs,
  };
}

async function toolInputs(listed: SourceTool, settings: InputSettings, shared: Shared): Promise<ToolInputs> {
  const { tool, entries, writes } = listed;
  const { seed, runs, lookup, limits } = settings;
  const cases = settings.cases.filter((one) => one.tool === tool && one.target === undefined);
  const hints = Object.hasOwn(settings.hints, tool) ? settings.hints[tool] : undefined;
  const schemas = entries.map(({ inputSchema }) => inputSchema ?? {});
  const description = [...new Set(entries.map((entry) => member(entry, "description") ?? ""))].join("\n");
  const wantsRepository = (): boolean => shared.withRepository.has(tool);

  const space = await spaceOf({ tool, schemas, hints, cases, writes, wantsRepository, lookup, limits });
  if (seemsToWantRepository(tool, description, space.shape)) shared.withRepository.add(tool);
  const experience = new ArgumentHistory();
  const vocabulary = new Vocabulary({ ...shared, description, wantsRepository });
  const plan = planOf(space, tool, { seed, runs, experience, vocabulary });

  return {
    space,
    accepted: experience.accepted,
    next: () => plan.next().value,
    base: () => experience.accepted[0],
    get hasSucceeded() {
      return experience.accepted.length > 0;
    },
    learn(input, answers) {
      const news = experience.learn(input, answers);
      if (news === "accepted") noteValues(input, space, shared.acceptedValues);
      const refusal = news === "refused" ? experience.refusals.at(-1) : undefined;
      if (!refusal) return;
      vocabulary.learnFrom(refusal, space.shape);
      if (experience.accepted.length === 0 && ASKS_FOR_REPOSITORY.test(refusal.text)) shared.withRepository.add(tool);
    },
    newPaths: () => vocabulary.newPaths(),
    demandedFor: (form) => vocabulary.demandedFor(form),
    advice: () => adviceOn(tool, space, experience),
  };
}

function takesPath({ forms }: Shape, depth = 0): boolean {
  return forms.some(({ type, role, properties, rest }) => {
    const children = type === "array" ? [rest] : [...properties.values()];
    return role === "path" || (depth < DEEPEST && children.some((child) => takesPath(child, depth + 1)));
  });
}

function noteValues(input: Input, { shape }: Space, acceptedValues: Shared["acceptedValues"]): void {
  for (const slot of slotsOf(input.arguments, shape)) {
    const { value, form } = slot;
    const known = acceptedValues.get(form.name) ?? [];
    const isNew = value !== undefined && !known.includes(value) && known.length < MOST_VALUES_PER_NAME;
    if (isNew && (takesFreeText(slot) || typeof value === "number")) acceptedValues.set(form.name, [...known, value]);
  }
}

function adviceOn(tool: string, space: Space, { accepted, refusals }: ArgumentHistory): string[] {
  const notes = guessedPlaces(space.shape).map(
    (name) =>
      `${tool}: "${name}" was taken for a path or an address. If it is free text, give it the hint { pattern: "" }.`,
  );
  if (space.unchecked) notes.push(`${tool}: inputs were not checked against its inputSchema. ${space.unchecked}`);
  const [refusal] = refusals;
  if (accepted.length === 0 && refusal) {
    const said = refusal.reason ? ` It first said ${JSON.stringify(clip(refusal.reason, 120))}.` : "";
    notes.push(`${tool} accepted no input, so only its refusals were compared.${said} ${helpWith(refusal, space)}`);
  }
  return notes;
}

function helpWith({ input, text }: Refusal, { shape }: Space): string {
  const isBareName = (slot: Slot): boolean =>
    slot.form.role === "path" && slot.at.length === 1 && slot.form.name.endsWith("name") && isBlamed(slot, text);
  const name =
    /invalid|not allowed|must|segment|separator/i.test(text) && slotsOf(input.arguments, shape).find(isBareName)?.at[0];
  return name
    ? `"${name}" is sent only whole paths in the sandbox. If it takes a bare name, give it the "explore" hint { enum: [a.txt, b.txt] }.`
    : 'Give it a spec case or an "explore" hint.';
}
