import { canonicalNumber, isNumberText, numberFrom, spelling } from "../json/number.ts";
import { embeddedJson } from "../json/parse.ts";
import type { PathKey } from "../json/path.ts";
import { canonicalJson } from "../json/stringify.ts";
import { isNumber, type Json, type JsonObject, keysOf, typeOf } from "../json/value.ts";
import type { Cut } from "../model/answer.ts";
import type { CompareRules } from "../model/rules.ts";
import { digestOf } from "../text/digest.ts";
import { applyMask, nameOfMask } from "./masks.ts";
import { container, leaf, type Node } from "./node.ts";
import { arrived, type PathRule, type Reach, reachBelow } from "./reach.ts";

/** Stands in a stored answer, while it is normalized, for a value that was cut. */
export class CutValue {
  readonly start: string;
  readonly cut: Cut;

  constructor(start: string, cut: Cut) {
    this.start = start;
    this.cut = cut;
  }
}

/** Tells whether a cut value's digest was taken under the rules that reach it now. */
export function fingerprint(rules: CompareRules, reach: Reach): string {
  return digestOf(canonicalJson([rules.mode === "exact", rules.mask ?? [], reach])).slice(0, 8);
}

/** Applies one set of `compare` rules to values. */
export class Normalizer {
  readonly #rules: CompareRules;
  readonly #limitMs: number;
  readonly #masked: Set<string>;

  /** The rules that hide something are named in `masked`. */
  constructor(rules: CompareRules, limitMs: number, masked: Set<string>) {
    this.#rules = rules;
    this.#limitMs = limitMs;
    this.#masked = masked;
  }

  /** Undefined where the value is ignored. `mayHoldJson` is false inside data, whose strings are only strings. */
  node(value: Json | CutValue, reach: Reach, mayHoldJson = true, name?: PathKey): Node | undefined {
    if (reach.length > 0 && this.#use(arrived(reach, "ignore"))) return undefined;
    if (value instanceof CutValue) return this.remnant(value, reach);
    if (typeof value === "string") return this.#text(value, reach, mayHoldJson && name === "text");
    if (isNumber(value)) {
      const text = this.#rules.mode === "exact" ? spelling(value) : canonicalNumber(value);
      return this.#withTolerance(leaf("number", value, text, reach), value);
    }
    if (typeof value !== "object" || value === null) return leaf(typeOf(value), value, String(value), reach);
    return this.#container(value, reach, mayHoldJson && name !== "structuredContent", false);
  }

  remnant({ start, cut }: CutValue, reach: Reach): Node {
    const outdated = cut.rules !== fingerprint(this.#rules, reach);
    return { kind: "remnant", type: cut.type, key: cut.digest, start, reach, outdated };
  }

  mask(text: string): string {
    let masked = text;
    for (const mask of this.#rules.mask ?? []) {
      const next = applyMask(masked, mask, this.#limitMs);
      if (next !== masked) this.#masked.add(`mask ${nameOfMask(mask)}`);
      masked = next;
    }
    return masked;
  }

  #text(text: string, reach: Reach, isTextField: boolean): Node {
    const aimedAt = reach.some(({ effect, remainder }) =>
      remainder[0] ? !remainder[0].anyDepth : effect === "unordered",
    );
    const held = isTextField || aimedAt ? embeddedJson(text) : undefined;
    if (held) return this.#container(held as Json[] | JsonObject, reach, false, true);
    const masked = this.mask(text);
    const node = leaf("string", masked, JSON.stringify(masked), reach);
    return reach.length > 0 && isNumberText(masked) ? this.#withTolerance(node, numberFrom(masked)) : node;
  }

  #container(value: Json[] | JsonObject, reach: Reach, mayHoldJson: boolean, inText: boolean): Node {
    const children = new Map<PathKey, Node>();
    const add = (key: PathKey, child: Json, siblings: number): void => {
      const node = this.node(child, reachBelow(reach, key, child, siblings), mayHoldJson, key);
      if (!node) return;
      let label = typeof key === "string" ? this.mask(key) : key;
      // Two keys can mask to the same text, and neither may be lost.
      if (children.has(label)) label = `${label} ${children.size}`;
      children.set(label, node);
    };
    if (Array.isArray(value)) {
      for (const [index, item] of value.entries()) add(index, item, value.length);
      return container({ kind: "array", children, ordered: !this.#use(arrived(reach, "unordered")), inText, reach });
    }
    for (const key of keysOf(value)) add(key, value[key] as Json, 0);
    return container({ kind: "object", children, ordered: this.#rules.mode === "exact", inText, reach });
  }

  #withTolerance(node: Node & { kind: "leaf" }, number: Json): Node {
    const rule = arrived(node.reach, "tolerance");
    if (this.#use(rule) && isNumber(number)) node.near = { number, tolerance: rule?.tolerance ?? 0 };
    return node;
  }

  #use(rule: PathRule | undefined): boolean {
    if (rule?.written) this.#masked.add(`${rule.effect} ${rule.written}`);
    return rule !== undefined;
  }
}
