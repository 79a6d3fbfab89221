import { entriesOf, isObject, type Json, type JsonObject, member, objectFrom } from "../../../base/json/value.ts";
import {
  childShape,
  type Form,
  fits,
  formOf,
  isAlwaysSent,
  pointsOutside,
  type Shape,
} from "../../../json-schema/read/form.ts";
import { withMember } from "../../../json-schema/values/edges.ts";
import { DEEPEST, ordinary, ordinaryScalars } from "../../../json-schema/values/ordinary.ts";
import { SANDBOX } from "../../../json-schema/values/places.ts";
import type { Operation } from "../operations.ts";
import type { Call } from "../scenario.ts";
import { valuesIn } from "./leaves.ts";
import { affinity, isSeeking, type Links } from "./links.ts";
import { isCountName, isIdName, wordsOf } from "./names.ts";
import { nearMiss, TELLING_TEXTS } from "./near-misses.ts";
import type { Random } from "./random.ts";
import type { Seen, SeenValue } from "./seen.ts";

export interface ArgumentSetting {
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

/** One place that a value can come from. */
interface Source {
  name: string;
  weight: number;
  value(): Json | undefined;
}

const LIST_LENGTHS = [1, 1, 1, 1, 2, 2, 2, 3, 3, 0];
const SMALL_NUMBERS = [0, 1, 1, 2, 2, 3, 5, 10];
const NEW_PATHS = ["new.txt", "new", "new/deep/a.txt", "dir/new.txt"].map((name) => `${SANDBOX}/${name}`);
const REFERRING_WORDS = ["parent", "from", "to", "source", "target", "after", "before"];
const SAME_RECORD = 8;
const NEAR_MISSES = { naming: 0.2, seeking: 0.6 };

/** Makes the arguments of one call out of what its walk has seen, and of new values. */
export class ArgumentMaker {
  /** The links that were tried, to be told how the call went. */
  readonly tried: string[] = [];
  readonly #setting: ArgumentSetting;
  readonly #records = new Set<unknown>();

  /** `about` is an earlier call, whose values and ids are preferred. */
  constructor(setting: ArgumentSetting, about?: Call) {
    this.#setting = setting;
    for (const { value, holder } of valuesIn(about?.input.arguments)) this.#records.add(holder).add(value);
    if (about) this.#records.add(about.input.arguments);
  }

  /** The arguments as they are, but for those that name a record, which name one of this walk. */
  withIds(edge: JsonObject): Json | undefined {
    const link = (value: Json, shape: Shape, name: string): Json => {
      const form = formOf(shape, value);
      if (!form) return value;
      if (Array.isArray(value)) return value.map((item, at) => link(item, childShape(form, at), name));
      if (isObject(value))
        return objectFrom(entriesOf(value).map(([key, item]) => [key, link(item, childShape(form, key), key)]));
      return isIdName(name) || wordsOf(name).at(-1) === "name" ? this.#scalar(value, form, shape, name) : value;
    };
    return link(edge, this.#setting.operation.inputs.space.shape, "");
  }

  /** `base` is an input that the operation has accepted, or is likely to. */
  make(base: JsonObject): Json | undefined {
    return this.#value(base, this.#setting.operation.inputs.space.shape, "", 0);
  }

  #value(base: Json | undefined, shape: Shape, name: string, depth: number): Json | undefined {
    const start = base ?? ordinary(shape, this.#setting.random.below(3), depth);
    const form = start === undefined ? undefined : formOf(shape, this.#setting.exampleOf(start));
    if (start === undefined || !form || depth > DEEPEST) return start;
    if (form.members || form.type === "boolean") return this.#setting.random.pick(ordinaryScalars(form)) ?? start;
    if (Array.isArray(start)) return this.#list(start, form, name, depth);
    return isObject(start) ? this.#object(start, form, depth) : this.#scalar(start, form, shape, name);
  }

  #list(base: Json[], form: Form, name: string, depth: number): Json[] {
    const { random } = this.#setting;
    const length = Math.min(form.max, Math.max(form.min, form.prefix.length, random.pick(LIST_LENGTHS) ?? 1));
    const items: Json[] = [];
    for (let at = 0; at < length; at++) {
      const shape = childShape(form, at);
      const twin = at >= Math.max(1, form.prefix.length) && random.chance(0.25) ? random.pick(items) : undefined;
      const item = twin === undefined ? this.#value(base[at], shape, name, depth + 1) : this.#again(twin, shape, depth);
      if (item !== undefined) items.push(item);
    }
    return items;
  }

  #object(base: JsonObject, form: Form, depth: number): Json {
    const { random, seen } = this.#setting;
    const { properties, required } = form;
    const isAlike = (object: JsonObject): boolean =>
      required.length > 0 && required.every((key) => Object.hasOwn(object, key));
    const earlier = random.chance(0.3) ? random.pick(seen.objects.filter(isAlike)) : undefined;
    if (earlier) {
      const known = objectFrom(entriesOf(earlier).filter(([key]) => properties.has(key)));
      return this.#again(known, { forms: [form] }, depth);
    }

    const entries = entriesOf(base).filter(([key]) => !properties.has(key));
    for (const [key, shape] of properties) {
      const isSent = isAlwaysSent(form, key) || random.chance(Object.hasOwn(base, key) ? 0.7 : 0.45);
      const value = isSent ? this.#value(member(base, key), shape, key, depth + 1) : undefined;
      if (value !== undefined) entries.push([key, value]);
    }
    return objectFrom(entries);
  }

