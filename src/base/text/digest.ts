import crypto from "node:crypto";

// Hashing in one call takes a third of the time, but came only with Node 20.12.
const sha256 = (content: string | Uint8Array): string =>
  crypto.hash ? crypto.hash("sha256", content) : crypto.createHash("sha256").update(content).digest("hex");

/** The first 128 bits of SHA-256, in hex. Text must be well-formed, as JSON text is. */
export function digestOf(content: string | Uint8Array): string {
  return sha256(content).slice(0, 32);
}
