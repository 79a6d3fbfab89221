// Every check of `validate`. Each file of topics/ holds those of one part of the specification.

import type { Check, CheckInfo } from "./check.ts";
import { authorizationChecks } from "./topics/authorization.ts";
import { discoveryChecks } from "./topics/discovery.ts";
import { entryChecks, START_CHECKS } from "./topics/entry.ts";
import { hostChecks } from "./topics/hosts.ts";
import { httpChecks } from "./topics/http.ts";
import { httpSessionChecks } from "./topics/http-sessions.ts";
import { httpStatelessChecks } from "./topics/http-stateless.ts";
import { jsonRpcChecks } from "./topics/jsonrpc.ts";
import { lifecycleChecks } from "./topics/lifecycle.ts";
import { malformedChecks } from "./topics/malformed.ts";
import { messageChecks } from "./topics/messages.ts";
import { paginationChecks } from "./topics/pagination.ts";
import { portabilityChecks } from "./topics/portability.ts";
import { promptChecks } from "./topics/prompts.ts";
import { resourceChecks } from "./topics/resources.ts";
import { statelessChecks } from "./topics/stateless.ts";
import { stdioChecks } from "./topics/stdio.ts";
import { subscriptionChecks } from "./topics/subscriptions.ts";
import { toolCallChecks } from "./topics/tool-calls.ts";
import { toolInputChecks } from "./topics/tool-inputs.ts";
import { toolChecks } from "./topics/tools.ts";
import { utilityChecks } from "./topics/utilities.ts";

/** The checks of a server that has started, in the order of the reports. */
export const CHECKS: Check[] = [
  ...entryChecks,
  ...lifecycleChecks,
  ...discoveryChecks,
  ...statelessChecks,
  ...jsonRpcChecks,
  ...malformedChecks,
  ...messageChecks,
  ...stdioChecks,
  ...httpChecks,
  ...httpSessionChecks,
  ...httpStatelessChecks,
  ...authorizationChecks,
  ...toolChecks,
  ...toolInputChecks,
  ...toolCallChecks,
  ...resourceChecks,
  ...promptChecks,
  ...paginationChecks,
  ...utilityChecks,
  ...subscriptionChecks,
  ...hostChecks,
  ...portabilityChecks,
];

export const CATALOG: CheckInfo[] = [...START_CHECKS, ...CHECKS];
