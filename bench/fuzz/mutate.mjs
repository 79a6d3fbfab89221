const ODD = ["\0", "\r", "\n", "\t", " ", "\\", '"', "'", "\u2028", "\uFEFF", "\u00A0", "😀", "é", "__proto__"];
const LONGEST_INPUT = 100_000;

/** Gives whole numbers below a bound, the same for the same seed. */
export function randomFrom(seed) {
  let state = seed >>> 0;
  return (bound) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** One of a parser's samples, as bytes, after a few edits. */
export function mutant({ samples, words }, random) {
  const pick = (list) => list[random(list.length)];
  const pieceOf = (bytes) => {
    const start = random(bytes.length);
    return bytes.subarray(start, start + 1 + random(40));
  };
  let input = Buffer.from(pick(samples));
  const insertions = [
    () => "",
    () => pick(words),
    () => pick(words),
    () => pick(words),
    () => pick(ODD),
    () => [random(256)],
    () => pieceOf(input),
    () => pieceOf(Buffer.from(pick(samples))),
    () => pick(words).repeat(random(50) === 0 ? random(5000) : 2),
  ];
  for (let edits = 1 + random(4); edits > 0; edits--) {
    const at = random(input.length + 1);
    // Replacing a whole word keeps more inputs well-formed than cutting anywhere does.
    const word = /^[\w.$-]*/.exec(input.toString("latin1", at, at + 40))[0];
    const removed = pick([0, 0, 1, word.length, word.length, random(12)]);
    input = Buffer.concat([input.subarray(0, at), Buffer.from(pick(insertions)()), input.subarray(at + removed)]);
  }
  return input.subarray(0, LONGEST_INPUT);
}

/** Takes out ever smaller runs of bytes, for as long as the input still fails. */
export async function shrink(input, fails) {
  let rest = input;
  let tries = 2000;
  for (let size = rest.length >> 1; size > 0; size >>= 1) {
    for (let at = 0; at < rest.length && tries-- > 0; ) {
      const smaller = Buffer.concat([rest.subarray(0, at), rest.subarray(at + size)]);
      if (await fails(smaller)) rest = smaller;
      else at += size;
    }
  }
  return rest;
}
