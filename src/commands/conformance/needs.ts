import { type Json, type JsonObject, member } from "../../base/json/value.ts";
import { isLoopback } from "../../protocol/wire/port.ts";
import { type Excuse, type ScenarioCheck, WHOLE_SCENARIO } from "./checks.ts";

/** What a server says that it has. */
export interface ServerOffer {
  url: URL;
  capabilities: JsonObject;
  /** Tools and prompts by name, and resources by URI. Absent where one of its lists could not be read. */
  names?: string[];
  /** Its tools, in the order in which it lists them. Absent where its data may be changed. */
  guardedTools?: JsonObject[];
}

// The suite is written for a server with these. Without them some scenarios fail, and others pass on "not found".
const MORE_INPUT = "test_input_required_result";
const FIXTURES: Record<string, [capability: string, name?: string]> = {
  "logging-set-level": ["logging"],
  "completion-complete": ["completions", "test_prompt_with_arguments"],
  "tools-list": ["tools"],
  "tools-call-simple-text": ["tools", "test_simple_text"],
  "tools-call-image": ["tools", "test_image_content"],
  "tools-call-audio": ["tools", "test_audio_content"],
  "tools-call-embedded-resource": ["tools", "test_embedded_resource"],
  "tools-call-mixed-content": ["tools", "test_multiple_content_types"],
  "tools-call-with-logging": ["tools", "test_tool_with_logging"],
  "tools-call-error": ["tools", "test_error_handling"],
  "tools-call-with-progress": ["tools", "test_tool_with_progress"],
  "tools-call-sampling": ["tools", "test_sampling"],
  "tools-call-elicitation": ["tools", "test_elicitation"],
  "json-schema-2020-12": ["tools", "json_schema_2020_12_tool"],
  "elicitation-sep1034-defaults": ["tools", "test_elicitation_sep1034_defaults"],
  "elicitation-sep1330-enums": ["tools", "test_elicitation_sep1330_enums"],
  "server-sse-polling": ["tools", "test_reconnection"],
  "server-sse-multiple-streams": ["tools"],
  "resources-list": ["resources"],
  "resources-read-text": ["resources", "test://static-text"],
  "resources-read-binary": ["resources", "test://static-binary"],
  "resources-templates-read": ["resources", "test://template/{}/data"],
  "resources-subscribe": ["resources.subscribe", "test://watched-resource"],
  "resources-unsubscribe": ["resources.subscribe", "test://watched-resource"],
  "sep-2164-resource-not-found": ["resources"],
  "prompts-list": ["prompts"],
  "prompts-get-simple": ["prompts", "test_simple_prompt"],
  "prompts-get-with-args": ["prompts", "test_prompt_with_arguments"],
  "prompts-get-embedded-resource": ["prompts", "test_prompt_with_embedded_resource"],
  "prompts-get-with-image": ["prompts", "test_prompt_with_image"],
  "input-required-result-basic-elicitation": ["tools", `${MORE_INPUT}_elicitation`],
  "input-required-result-basic-sampling": ["tools", `${MORE_INPUT}_sampling`],
  "input-required-result-basic-list-roots": ["tools", `${MORE_INPUT}_list_roots`],
  "input-required-result-request-state": ["tools", `${MORE_INPUT}_request_state`],
  "input-required-result-multiple-input-requests": ["tools", `${MORE_INPUT}_multiple_inputs`],
  "input-required-result-multi-round": ["tools", `${MORE_INPUT}_multi_round`],
  "input-required-result-missing-input-response": ["tools", `${MORE_INPUT}_elicitation`],
  "input-required-result-non-tool-request": ["prompts", `${MORE_INPUT}_prompt`],
  "input-required-result-result-type": ["tools", `${MORE_INPUT}_elicitation`],
  "input-required-result-tampered-state": ["tools", `${MORE_INPUT}_tampered_state`],
  "input-required-result-capability-check": ["tools", `${MORE_INPUT}_capabilities`],
  "input-required-result-ignore-extra-params": ["tools", `${MORE_INPUT}_elicitation`],
  "input-required-result-validate-input": ["tools", `${MORE_INPUT}_elicitation`],
};
// These call a tool of the server's own, whatever that does.
const OWN_TOOL: Record<string, (tool: JsonObject) => boolean> = {
  "http-header-validation": () => true,
  "http-custom-header-server-validation": ({ inputSchema }) =>
    Object.values(member(inputSchema, "properties") ?? {}).some((one) => member(one, "x-mcp-header") !== undefined),
};
const TASKS = "io.modelcontextprotocol/tasks";
const CACHING_CHECK = /^sep-2549-(tools|prompts|resources)-/;
// The suite calls a tool of its own to change the list, and takes the change for made whatever the answer.
const TRIGGERED_CHECK = /^sep-2575-server-sends-\w+-list-changed-on-subscription$/;
const NO_FIXTURES = { status: "inconclusive", message: "The server has none of the suite's test tools." } as const;

/** What stands in a scenario's place where it cannot say anything true of this server. */
export function unmetNeed(scenario: string, offer: ServerOffer): ScenarioCheck | undefined {
  if (scenario === "dns-rebinding-protection" && !isLoopback(offer.url)) {
    return { ...WHOLE_SCENARIO, status: "not-applicable", message: "The scenario is for a server on this machine." };
  }
  if (scenario.startsWith("tasks-") && !member(offer.capabilities.extensions, TASKS)) {
    return { ...WHOLE_SCENARIO, ...undeclared(TASKS) };
  }
  const called = offer.guardedTools?.find((tool) => OWN_TOOL[scenario]?.(tool));
  if (called && member(called.annotations, "readOnlyHint") !== true && !hasFixtures(offer)) {
    const message = `It would call ${called.name}, which is not marked readOnlyHint. To allow that, give the entry disposable: true.`;
    return { ...WHOLE_SCENARIO, status: "inconclusive", message };
  }
  const [capability, name] = FIXTURES[scenario] ?? [];
  if (capability && !declares(offer, capability)) return { ...WHOLE_SCENARIO, ...undeclared(capability) };
  if (!name || !offer.names || lists(offer, name)) return undefined;
  // Some servers that are written for the suite serve a fixture that they do not list, so the suite decides.
  if (hasFixtures(offer) && capability !== "tools") return undefined;
  if (hasFixtures(offer))
    return { ...WHOLE_SCENARIO, status: "fail", message: `It has the suite's fixtures, but not ${name}.` };
  return { ...WHOLE_SCENARIO, ...NO_FIXTURES };
}

export function excuseFor(offer: ServerOffer): Excuse {
  return ({ id, details }) => {
    const capability = CACHING_CHECK.exec(String(id))?.[1];
    if (capability && !declares(offer, capability)) return undeclared(capability);
    if (!offer.names || hasFixtures(offer)) return undefined;
    if (TRIGGERED_CHECK.test(String(id))) return NO_FIXTURES;
    return member(details, "untestable") === true ? { status: "inconclusive" } : undefined;
  };
}

function declares({ capabilities }: ServerOffer, path: string): boolean {
  return Boolean(path.split(".").reduce<Json | undefined>(member, capabilities));
}

function lists({ names = [] }: ServerOffer, fixture: string): boolean {
  return names.some((name) => name.replace(/\{[^}]*\}/g, "{}") === fixture);
}

function hasFixtures(offer: ServerOffer): boolean {
  return Object.values(FIXTURES).some(([, name]) => name && lists(offer, name));
}

function undeclared(capability: string): Pick<ScenarioCheck, "status" | "message"> {
  return { status: "capability-skipped", message: `The server does not declare ${capability}.` };
}
