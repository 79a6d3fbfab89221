import { firstOf } from "../../base/iterate.ts";
import type { PathKey } from "../../base/json/path.ts";
import { canonicalJson, stringifyJson } from "../../base/json/stringify.ts";
import { type Json, type JsonNumber, objectFrom } from "../../base/json/value.ts";
import { digestOf } from "../../base/text/digest.ts";
import { LONGEST_PIN, longPin } from "../../model/pin.ts";
import { holdsDoubtfulMark } from "../../model/redacted.ts";
import { ABSENT } from "../../model/sides.ts";
import type { Clocks } from "./clock.ts";
import type { RulesInReach } from "./reach.ts";

interface Common {
  /** Equal exactly where two nodes are the same under the rules: their canonical text, or `#digest` if that is long. */
  key: string;
  /** Nodes of different types are not compared further. */
  type: string;
  reach: RulesInReach;
  /** Equal keys prove nothing here, because something in it was cut under other rules or redacted without a name. */
  doubtful: boolean;
  /** Under `emptyAlike`, it is the same as any other empty value, and as none. */
  isEmpty?: boolean;
  /** Of a text or a number in which the mask `clock` found times. */
  clocks?: Clocks;
  /** Of a file whose key stands for its bytes: its tables or members, or why they could not be read. */
  contents?: { format: "database" | "ZIP file"; node?: Node; unread?: string };
  /** A file's mode or a schema, with its name in a path. It is compared apart, where both sides have what it is about. */
  about?: [name: string, node: Node];
}

export const MODE = "(mode)";
export const SCHEMA = "(schema)";

export interface Leaf extends Common {
  kind: "leaf";
  value: Json;
  near?: { number: JsonNumber; tolerance: number };
  /** A text whose lines may come in any order. */
  hasSortedLines?: boolean;
}

export interface Container extends Common {
  kind: "array" | "object";
  /** By the index or key that each had in the answer. */
  children: Map<PathKey, Node>;
  /** From each key that a mask changed to its key in `children`. */
  renamed?: Map<PathKey, PathKey>;
  /** Whether the order of the children counts. */
  ordered: boolean;
  /** It was read from JSON held in text. */
  inText: boolean;
  /** Of a database's table. They count only where it has no rows, which would name them. */
  columns?: string[];
  /** It is a list, or has one somewhere below. */
  holdsList: boolean;
  /** Worked out when a comparison needs it. */
  keyInAnyOrder?: string;
}

/** What is left of a large value in a stored answer. */
export interface CutNode extends Common {
  kind: "cut";
  start: string;
}

/** A value as comparison reads it, with the rules already applied. */
export type Node = Leaf | Container | CutNode;

export function leaf(type: string, value: Json, text: string, reach: RulesInReach): Leaf {
  return { kind: "leaf", type, value, key: comparisonKey(text, false), reach, doubtful: holdsDoubtfulMark(text) };
}

type ContainerParts = Omit<Container, "key" | "type" | "doubtful" | "holdsList">;

export function container(shape: ContainerParts): Container {
  let holdsDigest = false;
  let doubtful = false;
  let holdsList = shape.kind === "array";
  const text = layOut(shape, (child) => {
    holdsDigest ||= isDigest(child.key);
    doubtful ||= child.doubtful;
    holdsList ||= "children" in child && child.holdsList;
    return child.key;
  });
  doubtful ||= holdsDoubtfulMark(text);
  // Spreading `shape` would take several times the time and memory, for each object of a large answer.
  const { kind, children, renamed, ordered, inText, reach } = shape;
  const type = inText ? `${kind} in text` : kind;
  const key = comparisonKey(text, holdsDigest);
  const node: Container = { kind, children, renamed, ordered, inText, reach, type, key, doubtful, holdsList };
  if (shape.columns) node.columns = shape.columns;
  return node;
}

/** Marks a value that holds nothing as the same as any other such. */
export function asEmpty<Empty extends Node>(node: Empty): Empty {
  return Object.assign(node, { key: "null", isEmpty: true });
}

function comparisonKey(text: string, holdsDigest: boolean): string {
  return holdsDigest || text.length > LONGEST_PIN ? `#${digestOf(text)}` : text;
}

function isDigest(key: string): boolean {
  return key.startsWith("#");
}

function layOut({ kind, children, ordered, inText, columns }: ContainerParts, show: (child: Node) => string): string {
  const parts: string[] = [];
  for (const [key, child] of children) {
    if (kind === "array") parts.push(show(child));
    else if (!child.isEmpty) parts.push(`${JSON.stringify(key)}:${show(child)}`);
  }
  if (columns && parts.length === 0) return `[] with the columns ${JSON.stringify(columns)}`;
  if (!ordered) parts.sort();
  const text = kind === "array" ? `[${parts.join(",")}]` : `{${parts.join(",")}}`;
  return inText ? `text(${text})` : text;
}

export function pinOfNode(node: Node | undefined): string {
  if (!node) return ABSENT;
  if (node.isEmpty && "children" in node) return node.kind === "array" ? "[]" : "{}";
  return isDigest(node.key) ? longPin(startOf(node), node.key.slice(1)) : node.key;
}

function startOf(node: Node): string {
  if (!isDigest(node.key)) return node.key;
  if (node.kind === "cut") return node.type === "string" ? JSON.stringify(node.start) : node.start;
  if (node.kind === "leaf")
    return stringifyJson(typeof node.value === "string" ? node.value.slice(0, LONGEST_PIN) : node.value);
  // The start of a long list needs only its first items.
  const start = node.ordered ? { ...node, children: new Map(firstOf(node.children, LONGEST_PIN)) } : node;
  return layOut(start, startOf).slice(0, LONGEST_PIN);
}

export function childOf(node: Node | undefined, key: PathKey): Node | undefined {
  const parent = node?.contents?.node ?? node;
  for (const owner of [node, parent]) if (owner?.about?.[0] === key) return owner.about[1];
  return parent && "children" in parent ? parent.children.get(parent.renamed?.get(key) ?? key) : undefined;
}

export function itemsOf(node: Container): Node[] {
  return [...node.children.values()];
}

export function keysOfBoth(a: Container, b: Container): PathKey[] {
  return [...new Set([...a.children.keys(), ...b.children.keys()])].sort();
}

/** Of a string, or of a file of text. */
export function textOf(node: Node | undefined): string | undefined {
  return node?.kind === "leaf" && typeof node.value === "string" ? node.value : undefined;
}

/** How two values part that are not compared any further. */
export function kindOfMismatch(a: Node, b: Node): "value" | "type" {
  const isText = ({ type }: Node): boolean => type === "string" || type === "file" || type.endsWith("in text");
  return a.type === b.type || (isText(a) && isText(b)) ? "value" : "type";
}

/** The keys of the innermost doubtful places. */
export function doubtsIn(node: Node | undefined): PathKey[][] {
  if (!node?.doubtful) return [];
  const children = "children" in node ? [...node.children] : [];
  const below = children.flatMap(([key, child]) => doubtsIn(child).map((keys) => [key, ...keys]));
  return below.length > 0 ? below : [[]];
}

export function jsonOf(node: Node): Json {
  if (node.kind === "leaf") return node.value;
  if (node.kind === "cut") return node.start;
  const value =
    node.kind === "array"
      ? [...node.children.values()].map(jsonOf)
      : objectFrom([...node.children].map(([key, child]) => [String(key), jsonOf(child)]));
  return node.inText ? canonicalJson(value) : value;
}
