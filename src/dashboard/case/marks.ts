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
    const isItem = ({ kind, line, path: own }: Piece): boolean =>
      kind === "presence" && line === undefined && /\d]$/.test(own);
    const isText = own.some((piece) => piece.path === path);
    // A piece has the index of the first side, so on another it holds only where no item comes or goes, or all do.
    const isExact = own.length > 0 && !isText && (at === 0 || own.every(isItem) || !own.some(isItem));
    if (!isExact) (kind === "presence" && sides[at]?.value === ABSENT ? absent : differs).push(path);
    for (const piece of isExact ? own : []) {
      if (piece.values[Math.min(at, 1)] !== ABSENT) differs.push(piece.path);
      else if (!isItem(piece)) absent.push(piece.path);
    }
  }
  return { differs: below(root, differs), absent: below(root, absent), masked: below(root, ignored) };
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
  try {
    return parsePath(text);
  } catch {
    return undefined;
  }
}
