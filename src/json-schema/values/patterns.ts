import fc from "fast-check";
import { escapePlaceholders } from "../../base/json/placeholders.ts";

const known = new Map<string, fc.Arbitrary<string> | undefined>();
const SAMPLES = 24;

/** Texts that are likely to match a pattern. Undefined where none can be made. */
export function textsMatching(pattern: string): fc.Arbitrary<string> | undefined {
  if (!known.has(pattern)) known.set(pattern, arbitraryFor(pattern)?.map(escapePlaceholders));
  return known.get(pattern);
}

function arbitraryFor(pattern: string): fc.Arbitrary<string> | undefined {
  // fast-check takes no assertions. Without them it makes too much, and the pattern itself sorts that out.
  const plain = pattern.replace(/^\(\?[ims]+\)|\(\?<?[=!](?:[^()\\]|\\.|\([^()]*\))*\)|(\\[^bB])|\\[bB]/g, "$1");
  for (const flags of ["u", ""]) {
    try {
      return fc.stringMatching(new RegExp(plain, flags));
    } catch {}
  }
  return undefined;
}

/** The same few texts in every run, the most readable first. */
export function samplesMatching(pattern: string): string[] {
  const arbitrary = textsMatching(pattern);
  const texts = arbitrary ? fc.sample(arbitrary, { seed: 1, numRuns: SAMPLES }) : [];
  const cost = (text: string): number => (text.length || SAMPLES) + 4 * text.replace(/\w/g, "").length;
  return [...new Set(texts)].filter((text) => !/\p{Cs}/u.test(text)).sort((a, b) => cost(a) - cost(b));
}
