import { extname } from "node:path";
import type { Json } from "../../base/json/value.ts";
import { type Form, fits, pointsOutside, type Shape } from "../../json-schema/read/form.ts";
import { isOfAKind } from "../../json-schema/values/described.ts";
import { ordinaryScalars } from "../../json-schema/values/ordinary.ts";
import { SANDBOX } from "../../json-schema/values/places.ts";
import type { Operation } from "../operations.ts";
import type { Call } from "../scenario.ts";
import { valuesIn } from "./leaves.ts";
import { affinity, isSeeking, type Links, OF_LIKE_NAMES } from "./links.ts";
import { isCountName, isIdName, wordsOf } from "./names.ts";
import { nearMiss, TELLING_TEXTS } from "./near-misses.ts";
import type { Random } from "./random.ts";
import type { Seen, SeenValue } from "./seen.ts";

export interface ValueSetting {
  operation: Operation;
  seen: Seen;
  links: Links;
  random: Random;
  /** The weight of odd new values, against that of plain ones. */
  oddness: number;
  /** The value behind `${name}`, for a value that is a capture, and any other value itself. */
  exampleOf(value: Json): Json;
  /** Whether a value holds an id that differs between the servers. */
  isOpaque(value: Json): boolean;
}

/** One argument that wants a text or a number. */
export interface Wanted {
  name: string;
  shape: Shape;
  form: Form;
  /** What it gets if nothing else fits. */
  base: Json;
  /** It is to get the value that is likeliest to be accepted. */
  isPlain: boolean;
}

/** One place that a value can come from. */
interface Source {
  name: string;
  weight: number;
  value(): Json | undefined;
}

const SMALL_NUMBERS = [0, 1, 1, 2, 2, 3, 5, 10];
/** The places that exist in something that was just made. */
const FIRST_POSITIONS = [0, 0, 1];
const NEW_PATHS = ["new.txt", "new", "new/deep/a.txt", "dir/new.txt"].map((name) => `${SANDBOX}/${name}`);
const REFERRING_WORDS = ["parent", "from", "to", "source", "target", "after", "before"];
const MOST_DEMANDED = 4;
const SAME_RECORD = 8;
const NEAR_MISSES = { naming: 0.2, seeking: 0.6 };

/** Picks the texts and numbers of one call, out of what its walk has seen and of new values. */
export class ValuePicker {
  /** The links that were tried, to be told how the call went. */
  readonly tried: string[] = [];
  readonly #setting: ValueSetting;
  readonly #records = new Set<unknown>();

  /** `about` is an earlier call, whose values and ids are preferred. */
  constructor(setting: ValueSetting, about?: Call) {
    this.#setting = setting;
    for (const { value, holder } of valuesIn(about?.input.arguments)) this.#records.add(holder).add(value);
    if (about) this.#records.add(about.input.arguments);
  }

