import { isObject, type JsonObject, keysOf, member } from "../base/json/value.ts";
import { groupBy } from "../base/lists.ts";
import { closest, wordsOfName } from "../base/text/words.ts";
import type { ImplementationResult, RunRecord } from "../model/result.ts";

interface Rename {
  /** The implementation whose entry needs it. */
  id: string;
  wanted: string;
  listed: string;
}

/** Suggests `toolNames` where one server lacks a tool, and has another that looks like it. */
export function renameNotes({ implementations, reference, selection }: RunRecord): string[] {
  const listing = implementations.filter(({ surface }) => surface);
  const original = listing.find(({ id }) => id === reference) ?? listing[0];
  if (!original) return [];
  const inSpecs = new Set(selection?.toolsInSpecs);
  const renames = listing.flatMap((other) => {
    const candidates = toolsOnlyIn(other, original);
    return toolsOnlyIn(original, other).flatMap((tool): Rename | [] => {
      const alike = candidates.filter((candidate) => looksRenamed(tool, candidate)).map(({ name }) => String(name));
      const name = String(tool.name);
      const otherName = alike.length === 1 ? alike[0] : closest(name, alike);
      if (otherName === undefined) return [];
      // The specs' name is the one to keep.
      const isTurned = inSpecs.has(otherName) && !inSpecs.has(name);
      return isTurned
        ? { id: original.id, wanted: otherName, listed: name }
        : { id: other.id, wanted: name, listed: otherName };
    });
  });
  return groupBy(renames, ({ id }) => id).map(noteOn);
}

/** One note for all the renames of one implementation, so that it can be copied as it is. */
function noteOn(renames: Rename[]): string {
  const { id, wanted, listed } = renames[0] as Rename;
  const spelled = (name: string): string => (/^[\w.-]+$/.test(name) ? name : JSON.stringify(name));
  const pairs = new Set(renames.map((rename) => `${spelled(rename.wanted)}: ${spelled(rename.listed)}`));
  const more = pairs.size > 1 ? `, and ${pairs.size - 1} more like it` : "";
  const key = `toolNames: { ${[...pairs].join(", ")} }`;
  return `${id} lacks the tool ${wanted}, but has ${listed}${more}. If they are the same, add \`${key}\` to its entry.`;
}

function toolsOnlyIn(one: ImplementationResult, other: ImplementationResult): JsonObject[] {
  const names = new Set(other.surface?.tools.map(({ name }) => name));
  return one.surface?.tools.filter(({ name }) => !names.has(name)) ?? [];
}

/** One name must have all the words of the other: `get_note` and `delete_note` are two tools, whatever they take. */
function looksRenamed(a: JsonObject, b: JsonObject): boolean {
  const [words, otherWords] = [stemsOf(a), stemsOf(b)];
  const hasItsWords =
    words.every((word) => otherWords.includes(word)) || otherWords.every((word) => words.includes(word));
  const saysTheSame = typeof a.description === "string" && a.description.length > 20 && a.description === b.description;
  const [own, others] = [argumentsOf(a), argumentsOf(b)];
  const takesTheSame = own.length + others.length === 0 || own.some((name) => others.includes(name));
  return saysTheSame || (hasItsWords && takesTheSame);
}

function stemsOf({ name }: JsonObject): string[] {
  return wordsOfName(String(name)).map((word) => word.replace(/s$/, ""));
}

function argumentsOf({ inputSchema }: JsonObject): string[] {
  const properties = member(inputSchema, "properties");
  return isObject(properties) ? keysOf(properties).map((name) => name.toLowerCase().replace(/[-_]/g, "")) : [];
}
