import { parseJson } from "../../base/json/parse.ts";
import type { Json } from "../../base/json/value.ts";
import { jsonOf, type Node } from "../../compare/answers/node.ts";
import type { Place } from "../../compare/answers/tree.ts";
import { ABSENT } from "../../model/pin.ts";
import type { Difference, DifferenceKind, Piece, Side } from "../../model/result.ts";
import { placeOf, type StoredCase } from "./stored-case.ts";

/** Two sides at one place: a whole difference, or one line or item of it. The first side is the one to match. */
export interface Contrast {
  stored: StoredCase;
  difference: Difference;
  kind: DifferenceKind;
  path: string;
  place?: Place;
  sides: [usual: Side, odd: Side];
  /** It is a line or an item, which need not stand at the same place on both sides. */
  isPiece?: true;
  /** It is a piece of a text. */
  isLine?: boolean;
  line?: number;
  /** Of a line: only the words that differ. */
  words?: [string, string];
}

/** Sets each side of a difference against the first. */
export function contrastsOf(stored: StoredCase, difference: Difference): Contrast[] {
  const { step, path, kind, sides, pieces = [] } = difference;
  const [usual, ...others] = sides;
  if (!usual) return [];
  return others.flatMap((odd, at): Contrast[] => {
    const whole: Contrast = { stored, difference, kind, path, place: placeOf(step, path), sides: [usual, odd] };
    const own = pieces.filter(({ side = 1 }) => side === at + 1);
    const [first] = own;
    const isText = (piece: Piece): boolean =>
      piece.path === path && piece.kind !== "order" && piece.values.some(isQuoted);
    // A text of one line is its own only piece.
    if (!first || (own.length === 1 && first.values[0] === usual.value)) return [{ ...whole, words: first?.words }];
    return own.map((piece) => ({
      ...whole,
      kind: piece.kind,
      path: piece.path,
      place: placeOf(step, piece.path),
      sides: [
        { ...usual, value: piece.values[0] },
        { ...odd, value: piece.values[1] },
      ],
      isPiece: true,
      isLine: piece.line !== undefined || isText(piece),
      line: piece.line,
      words: piece.words,
    }));
  });
}

function isQuoted(value: string): boolean {
  return value.startsWith('"');
}

/** The difference that a piece is part of. */
export function wholeOf({ stored, difference, sides }: Contrast): Contrast {
  const { step, path, kind } = difference;
  const sideOf = ({ implementations }: Side): Side =>
    difference.sides.find((side) => side.implementations === implementations) as Side;
  return { stored, difference, kind, path, place: placeOf(step, path), sides: [sideOf(sides[0]), sideOf(sides[1])] };
}

export function nodesOf({ stored, sides }: Contrast, place: Place | undefined): [Node | undefined, Node | undefined] {
  return [stored.nodeOf(sides[0].implementations[0], place), stored.nodeOf(sides[1].implementations[0], place)];
}

/** What each side has. Undefined where it has nothing, or where only the start of a long value is kept. */
export function valuesOf(contrast: Contrast): [Json | undefined, Json | undefined] {
  const [usual, odd] = contrast.sides.map(({ value }, at) => {
    const short = value === ABSENT ? undefined : jsonIn(value);
    if (short !== undefined || value === ABSENT || contrast.isPiece) return short;
    return dataOf(nodesOf(contrast, contrast.place)[at]);
  });
  return [usual, odd];
}

/** A node's value, whether or not it was held in a text. */
export function dataOf(node: Node | undefined): Json | undefined {
  if (!node || node.kind === "cut") return undefined;
  return jsonOf(node.kind === "leaf" ? node : { ...node, inText: false });
}

export function jsonIn(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}