  /** An id that happens to be right is sent as its capture, which stays right when other calls are taken away. */
  pick(wanted: Wanted): Json {
    const { seen, exampleOf } = this.#setting;
    const value = this.#drawn(wanted);
    const ids = isIdName(wanted.name) ? [...seen.values.values()].flat().filter(({ isId }) => isId) : [];
    const same = ids.findLast((id) => String(exampleOf(id.value)) === String(value) && this.#fits(wanted, id.value));
    return same?.value ?? value;
  }

  #drawn(wanted: Wanted): Json {
    const { operation, links, random } = this.#setting;
    const linkOf = (source: Source): string => `${operation.name} ${wanted.name} ${source.name}`;
    const sources = [...this.#ownSources(wanted), ...this.#seenSources(wanted)];
    const source = random.weighted(sources, (one) => one.weight * links.worth(linkOf(one)));
    const value = source?.value();
    if (!source || value === undefined || !this.#fits(wanted, value)) return wanted.base;
    this.tried.push(linkOf(source));
    if (typeof value === "string" && wanted.form.role === "path") this.#records.add(value);
    return value;
  }

  #ownSources({ base, form, isPlain }: Wanted): Source[] {
    const { operation, random, oddness } = this.#setting;
    const weight = operation.changesState ? 2 : 0.7;
    const among = (name: string, values: readonly Json[]): Source => ({
      name,
      weight,
      value: () => random.pick(values),
    });
    const usual = ordinaryScalars(form);
    const withEnding = this.#pathsWithEnding(form);
    if (isPlain) {
      if (withEnding.length > 0) return [among("(ending)", withEnding.slice(0, 1))];
      const first = among("(first)", form.type === "string" ? usual.slice(0, 3) : FIRST_POSITIONS);
      const demanded = operation.inputs.demandedFor(form).slice(0, MOST_DEMANDED);
      if (form.type !== "string" && /\b(index|position|offset)$/.test(form.name)) return [first];
      return [among("(base)", [base]), first, ...(demanded.length > 0 ? [among("(demanded)", demanded)] : [])];
    }
    const odd = form.role === "path" ? NEW_PATHS : form.type === "string" ? TELLING_TEXTS : SMALL_NUMBERS;
    return [
      among("(base)", [base]),
      among("(usual)", form.role ? usual : usual.slice(0, 4)),
      { ...among("(odd)", odd), weight: weight * oddness },
      ...(withEnding.length > 0 ? [among("(ending)", withEnding)] : []),
      // Many ports take an empty value for an absent one, which shows only where it replaces another.
      ...(operation.changesState && !form.role ? [among("(empty)", [form.type === "string" ? "" : 0])] : []),
    ];
  }

  #pathsWithEnding(form: Form): string[] {
    return form.role === "path" && !form.isFolder ? this.#setting.operation.inputs.newPaths() : [];
  }

  #seenSources(wanted: Wanted): Source[] {
    const { operation, seen, random } = this.#setting;
    const { name: argument, isPlain } = wanted;
    const sources: Source[] = [];
    for (const [name, all] of seen.values) {
      const fitting = all.filter((one) => this.#fits(wanted, one.value) && this.#mayTake(wanted, one));
      const sample = fitting.findLast(({ isId }) => isId) ?? fitting.at(-1);
      if (!sample) continue;
      const weightOf = (one: SeenValue): number => (this.#isRelated(one) ? SAME_RECORD : 1);
      const value = (): Json | undefined => {
        const chosen = random.weighted(fitting, weightOf) as SeenValue;
        if (chosen.record !== undefined) this.#records.add(chosen.record);
        const ofANearMiss = isSeeking(argument) ? NEAR_MISSES.seeking : NEAR_MISSES.naming;
        return !isPlain && random.chance(ofANearMiss) ? nearMiss(chosen.value, random) : chosen.value;
      };
      const likeness = affinity(operation.name, argument, sample);
      const weight = isPlain ? plainWeight(likeness, wanted) : likeness;
      sources.push({ name, value, weight: weight * (fitting.some((one) => this.#isRelated(one)) ? 1.5 : 1) });
    }
    return sources;
  }

  /** A path or an address is checked as it is written, so it cannot be a capture. */
  #fits({ shape }: Wanted, value: Json): boolean {
    return shape.forms.some((form) => fits(form, form.role ? value : this.#setting.exampleOf(value)));
  }

  /** An id or a path of each server's own may only name something. As content, it would make them store different things. */
  #mayTake({ name: argument, shape, form, isPlain }: Wanted, { value, from, isId }: SeenValue): boolean {
    if (isId && isCountName(argument)) return false;
    const endings = isPlain ? this.#pathsWithEnding(form).map(extname) : [];
    if (endings.length > 0 && !endings.includes(extname(String(value)))) return false;
    if (String(value).includes(SANDBOX)) return pointsOutside(shape) || isIdName(argument);
    if (!this.#setting.isOpaque(value) || isIdName(argument)) return true;
    const word = wordsOf(argument).at(-1) ?? "";
    return wordsOf(from).slice(1).includes(word) || REFERRING_WORDS.includes(word);
  }

  #isRelated({ record, value }: SeenValue): boolean {
    return this.#records.has(record) || this.#records.has(value);
  }
}

/** Leaves little chance to any but the best source, and none to a stranger where not just any value will do. */
function plainWeight(likeness: number, { name, form }: Wanted): number {
  const isParticular = !isIdName(name) && (form.type !== "string" || isOfAKind(form));
  return isParticular && likeness < OF_LIKE_NAMES ? 0 : likeness ** 3 / 2;
}
