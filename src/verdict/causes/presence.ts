import { formatPath } from "../../base/json/path.ts";
import type { PathKey } from "../../base/json/path-syntax.ts";
import { isObject, member } from "../../base/json/value.ts";
import { jsonOf, type Node } from "../../compare/answers/node.ts";
import { codeOf, generalPath, isWithin } from "../../compare/answers/paths.ts";
import { spelled } from "../../compare/signature/signature.ts";
import { holdsRequests } from "../../model/parts.ts";
import { answersOf, type Contrast, nodesAt } from "./contrast.ts";
import type { Description } from "./description.ts";
import { ofGivenFile } from "./given-files.ts";
import { nameOfPlace, TIMED } from "./places.ts";

/** What an SDK adds around a tool's own data. */
const ENVELOPE = new Set<PathKey | undefined>(["structuredContent", "_meta", "annotations"]);

/** A field or a file that only one side has. */
export function describePresence(contrast: Contrast): Description {
  const { place, path, change } = contrast;
  const { root, keys } = place;
  const lacks = change.sides[1] === undefined;
  const isSent = holdsRequests(root);
  const verb = lacks ? (isSent ? "leave out" : "lack") : "add";
  const does = lacks ? "lacks" : "adds";
  const file = root === "files" && keys.length === 1 ? String(keys[0]) : "";
  const ofPath = keys.length > 0 ? { ignore: [generalPath(path)] } : undefined;
  // The next run will have another time in the name.
  const rule = TIMED.test(file) ? { ignoreFiles: [file.replace(/\d(?:[\d_:.TZ-]*\d)?/g, "*")] } : ofPath;
  const below = keys.slice(1).flatMap((key) => (typeof key === "number" ? ["items"] : ["properties", key]));
  const listed =
    root === "$" && keys[0] === "structuredContent" ? formatPath("$", ["outputSchema", ...below]) : undefined;
  const envelope = envelopeOf(contrast, lacks);
  if (envelope)
    return {
      key: `${does} ${envelope}`,
      scope: "anywhere",
      listed,
      harm: "shape",
      verb,
      detail: codeOf(envelope),
      rule,
    };
  const name = nameOfPlace(contrast);
  const [, part] = isSent ? nodesAt(contrast, keys.slice(0, 2)) : [];
  const emptied = isSent && lacks && (part?.key ?? "{}") === "{}" ? `no ${keys[1]}` : undefined;
  return {
    ...name,
    key: `${does} ${name.key}`,
    scope: (!lacks && root === "$" && !name.isPerTool) || (isSent && keys[1] === "headers") ? "anywhere" : undefined,
    pattern: emptied,
    inTool: emptied,
    // One setting of a serializer writes or drops nulls at every depth.
    inCall: change.sides.some((side) => side && spelled(side) === "null") ? `${does} null in ${root}` : undefined,
    // What passes on a whole reply adds fields at every depth.
    spot: lacks || root !== "$" ? `${does} ${formatPath(root, keys.slice(0, -1))}` : does,
    listed,
    harm: lacks ? "loss" : "value",
    verb,
    isPlaced: root === "files" ? name.isPlaced : true,
    rule,
    ...wordsForAMessage(contrast, lacks),
    ...ofGivenFile(contrast),
  };
}

/** For a question or a notification that only one side sends to the client. */
function wordsForAMessage(
  { place: { root, keys }, change }: Contrast,
  lacks: boolean,
): Partial<Description> | undefined {
  const words = { verb: lacks ? "leave out" : "add", isPlaced: undefined };
  if (root === "notified" && keys.length === 1)
    return { ...words, object: "the notification", detail: codeOf(String(keys[0])) };
  if (root !== "asked" || keys.length > 1) return undefined;
  const [question] = [jsonOf(change.sides[lacks ? 0 : 1] as Node)].flat();
  return { ...words, object: "the question", detail: codeOf(String(member(question, "method"))) };
}

/** The path of what an SDK adds, where the side that has it says the same in its content too. */
function envelopeOf(contrast: Contrast, lacks: boolean): string | undefined {
  const { place, path, stored, difference } = contrast;
  if (place.root !== "$" || place.step === undefined) return undefined;
  const results = answersOf(contrast).map((answer) => answer?.result);
  const [holder, other] = lacks ? results : results.toReversed();
  const content = member(holder, "content");
  if (!Array.isArray(content) || content.length === 0) return undefined;
  if (ENVELOPE.has(place.keys.at(-1))) return generalPath(path);

  const structured = member(other, "structuredContent");
  const isEmptied =
    place.keys[0] === "structuredContent" && isObject(structured) && Object.keys(structured).length === 0;
  const textAgrees = !stored.result.differences.some(
    (one) => one.step === difference.step && isWithin(one.path, "$.content"),
  );
  return isEmptied && textAgrees ? "$.structuredContent" : undefined;
}
