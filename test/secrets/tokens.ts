import { createHash } from "node:crypto";

/** Made-up letters and digits. Tokens are put together at run time, so that no scanner takes them for real. */
export function random(seed, length = 32) {
  const blocks = [0, 1, 2].map((at) => createHash("sha512").update(`${seed}${at}`).digest("base64"));
  return blocks.join("").replace(/\W/g, "").slice(0, length);
}

export const base64 = (text) => Buffer.from(text).toString("base64");

export const github = (seed) => ["ghp", random(seed, 36)].join("_");
export const anthropic = (seed) => ["sk", "ant", "api03", random(seed, 40)].join("-");

export function jwt(seed) {
  const parts = [{ alg: "HS256" }, { sub: seed }].map((part) =>
    Buffer.from(JSON.stringify(part)).toString("base64url"),
  );
  return [...parts, random(seed, 43)].join(".");
}
