import { entriesOf, isObject, type Json, type JsonObject, member, objectFrom } from "../../base/json/value.ts";
import { childShape, type Form, formOf, isAlwaysSent, type Shape } from "../../json-schema/read/form.ts";
import { withMember } from "../../json-schema/values/edges.ts";
import { DEEPEST, ordinary, ordinaryScalars } from "../../json-schema/values/ordinary.ts";
import type { Call } from "../scenario.ts";
import { isIdName, wordsOf } from "./names.ts";
import { nearMiss } from "./near-misses.ts";
import { ValuePicker, type ValueSetting } from "./values.ts";

export interface ArgumentSetting extends ValueSetting {
  /** How often an argument gets the value that is likeliest to be accepted. */
  plainness: number;
}

const LIST_LENGTHS = [1, 1, 1, 1, 2, 2, 2, 3, 3, 0];
const OF_AN_OPTION = { inTheBase: 0.7, other: 0.45, ifPlain: 0.1 };

/** Builds the arguments of one call of a walk. */
export class ArgumentMaker {
  readonly #setting: ArgumentSetting;
  readonly #values: ValuePicker;

  /** `about` is an earlier call, whose values and ids are preferred. */
  constructor(setting: ArgumentSetting, about?: Call) {
    this.#setting = setting;
    this.#values = new ValuePicker(setting, about);
  }

  /** The links that were tried, to be told how the call went. */
  get tried(): string[] {
    return this.#values.tried;
  }

  /** The arguments as they are, but for those that name a record or a file, which name one of this walk. */
  withIds(edge: JsonObject): Json | undefined {
    const link = (value: Json, shape: Shape, name: string): Json => {
      const form = formOf(shape, value);
      if (!form) return value;
      if (Array.isArray(value)) return value.map((item, at) => link(item, childShape(form, at), name));
      if (isObject(value))
        return objectFrom(entriesOf(value).map(([key, item]) => [key, link(item, childShape(form, key), key)]));
      if (form.role === "path" && this.#setting.plainness > 0) return this.#scalar(value, form, shape, name, true);
      return isIdName(name) || wordsOf(name).at(-1) === "name" ? this.#scalar(value, form, shape, name) : value;
    };
    return link(edge, this.#setting.operation.inputs.space.shape, "");
  }

  /** `base` is an input that the operation has accepted, or is likely to. */
  make(base: JsonObject): Json | undefined {
    return this.#value(base, this.#setting.operation.inputs.space.shape, "", 0);
  }

  #isPlain(): boolean {
    const { plainness, random } = this.#setting;
    return plainness > 0 && random.chance(plainness);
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
    const wanted = this.#isPlain() ? 1 : (random.pick(LIST_LENGTHS) ?? 1);
    const length = Math.min(form.max, Math.max(form.min, form.prefix.length, wanted));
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
    const earlier = random.chance(0.3) && !this.#isPlain() ? random.pick(seen.objects.filter(isAlike)) : undefined;
    if (earlier) {
      const known = objectFrom(entriesOf(earlier).filter(([key]) => properties.has(key)));
      return this.#again(known, { forms: [form] }, depth);
    }

    const entries = entriesOf(base).filter(([key]) => !properties.has(key));
    for (const [key, shape] of properties) {
      const option = Object.hasOwn(base, key) ? "inTheBase" : this.#isPlain() ? "ifPlain" : "other";
      const isSent = isAlwaysSent(form, key) || random.chance(OF_AN_OPTION[option]);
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

  #scalar(base: Json, form: Form, shape: Shape, name: string, isPlain = this.#isPlain()): Json {
    return this.#values.pick({ name, shape, form, base, isPlain });
  }
}
