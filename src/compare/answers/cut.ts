import type { PathKey } from "../../base/json/path.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, isObject, type Json, objectFrom } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import { digestOf } from "../../base/text/digest.ts";
import type { Answer, Cut, Database, FileState } from "../../model/answer.ts";
import { mapParts } from "../../model/parts.ts";
import { listOf } from "../../model/surface.ts";
import { fingerprint } from "./normalize.ts";
import { type AnswerTree, type CaseRules, nodeAt, type Place, rulesAt } from "./tree.ts";

const KEPT_OF_A_CUT_VALUE = 1000;
// An array or object may be this many times larger than a string, since cutting it hides more structure.
const CONTAINER_ALLOWANCE = 4;

/** Cuts the large values of an answer. Each keeps the digest by which it still compares exactly. */
export function cutAnswer(answer: Answer, tree: AnswerTree | undefined, rules: CaseRules, limit: number): Answer {
  // The start of a value that is cut already would pass for a whole one.
  if (answer.cuts) return answer;
  const cuts: Cut[] = [];
  const cutAt = (at: PathKey[], place: Place, text: string): string => {
    const node = tree && nodeAt(tree, place);
    cuts.push({
      at,
      length: text.length,
      type: node?.type ?? "string",
      digest: node?.key ?? `#${digestOf(text)}`,
      rules: node && !node.doubtful ? fingerprint(rulesAt(rules, place.step), node.reach) : "",
    });
    return clip(text, Math.min(limit, KEPT_OF_A_CUT_VALUE));
  };

  const cutValue = (value: Json, at: PathKey[], place: Place, uncutLevels: number): Json => {
    if (typeof value === "string") return value.length > limit ? cutAt(at, place, value) : value;
    if (!Array.isArray(value) && !isObject(value)) return value;
    const below = (child: Json, key: PathKey): Json =>
      roomAfter(child, limit) >= 0
        ? child
        : cutValue(child, [...at, key], { ...place, keys: [...place.keys, key] }, uncutLevels - 1);
    const earlier = cuts.length;
    const smaller = Array.isArray(value)
      ? value.map(below)
      : objectFrom(entriesOf(value).map(([key, child]) => [key, below(child, key)]));
    if (uncutLevels > 0) return smaller;
    const text = stringifyJson(smaller);
    if (text.length <= limit * CONTAINER_ALLOWANCE) return smaller;
    const hasCuts = cuts.splice(earlier).length > 0;
    return cutAt(at, place, hasCuts ? stringifyJson(value) : text);
  };

  const cutFiles = (files: Record<string, FileState>, at: PathKey[], keys: PathKey[]): Record<string, FileState> =>
    Object.fromEntries(
      Object.entries(files).map(([path, file]) => [
        path,
        cutFile(file, [...at, path], { root: "files", keys: [...keys, path] }),
      ]),
    );
  const cutFile = (file: FileState, at: PathKey[], place: Place): FileState => {
    const smaller = { ...file };
    if (file.text !== undefined && file.text.length > limit) smaller.text = cutAt([...at, "text"], place, file.text);
    if (file.database?.tables) {
      const tables = cutValue(file.database.tables, [...at, "database", "tables"], place, 1) as Database["tables"];
      smaller.database = { ...file.database, tables };
    }
    const members = file.archive?.members;
    if (members) smaller.archive = { members: cutFiles(members, [...at, "archive", "members"], place.keys) };
    return smaller;
  };

  const smaller = mapParts(answer, (value, { name, root, uncutLevels }, index) => {
    if (name === "files") return cutFiles(value as Record<string, FileState>, [name], []);
    if (index === undefined) return cutValue(value, [name], { root, keys: [] }, uncutLevels);
    // A list is compared by meaning, which no digest can stand for.
    if (name === "result" && listOf(answer.steps[index]?.method ?? "")) return value;
    return cutValue(value, ["steps", index, name], { step: index + 1, root, keys: [] }, uncutLevels);
  });
  return cuts.length === 0 ? answer : { ...smaller, cuts };
}

/** Roughly how much of `room` is left once the value is written. It stops counting below zero. */
function roomAfter(value: Json, room: number): number {
  if (typeof value === "string") return room - value.length - 2;
  let left = room - 8;
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length && left >= 0; at++) left = roomAfter(value[at] as Json, left);
  } else if (isObject(value)) {
    for (const key in value) if (left >= 0) left = roomAfter(value[key] as Json, left - key.length);
  }
  return left;
}
