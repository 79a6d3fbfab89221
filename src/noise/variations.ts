// What differs between two answers, in the smallest parts that a rule could set aside.

import { firstOf } from "../base/iterate.ts";
import { spelling } from "../base/json/number.ts";
import { embeddedJson } from "../base/json/parse.ts";
import type { PathKey } from "../base/json/path.ts";
import { isNumber } from "../base/json/value.ts";
import { groupBy, sum } from "../base/lists.ts";
import { type Change, changesBetween, changesInLines } from "../compare/answers/changes.ts";
import {
  type ClockReading,
  clocksIn,
  readingsAgree,
  standInOfName,
  withReadingsReplaced,
} from "../compare/answers/clock.ts";
import { linesOf, wordsIn } from "../compare/answers/lines.ts";
import { withListsSorted } from "../compare/answers/masks.ts";
import { childOf, type Leaf, type Node, textOf } from "../compare/answers/node.ts";
import { Normalizer } from "../compare/answers/normalize.ts";
import { diffAnswers } from "../compare/answers/pair.ts";
import { type AnswerTree, nodeAt, type Place } from "../compare/answers/tree.ts";
import { spansBetween, type VaryingSpan } from "./tokens.ts";

interface Between extends Place {
  nodes: [Node | undefined, Node | undefined];
  /** The two lines or keys, where it lies within those. */
  lines?: [string, string];
}

export type Variation = Between &
  (
    | { kind: "clock"; readings: [ClockReading, ClockReading]; isInKey?: true }
    | { kind: "token"; span: VaryingSpan; line?: number }
    /** A token in the name of a file, or in a key. The place is that of its owner. */
    | { kind: "key"; span: VaryingSpan }
    | { kind: "number"; samples: [string, string] }
    /** Of items or lines; of the words that commas join; and all that nothing narrower describes. */
    | { kind: "order" | "listOrder" | "whole" }
    /** Of words that anything else joins. */
    | { kind: "wordOrder"; words: string[] }
    | { kind: "outcome"; outcomes: string[] }
  );

/** Enough to show what varies. What it misses shows once this is set aside. */
const MOST_CHANGES = 400;
const MOST_KEYS = 20;

export function variationsBetween(a: AnswerTree, b: AnswerTree): Variation[] {
  const finder = new Finder(a, b);
  const differences = diffAnswers(a, b).filter(({ kind, pins }) => kind !== "undecided" && !pins);
  return groupBy(differences, ({ step, root }) => `${step} ${root}`).flatMap((all): Variation[] => {
    const { step, root, kind } = all[0];
    if (kind === "outcome") {
      const outcomes = [a, b].map(({ steps }) => steps[(step ?? 0) - 1]?.outcome ?? "no answer");
      return [{ step, root, keys: [], nodes: [undefined, undefined], kind, outcomes }];
    }
    const changes = groupBy(all, ({ keys }) => JSON.stringify(keys)).flatMap(([place]) =>
      firstOf(changesBetween(nodeAt(a, place), nodeAt(b, place), place.keys), MOST_CHANGES),
    );
    return finder.among({ step, root, keys: [] }, changes);
  });
}

/** As `nodeAt`, but it goes on into JSON that is still compared as text. */
export function nodeIn(tree: AnswerTree, place: Place): Node | undefined {
  const top = nodeAt(tree, { ...place, keys: [] });
  return place.keys.reduce((node, key) => childOf(asJson(node) ?? node, key), top);
}

/** A text or a number as the masks left it, with its times still in place. */
export function writtenIn(node: Node | undefined): string | undefined {
  return node?.clocks?.text ?? (node?.kind === "leaf" && isNumber(node.value) ? spelling(node.value) : textOf(node));
}

function asJson(node: Node | undefined): Node | undefined {
  const text = writtenIn(node) ?? "";
  const value = embeddedJson(text);
  return value ? new Normalizer({}, 0, new Set()).held(text, value, []) : undefined;
}

class Finder {
  readonly #a: AnswerTree;
  readonly #b: AnswerTree;

  constructor(a: AnswerTree, b: AnswerTree) {
    this.#a = a;
    this.#b = b;
  }

