import type { Lookup } from "../base/json/placeholders.ts";
import type { Implementation } from "../model/implementation.ts";
import type { OpenOptions, Reply, Session, StartAdditions } from "../model/session.ts";
import type { UpstreamsHost } from "./context.ts";
import { Store } from "./store.ts";
import type { SessionUpstreams } from "./upstreams/upstreams.ts";
import { type Workplace, Workplaces } from "./workplace/workplace.ts";

export interface SessionOptions extends OpenOptions {
  /** The server gets a workplace, even if the column's other sessions do not. */
  inScratch?: boolean;
  /** Set over the entry's own. */
  env?: Record<string, string>;
}

/** What a session has around it besides its sandbox: its upstreams, its workplace, and the store that its entry resets. */
export interface Surroundings {
  additions: StartAdditions;
  workplace?: Workplace;
  upstreams?: SessionUpstreams;
  store: Store;
  /** It may be called twice. */
  close(): Promise<void>;
}

/** A session that a column opened. Closing it closes its surroundings. */
export interface ColumnSession extends Session {
  surroundings?: Surroundings;
  /** Ends the server and starts it again, in the same surroundings. An empty result means that it runs. */
  restart(): Promise<Reply>;
}

/** Prepares the surroundings of one column's sessions. Where the entry has a `reset`, each waits for the one before. */
export class SurroundingsMaker {
  readonly workplaces: Workplaces;
  readonly #implementation: Implementation;
  readonly #host: UpstreamsHost;
  readonly #open = new Set<Surroundings>();
  #previousClosed: Promise<void> | undefined;

  constructor(implementation: Implementation, host: UpstreamsHost) {
    this.#implementation = implementation;
    this.#host = host;
    this.workplaces = new Workplaces(implementation, host);
  }

  /** Undefined for an entry that needs none. Rejects with a `StartError`. */
  async make(sandbox: string, inScratch: boolean, env?: SessionOptions["env"]): Promise<Surroundings | undefined> {
    const { command, reset, observe, upstreams: declared } = this.#implementation;
    const needsWorkplace = inScratch && command !== undefined;
    if (!reset && !observe && !declared && !needsWorkplace && !env) return undefined;
    const release = reset && (await this.#takeTurn());

    const { context } = this.#host;
    const lookup: Lookup = (name) =>
      name === "sandbox" ? sandbox : (surroundings.upstreams?.lookup(name) ?? context.lookup(name));
    let closed: Promise<void> | undefined;
    const close = async (): Promise<void> => {
      await surroundings.upstreams?.close();
      if (surroundings.workplace) this.workplaces.giveBack(surroundings.workplace);
      this.#open.delete(surroundings);
      release?.();
    };
    const additions: StartAdditions = {
      lookup,
      env: (own) => ({ ...(surroundings.upstreams?.env?.(own) ?? own), ...env }),
      move: (own) => surroundings.workplace?.move(own) ?? own,
    };
    const surroundings: Surroundings = {
      additions,
      store: new Store(this.#implementation, context, additions),
      close: () => (closed ??= close()),
    };
    this.#open.add(surroundings);

    try {
      if (needsWorkplace) surroundings.workplace = this.workplaces.take();
      if (declared) {
        const { SessionUpstreams } = await import("./upstreams/upstreams.ts");
        surroundings.upstreams = await SessionUpstreams.start(declared, this.#host);
      }
      await surroundings.store.reset();
      return surroundings;
    } catch (error) {
      await surroundings.close();
      throw error;
    }
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#open].map((surroundings) => surroundings.close()));
  }

  async #takeTurn(): Promise<() => void> {
    const previous = this.#previousClosed;
    let release = (): void => {};
    this.#previousClosed = new Promise((resolve) => {
      release = resolve;
    });
    await previous;
    return release;
  }
}
