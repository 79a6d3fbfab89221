import { formatPath, type PathKey } from "../../base/json/path.ts";
import { wordsIn } from "../../compare/answers/lines.ts";
import { childOf, type Node, SCHEMA } from "../../compare/answers/node.ts";
import { generalPath } from "../../compare/answers/paths.ts";
import { holdsRequests } from "../../model/parts.ts";
import { type Contrast, nodesOf } from "./contrast.ts";
import { codeOf, type Habit } from "./habit.ts";

/** How a title names a place, and what of it must be the same for two differences to have one cause. */
export interface PlaceName extends Pick<Habit, "tail" | "generalTail" | "isPlaced" | "isPerTool"> {
  key: string;
  detail: string;
}

export function nameOfPlace(contrast: Contrast, keys = contrast.place?.keys): PlaceName {
  const { place, stored } = contrast;
  if (!place || !keys) return { key: generalPath(contrast.path), detail: codeOf(contrast.path) };
  const [first, ...rest] = keys;
  if (holdsRequests(place.root) && typeof first === "number") return inRequest(contrast, first, rest);
  if (place.root === "files" && isDatabase(contrast) && rest.length > 0 && !rest.includes(SCHEMA))
    return inDatabase(String(first), rest);

  const path = formatPath(place.root, keys);
  const words = place.root === "files" ? wordsIn(String(first)) : [];
  // A file that the input names is another one in each case.
  if (words.length > 0 && words.every((word) => stored.isFromInput(word))) {
    return { key: generalPath(formatPath("files", [0, ...rest])), detail: codeOf(path), isPerTool: true };
  }
  // So is a key that is a path in the sandbox.
  const general = keys.map((key) => (String(key).startsWith("${sandbox}") ? 0 : key));
  return { key: generalPath(formatPath(place.root, general)), detail: codeOf(path) };
}

/** Such as `POST /issues/*`. */
export function nameOfRequest({ stored }: Contrast, request: Node | undefined): string {
  const [method, path] = ["method", "path"].map((name) => {
    const node = childOf(request, name);
    return node?.kind === "leaf" ? String(node.value) : "";
  });
  const isArgument = (part: string): boolean => !/^v\d+$/.test(part) && /[^\w.:@-]/.test(stored.skeletonOf(part));
  return `${method} ${path?.replace(/[^/]+/g, (part) => (isArgument(part) ? "*" : part))}`.trim() || "a request";
}

function inRequest(contrast: Contrast, index: number, keys: PathKey[]): PlaceName {
  const [usual, odd] = nodesOf(contrast, {
    step: contrast.difference.step,
    root: contrast.place?.root ?? "sent",
    keys: [index],
  });
  const request = nameOfRequest(contrast, usual ?? odd);
  const path = formatPath("$", keys);
  const name = { detail: codeOf(path), tail: ` in ${request}`, isPlaced: true as const };
  // A client sets its headers in one place, for every request.
  if (keys[0] === "headers") return { ...name, key: `sent ${path}`, generalTail: " in its requests" };
  return { ...name, key: `${request} ${generalPath(path)}` };
}

function isDatabase({ stored, sides, place }: Contrast): boolean {
  const file = stored.answerOf(sides[0].implementations[0])?.files?.[String(place?.keys[0])];
  return file?.database !== undefined;
}

function inDatabase(file: string, [table, row, column]: PathKey[]): PlaceName {
  const key = JSON.stringify([file, table, column]);
  if (column === undefined) return { key, detail: `table \`${table}\``, tail: ` of ${file}`, isPlaced: true };
  const number = typeof row === "number" ? `row ${row + 1} of ` : "";
  return { key, detail: `column \`${column}\``, tail: ` of ${number}table \`${table}\` in ${file}`, isPlaced: true };
}
