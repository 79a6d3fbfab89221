import type { Json, JsonObject } from "../../base/json/value.ts";
import type { Message } from "../../model/session.ts";
import type { PendingRequest } from "./call.ts";
import { ERROR_CODES } from "./envelope.ts";
import type { Peer } from "./peer.ts";
import { isQuestion, recorded, scriptedAnswer, tooManyRounds } from "./script.ts";

interface OpenQuestion {
  id: Json;
  question: Message;
  /** The requests that may have led to it. */
  suspects: PendingRequest[];
}

const MAY_ASK = new Set(["tools/call", "prompts/get", "resources/read", "tasks/result"]);

/** Serves the requests that a server sends before 2026-07-28. */
export class Questions {
  readonly #peer: Peer;
  readonly #roots: JsonObject | undefined;
  #open: OpenQuestion[] = [];

  /** `roots` answers a `roots/list` that belongs to no request. */
  constructor(peer: Peer, roots: JsonObject | undefined) {
    this.#peer = peer;
    this.#roots = roots;
  }

  asked(id: Json, question: Message, origin: PendingRequest | undefined): void {
    if (question.method === "ping") this.#peer.respond(id, { result: {} });
    else if (!isQuestion(question.method)) this.#refuse(id, "Method not found");
    else if (this.#roots && !origin && this.#isUnprompted(question)) this.#peer.respond(id, { result: this.#roots });
    else if (!this.#roots && this.#isUnprompted(question)) this.#refuse(id, "The client has no roots capability");
    else {
      this.#open.push({ id, question: recorded(question), suspects: origin ? [origin] : this.#suspects() });
      this.attribute();
    }
  }

  /**
   * On stdio, nothing says which request a question belongs to. A request with a script runs alone. Among the others,
   * a question left unanswered holds up only its own, and the rest clear themselves by finishing.
   */
  attribute(): void {
    while (this.#open.length > 0) {
      for (const open of this.#open) open.suspects = open.suspects.filter((call) => !call.settled);
      const next = this.#open.find(({ suspects }) => suspects.length <= 1) ?? this.#deadlocked();
      if (!next) return;
      this.#open = this.#open.filter((open) => open !== next);
      this.#answer(next, next.suspects[0]);
    }
  }

  // Servers ask for roots on a timer of their own, and must not fail whichever request is then in flight.
  #isUnprompted({ method }: Message): boolean {
    const awaitsIt = ({ options }: PendingRequest): boolean =>
      options.respond?.roots !== undefined || (!this.#roots && options.firstRoundOnly === true);
    return method === "roots/list" && !this.#suspects().some(awaitsIt);
  }

  #suspects(): PendingRequest[] {
    return [...this.#peer.pending.values()].filter((call) => call.options.respond || MAY_ASK.has(call.method));
  }

  // With as many questions as suspects, each has asked one. They are paired in order.
  #deadlocked(): OpenQuestion | undefined {
    const suspects = new Set(this.#open.flatMap((open) => open.suspects));
    return suspects.size <= this.#open.length ? this.#open[0] : undefined;
  }

  #answer({ id, question }: OpenQuestion, call: PendingRequest | undefined): void {
    const peer = this.#peer;
    if (call) {
      const earlier = call.asked ?? [];
      const result = scriptedAnswer(call.options.respond, question, earlier);
      const { limits } = peer.context;
      const allowed = earlier.length < limits.inputRounds;
      call.asked = [...earlier, question];
      if (result && allowed) {
        peer.respond(id, { result }, call);
        return;
      }
      if (!call.options.refusesUnscripted)
        peer.cancel(call, result ? tooManyRounds(limits) : { kind: "input-required" });
      else if (!allowed) peer.cancel(call, tooManyRounds(limits));
    }
    this.#refuse(id, `The test has no answer to ${question.method}`, call);
  }

  #refuse(id: Json, message: string, call?: PendingRequest): void {
    this.#peer.respond(id, { error: { code: ERROR_CODES.methodNotFound, message } }, call);
  }
}
