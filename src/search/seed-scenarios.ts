import { withRow } from "../base/json/placeholders.ts";
import { isObject, type Json } from "../base/json/value.ts";
import type { Case, Step } from "../model/case.ts";
import type { Operation } from "./operations.ts";
import type { Call, Scenario } from "./scenario.ts";
import { isTame } from "./values/seeds.ts";

const MOST_SEEDS = 200;

/**
 * The specs' cases of several steps, recorded ones among them, for walks to begin with. A step that calls none of
 * these operations is left out, and a walk leaves out any call that is not admitted.
 */
export function seedScenariosOf(cases: readonly Case[], operations: readonly Operation[]): Scenario[] {
  const scenarios = cases.flatMap((testCase): Scenario[] => {
    const { steps, tool, skip, target, files, fixture, variables = {} } = testCase;
    const isSingleCall = tool !== undefined && steps.length === 1;
    if (isSingleCall || skip !== undefined || target !== undefined || !Object.values(files ?? {}).every(isTame))
      return [];
    const calls = steps
      .filter(({ phase }) => phase !== "teardown")
      .flatMap((step) => callOf(step, testCase, operations) ?? []);
    return calls.length > 0
      ? [{ calls, fixture, files: files && (withRow(files as Json, variables) as Scenario["files"]) }]
      : [];
  });
  return scenarios.slice(0, MOST_SEEDS);
}

function callOf(
  step: Step,
  { variables = {}, upstream = [] }: Case,
  operations: readonly Operation[],
): Call | undefined {
  const { action, captures, compare } = step;
  if (action.kind !== "request") return undefined;
  const { name, uri, arguments: written = {} } = action.params ?? {};
  const operation = operations.find((one) => one.name === (name ?? uri) && one.request({}).method === action.method);
  const filled = withRow(written, variables);
  if (!operation || !isObject(filled)) return undefined;
  const routes = [...(step.upstream ?? []), ...upstream];
  return {
    operation,
    input: { arguments: filled, compare },
    takes: captures?.map((capture) => ({ capture, example: null })),
    upstream: routes.length > 0 ? { name: "its spec's replies", routes } : undefined,
  };
}
