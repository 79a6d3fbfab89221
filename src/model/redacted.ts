declare const redacted: unique symbol;

/** Only `redact/` makes one, and everything that prints or writes asks for one. */
export type Redacted<T> = T & { readonly [redacted]: true };
