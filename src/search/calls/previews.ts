// Many tools can show what they would write. Some then write only with a token from a preview of the very same call.

import { entriesOf, omit, withMember } from "../../base/json/value.ts";
import { type Call, type Scenario, withCallAt } from "../scenario.ts";
import { onlySelects } from "../sql/text.ts";

const FLAG = /^(dry_?run|preview)$/i;
const TOKEN = /^(confirm(ation)?(_?(token|code))?|preview_?token)$/i;

export function isPreview({ input }: Call): boolean {
  return entriesOf(input.arguments).some(([name, value]) => value === true && FLAG.test(name));
}

export function mayWrite(call: Call): boolean {
  return call.operation.changesState && !isPreview(call) && !onlySelects(call.input.arguments);
}

/** Undefined where the call needs none, or is meant to fail. */
export function previewOf(call: Call): Call | undefined {
  const token = argumentOf(call, TOKEN, "string");
  const flag = token && argumentOf(call, FLAG, "boolean");
  if (!flag || !token || call.input.breach || call.isControl || isPreview(call)) return undefined;
  const given = withMember(omit(call.input.arguments, token), flag, true);
  return { ...call, input: { ...call.input, arguments: given }, takes: undefined, isInSequence: true };
}

/** The call with the token that its preview was given, if any. */
export function confirmed(call: Call, { takes = [] }: Call): Call {
  const { capture } = takes.find(({ capture }) => /confirm|token/.test(capture.name)) ?? {};
  if (!capture) return call;
  const given = withMember(call.input.arguments, argumentOf(call, TOKEN, "string") as string, `\${${capture.name}}`);
  return { ...call, input: { ...call.input, arguments: given } };
}

/** For a scenario in which the call at `at` has been changed. */
export function withItsPreviewChanged(scenario: Scenario, at: number): Scenario {
  const [before, call] = [scenario.calls[at - 1], scenario.calls[at] as Call];
  const preview = before?.operation === call.operation && isPreview(before) && previewOf(call);
  return preview ? withCallAt(scenario, at - 1, { input: preview.input }) : scenario;
}

function argumentOf({ operation }: Call, name: RegExp, type: string): string | undefined {
  const properties = operation.space.shape.forms.flatMap((form) => [...form.properties]);
  return properties.find(([key, { forms }]) => name.test(key) && forms.some((form) => form.type === type))?.[0];
}
