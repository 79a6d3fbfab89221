import { isNumberText, toDouble } from "../../base/json/number.ts";
import { rootOf } from "../../base/json/path.ts";
import { isNumber } from "../../base/json/value.ts";
import { textDiff } from "../../base/text/diff.ts";
import { lookAlikeHint } from "../../base/text/look-alike.ts";
import { REDACTION_MARK } from "../../model/redacted.ts";
import type { Difference, DifferenceKind } from "../../model/result.ts";
import type { CompareRules } from "../../model/rules.ts";
import { applyMasks, holdsStandIn, NAMED_MASKS, offsetsIn } from "./masks.ts";
import { type Container, type Node, pinOfNode } from "./node.ts";
import { generalPath } from "./paths.ts";

type Advice = Pick<Difference, "hint" | "diff" | "rule">;

/** What helps a reader with one difference. `nodes` has the value of each side. */
export function adviceFor(path: string, kind: DifferenceKind, nodes: (Node | undefined)[]): Advice {
  if (kind === "undecided") return {};
  const advice = adviceAt(path, kind, nodes);
  // A rule's path is matched against the real keys, which this one no longer spells.
  const isRespelled = holdsStandIn(path) || path.includes(REDACTION_MARK);
  return isRespelled && !advice.rule?.mask ? { ...advice, rule: undefined } : advice;
}

function adviceAt(path: string, kind: DifferenceKind, nodes: (Node | undefined)[]): Advice {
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
  if (values.every(isNumber)) return { rule: toleranceFor(path, values.map(toDouble)) };
  if (!values.every((value) => typeof value === "string")) return {};
  const [first = "", second = ""] = values;
  if (first === second) return {};
  const isFile = path.startsWith("files");
  const rule = !isFile && values.every(isNumberText) ? toleranceFor(path, values.map(Number)) : maskFor(values);
  const multiline = isFile || first.includes("\n") || second.includes("\n");
  const diff = multiline ? textDiff(first, second) : undefined;
  // A running clock does not change an offset, so a mask would hide a mistake.
  if (rule?.mask?.includes("timestamp") && new Set(values.map((text) => offsetsIn(text).join())).size > 1)
    return { hint: "The timestamps' offsets differ, which the time of the call does not explain.", diff };
  return { hint: lookAlikeHint(first, second), diff, rule };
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

export function maskFor(texts: string[]): CompareRules | undefined {
  const choices = [...NAMED_MASKS.map((mask) => [mask]), NAMED_MASKS];
  const mask = choices.find((masks) => new Set(texts.map((text) => applyMasks(text, masks, 0))).size === 1);
  return mask && { mask };
}
