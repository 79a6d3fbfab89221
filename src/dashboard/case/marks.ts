import { attempt } from "../../base/attempt.ts";
import { type JsonPath, type PathKey, type PathRoot, parsePath } from "../../base/json/path.ts";
import { descend, type Remainder } from "../../base/json/select.ts";
import type { Json } from "../../base/json/value.ts";
import type { Difference, Piece } from "../../model/result.ts";
import { ABSENT } from "../../model/sides.ts";
import type { Paths } from "./json-lines.ts";

/** Where one part of an implementation's answer differs, and where a rule hides it. */
export function marksOf(root: PathRoot, id: string, differences: Difference[], ignored: string[] = []): Paths {
  const differs: string[] = [];
  const absent: string[] = [];
  for (const { kind, path, sides, pieces = [] } of differences) {
    const at = sides.findIndex(({ implementations }) => implementations.includes(id));
    if (at === -1 || kind === "more" || kind === "outcome") continue;
    const own = pieces.filter(({ side = 1 }) => at === 0 || side === at);
    // The pieces of a text, or of a list whose items moved, name no place of their own.
    if (own.length === 0 || own.some((piece) => piece.path === path)) {
      (kind === "presence" && sides[at]?.value === ABSENT ? absent : differs).push(path);
      continue;
    }
    for (const piece of own) {
      const isItem = indexOfItem(piece, path) !== undefined;
      const place = at === 0 || isItem ? piece.path : onOtherSide(piece, own, path);
      if (piece.values[Math.min(at, 1)] !== ABSENT) differs.push(place);
      else if (!isItem) absent.push(place);
    }
  }
  return { differs: below(root, differs), absent: below(root, absent), masked: below(root, ignored) };
}

/** Of a piece that is a whole item of the list, which one side lacks. */
function indexOfItem({ kind, path }: Piece, list: string): number | undefined {
  const index = /^\[(\d+)\]$/.exec(path.slice(list.length))?.[1];
  return kind === "presence" && index !== undefined ? Number(index) : undefined;
}

/** A piece has the first side's index, from which the other's differs by the items that come and go before it. */
function onOtherSide({ path }: Piece, pieces: Piece[], list: string): string {
  const lacking = (side: 0 | 1): number[] =>
    pieces.flatMap((piece) => (piece.values[side] === ABSENT ? (indexOfItem(piece, list) ?? []) : []));
  const below = path.slice(list.length).replace(/^\[(\d+)\]/, (_, first: string) => {
    let index = Number(first) - lacking(1).filter((gone) => gone < Number(first)).length;
    for (const added of lacking(0)) if (added <= index) index++;
    return `[${index}]`;
  });
  return list + below;
}

/** The marks at or below one member of a value. Those that have arrived stay. */
export function marksBelow(marks: Paths, key: PathKey, child: Json | undefined, siblings = 0): Paths {
  const follow = (paths: Remainder[]): Remainder[] =>
    paths.flatMap((path) => (path.length === 0 ? [path] : descend(path, key, child, siblings)));
  return { differs: follow(marks.differs), absent: follow(marks.absent), masked: follow(marks.masked) };
}

export function isMarked({ differs, absent }: Paths): boolean {
  return differs.length + absent.length > 0;
}

function below(root: PathRoot, paths: string[]): Remainder[] {
  return paths.flatMap((text) => {
    const path = readable(text);
    return path?.root === root ? [path.segments] : [];
  });
}

// A path that was cut or redacted marks nothing; its difference is still listed.
export function readable(text: string): JsonPath | undefined {
  return attempt(() => parsePath(text));
}
