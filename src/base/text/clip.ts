// Text is cut only here: redaction looks for the rest of a secret on either side of this mark.
export const ELLIPSIS = "…";

/** Finds the parts of a text that must be kept whole or dropped whole. */
export type Uncuttable = (text: string) => { start: number; end: number }[];

/** How far from a cut such a part is looked for. */
export const LONGEST_UNCUTTABLE = 8192;

// Excerpts are made in every layer, far from any redactor, so each run says here what it will have to recognize.
const uncuttables = new Set<Uncuttable>();

/** Holds until the function that it returns is called. */
export function keepUncut(find: Uncuttable): () => void {
  uncuttables.add(find);
  return () => uncuttables.delete(find);
}

/** Keeps the start of a text, without splitting a surrogate pair or a secret. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : startOf(text, wholeAround(text, length).start);
}

/** Like `clip`, for a redacted text that every run must cut at the same place. */
export function clipExactly(text: string, length: number): string {
  return text.length <= length ? text : startOf(text, length);
}

/** Keeps the end of a text, without splitting a surrogate pair or a secret. */
export function clipStart(text: string, length: number): string {
  if (text.length <= length) return text;
  const { end } = wholeAround(text, text.length - length);
  return ELLIPSIS + detach(text.slice(isLowSurrogate(text, end) ? end + 1 : end));
}

function startOf(text: string, length: number): string {
  return detach(text.slice(0, isLowSurrogate(text, length) ? length - 1 : length)) + ELLIPSIS;
}

/** The part that a cut at this offset would split. It is empty where there is none. */
function wholeAround(text: string, cut: number): { start: number; end: number } {
  const from = Math.max(0, cut - LONGEST_UNCUTTABLE);
  const whole = { start: cut, end: cut };
  for (const find of uncuttables) {
    for (const { start, end } of find(text.slice(from, cut + LONGEST_UNCUTTABLE))) {
      if (from + start >= cut || from + end <= cut) continue;
      whole.start = Math.min(whole.start, from + start);
      whole.end = Math.max(whole.end, from + end);
    }
  }
  return whole;
}

function isLowSurrogate(text: string, at: number): boolean {
  return (text.charCodeAt(at) & 0xfc00) === 0xdc00;
}

// A slice keeps the whole of its source alive; a clone does not.
function detach(slice: string): string {
  return structuredClone(slice);
}
