// What the lines that serve one tool say of its arguments.

import type { Json } from "../../../base/json/value.ts";
import { distinct, groupBy } from "../../../base/lists.ts";
import { escapePattern } from "../../../base/text/pattern.ts";
import { singularWordsOf } from "../../../ids/names.ts";
import { isCredentialName } from "../../../secrets/secrets.ts";
import { type Literals, literalsIn } from "./literals.ts";
import { plainNameOf } from "./source-index.ts";

const MEMBER = /\b(\w+)(?:(?:\.get\(|\[)["'](\w+)["'](?!\] =[^=])|\??\.(?!length\b)(\w+)\b(?!\())/g;
const COMPARISON = /[=!]=|[<>]|\b(case|in|min|max)\b|\.(includes|has|slice|starts_?with|ends_?with)\(/i;
const EQUALS_A_NUMBER = /(\w+)["'\])]* [!=]==? (-?\d{1,9})\b/g;
const CASE = /^\s*(case\b|".*" =>)/;

export class CodeOfATool {
  readonly literals: Literals;
  readonly #lines: readonly string[];
  /** By the name of a variable, the lines that compare it with something. */
  readonly #comparisons = new Map<string, string[]>();

  constructor(lines: readonly string[]) {
    this.literals = literalsIn(lines);
    this.#lines = lines;
    let subject = "";
    for (const line of lines) {
      if (/\b(switch|match)\b/.test(line)) subject = line;
      const names = COMPARISON.test(line) ? (CASE.test(line) ? subject : line).match(/\w+/g) : undefined;
      for (const name of new Set(names?.map(plainNameOf)))
        this.#comparisons.set(name, [...(this.#comparisons.get(name) ?? []), line]);
    }
  }

  comparedWith(argument: string): Literals {
    const name = plainNameOf(argument);
    const { texts, numbers } = literalsIn(this.#comparisons.get(name) ?? []);
    return { texts: texts.filter((text) => plainNameOf(text) !== name), numbers };
  }

  /** The same as values, with the small numbers that it is said to equal. */
  equatedWith(name: string): Json[] {
    const lines = this.#comparisons.get(plainNameOf(name)) ?? [];
    const equations = lines.flatMap((line) => [...line.matchAll(EQUALS_A_NUMBER)]);
    const numbers = equations.flatMap(([, left, digits]) => (left === name ? Number(digits) : []));
    return [...this.comparedWith(name).texts, ...numbers];
  }

  /** The type that it takes something of this name for: by a test, or by comparing it with a bound or reckoning with it. */
  typeOf(name: string): "number" | "object" | "array" | undefined {
    const own = escapePattern(name);
    const has = (pattern: string): boolean =>
      this.#lines.some((line) => line.includes(name) && new RegExp(pattern).test(line));
    const asANumber = [
      String.raw`\b${own}["'\])]* [*/%] \d`,
      // Texts are compared with their like, to sort them.
      String.raw`(?<!\blen\(\S*)\b${own}["'\])]* [<>]=? (?!\S*\b${own}\b)\w`,
      String.raw`\.${own} - \w+\.${own}\b`,
      String.raw`typeof \S*\b${own} [!=]==? ["']number`,
    ];
    if (has(asANumber.join("|"))) return "number";
    if (has(String.raw`isArray\(\S*\b${own}\)`)) return "array";
    return has(String.raw`typeof \S*\b${own} [!=]==? ["']object`) ? "object" : undefined;
  }

  /** The members that it reads of each variable. Those of a variable that is named like the argument come first. */
  membersOf(argument: string): string[][] {
    const words = singularWordsOf(argument);
    const isLike = (variable: string): boolean =>
      singularWordsOf(variable).some((word) => word.length > 2 && words.some((one) => one.startsWith(word)));
    const reads = this.#lines.flatMap((line) =>
      [...line.matchAll(MEMBER)].flatMap(([, variable = "", quoted, dotted]) => {
        const member = quoted ?? (isLike(variable) ? dotted : undefined);
        return member && !isCredentialName(member) ? { variable, member } : [];
      }),
    );
    return groupBy(reads, ({ variable }) => variable)
      .sort(([a], [b]) => Number(isLike(b.variable)) - Number(isLike(a.variable)))
      .map((same) => distinct(same.map(({ member }) => member)));
  }
}
