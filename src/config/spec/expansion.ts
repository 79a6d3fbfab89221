import { type Limits, limitAdvice } from "../../model/limits.ts";
import type { CaseInput } from "../input.ts";
import type { Document } from "../read/document.ts";
import type { Settings } from "./settings.ts";

/** Rows of `each` and inherited steps multiply a small file, as aliases do, and share their limit. */
export class Expansion {
  readonly #document: Document;
  readonly #limits: Limits;
  #values = 0;

  constructor(document: Document, limits: Limits) {
    this.#document = document;
    this.#limits = limits;
  }

  /** Whether the case may be expanded. The first that may not is reported. */
  admits(input: CaseInput, { setup, teardown }: Settings): boolean {
    const { yamlValues } = this.#limits;
    if (this.#values > yamlValues) return false;
    const { each, ...own } = input;
    const inherited = setup.length + teardown.length > 0 ? countValues([setup, teardown]) : 0;
    this.#values += each ? each.length * (inherited + countValues(own)) : inherited;
    if (this.#values <= yamlValues) return true;
    const message = 'With "each", "setup" and "teardown", the file expands to too many values.';
    this.#document.report(input, "name", message, limitAdvice("yamlValues", this.#limits));
    return false;
  }
}

function countValues(value: unknown): number {
  const members: unknown[] = typeof value === "object" && value !== null ? Object.values(value) : [];
  return members.reduce<number>((sum, item) => sum + countValues(item), 1);
}
