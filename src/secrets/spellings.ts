const SHORTEST_FRAGMENT = 8;

type Spelling = [text: string, suffix: string];

/**
 * The usual ways in which a secret comes back from a server. Each has a suffix for the secret's name, so that a stored
 * answer never agrees with one that encodes it otherwise. Any other escaping is found by decoding the text.
 */
export function spellingsOf(secret: string): Spelling[] {
  const lines = secret.split(/\r?\n/).filter((line) => line.length >= 2 * SHORTEST_FRAGMENT);
  const parts: Spelling[] = [[secret, ""], [secret.trim(), ".trimmed"], ...numbered(".line", lines)];
  const distinct = parts.filter(([text], at) => at === 0 || text !== secret);
  return [
    ...distinct.flatMap(([text, part]): Spelling[] => [
      [text, part],
      ...numbered(`${part}.url`, urlSpellings(text)),
      ...numbered(`${part}.base64`, base64Spellings(text)),
    ]),
    [secret.replaceAll("'", "'\\''"), ".shell"],
  ];
}

function numbered(suffix: string, texts: string[]): Spelling[] {
  return texts.map((text, at) => [text, at === 0 ? suffix : `${suffix}-${at + 1}`]);
}

function urlSpellings(text: string): string[] {
  const wellFormed = Buffer.from(text).toString();
  const component = encodeURIComponent(wellFormed);
  const strict = component.replace(/[!'()*]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
  const form = new URLSearchParams({ v: wellFormed }).toString().slice(2);
  const encoded = [
    component,
    strict,
    strict.replaceAll("%20", "+"),
    strict.replaceAll("%2F", "/"),
    form,
    encodeURI(wellFormed),
  ];
  return [...encoded, ...encoded.map((spelling) => spelling.replace(/%[0-9A-F]{2}/g, (code) => code.toLowerCase()))];
}

/** Inside a longer text, a secret encodes in one of three ways, by its offset. */
function base64Spellings(text: string): string[] {
  const bytes = Buffer.from(text);
  const whole = bytes.toString("base64");
  const inner = [0, 1, 2].map((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString("base64");
    return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
  });
  const standard = [whole, whole.replace(/=+$/, ""), ...inner].filter(
    (spelling) => spelling.length >= SHORTEST_FRAGMENT,
  );
  return [...standard, ...standard.map((spelling) => spelling.replaceAll("+", "-").replaceAll("/", "_"))];
}
