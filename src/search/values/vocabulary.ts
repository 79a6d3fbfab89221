import { escapePlaceholders } from "../../base/json/placeholders.ts";
import type { Json } from "../../base/json/value.ts";
import type { Form, Shape } from "../../json-schema/read/form.ts";
import { type Described, describedOf, valuesOfKinds } from "../../json-schema/values/described.ts";
import { interleave, mapped, take } from "../../json-schema/values/iterate.ts";
import { kindsIn, REVISION } from "../../json-schema/values/kinds.ts";
import { SANDBOX } from "../../json-schema/values/places.ts";
import { fileEndingsIn, textsIn } from "../../json-schema/values/prose.ts";
import { sampleNamed } from "../../json-schema/values/sample-files.ts";
import type { Refusal } from "./experience.ts";
import type { Input } from "./input.ts";
import type { Literals } from "./literals/literals.ts";
import { isBlamed, valuesDemandedBy } from "./refusals.ts";
import { filled, slotsOf } from "./slots.ts";
import type { Space } from "./space.ts";

export interface VocabularySources {
  /** The tool's own. */
  description: string;
  literals: Literals;
  /** By the name of their argument, the values that any tool has accepted. */
  acceptedValues: ReadonlyMap<string, Json[]>;
  /** The file endings that the refusals of any tool have asked for. */
  endings: Set<string>;
  wantsRepository(): boolean;
}

const WORDS_PER_SLOT = 40;
const DEMANDED_PER_REFUSAL = 12;
const LIKELY_WORDS = 10;
const MOST_NEW_PATHS = 2;
const LIKELY_LIMIT = { least: 8, most: 10_000 };

/** Values for a tool's arguments that come from outside their own schemas. */
export class Vocabulary {
  readonly #sources: Partial<VocabularySources>;
  readonly #described: Json[];
  /** By the name of their argument. */
  readonly #demanded = new Map<string, Json[]>();

  constructor(sources: Partial<VocabularySources> = {}) {
    const { description = "" } = sources;
    this.#sources = sources;
    const { values } = valuesOfKinds(kindsIn(description));
    this.#described = [...interleave([textsIn(description).map(escapePlaceholders), values])];
  }

  /** A refusal often lists all the values that are allowed, and each may have code of its own. */
  learnFrom({ input, text }: Refusal, shape: Shape): void {
    const slots = slotsOf(input.arguments, shape);
    const paths = slots.filter(({ form }) => form.role === "path").map(({ value }) => String(value));
    for (const ending of paths.length > 0 ? fileEndingsIn(text) : []) {
      if (!paths.some((path) => path.includes(ending))) this.#sources.endings?.add(ending);
    }
    for (const slot of slots.filter((one) => isBlamed(one, text))) {
      const { form, value } = slot;
      const values = valuesDemandedBy(text, form).filter((one) => one !== value);
      const all = new Set([...(this.#demanded.get(form.name) ?? []), ...values.slice(0, DEMANDED_PER_REFUSAL)]);
      this.#demanded.set(form.name, [...all].slice(0, WORDS_PER_SLOT));
    }
  }

  get #revisions(): Described {
    return valuesOfKinds(this.#sources.wantsRepository?.() ? [REVISION] : []);
  }

  get #endings(): string[] {
    const { description = "", endings = [] } = this.#sources;
    return [...new Set([...endings, ...fileEndingsIn(description)])].slice(0, LIKELY_WORDS);
  }

  /** Where to make a file that the tools will take. Only the server may know what such a file has to hold. */
  newPaths(): string[] {
    return this.#endings.slice(0, MOST_NEW_PATHS).map((ending) => `${SANDBOX}/new${ending}`);
  }

  demandedFor({ name }: Form): Json[] {
    return this.#demanded.get(name) ?? [];
  }

  /** The few values that an argument is said to take. Each may well have code of its own. */
  likelyWordsFor(form: Form): Json[] {
    if (form.type !== "string" || form.role || form.members) return [];
    const { values } = describedOf(form);
    const demanded = this.demandedFor(form);
    return [...new Set([...(values.length > 0 ? values : this.#revisions.values), ...demanded])].slice(0, LIKELY_WORDS);
  }

  /** The likeliest first. Some may not fit the form. */
  wordsFor({ type, name, role, members }: Form): Json[] {
    const { literals, acceptedValues } = this.#sources;
    const { texts = [], numbers = [] } = literals ?? {};
    if (role === "path") {
      const endings = [...this.#endings, ...texts.filter((text) => /^\.[a-z]\w{0,5}$/.test(text))];
      return [...this.newPaths(), ...endings.map((ending) => `${SANDBOX}/${sampleNamed(ending)}`)];
    }
    if (role || members) return [];
    const learnt = [...interleave([this.#demanded.get(name) ?? [], acceptedValues?.get(name) ?? []])];
    const nearLimits = numbers.flatMap((number) => [number, number + 1, number - 1]);
    if (type === "integer" || type === "number") return [...interleave([learnt, nearLimits])];
    if (type !== "string") return [];

    const revisions = this.#revisions;
    const atLimits = numbers
      .filter((length) => Number.isInteger(length) && length >= LIKELY_LIMIT.least && length <= LIKELY_LIMIT.most)
      .flatMap((length) => ["a".repeat(length), "a".repeat(length + 1)]);
    const fromSource = interleave([texts.map(escapePlaceholders), take(atLimits, WORDS_PER_SLOT / 4)]);
    return [...new Set(interleave([revisions.values, learnt, this.#described, revisions.nearMisses, fromSource]))];
  }
}

export function likelyWordsTried(space: Space, center: Input, vocabulary: Vocabulary): Iterable<Input> {
  return oneAtATime(space, center, (form) => vocabulary.likelyWordsFor(form));
}

export function wordsTried(space: Space, center: Input, vocabulary: Vocabulary): Iterable<Input> {
  return oneAtATime(space, center, (form) => vocabulary.wordsFor(form));
}

/** An input with each word in each of its arguments. */
function oneAtATime(space: Space, center: Input, wordsFor: (form: Form) => Json[]): Iterable<Input> {
  const each = slotsOf(center.arguments, space.shape).map((slot) =>
    take(filled(slot, wordsFor(slot.form)), WORDS_PER_SLOT),
  );
  return mapped(interleave(each), (value) => space.inputOf(value));
}
