import { type Node as JsonNode, parseTree } from "jsonc-parser";
import { isCollection, isMap, isScalar, type ParsedNode } from "yaml";
import type { Limits } from "../../model/limits.ts";
import type { TextFile } from "../read/text-file.ts";
import { rootsOf } from "../read/yaml.ts";

/** Where a value stands in a file's text, in the same terms for YAML and JSON. */
export interface Outline {
  start: number;
  /** Just after its last character, and before any comment. */
  end: number;
  /** Absent for a scalar or an alias. */
  members?: Member[];
  /** It is written in `{ }` or `[ ]`, and not by indentation. */
  hasBrackets?: boolean;
}

/** It starts at its key, or at the dash of a list's item. */
export interface Member {
  key?: string;
  keyEnd?: number;
  start: number;
  end: number;
  value: Outline;
}

/** The text must be sound JSON, with or without comments. */
export function jsonOutline({ text }: TextFile): Outline {
  return fromJson(parseTree(text, [], { allowTrailingComma: true }) as JsonNode);
}

function fromJson({ type, offset, length, children = [] }: JsonNode): Outline {
  const place = { start: offset, end: offset + length };
  if (type !== "object" && type !== "array") return place;
  const members = children.map((child): Member => {
    const [key, item = child] = type === "object" ? (child.children ?? []) : [];
    const value = fromJson(item);
    return { key: key?.value, keyEnd: key && key.offset + key.length, start: child.offset, end: value.end, value };
  });
  return { ...place, members, hasBrackets: true };
}

/** Of the last document that holds anything. The text must be sound YAML. */
export function yamlOutline(file: TextFile, limits: Limits): Outline | undefined {
  const root = rootsOf(file, limits).findLast((node) => isMap(node));
  return root && fromYaml(root, file.text);
}

function fromYaml(node: ParsedNode, text: string): Outline {
  let [start, end] = node.range;
  if (!isCollection(node)) {
    // The range of a block of text takes in the end of its last line.
    while (end > start && text[end - 1] === "\n") end--;
    return { start, end };
  }
  const members: Member[] = [];
  for (const item of node.items) {
    const [key, written] = "key" in item ? [item.key, item.value ?? item.key] : [undefined, item];
    const value = fromYaml(written, text);
    const from = members.at(-1)?.end ?? start;
    members.push({
      key: isScalar(key) ? key.source : undefined,
      keyEnd: key?.range[1],
      start: key?.range[0] ?? (node.flow ? value.start : nextToken(text, from)),
      end: value.end,
      value,
    });
  }
  return { start, end: node.flow ? end : (members.at(-1)?.end ?? end), members, hasBrackets: node.flow };
}

const BLANKS_AND_COMMENTS = /(?:\s+|(?:#|\/\/).*|\/\*[\s\S]*?\*\/)/y;

/** The first offset, from this one on, that is neither blank nor part of a comment. */
export function nextToken(text: string, from: number): number {
  let at = from;
  for (BLANKS_AND_COMMENTS.lastIndex = at; BLANKS_AND_COMMENTS.test(text); ) at = BLANKS_AND_COMMENTS.lastIndex;
  return at;
}
