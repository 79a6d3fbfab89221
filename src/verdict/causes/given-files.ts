// Whole files that a case itself names or begins with. A call that acts on the wrong one leaves two of them otherwise.

import { SANDBOX } from "../../base/json/placeholders.ts";
import type { Contrast } from "./contrast.ts";
import type { Description } from "./description.ts";

export const GIVEN_FILES = "given files";

/** It proposes no rule, since ignoring the file would hide what every other case does to it. */
export function ofGivenFile({ place: { root, keys }, stored: { given } }: Contrast): Partial<Description> | undefined {
  const isGiven =
    root === "files" && keys.length === 1 && (given.has(`${keys[0]}`) || given.has(`${SANDBOX}/${keys[0]}`));
  return isGiven ? { spot: GIVEN_FILES, rule: undefined } : undefined;
}
