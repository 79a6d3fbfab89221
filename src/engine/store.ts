// State outside the sandbox, such as a database: an entry's `reset` and `observe` commands.

import { holdsMoreValues, parseJson } from "../base/json/parse.ts";
import { placeholderNames } from "../base/json/placeholders.ts";
import type { Json, JsonObject } from "../base/json/value.ts";
import { clip, clipStart } from "../base/text/clip.ts";
import type { BuildStep } from "../model/command.ts";
import type { Implementation } from "../model/implementation.ts";
import { LimitError } from "../model/limits.ts";
import { type StartAdditions, StartError } from "../model/session.ts";
import { commandOf } from "../process/build.ts";
import { describeExit } from "../process/child.ts";
import { type Ran, runOnce } from "../process/run-once.ts";
import type { RunContext } from "./context.ts";

export class ObserveError extends Error {}

/** Equal for entries that are reset by the same command, and so may share a store. Undefined without `reset`. */
export function storeOf({ reset }: Implementation): string | undefined {
  return reset && JSON.stringify([reset.command, reset.args, reset.env]);
}

/** The store of one session. Its commands get that session's placeholders, and run where its server does. */
export class Store {
  readonly #implementation: Implementation;
  readonly #context: RunContext;
  readonly #additions: StartAdditions;

  constructor(implementation: Implementation, context: RunContext, additions: StartAdditions) {
    this.#implementation = implementation;
    this.#context = context;
    this.#additions = additions;
  }

  /** Rejects with a `StartError`. */
  async reset(): Promise<void> {
    const { reset } = this.#implementation;
    if (!reset) return;
    const ran = await this.#run(reset);
    if (ran.exit?.exitCode === 0) return;
    const fix = ran.exit ? "Run the command in that folder to see all of it." : "Raise its `timeout`.";
    throw new StartError({ ...ran.evidence, message: `The reset ${endingOf(ran, reset)}.`, fix });
  }

  /** What each command prints. Rejects with an `ObserveError` or a `LimitError`. */
  async observe(): Promise<JsonObject> {
    const observed: [string, Json][] = [];
    for (const [name, step] of Object.entries(this.#implementation.observe ?? {})) {
      observed.push([name, await this.#printedBy(step, `The command observe.${name}`)]);
    }
    return Object.fromEntries(observed);
  }

  async #printedBy(step: BuildStep, label: string): Promise<Json> {
    const { limits } = this.#context;
    const chunks: Buffer[] = [];
    let length = 0;
    const keep = (chunk: Buffer): void => {
      length += chunk.length;
      if (length <= limits.messageBytes) chunks.push(chunk);
    };
    const ran = await this.#run(step, keep).catch((error: Error) => {
      throw new ObserveError(`${label} could not be run. ${error.message}`);
    });
    if (length > limits.messageBytes) throw new LimitError(`${label} printed too much.`, "messageBytes", limits);
    if (ran.exit?.exitCode !== 0) {
      const stderr = ran.evidence.stderr?.trim();
      throw new ObserveError(`${label} ${endingOf(ran, step)}.${stderr ? ` stderr: ${clipStart(stderr, 500)}` : ""}`);
    }

    const text = Buffer.concat(chunks).toString().trim();
    if (holdsMoreValues(text, limits.messageValues)) {
      throw new LimitError(`${label} printed too many values.`, "messageValues", limits);
    }
    try {
      return parseJson(text, limits.nesting);
    } catch {
      throw new ObserveError(`${label} must print one JSON value, but printed ${text ? clip(text, 200) : "nothing."}`);
    }
  }

  /** The command sees the entry's `env` too, which is where the address of its store usually stands. */
  async #run(step: BuildStep, onStdout?: (chunk: Buffer) => void): Promise<Ran> {
    const { limits, signal } = this.#context;
    const hasValue = ([, value]: [string, string]): boolean => !placeholderNames(value).includes("port");
    const env = { ...Object.fromEntries(Object.entries(this.#implementation.env).filter(hasValue)), ...step.env };
    const { lookup, move } = this.#additions;
    const command = commandOf({ ...step, env }, "start", lookup);
    return runOnce(move?.(command) ?? command, {
      timeoutMs: step.timeoutMs,
      signal,
      tailBytes: limits.stderrBytes,
      onStdout,
    });
  }
}

function endingOf({ exit }: Ran, { timeoutMs }: BuildStep): string {
  return exit ? describeExit(exit) : `did not finish in ${timeoutMs} ms`;
}
