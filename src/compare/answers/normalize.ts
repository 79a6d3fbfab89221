import { canonicalNumber, isNumberText, numberFrom, spelling } from "../../base/json/number.ts";
import { embeddedJson } from "../../base/json/parse.ts";
import type { PathKey } from "../../base/json/path.ts";
import { alternativesOf } from "../../base/json/select.ts";
import { canonicalJson } from "../../base/json/stringify.ts";
import { entriesOf, isNumber, type Json, type JsonObject, typeOf } from "../../base/json/value.ts";
import { digestOf } from "../../base/text/digest.ts";
import type { Cut } from "../../model/answer.ts";
import type { CompareRules } from "../../model/rules.ts";
import { byText, splitOf } from "../../model/sides.ts";
import { applyMasks, nameOfMask } from "./masks.ts";
import { type Container, container, leaf, type Node } from "./node.ts";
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

/** An item that a filter may or may not select. */
const UNKNOWN: Node = { kind: "cut", type: "unknown", key: "(cut)", start: "", reach: [], doubtful: true };

function filterNeedsCut(reach: Reach, item: Json): boolean {
  return reach
    .flatMap(({ remainder: [next] }) => (next ? alternativesOf(next.selector) : []))
    .some((selector) => {
      if (selector.kind === "filter") return holdsCut(item, selector.keys);
      return selector.kind === "condition" && holdsCut(item, []);
    });
}

/** Whether anything on the way to these keys, or below them, was cut. */
function holdsCut(value: unknown, [key, ...rest]: string[]): boolean {
  if (value instanceof CutValue) return true;
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(value).some(([name, child]) => (key ?? name) === name && holdsCut(child, rest));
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
    if (value instanceof CutValue) return this.cutNode(value, reach);
    if (typeof value === "string") return this.#text(value, reach, mayHoldJson && name === "text");
    if (isNumber(value)) {
      const text = this.#rules.mode === "exact" ? spelling(value) : canonicalNumber(value);
      return this.#withTolerance(leaf("number", value, text, reach), value);
    }
    if (typeof value !== "object" || value === null) return leaf(typeOf(value), value, String(value), reach);
    return this.#container(value, reach, mayHoldJson && name !== "structuredContent", false);
  }

  cutNode({ start, cut }: CutValue, reach: Reach): Node {
    const doubtful = cut.rules !== fingerprint(this.#rules, reach);
    return { kind: "cut", type: cut.type, key: cut.digest, start, reach, doubtful };
  }

  mask(text: string): string {
    const masks = this.#rules.mask;
    return masks
      ? applyMasks(text, masks, this.#limitMs, (mask) => this.#masked.add(`mask ${nameOfMask(mask)}`))
      : text;
  }

  /** Masks the keys of an object. Those that come out the same are numbered in the order of their values. */
  members(entries: [string, Node][]): Pick<Container, "children" | "renamed"> {
    if (!this.#rules.mask?.length) return { children: new Map(entries) };
    const children = new Map<PathKey, Node>();
    const renamed = new Map<PathKey, PathKey>();
    const labelled = entries.map(([key, node]) => ({ key, node, label: this.mask(key) }));
    const taken = new Set(labelled.map(({ label }) => label));
    for (const alike of splitOf(labelled, ({ label }) => label)) {
      for (const [at, { key, node, label }] of alike.sort((a, b) => byText(a.node.key, b.node.key)).entries()) {
        let name = at === 0 ? label : `${label} #${at + 1}`;
        while (at > 0 && taken.has(name)) name += "'";
        taken.add(name);
        children.set(name, node);
        if (name !== key) renamed.set(key, name);
      }
    }
    return { children, renamed };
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
    const kept = <Key extends PathKey>(entries: Iterable<[Key, Json]>, siblings: number): [Key, Node][] => {
      const nodes: [Key, Node][] = [];
      for (const [key, child] of entries) {
        const node = filterNeedsCut(reach, child)
          ? UNKNOWN
          : this.node(child, reachBelow(reach, key, child, siblings), mayHoldJson, key);
        if (node) nodes.push([key, node]);
      }
      return nodes;
    };
    if (Array.isArray(value)) {
      const children = new Map<PathKey, Node>(kept(value.entries(), value.length));
      return container({ kind: "array", children, ordered: !this.#use(arrived(reach, "unordered")), inText, reach });
    }
    const { children, renamed } = this.members(kept(entriesOf(value), 0));
    return container({ kind: "object", children, renamed, ordered: this.#rules.mode === "exact", inText, reach });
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
