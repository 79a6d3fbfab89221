// Runs the search on servers that are functions, by a clock that moves only while they take time.

import { setImmediate as nextTurn } from "node:timers/promises";
import { take } from "../../src/base/iterate.ts";
import { dateNamed } from "../../src/base/json/days.ts";
import { Column } from "../../src/engine/column.ts";
import { HeldSession } from "../../src/engine/held-session.ts";
import { Scratch } from "../../src/engine/scratch.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { firstArguments } from "../../src/search/calls/arguments.ts";
import { Clock } from "../../src/search/engine/clock.ts";
import { Random } from "../../src/search/random.ts";
import { search } from "../../src/search/search.ts";
import { chooseTools } from "../../src/search/select.ts";
import { PASSES } from "../../src/search/shrink/passes.ts";
import { Shrinker } from "../../src/search/shrink/shrink.ts";
import { inputsAround } from "../../src/search/values/edges.ts";
import { sentArguments } from "../../src/search/values/input.ts";
import { spaceOf } from "../../src/search/values/space.ts";
import { Vocabulary } from "../../src/search/values/vocabulary.ts";
import { Redactor } from "../../src/secrets/redactor.ts";

export const object = (required, optional = {}) => ({
  type: "object",
  properties: { ...required, ...optional },
  required: Object.keys(required),
});
export const [STRING, INTEGER, NUMBER, BOOLEAN] = ["string", "integer", "number", "boolean"].map((type) => ({ type }));
export const refusal = (text = "No.") => ({ content: [{ type: "text", text }], isError: true });
export const json = (value) => ({ content: [], structuredContent: value });
export const CRASH = Symbol("crash");
/** A member of a server, which runs as it starts. */
export const ON_START = Symbol("on start");

export function spaceFor(schema, options = {}) {
  return spaceOf({ tool: "t", schemas: [schema], lookup: () => undefined, limits: DEFAULT_LIMITS, ...options });
}

export async function operationFor(schema, options = {}) {
  return { name: "t", description: "", space: await spaceFor(schema, options) };
}

/** The inputs that a tool would get if it accepted the first. */
export async function inputsFor(schema, { seed = 1, runs = 200, ...options } = {}) {
  const operation = await operationFor(schema, options);
  const vocabulary = new Vocabulary([operation], []);
  const input = { arguments: firstArguments(operation, vocabulary.names) };
  const example = { ...vocabulary.contents, calls: [{ operation, input }] };
  const others = input.arguments ? inputsAround({ example, vocabulary, random: new Random(seed) }) : [];
  const all = input.arguments ? [input, ...take(others, runs)].filter((one) => !one.omitsArguments).slice(0, runs) : [];
  const valid = all.filter(({ breach }) => !breach).map(sentArguments);
  return {
    operation,
    space: operation.space,
    all,
    valid,
    sent: all.map(sentArguments),
    invalid: all.filter(({ breach }) => breach),
  };
}

/** Time passes only when everything is waiting for it. */
class Time {
  now = 0;
  #sleepers = [];
  #isMoving = false;

