const SHORTEST_FRAGMENT = 8;

type Spelling = [text: string, suffix: string];

/**
 * The ways in which a secret comes back from a server. Each has a suffix for the secret's name, so that a stored answer
 * that encodes it never agrees with one that does not. JSON's escapes have none, since they read as the same text.
 */
export function spellingsOf(secret: string): Spelling[] {
  const lines = secret.split(/\r?\n/).filter((line) => line.length >= 2 * SHORTEST_FRAGMENT);
  const parts: Spelling[] = [[secret, ""], [secret.trim(), ".trimmed"], ...numbered(".line", lines)];
  const distinct = parts.filter(([text], at) => at === 0 || text !== secret);
  return [
    ...distinct.flatMap(([text, part]): Spelling[] => [
      ...[text, ...jsonSpellings(text)].map((same): Spelling => [same, part]),
      ...numbered(`${part}.url`, urlSpellings(text)),
      ...numbered(`${part}.base64`, base64Spellings(text)),
    ]),
    // JSON held in text is escaped twice, and a shell line quotes in its own way.
    ...jsonSpellings(secret).map((text): Spelling => [jsonEscape(text), ".json"]),
    [secret.replaceAll("'", "'\\''"), ".shell"],
  ];
}

function numbered(suffix: string, texts: string[]): Spelling[] {
  return texts.map((text, at) => [text, at === 0 ? suffix : `${suffix}-${at + 1}`]);
}

function jsonEscape(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

function jsonSpellings(text: string): string[] {
  const plain = jsonEscape(text);
  const escapeAll = (characters: RegExp): string =>
    plain.replace(characters, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const dotNet = escapeAll(/[^ -~]|[<>&'+`]/g)
    .replaceAll('\\"', "\\u0022")
    .replace(/(?<=\\u)[\da-f]{4}/g, (code) => code.toUpperCase());
  // Python escapes what is not ASCII, Go what is markup, PHP the slash, and .NET nearly all of these, in capitals.
  return [plain, escapeAll(/[^ -~]/g), escapeAll(/[<>&]/g), plain.replaceAll("/", "\\/"), dotNet];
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
