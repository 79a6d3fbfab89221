import type { PathKey } from "../../base/json/path.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, isObject, type Json, objectFrom } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import { digestOf } from "../../base/text/digest.ts";
import type { Answer, Cut, StepAnswer } from "../../model/answer.ts";
import { listOf } from "../../model/surface.ts";
import { fingerprint } from "./normalize.ts";
import { type AnswerTree, type CaseRules, nodeAt, type Place } from "./tree.ts";

const KEPT_OF_A_CUT_VALUE = 1000;
// An array or object may be this many times larger than a string, since cutting it hides more structure.
const CONTAINER_ALLOWANCE = 4;

/** Cuts the large values of an answer. Each keeps the digest by which it still compares exactly. */
export function cutAnswer(answer: Answer, tree: AnswerTree, rules: CaseRules, limit: number): Answer {
  // The start of a value that is cut already would pass for a whole one.
  if (answer.cuts) return answer;
  const cuts: Cut[] = [];
  const cutAt = (at: PathKey[], place: Place, text: string): string => {
    const node = nodeAt(tree, place);
    const stepRules = place.step === undefined ? rules.files : (rules.steps[place.step - 1] ?? {});
    cuts.push({
      at,
      length: text.length,
      type: node?.type ?? "string",
      digest: node?.key ?? `#${digestOf(text)}`,
      rules: node && !node.doubtful ? fingerprint(stepRules, node.reach) : "",
    });
    return clip(text, Math.min(limit, KEPT_OF_A_CUT_VALUE));
  };

  const cutValue = (value: Json, at: PathKey[], place: Place): Json => {
    if (typeof value === "string") return value.length > limit ? cutAt(at, place, value) : value;
    if (!Array.isArray(value) && !isObject(value)) return value;
    const below = (child: Json, key: PathKey): Json =>
      cutValue(child, [...at, key], { ...place, keys: [...place.keys, key] });
    const earlier = cuts.length;
    const smaller = Array.isArray(value)
      ? value.map(below)
      : objectFrom(entriesOf(value).map(([key, child]) => [key, below(child, key)]));
    if (place.keys.length === 0 || stringifyJson(smaller).length <= limit * CONTAINER_ALLOWANCE) return smaller;
    cuts.length = earlier;
    return cutAt(at, place, stringifyJson(value));
  };

  const cutStep = (step: StepAnswer, index: number): StepAnswer => {
    const part = (key: string, root: Place["root"], value: Json): Json =>
      cutValue(value, ["steps", index, key], { step: index + 1, root, keys: [] });
    return {
      ...step,
      // A list is compared by meaning, which no digest can stand for.
      ...(step.result !== undefined && !listOf(step.method) && { result: part("result", "$", step.result) }),
      ...(step.error !== undefined && { error: part("error", "error", step.error) }),
    };
  };

  const steps = answer.steps.map((step, index) => step && cutStep(step, index));
  const files = Object.entries(answer.files ?? {}).map(([path, file]) => {
    if (file.text === undefined || file.text.length <= limit) return [path, file] as const;
    return [
      path,
      { ...file, text: cutAt(["files", path, "text"], { root: "files", keys: [path] }, file.text) },
    ] as const;
  });
  return cuts.length === 0
    ? answer
    : { ...answer, steps, ...(answer.files && { files: Object.fromEntries(files) }), cuts };
}
