// A session that only learns. Its server has a probe in it, so its answers are never compared.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Attempt } from "../../engine/cell.ts";
import type { Column } from "../../engine/column.ts";
import { HeldSession } from "../../engine/held-session.ts";
import { bodyAndType } from "../../engine/upstreams/reply-body.ts";
import { isOverItsRate } from "../../model/refusal.ts";
import type { UpstreamReply } from "../../model/upstream.ts";
import { preloading } from "../../preloads/preloads.ts";
import { bareCase } from "../case.ts";
import type { Search } from "../context.ts";
import { isAdmitted, type Scenario, timeoutOf } from "../scenario.ts";
import { hasMembers } from "./endpoints.ts";
import { type Hint, hintsOfLine } from "./hints.ts";

const TAKES_A_PROBE =
  /\b(?:node|np[mx]|pnpm|yarn|tsx|(?:java|type)script|python[\d.]*|uvx?|pipx|poetry)\b|\.(?:[cm]?[jt]s|py)\b/i;
const STARTS = { least: 4, most: 16 };
const SHARE_FOR_RESTARTS = 0.25;

/** White space that no parser minds tells a probe which reply it has before it. */
export function marked(reply: UpstreamReply, number: number): UpstreamReply {
  if (!hasMembers(reply)) return reply;
  const { json, headers, ...rest } = reply;
  const [body, type] = bodyAndType(reply);
  const text = `${body}`.replace(/^<\w+|[[{]/, `$&\t \t \t${" ".repeat(number)}\t`);
  return { ...rest, headers: { "content-type": type, ...headers }, text };
}

export class LearningSession {
  isStarting = false;
  readonly #search: Search;
  readonly #column: Column;
  #session: HeldSession;
  readonly #closing: Promise<void>[] = [];
  readonly #log: string;
  #started: Promise<unknown> | undefined;
  #starts = 0;
  #restarts = 0;

  /** Of the reference, unless only another server seems to take a probe. One with a `reset` cannot run twice at once. */
  static of(search: Search): LearningSession | undefined {
    const rankOf = ({ id, implementation: { command, args, language } }: Column): number =>
      2 * Number(TAKES_A_PROBE.test(`${language} ${command} ${args.join(" ")}`)) +
      Number(id === search.setup.reference);
    const [column] = search.liveColumns
      .filter(({ implementation: { command, upstreams, reset } }) => command && upstreams && !reset)
      .sort((a, b) => rankOf(b) - rankOf(a));
    return column && new LearningSession(column, search);
  }

  private constructor(original: Column, search: Search) {
    this.#search = search;
    this.#log = join(original.context.scratch.folder(), "reads");
    // It takes the place of what measures coverage, since lines that run here are not compared.
    const instrument: Column["implementation"]["instrument"] = (own) => ({
      ...own,
      MCP_RIGOR_READS: this.#log,
      ...preloading("replies", own),
    });
    this.#column = original.copy({ instrument });
    this.#session = new HeldSession(this.#column);
  }

  /** Starts the server unless it runs, or has fallen too often. */
  start(): Promise<unknown> | undefined {
    const { facts, clock } = this.#search;
    const affordable = (clock.budgetMs * SHARE_FOR_RESTARTS) / Math.max(1, facts.startMs);
    const allowed = this.#restarts + Math.min(STARTS.most, Math.max(STARTS.least, affordable));
    if (this.isStarting || this.#session.isOpen || this.#starts++ >= allowed) return this.#started;
    this.isStarting = true;
    facts.starts++;
    this.#started = this.#session.start(this.#search.vocabulary.contents, true).then((hasStarted) => {
      this.isStarting = false;
      if (!hasStarted) this.#starts = Number.POSITIVE_INFINITY;
    });
    return this.#started;
  }

  /** Undefined where it has no server. `isFresh` asks for a new one, which it gets while such starts have time left. */
  async run(scenario: Scenario, isFresh = false): Promise<{ attempt: Attempt; hints: Hint[] } | undefined> {
    const { facts, clock } = this.#search;
    if (isFresh && this.#session.isOpen && this.#restarts * facts.startMs < clock.budgetMs * SHARE_FOR_RESTARTS) {
      this.#restarts++;
      this.#closing.push(this.#session.dispose());
      this.#session = new HeldSession(this.#column);
    }
    await this.start();
    if (!this.#session.isOpen || !isAdmitted(scenario)) return undefined;
    writeFileSync(this.#log, "");
    const attempt = await this.#session.run(bareCase(scenario), { timeoutMs: timeoutOf(scenario) });
    this.#search.clock.check();
    if (!isFresh && isOverItsRate(attempt.answer?.steps.at(-1))) return this.run(scenario, true);
    const lines = new Set(readFileSync(this.#log, "utf8").split("\n").slice(0, -1));
    return { attempt, hints: [...lines].flatMap(hintsOfLine) };
  }

  async close(): Promise<void> {
    await this.#started;
    await Promise.all([...this.#closing, this.#session.dispose()]);
    await this.#column.close();
  }
}
