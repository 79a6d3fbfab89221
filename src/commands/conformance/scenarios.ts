import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import picomatch from "picomatch";
import { parse } from "yaml";
import { suggest } from "../../base/text/words.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";
import { isStateless, type Revision } from "../../model/revision.ts";

type TestedRole = Implementation["role"];

export interface SuiteScenario {
  name: string;
  /** The suite counts it towards conformance to the revision. The failures of others are warnings. */
  required: boolean;
}

export interface ScenarioChoice {
  /** Names, in which `*` is any text. One that begins with `!` leaves scenarios out. */
  scenarios?: readonly string[];
  /** Also those that the revision does not require. */
  all?: boolean;
}

interface ListedScenario {
  role: TestedRole;
  name: string;
  /** Revisions, or `extension`. */
  tags: string[];
}

type Requirements = Record<TestedRole, string[]> & { not_scored?: { scenario: string }[] };

/** The scenarios that the suite has, and those of them that are to run. */
export class Scenarios {
  readonly #listed: ListedScenario[] = [];
  readonly #folder: string;
  readonly #wanted: string[];
  readonly #unwanted: string[];
  readonly #all: boolean;

  /** `listing` is the text of `conformance list`. */
  constructor(listing: string, folder: string, { scenarios = [], all = false }: ScenarioChoice) {
    for (const section of listing.split(/\n(?=\S)/)) {
      const role = /^(Server|Client) scenarios/.exec(section)?.[1]?.toLowerCase() as TestedRole | undefined;
      for (const [, name = "", tags = ""] of section.matchAll(/^ +- (\S+) \[(.*)\]/gm)) {
        if (role) this.#listed.push({ role, name, tags: tags.split(",") });
      }
    }
    this.#folder = folder;
    this.#all = all;
    this.#wanted = scenarios.filter((pattern) => !pattern.startsWith("!"));
    this.#unwanted = scenarios.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
    const names = this.#listed.map(({ name }) => name);
    const unknown = [...this.#wanted, ...this.#unwanted].filter((one) => !names.some((name) => matches(name, [one])));
    if (unknown.length > 0) {
      throw new UsageError(unknown.map((one) => ({ message: `No scenario is "${one}".`, fix: suggest(one, names) })));
    }
  }

  of(role: TestedRole, revision: Revision): SuiteScenario[] {
    const file = join(this.#folder, "requirements", `${revision}.yaml`);
    const requirements: Requirements | undefined = existsSync(file) ? parse(readFileSync(file, "utf8")) : undefined;
    const unscored = requirements?.not_scored?.map(({ scenario }) => scenario) ?? [];
    return this.#listed.flatMap(({ name, tags, role: its }) => {
      const required = requirements ? requirements[role].includes(name) : tags.includes(revision);
      const extension = unscored.includes(name) || (tags.includes("extension") && isStateless(revision));
      const applies = its === role && (required || extension || tags.includes(revision));
      const wanted = this.#wanted.length > 0 ? matches(name, this.#wanted) : required || this.#all;
      return applies && wanted && !matches(name, this.#unwanted) ? [{ name, required }] : [];
    });
  }
}

function matches(name: string, patterns: readonly string[]): boolean {
  return patterns.some((pattern) => pattern !== "" && picomatch.isMatch(name, pattern, { bash: true }));
}
