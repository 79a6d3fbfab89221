import { interleave } from "../../base/iterate.ts";
import { escapePlaceholders } from "../../base/json/placeholders.ts";
import { digestOf } from "../../base/text/digest.ts";
import type { Form } from "../read/form.ts";

const WHITE_SPACE = [
  ..."\t\n\v\f\r \x1C\x1D\x1E\x1F\x85\xA0\u1680\u180E\u2000\u2003\u2007\u200A\u200B\u2028\u2029\u202F\u205F\u3000\uFEFF",
];
const SPECIAL_CASING = [..."ßİıſǅﬁΣς\u212A"];
const PUNCTUATION = [..."!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"];
const BEYOND_ASCII = ["é", "É", "e\u0301", "日", "😀", "𐐨", "\uFF5E", "\uFFFD", "٣", "👩‍👧", "🇩🇪"];

/** The pieces that random texts are made of. Each text draws on a few, so that its arguments have some in common. */
export const ALPHABETS: string[][] = [
  [..."abAB"],
  [..."abzZ019_-"],
  [" ", "\n", "\t", "\r\n", "  "],
  WHITE_SPACE,
  SPECIAL_CASING,
  BEYOND_ASCII,
  PUNCTUATION,
  ["\0", "\x1B", "\x7F", "$&", "$1", "$$", "\\1", "\\n", "%s", "%20", "{0}", "&amp;", ".*"],
];

/** What servers look for in a note or a title. Each stands twice, since a port may find only the first. */
export const MARKED_TEXT = "#a #B-c @d @e +f +g [[hh]] [[hh]] [[ ii ]] [[jj|k]] {{k}} {{l}} m:n o:p";

/** Each holds many hard characters at once, and the commonest twice, since a port may replace only the first. Shrinking finds the one that matters. */
export const DENSE_TEXTS = [
  "",
  " Hello,  wORLD, a-b--c_d__e\n\n\nit's 42's\n",
  `a${BEYOND_ASCII.join("")}`,
  `${SPECIAL_CASING.join("")} aΣ`,
  `\xA0\u3000a${WHITE_SPACE.join("a")}a\u2003\uFEFF`,
  `a${PUNCTUATION.join("").repeat(2)}$&$1\\1%s`,
  "\x85\x1Fa\0b\x1B\x7F\r\nc\r",
  "abc ".repeat(80),
  MARKED_TEXT,
  // Few characters in many bytes, for a limit that counts the one where it should count the other.
  "€".repeat(40),
  // Some SDKs decode a text that reads as JSON.
  '{"a":"[1]"}',
];

const TEXTS = [
  ...["a", " ", "aaa", "abab", "A", "a b", "a\n", "\n", "a\r\nb", "a\n\nb", ".", "0", "null", "a,b,,", "fooBarBAZ"],
  ...["-1", "007", "1.0", "1e3", "0x1F", "1_000", " 1 ", "NaN", "true", "[]", '{"a":1}', "__proto__", "constructor"],
  ...["a*", "[a]", "(", "\\", "$&", "%", "<a>&amp;", "'\"", "${a}", "\0"],
  ...[' ["a"] ', '"a"', JSON.stringify('{"a":1}'), JSON.stringify(JSON.stringify("[1]")), "{a}", "[1", "-a"],
  ...BEYOND_ASCII,
  ...SPECIAL_CASING,
  ...WHITE_SPACE.map((space) => `${space}a${space}b${space}`),
];

// Past what 16 bits count, a pipe's buffer, and the 100 KiB that many HTTP frameworks allow a body.
const HUGE = 110_000;
const LONG_TEXTS = ["a".repeat(HUGE), "é€😀".repeat(400), "€".repeat(HUGE / 4)];

/** Texts at the edges of what a form allows and of what languages agree on, the most telling first. */
export function edgeTexts({ min, max, name, description }: Form): string[] {
  const lengths = [min, max].filter((length) => length > 0 && length <= HUGE);
  const atBounds = lengths.flatMap((length) => ["a", "é", "😀"].map((character) => character.repeat(length)));
  const long = LONG_TEXTS.filter(({ length }) => length < max);
  // An argument seldom gets through the whole list. Each starts elsewhere, so that code they share meets all of it.
  const start = Number.parseInt(digestOf(name + description).slice(0, 6), 16) % TEXTS.length;
  const others = interleave([TEXTS, [...TEXTS.slice(start), ...TEXTS.slice(0, start)]]);
  return [...new Set([...DENSE_TEXTS, ...atBounds, ...long, ...others])].map((text) => sized(text, min, max));
}

/** Pads or cuts a text to its bounds, and makes it safe from expansion. An empty one is left to be refused. */
export function sized(text: string, min: number, max: number): string {
  if (text === "" || min > HUGE || (min === 0 && max >= text.length)) return escapePlaceholders(text);
  const characters = [...text].slice(0, max);
  return escapePlaceholders(characters.join("") + "a".repeat(Math.max(0, min - characters.length)));
}
