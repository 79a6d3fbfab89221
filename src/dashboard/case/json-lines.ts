import { embeddedJson } from "../../base/json/parse.ts";
import type { PathKey } from "../../base/json/path.ts";
import { descend, type Remainder } from "../../base/json/select.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, isObject, type Json } from "../../base/json/value.ts";

export interface JsonLine {
  depth: number;
  text: string;
  state?: "differs" | "masked";
  remark?: string;
}

/** The paths that still lead to or below some value. */
export interface Paths {
  differs: Remainder[];
  /** Differences at which this answer has nothing. */
  absent: Remainder[];
  masked: Remainder[];
}

interface LinePosition {
  depth: number;
  key?: PathKey;
  comma: string;
  state?: JsonLine["state"];
  paths: Paths;
  /** Here a string is only a string, as it is for comparison, unless a path leads into it. */
  inData: boolean;
}

// Every answer of a recent revision repeats it, so it gets one line.
const SERVER_INFO = "io.modelcontextprotocol/serverInfo";

/** A value as indented lines. Those that a path arrives at are marked; without `paths` it is shown as written. */
export function jsonLines(value: Json, paths?: Paths): JsonLine[] {
  const lines: JsonLine[] = [];
  write(lines, value, { depth: 0, comma: "", paths: paths ?? { differs: [], absent: [], masked: [] }, inData: !paths });
  return lines;
}

function write(lines: JsonLine[], value: Json, place: LinePosition): void {
  const { depth, key, comma, paths } = place;
  const arrived = (list: Remainder[]): boolean => list.some(({ length }) => length === 0);
  const state = arrived(paths.masked) ? "masked" : arrived(paths.differs) ? "differs" : place.state;
  const label = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
  const aimedAt = [...paths.differs, ...paths.absent, ...paths.masked].some(([next]) => next && !next.anyDepth);
  const unfolds = typeof value === "string" && (aimedAt || (key === "text" && !place.inData));
  const held = unfolds ? embeddedJson(value) : undefined;
  const shown = held ?? value;
  const children = Array.isArray(shown) ? [...shown.entries()] : isObject(shown) ? entriesOf(shown) : [];
  const follow = (list: Remainder[], [name, child]: [PathKey, Json]): Remainder[] =>
    list.flatMap((path) => descend(path, name, child, children.length));
  const endsHere = (path: Remainder): boolean =>
    path.length > 0 && children.every((child) => follow([path], child).length === 0);

  const absent = [...new Set(paths.absent.filter(endsHere).flatMap(lastKeyOf))];
  // A path into a schema or a cut value may name what is not spelled out, so the nearest line stands for it.
  const nearest = [...paths.differs, ...paths.absent.filter((path) => lastKeyOf(path).length === 0)].some(endsHere);
  const firstState = state ?? (nearest ? "differs" : undefined);
  if (children.length + absent.length === 0 || (key === SERVER_INFO && !aimedAt)) {
    lines.push({ depth, text: label + stringifyJson(value) + comma, state: firstState });
    return;
  }
  const [open, close] = Array.isArray(shown) ? "[]" : "{}";
  lines.push({ depth, text: label + open, state: firstState, remark: held ? "JSON in text" : undefined });
  children.forEach((child, index) => {
    write(lines, child[1], {
      depth: depth + 1,
      key: child[0],
      comma: index < children.length - 1 ? "," : "",
      state,
      paths: {
        differs: follow(paths.differs, child),
        absent: follow(paths.absent, child),
        masked: follow(paths.masked, child),
      },
      inData: place.inData || held !== undefined || key === "structuredContent",
    });
  });
  for (const name of absent) {
    lines.push({ depth: depth + 1, text: JSON.stringify(name), state: "differs", remark: "is absent" });
  }
  lines.push({ depth, text: close + comma, state });
}

function lastKeyOf([only, ...rest]: Remainder): PathKey[] {
  return only?.selector.kind === "key" && rest.length === 0 ? [only.selector.key] : [];
}
