import { embeddedJson } from "../../base/json/parse.ts";
import { escapePlaceholders } from "../../base/json/placeholders.ts";
import { entriesOf, isNumber, isObject, type Json } from "../../base/json/value.ts";
import { FOUND } from "../../model/redacted.ts";
import { isCredentialArgument } from "../../secrets/inputs.ts";
import type { Redactor } from "../../secrets/redactor.ts";
import { isCredentialName, SecretFinder, snakeCaseOf } from "../../secrets/secrets.ts";
import { type SlotFinder, textOfScalar } from "./template.ts";

/** A shorter value may stand in an unrelated variable by chance. */
const SHORTEST_TELLING = 8;

const NAME_BEFORE = /([\w-]{1,60})\W{1,6}(?:(?:bearer|basic|token) +)?$/i;

/** What to call a secret that has no name: as the text before it does, or else as its argument. */
function labelBefore(text: string, key: string): string {
  const name = NAME_BEFORE.exec(text.slice(-100))?.[1] ?? "";
  return isCredentialName(name) ? name.replace(/^-+/, "") : key;
}

/** The environment variables that stand for the secrets in a recording. */
export class Variables {
  readonly #redactor: Redactor;
  readonly #names = new Map<string, string>();
  readonly #learned = new Set<string>();

  constructor(redactor: Redactor) {
    this.#redactor = redactor;
  }

  /** Those that a replay needs, and that are not set here. */
  get unset(): string[] {
    return [...this.#names.values()].filter((name) => process.env[name] === undefined);
  }

  /** Tells the redactor of the credentials in a value, so that they are found wherever else they stand. */
  learn(value: Json | undefined, key = ""): void {
    if (Array.isArray(value)) for (const item of value) this.learn(item, key);
    else if (isObject(value)) for (const [name, item] of entriesOf(value)) this.learn(item, name);
    else if (typeof value === "string" || isNumber(value)) {
      const text = textOfScalar(value);
      const held = embeddedJson(text);
      if (held !== undefined) this.learn(held);
      else if (isCredentialArgument(key) || text.includes("://")) this.#learnText(text, key);
    }
  }

  readonly slots: SlotFinder = (value, key) => {
    const text = textOfScalar(value);
    const slot = (start: number, end: number, label: string) => {
      let from = start;
      while (text[from - 1] === "$") from--;
      return { start: from, end, name: () => `env.${this.#nameFor(text.slice(from, end), label)}` };
    };
    const found = this.#redactor.secretsIn(text);
    // One that is too short or too plain to be looked for elsewhere is still a password here.
    if (found.length === 0 && text !== "" && isCredentialArgument(key)) return [slot(0, text.length, key)];
    if (isNumber(value) && found[0]?.end !== text.length) return [];
    return found.flatMap(({ start, end, name }) => {
      const label = name === "" || name.startsWith(FOUND) ? labelBefore(text.slice(0, start), key) : name;
      return isNumber(value) && start > 0 ? [] : slot(start, end, label);
    });
  };

  #learnText(text: string, key: string): void {
    const finder = new SecretFinder({});
    finder.named(isCredentialArgument(key) ? key : "", escapePlaceholders(text));
    for (const secret of finder.secrets) {
      if (this.#learned.size < this.#learned.add(secret.value).size) this.#redactor.add(secret);
    }
  }

  /** A variable that holds the value already lets the spec replay at once. No other that is set may be taken. */
  #nameFor(value: string, label: string): string {
    const known = this.#names.get(value);
    if (known) return known;
    const stem =
      snakeCaseOf(label)
        .toUpperCase()
        .replace(/\W+|^(?=\d)/g, "_") || "SECRET";
    const holders = Object.keys(process.env).filter((name) => process.env[name] === value && /^\w+$/.test(name));
    let name = holders.find((one) => one === label || one === stem || value.length >= SHORTEST_TELLING);
    for (let count = 1; name === undefined; count++) {
      const next = count === 1 ? stem : `${stem}_${count}`;
      if (process.env[next] === undefined && ![...this.#names.values()].includes(next)) name = next;
    }
    this.#names.set(value, name);
    return name;
  }
}
