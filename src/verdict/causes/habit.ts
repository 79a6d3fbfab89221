import type { Harm, Side } from "../../model/result.ts";
import type { CompareRules } from "../../model/rules.ts";

/** What a server does differently, without the values of any one case. Differences with one key have one cause. */
export interface Habit {
  key: string;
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
  /** Two tools that do this rarely share a bug, so each gets a cause of its own. */
  isPerTool?: boolean;
  /** It says too little to tell two bugs apart. */
  isVague?: true;
  /** It is a refusal that names what it refuses. */
  repeatsInput?: boolean;
  /** Habits that always show together at the same spot are one. */
  spot?: string;
  /** What would allow it here. It is checked before it is proposed. */
  rule?: CompareRules;
  /** For words that replace others: the habit to count it under unless another case has the same words. */
  unlessRepeated?: Habit;
  /** For those words, the two lines that they stand in, without the input. */
  lines?: string;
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

export function codeOf(path: string): string {
  return `\`${path.replace(/^\$\./, "")}\``;
}
