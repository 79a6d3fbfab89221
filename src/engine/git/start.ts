import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Implementation } from "../../model/implementation.ts";
import { StartError } from "../../model/session.ts";
import { startsInSandbox } from "../needs.ts";
import { writeRepository } from "../sandbox/seed.ts";

/** How git and its libraries say that a folder is none. */
export const ASKS_FOR_REPOSITORY = /\bgit repo|InvalidGitRepository/i;

/** Gives an empty repository to a server that will not start in its sandbox without one. */
export class RepositoryAtStart {
  readonly #implementation: Implementation;
  #isWanted = false;

  constructor(implementation: Implementation) {
    this.#implementation = implementation;
  }

  async open<T>(sandbox: string, start: () => Promise<T>): Promise<T> {
    const lacksOne = (): boolean => !existsSync(join(sandbox, ".git"));
    if (this.#isWanted && lacksOne()) writeRepository(sandbox, ".git", {});
    try {
      return await start();
    } catch (error) {
      const isAsked = error instanceof StartError && ASKS_FOR_REPOSITORY.test(error.diagnosis.stderr ?? "");
      if (!isAsked || !startsInSandbox(this.#implementation) || !lacksOne()) throw error;
      this.#isWanted = true;
      return this.open(sandbox, start);
    }
  }
}
