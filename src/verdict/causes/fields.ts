import { formatPath, type PathKey } from "../../base/json/path.ts";
import { canonicalJson } from "../../base/json/stringify.ts";
import { isObject, type Json, member } from "../../base/json/value.ts";
import { childOf, type Node, pinOfNode } from "../../compare/answers/node.ts";
import { generalPath, isWithin } from "../../compare/answers/paths.ts";
import { holdsRequests } from "../../model/parts.ts";
import { ABSENT } from "../../model/pin.ts";
import { type Contrast, dataOf, nodesOf } from "./contrast.ts";
import { codeOf, type Habit, inWords, where } from "./habit.ts";
import { nameOfPlace } from "./places.ts";

/** A habit that is seen better at another place than that of the difference: the object around it. */
export interface HabitAround {
  habit: Habit;
  shownAt: Contrast;
}

/** What an SDK adds around a tool's own data. */
const ENVELOPE = new Set<PathKey | undefined>(["structuredContent", "_meta", "annotations"]);

/** Finds a wrapper, a renamed field or another shape, each of which shows as several fields that come and go. */
export function habitAround(contrast: Contrast): HabitAround | undefined {
  const { place, kind, isPiece } = contrast;
  if (!place || isPiece || place.root === "files" || place.keys.length === 0) return undefined;
  const habitAt = (keys: PathKey[], find: (usual: Node, odd: Node) => Habit | undefined): HabitAround | undefined => {
    const nodes = nodesOf(contrast, { ...place, keys });
    const habit = nodes[0] && nodes[1] && find(nodes[0], nodes[1]);
    if (!habit) return undefined;
    const sides = contrast.sides.map((side, at) => ({ ...side, value: pinOfNode(nodes[at]) })) as Contrast["sides"];
    return { habit, shownAt: { ...contrast, path: formatPath(place.root, keys), sides } };
  };
  const isInBlock = place.root === "$" && place.keys[0] === "content" && place.keys.length > 2;
  const ofBlock = isInBlock && habitAt(place.keys.slice(0, 2), (usual, odd) => blockHabit(contrast, usual, odd));
  if (ofBlock) return ofBlock;
  if (kind === "type" || kind === "value") return habitAt(place.keys, wrapperHabit);
  if (kind !== "presence") return undefined;
  return habitAt(place.keys.slice(0, -1), (usual, odd) => wrapperHabit(usual, odd) ?? shapeHabit(contrast, usual, odd));
}

/** Content of another type has other fields, none of which is news. */
function blockHabit({ sides }: Contrast, ...blocks: Node[]): Habit | undefined {
  const [usual, odd] = blocks.map((block) => childOf(block, "type")?.key);
  if (usual === odd || !usual || !odd) return undefined;
  const object = `content of type ${odd} ${where(sides[0], "give")} ${usual}`;
  return { key: `block ${usual} ${odd}`, harm: "value", verb: "give", object };
}

function wrapperHabit(usual: Node, odd: Node): Habit | undefined {
  const [added, missing] = [wrapperOf(odd, usual), wrapperOf(usual, odd)];
  if (added) return { key: "wraps", harm: "shape", verb: "wrap", object: "the value in", detail: added };
  if (missing) return { key: "unwraps", harm: "shape", verb: "leave out", object: "the wrapper", detail: missing };
  return undefined;
}

/** The one field of `outer`, where that holds exactly `inner`. */
function wrapperOf(outer: Node, inner: Node): string | undefined {
  if (outer.kind !== "object" || outer.children.size !== 1) return undefined;
  const [name, child] = [...outer.children][0] as [PathKey, Node];
  const [held, bare] = [dataOf(child), dataOf(inner)];
  if (held === undefined || bare === undefined) return undefined;
  const isSame = canonicalJson(held) === canonicalJson(bare) || (outer.inText && canonicalJson(held) === bare);
  return isSame ? `\`${name}\`` : undefined;
}

