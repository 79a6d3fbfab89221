import stringWidth from "string-width";

// Measuring by grapheme is slow, and nearly all text is ASCII with a few symbols of our own.
const NARROW = /^[ -~✓✗≠∅…→←·─]*$/;

export function widthOf(text: string): number {
  return NARROW.test(text) ? text.length : stringWidth(text);
}

/** Breaks between words. A word that is too long stays whole, so that a path or link can be copied. */
export function wrapWords(text: string, width: number): string[] {
  return fill(text.split(/(?<= )(?! )/), width);
}

/** Breaks wherever it must, but after punctuation where it can, and never inside a character. */
export function wrapHard(text: string, width: number): string[] {
  if (widthOf(text) <= width) return [text];
  const split = (piece: string, at: RegExp): string[] => (widthOf(piece.trimEnd()) > width ? piece.split(at) : [piece]);
  const pieces = text
    .split(/(?<=\S +)(?! )|(?=@)/)
    .flatMap((piece) => split(piece, /(?<=[-_/.])/))
    .flatMap((piece) => split(piece, /(?![\p{M}\u200d])(?<!\u200d)/u));
  return fill(pieces, width);
}

function fill(pieces: string[], width: number): string[] {
  const lines: string[] = [];
  let line = "";
  let used = 0;
  for (const piece of pieces) {
    if (line.trim() && used + widthOf(piece.trimEnd()) > width) {
      lines.push(line.trimEnd());
      [line, used] = ["", 0];
    }
    line += piece;
    used += widthOf(piece);
  }
  return [...lines, line.trimEnd()];
}
