import { relative } from "node:path";
import { slashed } from "../../base/folders.ts";
import { canonicalJson } from "../../base/json/stringify.ts";
import { isObject } from "../../base/json/value.ts";
import {
  type Action,
  type Capture,
  type Case,
  type Expectation,
  groupsOf,
  type SandboxEntry,
  type Step,
} from "../../model/case.ts";
import type { CompareRules } from "../../model/rules.ts";
import type { Route } from "../../model/upstream.ts";
import type { ExpectationInput, FileInput, RouteInput, StepInput, TestInput, ToolCaseInput } from "../input.ts";
import { withoutUndefined } from "../values.ts";

// Cases as a spec writes them: the reverse of `spec/case.ts`. A field that is not named here keeps its name and form.

/** True of a case that can stand under its tool. Any other is written as a test, with its suite's name in its id. */
export function isToolCase({ tool, steps }: Case): boolean {
  const [step, second] = steps.filter(({ phase }) => phase === "test");
  if (tool === undefined || !step || second || step.captures) return false;
  // A tool case's routes would answer its setup and teardown too.
  return toolCallOf(step.action)?.name === tool && (!step.upstream || steps.length === 1);
}

/** `folder` is that of the spec, from which a fixture is named. */
export function caseInput(testCase: Case, folder: string): ToolCaseInput | TestInput {
  const { id, name, tool, suite, target, source, steps, files, fixture, variables, upstream, ...settings } = testCase;
  const inPhase = (wanted: Step["phase"]): StepInput[] | undefined => {
    const found = groupsOf(steps.filter(({ phase }) => phase === wanted)).map((group): StepInput => {
      const together = group.map((step) => stepInput(step, testCase.compare));
      return together.length > 1 ? { together } : (together[0] as StepInput);
    });
    return found.length > 0 ? found : undefined;
  };
  const test = inPhase("test") ?? [];
  const { name: _, tool: call, assert, upstream: callRoutes = [], ...callSettings } = test[0] ?? {};
  const compare = steps.find(({ phase }) => phase === "test")?.compare ?? testCase.compare;
  const routes = [...(isToolCase(testCase) ? callRoutes : []), ...(upstream ?? []).map(routeInput)];
  return withoutUndefined({
    name,
    suite: suite || undefined,
    ...settings,
    upstream: routes.length > 0 ? routes : undefined,
    each: variables && [variables],
    fixture: fixture && (slashed(relative(folder, fixture)) || "."),
    files: files && Object.fromEntries(Object.entries(files).map(([path, file]) => [path, fileInput(file)])),
    setup: inPhase("setup"),
    ...(isToolCase(testCase) ? { input: call?.arguments, ...callSettings, compare, expect: assert } : { steps: test }),
    teardown: inPhase("teardown"),
  });
}

export function fileInput(entry: SandboxEntry): string | FileInput {
  if (entry.kind === "directory") return { directory: true };
  if (entry.kind === "symlink") return { symlink: entry.target };
  const { kind: _, ...rest } = entry;
  return entry.kind === "text" && !entry.repeat && !entry.executable ? entry.text : rest;
}

function stepInput(step: Step, inherited: CompareRules | undefined): StepInput {
  const { name, phase, action, expect, captures, respond, compare, source, withPrevious, upstream, ...settings } = step;
  const answers = Object.entries(respond ?? {}).map(([kind, all]) => [kind, all.length === 1 ? all[0] : all]);
  return withoutUndefined({
    name,
    ...actionInput(action),
    respond: respond && Object.fromEntries(answers),
    ...settings,
    upstream: upstream?.map(routeInput),
    capture: captures?.length ? Object.fromEntries(captures.map(captureInput)) : undefined,
    compare: rulesBeyond(inherited, compare),
    assert: expectationInput(expect),
  });
}

export function routeInput({ match, replies, upstream }: Route): RouteInput {
  return withoutUndefined({ upstream, match, ...(replies.length === 1 ? { reply: replies[0] } : { replies }) });
}

function actionInput(action: Action): StepInput {
  if (action.kind === "restart") return { restart: true };
  if (action.kind === "subscribe") return { subscribe: action.subscription };
  const { method, params } = action;
  if (action.kind !== "request") return { [action.kind]: withoutUndefined({ method, params }) };
  const { allPages, logLevel, cancel } = action;
  const tool = toolCallOf(action);
  const sent = tool ? { tool } : { request: withoutUndefined({ method, params, allPages }) };
  return { ...sent, logLevel: logLevel as StepInput["logLevel"], cancel };
}

/** The `tool` step that sends exactly this. It always sends `arguments`, and nothing beside them. */
function toolCallOf(action: Action): StepInput["tool"] {
  if (action.kind !== "request" || action.method !== "tools/call") return undefined;
  const { name, arguments: input, ...others } = action.params ?? {};
  const isPlain = typeof name === "string" && isObject(input) && Object.keys(others).length === 0;
  return isPlain ? { name, arguments: input } : undefined;
}

function captureInput({ name, opaque, ...where }: Capture): [string, NonNullable<StepInput["capture"]>[string]] {
  const written = withoutUndefined({ ...where, opaque: opaque || undefined });
  return [name, Object.keys(written).length === 1 ? where.path : written];
}

function expectationInput({ status, source, files, ...checks }: Expectation): ExpectationInput | undefined {
  const withoutSource = ({ source: _, ...rest }: { source?: unknown }): object => rest;
  const lists = Object.entries(checks).map(([key, check]) => [
    key,
    Array.isArray(check) ? check.map(withoutSource) : check,
  ]);
  const written = withoutUndefined({
    ...(status === "success" ? {} : status === "error" ? { success: false } : { status }),
    ...(status === "any" && { status: undefined, success: "any" }),
    ...Object.fromEntries(lists),
    files: files && Object.fromEntries(Object.entries(files).map(([path, file]) => [path, withoutSource(file)])),
  });
  return Object.keys(written).length > 0 ? written : undefined;
}

/** A step's rules are a sum, of which it writes only what its case does not. */
function rulesBeyond(outer: CompareRules = {}, sum: CompareRules = {}): CompareRules | undefined {
  const own = Object.entries(sum).flatMap(([key, value]) => {
    const inherited = [outer[key as keyof CompareRules]].flat().map(canonicalJson);
    const added = [value].flat().filter((item) => !inherited.includes(canonicalJson(item)));
    return added.length === 0 ? [] : [[key, Array.isArray(value) ? added : value]];
  });
  return own.length > 0 ? Object.fromEntries(own) : undefined;
}