  sleep(ms) {
    if (!ms) return undefined;
    const woken = new Promise((wake) => this.#sleepers.push({ at: this.now + ms, wake }));
    this.#move();
    return woken;
  }

  async #move() {
    if (this.#isMoving) return;
    this.#isMoving = true;
    while (this.#sleepers.length > 0) {
      for (let turns = 0; turns < 8; turns++) await nextTurn();
      const at = Math.min(...this.#sleepers.map((one) => one.at));
      this.now = at;
      for (const { wake } of this.#sleepers.filter((one) => one.at === at)) wake();
      this.#sleepers = this.#sleepers.filter((one) => one.at !== at);
    }
    this.#isMoving = false;
  }
}

function connectorOf(id, tools, { time, log, startMs, endMs }) {
  const listing = Object.entries(tools).map(([name, { input, description = "", writes }]) => ({
    name,
    description,
    inputSchema: input ?? object({}),
    annotations: { readOnlyHint: !writes },
  }));
  const until = (ms) => time.sleep(Math.min(ms, Math.max(0, endMs - time.now)));
  return {
    async open({ sandbox, clientCapabilities }) {
      log.push({ id, at: time.now, start: true });
      await until(startMs);
      const state = { sandbox, clientCapabilities, calls: 0, sleep: until };
      tools[ON_START]?.(state);
      const session = {
        server: { protocolVersion: "2025-11-25", capabilities: { tools: {} } },
        alive: true,
        async request(method, params, { timeoutMs }) {
          if (method === "tools/list") return { kind: "result", result: { tools: listing } };
          const tool = tools[params.name];
          if (!tool) return { kind: "error", error: { code: -32602, message: "Unknown tool" } };
          const input = JSON.parse(JSON.stringify(params.arguments ?? {}, (_, value) => value?.rawJSON ?? value));
          log.push({ id, at: time.now, name: params.name, input });
          await until(Math.min(tool.ms ?? 0, timeoutMs));
          if (tool.ms > timeoutMs) return { kind: "fault", reason: "timeout", message: "No answer." };
          const isValid = (key) =>
            input[key] === undefined
              ? !tool.input.required?.includes(key)
              : hasType(input[key], tool.input.properties[key]);
          state.calls++;
          const answer = Object.keys(tool.input?.properties ?? {}).every(isValid)
            ? await tool.run(input, state)
            : refusal("Invalid.");
          if (answer === CRASH) return { kind: "fault", reason: "crash", message: "It exited." };
          return {
            kind: "result",
            result: typeof answer === "string" ? { content: [{ type: "text", text: answer }] } : answer,
          };
        },
        listen: () => () => {},
        reset: async () => {},
        responds: async () => true,
        stderr: () => "",
        stderrPosition: () => 0,
        close: async () => Object.assign(session, { alive: false }),
      };
      return session;
    },
  };
}

function hasType(value, { type }) {
  if (Array.isArray(type)) return type.some((one) => hasType(value, { type: one }));
  if (type === "null") return value === null;
  if (type === "integer") return Number.isInteger(value);
  return type === "array" ? Array.isArray(value) : !type || (typeof value === type && value !== null);
}

/**
 * Each server is `{ TOOL: { input, run, writes, ms, description } }`. `run` gets the arguments and an object that lasts as
 * long as one start does, and gives a text, a result or `CRASH`.
 */
export async function explored(
  byId,
  { startMs = 0, budgetMs = 600_000, cwd = "/nowhere", args = [], ...settings } = {},
) {
  const [time, log, scratch] = [new Time(), [], new Scratch()];
  const { signal } = new AbortController();
  const context = {
    limits: DEFAULT_LIMITS,
    lookup: dateNamed,
    signal,
    redactor: new Redactor(),
    scratch,
    emit() {},
    starting: (start) => start(),
  };
  const entry = {
    command: "node",
    args,
    env: {},
    headers: {},
    toolNames: {},
    transport: "stdio",
    disposable: true,
  };
  const columns = Object.entries(byId).map(
    ([id, tools]) =>
      new Column({ ...entry, id, entryId: id, cwd: cwd[id] ?? cwd }, context, () =>
        connectorOf(id, tools, { time, log, startMs, endMs: budgetMs }),
      ),
  );
  const clock = new Clock(budgetMs, signal, { now: () => time.now, sleep: async (ms) => time.sleep(ms) });
  const started = new Map(columns.map((column) => [column, new HeldSession(column)]));
  try {
    await Promise.all([...started.values()].map((session) => session.startColumn({ fixture: settings.fixture })));
    for (const column of columns) column.learn({ startupMs: startMs });
    const selection = {
      writes: true,
      tools: columns.flatMap(({ result }) => result.surface.tools.map(({ name }) => name)),
    };
    const fixed = {
      specs: { cases: [], tools: [] },
      hints: {},
      seed: 1,
      runs: 40,
      cores: 2,
      isInterrupted: () => false,
      settleListings: async () => {},
    };
    const result = await search(
      { ...fixed, selection, columns, started, context, clock, budgetMs, ...settings },
      chooseTools(columns, selection),
    );
    const { tools } = result.exploration;
    return {
      ...result,
      ids: result.cases.map(({ testCase }) => testCase.id),
      uncompared: Object.fromEntries(tools.flatMap(({ name, gap }) => (gap ? [[name, gap.reason]] : []))),
      endedAt: time.now,
      log: log.filter(({ id }) => id === columns[0].id),
    };
  } finally {
    scratch.remove();
  }
}

/** Two copies of one server. */
export const copies = (tools, settings) => explored({ a: tools, b: tools }, settings);

/** Shrinks a scenario of one call, and gives its input with its files. */
export async function shrink({ files, ...input }, operation, stillShows, isOver = () => false) {
  const inputOf = ({ calls, files }) => ({ ...calls[0].input, files });
  const shrinker = new Shrinker({ files, calls: [{ operation, input }] }, (one) => stillShows(inputOf(one)), isOver);
  await shrinker.run(PASSES);
  return inputOf(shrinker.best);
}
