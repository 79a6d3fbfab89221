import type { Harm, Side } from "../../model/result.ts";
import type { CompareRules } from "../../model/rules.ts";

/**
 * What a server does differently, without the values of any one case. Baselines hold `key` and `exactly`, so their
 * spelling never changes. The words of the title may.
 */
export interface Description {
  /** Those with one key have one cause. */
  key: string;
  /** What else must be the same for an accepted cause to cover it. */
  exactly?: string;
  /**
   * Where accepting it holds. `call`: where the call has the traits of this one. `case`: the calls before it too. `input`:
   * and they have no others, since nothing else tells it from another mistake. Without one, the input does not matter.
   */
  scope?: "anywhere" | "tool" | "call" | "case" | "input";
  /** Two tools that do this rarely share a mistake, so each gets a cause of its own and is accepted on its own. */
  isPerTool?: boolean;
  /** It says too little to tell two mistakes of one tool apart. */
  isVague?: boolean;
  /** Those with one pattern have one cause if several tools show it. */
  pattern?: string;
  /** Those of one tool that share this have one cause. */
  inTool?: string;
  /** Those of one call that share this have one cause. */
  inCall?: string;
  /** Those that always show together at the same spot have one cause. */
  spot?: string;
  /** The path in the tool's listing at which a difference would account for it. */
  listed?: string;
  harm: Harm;
  /** Its title is the server, then `verb`, `object`, the distinct `detail`s of all its cases, and `tail`. */
  verb: string;
  object?: string;
  detail?: string;
  tail?: string;
  /** In place of tails that differ from case to case. */
  generalTail?: string;
  /** The title says where already, so a single tool is not named. */
  isPlaced?: true;
  /** What would allow it here. It is checked before it is proposed. */
  rule?: CompareRules;
  /** For words that replace others: the key of any wrong value there, and the two lines without their data. */
  words?: { otherwise: string; lines: string };
}

/** "a", "a and b", or "a, b, c and 2 more". */
export function inWords(items: readonly string[], most = 3): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}

/** "go gives", or "go, rust give". */
export function doing(ids: readonly string[], verb: string): string {
  const singular = verb === "have" ? "has" : verb.replace(/^\S+/, "$&s");
  return `${ids.join(", ")} ${ids.length > 1 ? verb : singular}`;
}

/** "where ts gives". */
export function where({ implementations }: Side, verb: string): string {
  return `where ${doing(implementations, verb)}`;
}
