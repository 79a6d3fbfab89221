declare const redacted: unique symbol;

/** Only `secrets/` makes one, and everything that prints or writes asks for one. */
export type Redacted<T> = T & { readonly [redacted]: true };

/** A secret is replaced by this, its name and `]`. */
export const REDACTION_MARK = "[redacted:";

/** Finds every mark in a text. */
export const REDACTION_MARKS = /\[redacted:[\w.-]+\]/g;

/** What a `redact` pattern leaves. It names no variable, so two of them may stand for different values. */
export const NAMELESS_REDACTION = `${REDACTION_MARK}pattern]`;
