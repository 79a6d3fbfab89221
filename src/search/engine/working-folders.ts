// A server that looks for a relative or absent path in its working folder has been asked about another place than the
// others. Once a call has shown that, those like it are sent with their paths in the sandbox.

import { SANDBOX } from "../../base/json/placeholders.ts";
import { distinct } from "../../base/lists.ts";
import { PLAIN_FILE } from "../../json-schema/values/sample-files.ts";
import { isRefusal } from "../../model/refusal.ts";
import type { Call } from "../scenario.ts";
import { type Slot, slotsOf, withSlotsChanged } from "../values/slots.ts";
import { foldersOf } from "./own-folders.ts";
import type { WalkSide } from "./side.ts";

export class WorkingFolders {
  /** The keys of the calls that have led there. */
  readonly #leadingThere = new Set<string | undefined>();

  avoidedIn(call: Call): Call {
    if (this.#leadingThere.size === 0 || !this.#leadingThere.has(keyOf(call))) return call;
    const { operation, input } = call;
    const given = withSlotsChanged(input.arguments, operation.space.shape, (slot) =>
      isOutside(slot)
        ? `${SANDBOX}/${slot.value ?? (slot.form.isFolder ? "" : PLAIN_FILE)}`.replace(/\/$/, "")
        : undefined,
    );
    return { ...call, input: { ...input, arguments: given } };
  }

  /** Whether all sides have taken this call, or all have refused it, and each has named a working folder of its own. */
  wereReachedBy(call: Call, sides: readonly WalkSide[]): boolean {
    const key = foldersOf(sides.map(({ column }) => column)).length > 1 ? keyOf(call) : undefined;
    if (!key || this.#leadingThere.has(key)) return false;
    const refusals = new Set(sides.map(({ lastAnswer }) => isRefusal(lastAnswer)));
    if (refusals.size > 1 || !sides.every((side) => side.namesItsWorkingFolder)) return false;
    this.#leadingThere.add(key);
    return true;
  }
}

/**
 * Its tool, and the arguments that are paths outside the sandbox. Undefined where there is none. A server may look for
 * `./a` in its working folder, and for `a` in its own.
 */
function keyOf({ operation, input }: Call): string | undefined {
  const slots = input.breach ? [] : slotsOf(input.arguments, operation.space.shape).filter(isOutside);
  const names = slots.map(({ form, value }) => `${form.name} ${/^\.\.?\//.test(String(value))}`);
  return slots.length > 0 ? `${operation.name} ${distinct(names)}` : undefined;
}

function isOutside({ form, value }: Slot): boolean {
  return form.role === "path" && !String(value).startsWith(SANDBOX);
}
