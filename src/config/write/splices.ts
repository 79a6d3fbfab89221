import { legibleJson, stringifyJson } from "../../base/json/stringify.ts";
import { type Json, type JsonObject, member } from "../../base/json/value.ts";
import { changedList, type ListChange, listAt, withValues } from "./list-change.ts";
import { type Member, nextToken, type Outline } from "./outline.ts";
import { toYaml } from "./yaml.ts";

/** Puts `text` in place of a part of a file's text. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** A new member of a map, or without a key, of a list. */
interface Addition {
  key?: string;
  value: Json;
}

const COMMENT_TO_LINE_END = /[ \t]*(?:\/\*.*?\*\/[ \t]*)*(?:(?:#|\/\/).*)?(?=\n|$)/y;

/** Turns changes into the fewest splices that make them, in the style of the text around each. */
export class Splicer {
  readonly splices: Splice[] = [];
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  changeLists(root: Outline, value: JsonObject, changes: readonly ListChange[]): void {
    const replaced: Record<string, Json> = {};
    for (const change of changes) {
      const holder = root.members?.find(({ key }) => key === change.key);
      const after = changedList(value, change);
      if (!holder?.value.members || (holder.value.members.length === 0 && this.#isBare(holder.value))) {
        replaced[change.key] = after;
        continue;
      }
      this.#changeItems(holder.value, listAt(value, change.key), change);
      // Without items, an indented list would read as null.
      if (after.length === 0 && !holder.value.hasBrackets) this.#insert(this.#afterColon(holder), " []");
    }
    this.#setValues(root, replaced);
  }

  #changeItems(list: Outline, items: JsonObject[], { remove, set, insert }: ListChange): void {
    const removed = new Set(remove);
    const added = new Map([...(insert ?? [])].map(([at, values]) => [at, values.map((value) => ({ value }))]));
    for (const [at, values] of set ?? []) {
      const [item, written] = [items[at] as JsonObject, list.members?.[at]?.value as Outline];
      const isInherited = (key: string): boolean =>
        member(item, key) !== undefined && !written.members?.some((own) => own.key === key);
      const drops = Object.keys(values).filter((key) => values[key] === undefined);
      if (written.members && !drops.some(isInherited)) this.#setValues(written, values);
      else {
        // What comes through an alias cannot be taken away, so the item is written out.
        removed.add(at);
        added.set(at, [...(added.get(at) ?? []), { value: withValues(item, values) }]);
      }
    }
    this.#changeMembers(list, removed, added);
  }

  #setValues(map: Outline, values: Record<string, Json | undefined>): void {
    const members = map.members ?? [];
    const removed = new Set<number>();
    const added: Addition[] = [];
    for (const [key, value] of Object.entries(values)) {
      const at = members.findIndex((one) => one.key === key);
      if (value === undefined) removed.add(at);
      else if (at === -1) added.push({ key, value });
      else this.#replaceValue(map, members[at] as Member, value);
    }
    this.#changeMembers(map, removed, new Map([[members.length, added]]));
  }

  #replaceValue(map: Outline, old: Member, value: Json): void {
    const indent = this.#indentOf(old.start);
    if (map.hasBrackets) {
      const text = indented(stringifyJson(value, this.#beginsLine(old.start) ? 2 : 0), indent);
      this.splices.push({ start: old.value.start, end: old.end, text });
      return;
    }
    const [first = "", ...rest] = indented(toYaml({ k: value }).slice("k:".length, -1), indent).split("\n");
    const start = this.#afterColon(old);
    const end = old.value.start === old.end ? start : old.end;
    this.splices.push({ start, end, text: first });
    if (rest.length > 0) this.#insert(this.#lineEndAfter(end) ?? end, `\n${rest.join("\n")}`);
  }

  #changeMembers(holder: Outline, removed: ReadonlySet<number>, added: ReadonlyMap<number, Addition[]>): void {
    const members = holder.members ?? [];
    const commas = members.map(({ end }) => (holder.hasBrackets ? this.#commaAfter(end) : undefined));
    const endOf = (at: number): number => commas[at] ?? (members[at] as Member).end;
    let following = members.filter((_, at) => !removed.has(at)).length + [...added.values()].flat().length;
    // A file that ends its lists with a comma goes on doing so.
    const takesComma = (): boolean => holder.hasBrackets === true && (--following > 0 || commas.at(-1) !== undefined);

    for (let at = 0; at <= members.length; at++) {
      const additions = (added.get(at) ?? []).map((addition) => ({ ...addition, comma: takesComma() ? "," : "" }));
      if (additions.length > 0) this.#add(holder, at === 0 ? undefined : endOf(at - 1), additions);
      const [existing, comma] = [members[at], commas[at]];
      if (!existing) break;
      if (removed.has(at)) this.#remove(existing.start, endOf(at));
      else if (takesComma()) this.#insert(existing.end, comma === undefined ? "," : "");
      else if (comma !== undefined) this.splices.push({ start: comma - 1, end: comma, text: "" });
    }
  }

  /** `after` is the end of the member that they follow. A comment on that line stays with it. */
  #add(holder: Outline, after: number | undefined, additions: (Addition & { comma: string })[]): void {
    const [first] = holder.members ?? [];
    const indent = first ? this.#indentOf(first.start) : "  ";
    if (!holder.hasBrackets) {
      const blocks = additions.map(({ key, value }) => toYaml(key === undefined ? [value] : { [key]: value }));
      const at = after === undefined ? this.#aboveComments(holder.start) : (this.#lineEndAfter(after) ?? after);
      this.#insert(at, indented(`\n${blocks.join("").slice(0, -1)}`, indent));
      return;
    }
    const from = after ?? holder.start + 1;
    const lineEnd = !first || this.#beginsLine(first.start) ? this.#lineEndAfter(from) : undefined;
    const texts = additions.map(({ key, value, comma }) => {
      const json = lineEnd === undefined ? legibleJson(value) : stringifyJson(value, 2);
      return `${key === undefined ? "" : `${JSON.stringify(key)}: `}${json}${comma}`;
    });
    if (lineEnd === undefined) this.#insert(from, ` ${texts.join(" ")}`);
    else this.#insert(lineEnd, indented(`\n${texts.join("\n")}`, indent));
  }

  /** A member that has its lines to itself takes them with it. The comments above it stay. */
  #remove(start: number, end: number): void {
    const lineEnd = this.#beginsLine(start) ? this.#lineEndAfter(end) : undefined;
    if (lineEnd === undefined) this.splices.push({ start, end, text: "" });
    else this.splices.push({ start: this.#lineStart(start) - 1, end: lineEnd, text: "" });
  }

  #insert(at: number, text: string): void {
    this.splices.push({ start: at, end: at, text });
  }

  /** True of `[]` that holds no comment. */
  #isBare({ start, end }: Outline): boolean {
    return this.#text.slice(start + 1, end - 1).trim() === "";
  }

  #afterColon({ keyEnd }: Member): number {
    return this.#text.indexOf(":", keyEnd) + 1;
  }

  #commaAfter(end: number): number | undefined {
    const next = nextToken(this.#text, end);
    return this.#text[next] === "," ? next + 1 : undefined;
  }

  /** The end of the line, if only comments stand between this offset and it. */
  #lineEndAfter(at: number): number | undefined {
    COMMENT_TO_LINE_END.lastIndex = at;
    return COMMENT_TO_LINE_END.test(this.#text) ? COMMENT_TO_LINE_END.lastIndex : undefined;
  }

  /** The end of the last line before an item and the comments that stand right above it. */
  #aboveComments(itemStart: number): number {
    let end = this.#lineStart(itemStart) - 1;
    while (/^\s*#/.test(this.#text.slice(this.#lineStart(end), end))) end = this.#lineStart(end) - 1;
    return end;
  }

  #lineStart(at: number): number {
    return at === 0 ? 0 : this.#text.lastIndexOf("\n", at - 1) + 1;
  }

  #beginsLine(at: number): boolean {
    let before = at - 1;
    while (this.#text[before] === " " || this.#text[before] === "\t") before--;
    return this.#text[before] === "\n";
  }

  /** The blanks that put a line's first character below this offset. */
  #indentOf(at: number): string {
    return this.#text.slice(this.#lineStart(at), at).replace(/[^\t]/g, " ");
  }
}

function indented(text: string, indent: string): string {
  return text.replaceAll("\n", `\n${indent}`);
}
