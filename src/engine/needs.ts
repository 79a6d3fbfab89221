import { placeholderNames } from "../base/json/placeholders.ts";
import { type Json, type JsonObject, member } from "../base/json/value.ts";
import { suggest } from "../base/text/words.ts";
import type { Case, Step } from "../model/case.ts";
import type { Implementation } from "../model/implementation.ts";
import type { CellResult } from "../model/result.ts";
import type { ServerDescription } from "../model/session.ts";

/** What a case asks of the session and the machine that run it. */
export interface Needs {
  sandbox: boolean;
  /** It listens for things that name no request, so no other cell may share its session meanwhile. */
  runsAlone: boolean;
  clientCapabilities: JsonObject;
}

export const NO_CAPABILITIES: JsonObject = {};

export function hasClientCapabilities({ clientCapabilities, steps }: Case): boolean {
  return clientCapabilities !== undefined || steps.some(({ respond }) => respond);
}

export function needsOf(testCase: Case): Needs {
  const { steps, files, fixture, variables, upstream } = testCase;
  const sent = (step: Step): Json =>
    [step.action, step.respond ?? null, step.headers ?? null, step.upstream ?? null] as Json;
  const asked = steps.filter(({ respond }) => respond).flatMap(({ respond = {} }) => Object.keys(respond));
  const declared = { ...Object.fromEntries(asked.sort().map((name) => [name, {}])), ...testCase.clientCapabilities };
  return {
    sandbox:
      files !== undefined ||
      fixture !== undefined ||
      steps.some((step) => step.expect.files) ||
      mentionsSandbox([variables ?? null, upstream ?? null, steps.map(sent)]),
    runsAlone: steps.some(
      ({ action, respond, expect, compare }) =>
        action.kind !== "request" ||
        action.logLevel ||
        respond ||
        expect.logs ||
        expect.status === "input_required" ||
        compare?.notifications === "kinds",
    ),
    clientCapabilities: Object.keys(declared).length > 0 ? declared : NO_CAPABILITIES,
  };
}

/** Whether a case can run only on a server that is started for it. */
export function needsOwnStart({ env, steps }: Case): boolean {
  return env !== undefined || steps.some(({ action }) => action.kind === "restart");
}

export function startsInSandbox({
  command = "",
  args,
  sandboxCwd = "",
  env,
  url = "",
  headers,
  reset,
  observe = {},
}: Implementation): boolean {
  const commands = [reset ?? [], Object.values(observe)].flat().map((one) => [one.command, one.args, one.env]);
  return mentionsSandbox([command, args, sandboxCwd, env, url, headers, commands]);
}

function mentionsSandbox(value: Json): boolean {
  return placeholderNames(value).includes("sandbox");
}

export type CellVerdict = Pick<CellResult, "status" | "reason" | "message">;

/** Why the spec keeps a case from an implementation, if it does. */
export function exclusionOf(
  { skip, skipFor, onlyFor }: Case,
  { id, entryId, earlier }: Pick<Implementation, "id" | "entryId" | "earlier">,
): CellVerdict | undefined {
  if (skip !== undefined) return { status: "skipped", reason: "skip", message: skip };
  const names = (ids: string[]): boolean => ids.includes(earlier?.of ?? id) || ids.includes(entryId);
  if ((skipFor && names(skipFor)) || (onlyFor && !names(onlyFor))) {
    return { status: "skipped", reason: "not-for-implementation" };
  }
  return undefined;
}

export function unmetRequirement(
  testCase: Case,
  { transport, command }: Pick<Implementation, "transport" | "command">,
  { capabilities, protocolVersion }: ServerDescription,
): CellVerdict | undefined {
  const { requires = {} } = testCase;
  const lacking = requires.capabilities?.find((name) => !declares(capabilities, name));
  const need =
    (command === undefined && needsOwnStart(testCase) && "a server that is started by a command") ||
    (lacking && `the capability ${lacking}`) ||
    (requires.protocolVersions?.includes(protocolVersion) === false && requires.protocolVersions.join(" or ")) ||
    (requires.transports?.includes(transport) === false && requires.transports.join(" or "));
  return need ? { status: "skipped", reason: "requires", message: `It needs ${need}.` } : undefined;
}

/** A case that scripts or expects requests must not run on a server that would send them to the real API. */
export function missingUpstream({ upstream, steps }: Case, { upstreams }: Implementation): CellVerdict | undefined {
  if (!upstream && !steps.some((step) => step.upstream || step.expect.sent)) return undefined;
  const error = (message: string): CellVerdict => ({ status: "error", reason: "upstream", message });
  if (!upstreams) {
    return error(
      "The case has routes or expects `sent`, but the entry has no upstream. Give it ${upstream} as its base URL.",
    );
  }
  const names = upstreams.map(({ name }) => name);
  const routes = [...(upstream ?? []), ...steps.flatMap((step) => step.upstream ?? [])];
  const unknown = routes.find((route) => route.upstream !== undefined && !names.includes(route.upstream))?.upstream;
  if (unknown === undefined) return undefined;
  return error(`A route is for the upstream "${unknown}", which the entry does not use. ${suggest(unknown, names)}`);
}

/** A tool that is not listed fails its cell, unless the entry expects nothing of its category or is of an earlier commit. */
export function missingTool(
  name: Json | undefined,
  { category }: Pick<Case, "category">,
  implementation: Implementation,
): CellVerdict {
  const { expectedCategories, toolNames, earlier } = implementation;
  if (category !== undefined && expectedCategories?.includes(category) === false) {
    return { status: "skipped", reason: "category", message: `${category} is not among its expectedCategories.` };
  }
  if (earlier) return { status: "skipped", reason: "new-tool", message: `It had no tool "${name}" at ${earlier.ref}.` };
  const sought = member(toolNames, String(name)) ?? name;
  return { status: "failed", reason: "missing-tool", message: `The server does not list the tool "${sought}".` };
}

/** A key may have dots of its own, as in `extensions.io.modelcontextprotocol/tasks`. */
function declares(value: Json | undefined, path: string): boolean {
  return Object.entries(value ?? {}).some(([key, inner]) =>
    path === key ? Boolean(inner) : path.startsWith(`${key}.`) && declares(inner, path.slice(key.length + 1)),
  );
}
