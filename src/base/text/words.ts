import { distance } from "fastest-levenshtein";

export function plural(count: number, noun: string, many = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : many}`;
}

/** "a, b, c and 4 more". */
export function some(items: readonly string[], most: number): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** The candidate that `word` is probably a misspelling of. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const simple = (text: string): string => text.toLowerCase().replace(/[-_]/g, "");
  let best: string | undefined;
  let least = Math.max(2, Math.floor(word.length / 3)) + 1;
  for (const candidate of candidates) {
    const edits = distance(simple(word), simple(candidate));
    if (edits < least) [best, least] = [candidate, edits];
  }
  return best;
}

/** A fix for an unknown name: the likely one, else the ones there are. */
export function suggest(word: string, candidates: Iterable<string>): string {
  const all = [...new Set(candidates)];
  const likely = closest(word, all);
  if (likely !== undefined) return `Did you mean "${likely}"?`;
  if (all.length === 0) return "There are none to choose from.";
  return `Choose from: ${some(all, 20)}.`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A command as a POSIX shell would need it typed. */
export function shellLine(words: readonly string[]): string {
  return words.map(shellWord).join(" ");
}

function shellWord(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  if (!/\p{Cc}/u.test(word)) return `'${word.replaceAll("'", "'\\''")}'`;
  return `$'${word.replace(/['\\]/g, "\\$&").replace(/\p{Cc}/gu, escapeCharacter)}'`;
}

/** One UTF-16 unit as JSON would escape it. */
export function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** The words of a name in any case style, in lower case: `noteId` and `NOTE_ID` both give `note` and `id`. */
export function wordsOfName(name: string): string[] {
  return name.split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u).flatMap((word) => word.toLowerCase() || []);
}
