import { embeddedJson } from "../../../../json/parse.ts";
import type { PathKey } from "../../../../json/path.ts";
import { descend, type Remainder } from "../../../../json/select.ts";
import { stringifyJson } from "../../../../json/stringify.ts";
import { entriesOf, isObject, type Json } from "../../../../json/value.ts";

export interface Line {
  depth: number;
  text: string;
  state?: "differs" | "masked";
  remark?: string;
}

/** The paths that still lead below some value. */
export interface Paths {
  differs: Remainder[];
  masked: Remainder[];
}

/** A value as indented lines, with those marked that a path arrives at. */
export function jsonLines(value: Json, paths: Paths = { differs: [], masked: [] }): Line[] {
  const lines: Line[] = [];
  write(lines, value, "", "", { depth: 0, text: "" }, paths);
  return lines;
}

function write(lines: Line[], value: Json, label: string, comma: string, outer: Line, paths: Paths): void {
  const arrived = (list: Remainder[]): boolean => list.some(({ length }) => length === 0);
  const state = arrived(paths.masked) ? "masked" : arrived(paths.differs) ? "differs" : outer.state;
  const { depth } = outer;
  // Where the text itself differs, its spelling is the evidence, so it is not unfolded.
  const embedded = typeof value === "string" && !arrived(paths.differs) ? embeddedJson(value) : undefined;
  const shown = embedded ?? value;
  const children: [PathKey, Json][] = Array.isArray(shown)
    ? [...shown.entries()]
    : isObject(shown)
      ? entriesOf(shown)
      : [];
  const absent = typeof shown === "object" ? absentKeys(paths.differs, children) : [];
  if (children.length + absent.length === 0) {
    const unreached = paths.differs.some(([next]) => next && !next.anyDepth);
    lines.push({
      depth,
      text: label + stringifyJson(value) + comma,
      state: state ?? (unreached ? "differs" : undefined),
    });
    return;
  }
  const [open, close] = Array.isArray(shown) ? "[]" : "{}";
  lines.push({ depth, text: label + open, state, remark: embedded === undefined ? undefined : "JSON in text" });
  children.forEach(([key, child], index) => {
    const follow = (list: Remainder[]): Remainder[] =>
      list.flatMap((path) => descend(path, key, child, children.length));
    const below = { differs: follow(paths.differs), masked: follow(paths.masked) };
    const inner: Line = { depth: depth + 1, text: "", state };
    write(lines, child, labelOf(key), index < children.length - 1 ? "," : "", inner, below);
  });
  for (const key of absent) {
    const text = typeof key === "number" ? `[${key}]` : labelOf(key).trim();
    lines.push({ depth: depth + 1, text, state: "differs", remark: "absent" });
  }
  lines.push({ depth, text: close + comma, state });
}

function labelOf(key: PathKey): string {
  return typeof key === "number" ? "" : `${JSON.stringify(key)}: `;
}

function absentKeys(paths: Remainder[], children: [PathKey, Json][]): PathKey[] {
  const wanted = paths.flatMap(([next]) =>
    next?.selector.kind === "key" && !next.anyDepth ? [next.selector.key] : [],
  );
  return [...new Set(wanted)].filter((key) => !children.some(([present]) => present === key));
}
