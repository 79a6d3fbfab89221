import { type Alias, CST, isAlias, isMap, isScalar, Lexer, type ParsedNode } from "yaml";
import { suggest } from "../../base/text/words.ts";
import { UsageError } from "../../model/diagnostic.ts";
import { type Limits, limitAdvice } from "../../model/limits.ts";
import type { TextFile } from "./text-file.ts";

// A long text counts as many values, or a few aliases of it would be as costly as any expansion.
const CHARACTERS_PER_VALUE = 64;

/** The parser needs up to a kilobyte for each value, so a long file's are counted first. Throws a `UsageError`. */
export function checkWrittenValues(file: TextFile, limits: Limits): void {
  if (file.text.length <= limits.yamlValues) return;
  let values = 0;
  let isText = false;
  for (const token of new Lexer().lex(file.text)) {
    // This mark is followed by the text itself.
    const begins: boolean = !isText && (token === CST.SCALAR || /^["'[{*]/.test(token));
    isText = begins && token === CST.SCALAR;
    if (begins && ++values > limits.yamlValues) {
      throw new UsageError(file.problemAt(0, "The file holds too many values.", limitAdvice("yamlValues", limits)));
    }
  }
}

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