  #within(place: Place, a: Node | undefined, b: Node | undefined): Variation[] {
    return this.among(place, firstOf(changesBetween(a, b, place.keys), MOST_CHANGES));
  }

  /** The changes lie at or below the place. */
  among(place: Place, changes: Change[]): Variation[] {
    const isUnpaired = ({ kind, keys, texts }: Change): boolean =>
      kind === "presence" && !texts && keys.length > place.keys.length;
    const paired = groupBy(
      changes.filter((change) => !isUnpaired(change)),
      ({ keys }) => JSON.stringify(keys),
    );
    const unpaired = groupBy(changes.filter(isUnpaired), ({ keys }) => JSON.stringify(keys.slice(0, -1)));
    return [
      ...paired.flatMap(([change]) => this.#inValue({ ...place, keys: change.keys }, change)),
      ...unpaired.flatMap((all) => this.#inMembers({ ...place, keys: all[0].keys.slice(0, -1) }, all)),
    ];
  }

  #inValue(place: Place, { kind, sides, texts }: Change): Variation[] {
    if (texts) return this.#inTexts(place, texts);
    const nodes = sides as Variation["nodes"];
    const at = { ...place, nodes };
    if (kind === "order") return [{ ...at, kind }];
    if (!nodes.every((node) => node?.type === "number")) return [{ ...at, kind: "whole" }];
    const samples = nodes.map(writtenIn) as [string, string];
    const { clocks, left, right } = this.#withoutClocks(at, ...samples);
    return left === right ? clocks : [...clocks, { ...at, kind: "number", samples }];
  }

  #inTexts(place: Place, nodes: [Leaf, Leaf]): Variation[] {
    const at = { ...place, nodes };
    const [left = [], right = []] = nodes.map((node) => linesOf(writtenIn(node) ?? ""));
    const changes = firstOf(changesInLines(left, right, !nodes[0].hasSortedLines), MOST_CHANGES);
    const [gone, added] = onEachSide(changes.filter(({ kind }) => kind === "presence"));
    const found: Variation[] = changes.flatMap(({ kind, sides: [a, b], line }) => {
      if (kind === "presence") return [];
      return kind === "order" ? { ...at, kind } : this.#inLines(at, a as string, b as string, line);
    });
    if (left.length !== right.length) found.push({ ...at, kind: "whole" });
    else
      for (const [n, { sides, line }] of gone.slice(0, added.length).entries())
        found.push(...this.#inLines(at, sides[0] as string, added[n]?.sides[1] as string, line));
    // Read as JSON, a text's layout would no longer count, so that is the second choice.
    const areTokens = found.every(
      (one) => one.kind === "clock" || (one.kind === "token" && !/["{}[\]]/.test(one.span.samples.join(""))),
    );
    const other = writtenIn(nodes[1]) ?? "";
    const isLikelyOrder = found.some((one) => one.kind === "token" && other.includes(`"${one.span.samples[0]}"`));
    const [a, b] = areTokens && !isLikelyOrder ? [] : nodes.map(asJson);
    const inJson = a && b ? this.#within(place, a, b) : [];
    return inJson.length > 0 ? inJson : found;
  }

  #inLines(texts: Between, a: string, b: string, line?: number): Variation[] {
    const at: Between = { ...texts, lines: [a, b] };
    const { clocks, left, right } = this.#withoutClocks(at, a, b);
    if (left === right) return clocks;
    if (withListsSorted(left) === withListsSorted(right)) return [...clocks, { ...at, kind: "listOrder" }];
    const words = movedWords(left, right);
    if (words.length > 0) return [...clocks, { ...at, kind: "wordOrder", words }];
    const spans = spansBetween(left, right).slice(0, MOST_CHANGES);
    if (spans.length === 0 || spans.some(({ samples }) => samples.includes("")))
      return [...clocks, { ...at, kind: "whole" }];
    return [...clocks, ...spans.map((span): Variation => ({ ...at, kind: "token", span, line }))];
  }

  /** The times that differ, unless a mask reads them already, and both texts without the times that agree. */
  #withoutClocks(
    at: Between,
    left: string,
    right: string,
    agree = readingsAgree,
  ): { clocks: Extract<Variation, { kind: "clock" }>[]; left: string; right: string } {
    const [a, b] = [clocksIn(left, this.#a.answer.time), clocksIn(right, this.#b.answer.time)];
    if (!a || !b || a.readings.length !== b.readings.length) return { clocks: [], left, right };
    const pairs = a.readings.map((own, n): [ClockReading, ClockReading] => [own, b.readings[n] as ClockReading]);
    const without = (reading: ClockReading, n: number): string =>
      agree(...(pairs[n] as [ClockReading, ClockReading])) ? "<clock now>" : reading.text;
    const differing = at.nodes[0]?.clocks ? [] : pairs.filter(([own, other]) => own.text !== other.text);
    return {
      clocks: differing.map((readings) => ({ ...at, kind: "clock", readings })),
      left: withReadingsReplaced(a, without),
      right: withReadingsReplaced(b, without),
    };
  }

  /** The items or members that only one side has. */
  #inMembers(owner: Place, changes: Change[]): Variation[] {
    const [gone, added] = onEachSide(changes);
    const keyOf = ({ keys }: Change): PathKey => keys.at(-1) as PathKey;
    const whole = (place: Place): Variation => ({
      ...place,
      nodes: [nodeIn(this.#a, place), nodeIn(this.#b, place)],
      kind: "whole",
    });
    if (typeof keyOf(changes[0] as Change) === "number") {
      const [a, b] = whole(owner).nodes.map((node) => (node && "children" in node ? node.children.size : 0));
      if (a !== b) return [whole(owner)];
      return gone
        .slice(0, added.length)
        .flatMap(({ keys, sides }, n) =>
          this.#within({ ...owner, keys }, sides[0] as Node, added[n]?.sides[1] as Node),
        );
    }
    const others = added.slice(0, MOST_KEYS).map((change) => String(keyOf(change)));
    const found = gone.slice(0, MOST_KEYS).flatMap((change) => {
      const guesses = others.map((other) => this.#inKeys(owner, String(keyOf(change)), other));
      return (
        guesses.filter((guess) => guess.length > 0).sort((a, b) => lengthOfKeySamples(a) - lengthOfKeySamples(b))[0] ??
        []
      );
    });
    return found.length > 0 ? found : changes.map(({ keys }) => whole({ ...owner, keys }));
  }

  /** Empty unless the keys differ only in what was plainly made up. */
  #inKeys(owner: Place, a: string, b: string): Variation[] {
    const at: Between = { ...owner, nodes: [undefined, undefined], lines: [a, b] };
    const { clocks, left, right } = this.#withoutClocks(at, a, b, (x, y) => standInOfName(x) === standInOfName(y));
    const spans = spansBetween(left, right);
    const isMadeUp = ({ samples }: VaryingSpan): boolean =>
      /^[^\s/]+,[^\s/]+$/.test(samples.join()) &&
      (/\d/.test(samples.join()) || samples[0].length === samples[1].length);
    if (!spans.every(isMadeUp)) return [];
    return [
      ...clocks.map((clock): Variation => ({ ...clock, isInKey: true })),
      ...spans.map((span): Variation => ({ ...at, kind: "key", span })),
    ];
  }
}

/** From the first word that stands elsewhere to the last, where both lines have the same words. */
function movedWords(a: string, b: string): string[] {
  const [left, right] = [wordsIn(a), wordsIn(b)];
  if (left.toSorted().join() !== right.toSorted().join()) return [];
  const isMoved = (word: string, at: number): boolean => word !== right[at];
  const moved = left.slice(Math.max(0, left.findIndex(isMoved)), left.findLastIndex(isMoved) + 1);
  // Two numbers that vary may change places by chance.
  return moved.some((word) => /^\d/.test(word)) ? [] : moved;
}

function onEachSide<One extends Pick<Change, "sides">>(changes: One[]): [One[], One[]] {
  return [changes.filter(({ sides }) => sides[1] === undefined), changes.filter(({ sides }) => sides[0] === undefined)];
}

function lengthOfKeySamples(variations: Variation[]): number {
  return sum(variations, (one) => (one.kind === "key" ? one.span.samples.join().length : 0));
}
