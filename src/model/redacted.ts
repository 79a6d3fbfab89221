declare const redacted: unique symbol;

/** Only `secrets/` makes one, and everything that prints or writes asks for one. */
export type Redacted<T> = T & { readonly [redacted]: true };

/** A secret is replaced by this, its name and `]`. */
export const REDACTION_MARK = "[redacted:";

/** Finds every mark in a text. */
export const REDACTION_MARKS = /\[redacted:[\w.-]+\]/g;

/** What a `redact` pattern leaves. */
export const NAMELESS_REDACTION = `${REDACTION_MARK}pattern]`;

/** The name of a secret that nobody named. One that cannot be guessed has its fingerprint after a hyphen. */
export const FOUND = "found";

/** Finds the marks of such secrets. */
export const FOUND_MARKS = /\[redacted:found(?:-[\da-f]{12})?(?:\.\w+)?\]/g;

/** Finds the marks that may stand for different values, however alike they are. */
export const DOUBTFUL_MARKS = /\[redacted:(?:pattern|found(?:\.\w+)?)\]/g;

export function holdsDoubtfulMark(text: string): boolean {
  return text.includes(REDACTION_MARK) && text.search(DOUBTFUL_MARKS) !== -1;
}
