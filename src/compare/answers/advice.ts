import { isNumberText, spelling, toDouble } from "../../base/json/number.ts";
import { rootOf } from "../../base/json/path.ts";
import { isNumber } from "../../base/json/value.ts";
import { textDiff } from "../../base/text/diff.ts";
import { lookAlikeHint } from "../../base/text/look-alike.ts";
import { timesIn } from "../../base/text/times.ts";
import type { CallTime } from "../../model/answer.ts";
import { REDACTION_MARK } from "../../model/redacted.ts";
import type { Difference, DifferenceKind } from "../../model/result.ts";
import type { CompareRules, Mask } from "../../model/rules.ts";
import { type Clocks, clocksAgree, clocksIn, readingsAgree, roundDistanceOf } from "./clock.ts";
import { applyMasks, holdsStandIn } from "./masks.ts";
import { type Container, type Node, pinOfNode } from "./node.ts";
import { generalPath } from "./paths.ts";

type CallTimes = readonly (CallTime | undefined)[];
type Advice = Pick<Difference, "hint" | "diff" | "rule">;

/** What helps a reader with one difference. `nodes` has the value of each side, and `times` when it was given. */
export function adviceFor(path: string, kind: DifferenceKind, nodes: (Node | undefined)[], times: CallTimes): Advice {
  if (kind === "undecided") return {};
  const advice = adviceAt(path, kind, nodes, times);
  // A rule's path is matched against the real keys, which this one no longer spells.
  const isRespelled = holdsStandIn(path) || path.includes(REDACTION_MARK);
  return isRespelled && !advice.rule?.mask ? { ...advice, rule: undefined } : advice;
}

function adviceAt(path: string, kind: DifferenceKind, nodes: (Node | undefined)[], times: CallTimes): Advice {
  const [a, b] = nodes;
  if (kind === "order")
    return {
      hint: "The items are the same; `unordered` would make them agree.",
      rule: { unordered: [generalPath(path)] },
    };
  if (kind === "presence") return path === rootOf(path) ? {} : { rule: { ignore: [generalPath(path)] } };
  if (a?.kind === "array" && b?.kind === "array") return { hint: oddItems(a, b) };
  if (a && a.key === b?.key) return { hint: "They differ inside a secret." };

  const values = nodes.map((node) => (node?.kind === "leaf" ? node.value : undefined));
  if (values.every(isNumber)) {
    return { rule: maskFor(values.map(spelling), times) ?? toleranceFor(path, values.map(toDouble)) };
  }
  if (!values.every((value) => typeof value === "string")) return {};
  const [first = "", second = ""] = values;
  if (first === second) return {};
  const isFile = path.startsWith("files");
  const isAmount = !isFile && values.every(isNumberText);
  const rule = maskFor(values, times) ?? (isAmount ? toleranceFor(path, values.map(Number)) : undefined);
  const multiline = isFile || first.includes("\n") || second.includes("\n");
  const diff = multiline ? textDiff(first, second) : undefined;
  const hint = rule ? undefined : clockHint(values.map((text, at) => clocksIn(text, times[at])));
  return { hint: hint ?? lookAlikeHint(first, second), diff, rule };
}

/** Why two times differ by more than the clock has run between the calls. */
function clockHint([a, b]: (Clocks | undefined)[]): string | undefined {
  const at = a?.readings.findIndex((own, n) => b?.readings[n] && !readingsAgree(own, b.readings[n])) ?? -1;
  const [own, other] = [a?.readings[at], b?.readings[at]];
  if (!own || !other) return undefined;
  if (own.form !== other.form) return "The times differ in their offset or their form, which no clock explains.";
  const [one, two] = [own, other].map(roundDistanceOf);
  return one && two && own.unit <= 1000 ? `Seen from its call, one time is ${one} and the other ${two}.` : undefined;
}

function oddItems(a: Container, b: Container): string | undefined {
  const onlyIn = (one: Container, other: Container): Node | undefined => {
    const keys = new Set([...other.children.values()].map((node) => node.key));
    return [...one.children.values()].find((node) => !keys.has(node.key));
  };
  const describe = (node: Node | undefined, side: string): string[] =>
    node ? [`Only the ${side} has ${pinOfNode(node)}.`] : [];
  const counts = a.children.size === b.children.size ? [] : [`${a.children.size} against ${b.children.size} items.`];
  return [...counts, ...describe(onlyIn(a, b), "first"), ...describe(onlyIn(b, a), "second")].join(" ") || undefined;
}

const ROUNDING_ERROR = 1e-6;

/** Proposed only for rounding in fractions: a gap between integers is a wrong answer, not noise. */
export function toleranceFor(path: string, numbers: number[]): CompareRules | undefined {
  const gap = Math.max(...numbers) - Math.min(...numbers);
  const scale = Math.max(1, ...numbers.map(Math.abs));
  if (gap === 0 || !(gap / scale < ROUNDING_ERROR) || numbers.every(Number.isInteger)) return undefined;
  return { tolerance: { [generalPath(path)]: Number(`1e${Math.floor(Math.log10(gap)) + 2}`) } };
}

/** The named masks under which the texts agree. A time of these days is never masked whole, which would hide a mistake. */
export function maskFor(texts: string[], times: CallTimes = []): CompareRules | undefined {
  const isRecent = texts.some((text, at) => clocksIn(text, times[at]));
  const time = isRecent ? "clock" : "timestamp";
  const choices: Mask[][] = [["uuid"], [time], ["uuid", time]];
  const mask = choices.find((masks) => {
    const masked = texts.map((text) => applyMasks(text, masks, 0));
    if (!masks.includes("clock")) return new Set(masked).size === 1 && new Set(texts.map(offsetsIn)).size === 1;
    const [first, ...others] = masked.map((text, at) => clocksIn(text, times[at]));
    return first && others.every((other) => other && clocksAgree(first, other));
  });
  return mask && { mask };
}

function offsetsIn(text: string): string {
  return [...timesIn(text)].map(({ offset }) => offset).join();
}