function shapeHabit(contrast: Contrast, usual: Node, odd: Node): Habit | undefined {
  if (usual.kind !== "object" || odd.kind !== "object") return undefined;
  const keys = contrast.place?.keys ?? [];
  const lacked = [...usual.children].filter(([name]) => !odd.children.has(name));
  const added = [...odd.children].filter(([name]) => !usual.children.has(name));
  const nameOf = (name: PathKey): ReturnType<typeof nameOfPlace> => nameOfPlace(contrast, keys.with(-1, name));
  const verb = holdsRequests(contrast.place?.root) ? "send" : "give";

  const renames = lacked.flatMap(([from, value]) => {
    const same = added.filter(([, other]) => other.key === value.key).map(([name]) => name);
    const to = same.find((name) => spellingOf(name) === spellingOf(from)) ?? (same.length === 1 ? same[0] : undefined);
    return to === undefined ? [] : { from, to };
  });
  const rename = renames.find(({ from, to }) => from === keys.at(-1) || to === keys.at(-1));
  if (rename && verb === "give" && spellingOf(rename.from) === spellingOf(rename.to)) {
    const detail = `\`${rename.to}\` for \`${rename.from}\``;
    return { key: "spelling", harm: "shape", verb: "spell", object: "names another way:", detail };
  }
  if (rename) {
    const [from, to] = [nameOf(rename.from), nameOf(rename.to)];
    const detail = `${to.detail} in place of ${from.detail}`;
    return { ...from, key: `rename ${from.key} ${to.key}`, harm: verb === "send" ? "value" : "shape", verb, detail };
  }

  const isAllOther = lacked.length === usual.children.size && added.length === odd.children.size;
  if (!isAllOther || lacked.length === 0 || added.length === 0) return undefined;
  const parent = nameOfPlace(contrast, keys.slice(0, -1));
  const [before, after] = [lacked, added].map((fields) => inWords(fields.map(([name]) => `\`${name}\``)));
  const hasSameValues = leavesOf(usual).sort().join() === leavesOf(odd).sort().join();
  return {
    ...parent,
    key: `shape ${parent.key} ${before} ${after} ${hasSameValues}`,
    harm: hasSameValues ? "shape" : "value",
    verb,
    object: `${after} in place of ${before} in`,
  };
}

function spellingOf(name: PathKey): string {
  return String(name).toLowerCase().replace(/[-_]/g, "");
}

function leavesOf(node: Node): string[] {
  return "children" in node ? [...node.children.values()].flatMap(leavesOf) : [node.key];
}

/** A field or a file that only one side has. */
export function presenceHabit(contrast: Contrast): Habit {
  const { place, path, sides } = contrast;
  const lacks = sides[1].value === ABSENT;
  const isSent = holdsRequests(place?.root);
  const verb = lacks ? (isSent ? "leave out" : "lack") : "add";
  const rule = place && place.keys.length > 0 ? { ignore: [generalPath(path)] } : undefined;
  const envelope = envelopeOf(contrast, lacks);
  if (envelope) return { key: `${verb} envelope ${envelope}`, harm: "shape", verb, detail: codeOf(envelope), rule };
  const name = nameOfPlace(contrast);
  return {
    ...name,
    key: `${verb} ${name.key}`,
    harm: lacks ? "loss" : "value",
    verb,
    isPlaced: place?.root === "files" ? name.isPlaced : true,
    spot: place && `${verb} ${formatPath(place.root, place.keys.slice(0, -1))}`,
    rule,
  };
}

/** The path of what an SDK adds, where the side that has it says the same in its content too. */
function envelopeOf(contrast: Contrast, lacks: boolean): string | undefined {
  const { place, path, stored, sides, difference } = contrast;
  if (place?.root !== "$" || place.step === undefined) return undefined;
  const [holder, other] = (lacks ? sides : sides.toReversed()).map(
    ({ implementations }) => stored.answerOf(implementations[0])?.steps[(place.step as number) - 1]?.result,
  );
  if (!hasContent(holder)) return undefined;
  if (ENVELOPE.has(place.keys.at(-1))) return generalPath(path);

  const structured = member(other, "structuredContent");
  const isEmptied =
    place.keys[0] === "structuredContent" && isObject(structured) && Object.keys(structured).length === 0;
  const textAgrees = !stored.result.differences.some(
    (one) => one.step === difference.step && isWithin(one.path, "$.content"),
  );
  return isEmptied && textAgrees ? "$.structuredContent" : undefined;
}

function hasContent(result: Json | undefined): boolean {
  const content = member(result, "content");
  return Array.isArray(content) && content.length > 0;
}
