import { isObject } from "../../base/json/value.ts";
import type { Revision } from "../../model/revision.ts";
import { type Fact, MINOR, textOfValue } from "./fact.ts";
import {
  fieldFact,
  fieldOf,
  type Held,
  inRevisions,
  keysOfHolders,
  settingFacts,
  since,
  withoutDefault,
} from "./fields.ts";

const REVISIONS_OF = new Map<string, readonly Revision[]>([
  ["completions", since("2025-03-26")],
  ["tasks", ["2025-11-25"]],
  ["extensions", since("2026-07-28")],
]);

/** They only hold other capabilities, so an empty one declares nothing. */
const CONTAINERS = ["experimental", "extensions"];
const FLAG_DEFAULTS = { listChanged: false, subscribe: false };

/** Each value has `capabilities` and `instructions`. All their differences are minor. */
export function serverFacts(servers: readonly Held[]): Fact[] {
  const capabilities = fieldOf(servers, "capabilities");
  return [
    fieldFact(withoutDefault(fieldOf(servers, "instructions"), ""), ["instructions"], "minor"),
    ...keysOfHolders(capabilities).flatMap((name) => {
      const keys = ["capabilities", name];
      const holders = inRevisions(fieldOf(capabilities, name), REVISIONS_OF.get(name));
      if (CONTAINERS.includes(name)) return settingFacts(holders, keys, {});
      const statements = holders.map(({ id, value }) => ({
        id,
        value: isObject(value) ? "declared" : textOfValue(value),
        essence: MINOR,
      }));
      const declaring = holders.filter(({ value }) => isObject(value));
      return [{ ...fieldFact(holders, keys, "minor"), statements }, ...settingFacts(declaring, keys, FLAG_DEFAULTS)];
    }),
  ];
}
