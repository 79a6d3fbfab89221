// Text is cut only here: redaction looks for the rest of a secret on either side of this mark.
export const ELLIPSIS = "…";

/** Keeps the start of a text, without splitting a surrogate pair. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return detach(text.slice(0, isLowSurrogate(text, length) ? length - 1 : length)) + ELLIPSIS;
}

/** Keeps the end of a text, without splitting a surrogate pair. */
export function clipStart(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = text.length - length;
  return ELLIPSIS + detach(text.slice(isLowSurrogate(text, start) ? start + 1 : start));
}

function isLowSurrogate(text: string, at: number): boolean {
  return (text.charCodeAt(at) & 0xfc00) === 0xdc00;
}

// A slice keeps the whole of its source alive; a clone does not.
function detach(slice: string): string {
  return structuredClone(slice);
}
