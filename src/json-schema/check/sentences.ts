import type { ErrorObject } from "ajv";
import { formatPath, type PathKey } from "../../base/json/path.ts";
import type { Json } from "../../base/json/value.ts";
import { childAt, pointerKeys } from "./walk.ts";

const MOST_PROBLEMS = 10;
const MOST_READ = 200;

/** Ajv's errors about `value`, each as a sentence that starts with a JSONPath. */
export function sentencesOf(errors: readonly ErrorObject[], value: Json): string[] {
  const sentences = foldUnions(errors.slice(0, MOST_READ)).map((error) => {
    const [key, text] = complaint(error);
    const keys = keysAt(error.instancePath, value);
    return `${formatPath("$", key === undefined ? keys : [...keys, key])} ${text}`;
  });
  return [...new Set(sentences)].slice(0, MOST_PROBLEMS);
}

/** Ajv lists why each choice of a union failed, then the union. The choices of another type explain nothing alone. */
function foldUnions(errors: readonly ErrorObject[]): ErrorObject[] {
  const kept: ErrorObject[] = [];
  for (const error of errors) {
    const isUnion = error.keyword === "anyOf" || (error.keyword === "oneOf" && !error.params.passingSchemas);
    if (!isUnion) {
      kept.push(error);
      continue;
    }
    const outside = kept.findLastIndex(({ instancePath }) => !`${instancePath}/`.startsWith(`${error.instancePath}/`));
    const choices = kept.splice(outside + 1);
    const near = choices.filter(
      ({ keyword, instancePath }) => keyword !== "type" || instancePath !== error.instancePath,
    );
    if (near.length === 0 && choices.length > 0) {
      kept.push({ ...error, keyword: "type", params: { type: choices.flatMap(({ params }) => params.type) } });
    } else kept.push(...(near.length === 1 ? [] : [error]), ...near);
  }
  return kept;
}

function complaint({
  keyword,
  params,
  message = "is invalid",
  propertyName,
}: ErrorObject): [string | undefined, string] {
  const extra: string | undefined =
    params.additionalProperty ?? params.unevaluatedProperty ?? params.propertyName ?? propertyName;
  if (extra !== undefined) return [extra, "is not allowed"];
  if (params.missingProperty !== undefined) return [params.missingProperty, "is missing"];
  if (keyword === "false schema") return [undefined, "is not allowed"];
  if (keyword === "type") return [undefined, `must be ${[...new Set([params.type].flat())].join(" or ")}`];
  return [undefined, message.replace("must NOT", "must not")];
}

function keysAt(pointer: string, root: Json): PathKey[] {
  let value: Json | undefined = root;
  return pointerKeys(pointer).map((key) => {
    const inArray = Array.isArray(value);
    value = childAt(value, key);
    return inArray ? Number(key) : key;
  });
}