  /** The same value once more, or with one thing changed. */
  #again(value: Json, shape: Shape, depth: number): Json {
    const { random } = this.#setting;
    if (random.chance(0.5)) return value;
    const form = formOf(shape, value);
    if (!isObject(value) || !form) return nearMiss(value, random);
    const [key, old] = random.pick(entriesOf(value)) ?? [];
    if (key === undefined || old === undefined) return value;
    const isText = typeof old === "string" && random.chance(0.4);
    const changed = isText ? nearMiss(old, random) : this.#value(undefined, childShape(form, key), key, depth + 1);
    return withMember(value, key, changed ?? old);
  }

  /** An id that happens to be right is sent as its capture, which stays right when other calls are taken away. */
  #scalar(base: Json, form: Form, shape: Shape, name: string): Json {
    const { seen, exampleOf } = this.#setting;
    const value = this.#drawn(base, form, shape, name);
    const ids = isIdName(name) ? [...seen.values.values()].flat().filter(({ isId }) => isId) : [];
    const same = ids.findLast((id) => String(exampleOf(id.value)) === String(value) && this.#fits(shape, id.value));
    return same?.value ?? value;
  }

  #drawn(base: Json, form: Form, shape: Shape, name: string): Json {
    const { operation, links, random } = this.#setting;
    const linkOf = (source: Source): string => `${operation.name} ${name} ${source.name}`;
    const sources = [...this.#ownSources(base, form), ...this.#seenSources(shape, name)];
    const source = random.weighted(sources, (one) => one.weight * links.worth(linkOf(one)));
    const value = source?.value();
    if (!source || value === undefined || !this.#fits(shape, value)) return base;
    this.tried.push(linkOf(source));
    if (typeof value === "string" && form.role === "path") this.#records.add(value);
    return value;
  }

  #ownSources(base: Json, form: Form): Source[] {
    const { operation, random } = this.#setting;
    const weight = operation.changesState ? 2 : 0.7;
    const among = (name: string, values: readonly Json[]): Source => ({
      name,
      weight,
      value: () => random.pick(values),
    });
    const usual = ordinaryScalars(form);
    const odd = form.role === "path" ? NEW_PATHS : form.type === "string" ? TELLING_TEXTS : SMALL_NUMBERS;
    return [
      among("(base)", [base]),
      among("(usual)", form.role ? usual : usual.slice(0, 4)),
      { ...among("(odd)", odd), weight: weight * this.#setting.oddness },
      // Many ports take an empty value for an absent one, which shows only where it replaces another.
      ...(operation.changesState && !form.role ? [among("(empty)", [form.type === "string" ? "" : 0])] : []),
    ];
  }

  /** A path or an address is checked as it is written, so it cannot be a capture. */
  #fits({ forms }: Shape, value: Json): boolean {
    return forms.some((form) => fits(form, form.role ? value : this.#setting.exampleOf(value)));
  }

  /** An id or a path of each server's own may only name something. As content, it would make them store different things. */
  #mayTake(argument: string, shape: Shape, { value, from, isId }: SeenValue): boolean {
    if (isId && isCountName(argument)) return false;
    if (String(value).includes(SANDBOX)) return pointsOutside(shape) || isIdName(argument);
    if (!this.#setting.isOpaque(value) || isIdName(argument)) return true;
    const word = wordsOf(argument).at(-1) ?? "";
    return wordsOf(from).slice(1).includes(word) || REFERRING_WORDS.includes(word);
  }

  #isRelated({ record, value }: SeenValue): boolean {
    return this.#records.has(record) || this.#records.has(value);
  }

  #seenSources(shape: Shape, argument: string): Source[] {
    const { operation, seen, random } = this.#setting;
    const sources: Source[] = [];
    for (const [name, all] of seen.values) {
      const fitting = all.filter((one) => this.#fits(shape, one.value) && this.#mayTake(argument, shape, one));
      const sample = fitting.findLast(({ isId }) => isId) ?? fitting.at(-1);
      if (!sample) continue;
      const weightOf = (one: SeenValue): number => (this.#isRelated(one) ? SAME_RECORD : 1);
      const value = (): Json | undefined => {
        const chosen = random.weighted(fitting, weightOf) as SeenValue;
        if (chosen.record !== undefined) this.#records.add(chosen.record);
        return random.chance(isSeeking(argument) ? NEAR_MISSES.seeking : NEAR_MISSES.naming)
          ? nearMiss(chosen.value, random)
          : chosen.value;
      };
      const isRelated = fitting.some((one) => this.#isRelated(one));
      sources.push({ name, value, weight: affinity(operation.name, argument, sample) * (isRelated ? 1.5 : 1) });
    }
    return sources;
  }
}
