import type { JsonObject } from "../../base/json/value.ts";
import type { Case } from "../../model/case.ts";
import { addRules } from "../../model/rules.ts";
import type { RouteInput, SettingsInput, StepInput, TimeoutInput } from "../input.ts";
import type { Document } from "../read/document.ts";
import { rulesOf, withoutUndefined, writtenTimeoutOf } from "../values.ts";

/** What a file passes on to its tools and tests, and a tool to its cases. */
export interface Settings {
  /** These go into the case as they are. */
  shared: Pick<
    Case,
    | "category"
    | "isolation"
    | "skip"
    | "skipFor"
    | "onlyFor"
    | "requires"
    | "clientCapabilities"
    | "env"
    | "compare"
    | "target"
  >;
  timeoutMs?: number;
  setup: StepInput[];
  teardown: StepInput[];
  upstream?: RouteInput[];
}

/** The inner value wins, except that rules, steps, routes, `skipFor` and required capabilities add up. */
export function settingsOf(
  document: Document,
  outer: Settings,
  input: SettingsInput,
  timeouts: TimeoutInput,
): Settings {
  const shared = { ...outer.shared };
  const { category, isolation, skip, skipFor, onlyFor, requires, clientCapabilities, compare, setup, teardown } = input;
  if (category !== undefined) shared.category = category;
  if (isolation) shared.isolation = isolation;
  if (skip === false) delete shared.skip;
  else if (skip !== undefined) shared.skip = (skip !== true && skip) || "skipped in the spec";
  if (skipFor) shared.skipFor = [...(shared.skipFor ?? []), ...skipFor];
  if (onlyFor) shared.onlyFor = onlyFor;
  if (requires) {
    const inherited = shared.requires ?? {};
    const capabilities = [...new Set([...(inherited.capabilities ?? []), ...(requires.capabilities ?? [])])];
    shared.requires = withoutUndefined({
      capabilities: capabilities.length > 0 ? capabilities : undefined,
      protocolVersions: requires.protocolVersions ?? inherited.protocolVersions,
      transports: requires.transports ?? inherited.transports,
    });
  }
  if (clientCapabilities) {
    shared.clientCapabilities = { ...shared.clientCapabilities, ...(clientCapabilities as JsonObject) };
  }
  if (input.env) shared.env = { ...shared.env, ...input.env };
  if (compare) shared.compare = addRules(shared.compare, rulesOf(document, compare));
  return {
    shared,
    timeoutMs: writtenTimeoutOf(document, timeouts) ?? outer.timeoutMs,
    setup: setup ? [...outer.setup, ...setup].filter(Boolean) : outer.setup,
    teardown: teardown ? [...teardown, ...outer.teardown].filter(Boolean) : outer.teardown,
    upstream: input.upstream ? [...input.upstream, ...(outer.upstream ?? [])] : outer.upstream,
  };
}
