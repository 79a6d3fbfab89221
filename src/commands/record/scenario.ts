import { escapePlaceholders } from "../../base/json/placeholders.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, isObject, type Json, type JsonObject, objectFrom } from "../../base/json/value.ts";
import { timesIn } from "../../base/text/times.ts";
import { clocksIn, isRunning } from "../../compare/answers/clock.ts";
import { uuidsIn } from "../../compare/answers/masks.ts";
import { callTimeOf } from "../../engine/call-time.ts";
import type { Case, Step } from "../../model/case.ts";
import type { Implementation } from "../../model/implementation.ts";
import type { Mask } from "../../model/rules.ts";
import type { ScriptedInput } from "../../model/session.ts";
import type { Redactor } from "../../secrets/redactor.ts";
import type { Conversation, RecordedCall } from "./conversation.ts";
import { GivenIds } from "./given-ids.ts";
import { routesOfExchanges } from "./routes.ts";
import { type SlotFinder, templateOf, templateSlotsOf, textOfScalar } from "./template.ts";
import { Variables } from "./variables.ts";

/** Makes a conversation into a case that any implementation can replay. */
export class RecordedScenario {
  readonly variables: Variables;
  /** What belongs to this start of the server alone, such as its sandbox, with the placeholder that stands for it. */
  readonly places: [text: string, placeholder: string][] = [];
  readonly #conversation: Conversation;
  readonly #implementation: Implementation;
  readonly #redactor: Redactor;
  readonly #ids = new GivenIds();
  readonly #masks = new Map<RecordedCall, Mask[]>();
  /** The UUIDs and times that the host or an upstream has said, which a replay says again. */
  readonly #told = new Set<string>();
  readonly #startedAt = Date.now();
  #learned = 0;

  constructor(conversation: Conversation, implementation: Implementation, redactor: Redactor) {
    this.#conversation = conversation;
    this.#implementation = implementation;
    this.#redactor = redactor;
    this.variables = new Variables(redactor);
  }

  /** It is made anew each time, since a later call can show an earlier value to be an id or a secret. */
  toCase(name: string): Case {
    const { calls, answered, capabilities, roots } = this.#conversation;
    for (const call of answered.slice(this.#learned)) this.#learn(call);
    this.#learned = answered.length;

    const ended = calls.filter(({ outcome }) => outcome !== undefined);
    for (const { outcome, params } of ended) if (outcome === "input_required") this.variables.learn(params);
    const steps = ended.map((call, at) => this.#stepOf(call, at === 0 && roots ? { roots: [roots] } : {}));
    for (const [at, call] of ended.entries()) (steps[at] as Step).captures = this.#ids.capturesOf(call);
    const clientCapabilities = Object.keys(capabilities).length > 0 ? capabilities : undefined;
    return { id: name, name, isolation: "test", clientCapabilities, steps };
  }

  #learn(call: RecordedCall): void {
    const replies = call.exchanges.map(({ reply }) => reply) as Json;
    const said: Json = [call.params, call.respond as Json, replies];
    this.variables.learn(said);
    this.#redactor.learn([said, call.result ?? null]);
    this.#ids.learn(call);

    const saidText = stringifyJson(said);
    for (const uuid of uuidsIn(saidText)) this.#told.add(uuid);
    for (const { text } of timesIn(saidText)) this.#told.add(text);
    const requests = stringifyJson(call.exchanges.map(({ request }) => request));
    const { readings = [] } = clocksIn(stringifyJson(call.result) + requests, callTimeOf(this.#startedAt)) ?? {};
    const masks: Mask[] = [];
    if (uuidsIn(requests).some((uuid) => !this.#told.has(uuid))) masks.push("uuid");
    if (readings.some((one) => !this.#told.has(one.text) && isRunning(one))) masks.push("clock");
    if (masks.length > 0) this.#masks.set(call, masks);
  }

  readonly #placeSlots: SlotFinder = (value) =>
    this.places.flatMap(([text, placeholder]) => templateSlotsOf(text, textOfScalar(value), () => placeholder));

  #stepOf(call: RecordedCall, unprompted: ScriptedInput): Step {
    const finders = [this.#placeSlots, this.#ids.slotsFor(call), this.variables.slots];
    const { name, ...sent } = this.#inSpecsWords(call);
    // What is called stays as it is, whatever id or secret it may spell.
    const called: JsonObject =
      typeof name === "string" ? { name: escapePlaceholders(name) } : name === undefined ? {} : { name };
    const params = { ...called, ...(templateOf(sent, finders) as JsonObject) };
    const respond = { ...unprompted, ...call.respond };
    const mask = this.#masks.get(call);
    const routes = routesOfExchanges(call.exchanges, {
      finders: [this.#placeSlots],
      redact: (reply) => this.#redactor.json(reply),
      varies: (text) => this.#redactor.text(text) !== text || uuidsIn(text).some((uuid) => !this.#told.has(uuid)),
    });
    return {
      phase: "test",
      action: {
        kind: "request",
        method: escapePlaceholders(call.method),
        params: Object.keys(params).length > 0 ? params : undefined,
        allPages: call.method === "resources/list" || undefined,
      },
      respond: Object.keys(respond).length > 0 ? (templateOf(respond as Json, finders) as ScriptedInput) : undefined,
      upstream: routes.length > 0 ? routes : undefined,
      compare: mask && { mask },
      expect: { status: call.outcome ?? "any" },
    };
  }

  /** The entry may call a tool and its arguments otherwise than the specs do. */
  #inSpecsWords({ method, params }: RecordedCall): JsonObject {
    if (method !== "tools/call" || typeof params.name !== "string") return params;
    const { toolNames, argumentNames = {} } = this.#implementation;
    const ours = (names: Record<string, string> | undefined, theirs: string): string =>
      Object.entries(names ?? {}).find(([, name]) => name === theirs)?.[0] ?? theirs;
    const name = ours(toolNames, params.name);
    if (!isObject(params.arguments)) return { ...params, name };
    const renamed = entriesOf(params.arguments).map(([key, value]) => [ours(argumentNames[name], key), value] as const);
    return { ...params, name, arguments: objectFrom(renamed) };
  }
}
