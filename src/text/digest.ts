import { createHash } from "node:crypto";

/** The first 128 bits of SHA-256, in hex. Text must be well-formed, as JSON text is. */
export function digestOf(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 32);
}
