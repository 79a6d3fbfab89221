import { type Alias, isAlias, isMap, isScalar, type ParsedNode } from "yaml";
import { UsageError } from "../../model/diagnostic.ts";
import { type Limits, limitAdvice } from "../../model/limits.ts";
import { suggest } from "../../text/words.ts";
import type { TextFile } from "./text-file.ts";

// A long text counts as many values, or a few aliases of it would be as costly as any expansion.
const CHARACTERS_PER_VALUE = 64;

/** Finds each alias's node, and measures the expansion before anything is expanded. Throws a `UsageError`. */
export function resolveAliases(roots: ParsedNode[], file: TextFile, limits: Limits): Map<Alias, ParsedNode> {
  const targets = new Map<Alias, ParsedNode>();
  const anchors = new Map<string, { node: ParsedNode; values?: number }>();
  let values = 0;
  const refusal = (node: ParsedNode, message: string, fix: string): UsageError =>
    new UsageError(file.problemAt(node.range[0], message, fix));

  const follow = (alias: Alias.Parsed): number => {
    const name = alias.source;
    const anchor = anchors.get(name);
    if (!anchor) {
      const fix = anchors.size > 0 ? suggest(name, anchors.keys()) : "Define it above this line.";
      throw refusal(alias, `There is no anchor &${name}.`, `${fix} A text that begins with * needs quotes.`);
    }
    if (anchor.values === undefined) throw refusal(alias, `*${name} holds itself.`, "Use it outside its own anchor.");
    targets.set(alias, anchor.node);
    return anchor.values;
  };

  const visit = (node: ParsedNode | null): void => {
    if (!node) return;
    const before = values;
    const anchor = node.anchor ? anchors.set(node.anchor, { node }).get(node.anchor) : undefined;
    if (isAlias(node)) values += follow(node);
    else if (isScalar(node)) values += 1 + Math.floor(node.source.length / CHARACTERS_PER_VALUE);
    else {
      values++;
      if (!isMap(node)) node.items.forEach(visit);
      else {
        for (const { key, value } of node.items) {
          visit(key);
          visit(value);
        }
      }
    }
    if (anchor) anchor.values = values - before;
    if (values > limits.yamlValues) {
      throw refusal(node, "The file expands to too many values.", limitAdvice("yamlValues", limits));
    }
  };
  roots.forEach(visit);
  return targets;
}
