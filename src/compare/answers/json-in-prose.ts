// Many tools answer with some words and then JSON. Line by line, one renamed field would be a line that is lacking, one
// that is added, a comma that has moved and another order.

import { embeddedJson } from "../../base/json/parse.ts";
import { DEFAULT_LIMITS } from "../../model/limits.ts";
import { type Node, textOf } from "./node.ts";
import { Normalizer } from "./normalize.ts";

/** An object or a list that begins a line, or follows a label. */
const START = /(?<=^|: )[[{](?=[[{"\]}]|$)/m;

interface Reading {
  json: Node;
  /** The words round the JSON. */
  frame: string;
  /** What stands before the first member. An empty list or object shows none. */
  indentation: string | undefined;
}

/** The JSON in two texts that differ in nothing else. */
export function jsonInProse(usual: Node, odd: Node): [Node, Node] | undefined {
  const [left, right] = [readingOf(usual), readingOf(odd)];
  if (!left || !right || left.frame !== right.frame || left.json.key === right.json.key) return undefined;
  const isIndentedAlike = (left.indentation ?? right.indentation) === (right.indentation ?? left.indentation);
  return isIndentedAlike ? [left.json, right.json] : undefined;
}

function readingOf(node: Node): Reading | undefined {
  const text = textOf(node) ?? "";
  const lines = text.slice(text.search(START), Math.max(text.lastIndexOf("}"), text.lastIndexOf("]")) + 1);
  const value = embeddedJson(lines);
  const json = value && new Normalizer({}, DEFAULT_LIMITS.checkMs, new Set()).held(lines, value, []);
  return json ? { json, frame: text.replace(lines, ""), indentation: /^.(\s*)[^\s\]}]/.exec(lines)?.[1] } : undefined;
}
