const SHORTEST_FRAGMENT = 8;

/** The ways in which a secret comes back from a server. */
export function spellingsOf(secret: string): string[] {
  const wholes = [
    secret,
    secret.trim(),
    ...secret.split(/\r?\n/).filter((line) => line.length >= 2 * SHORTEST_FRAGMENT),
  ];
  const spellings = wholes.flatMap((text) => [
    text,
    ...jsonSpellings(text),
    ...urlSpellings(text),
    ...base64Spellings(text),
  ]);
  // JSON held in text is escaped twice, and a shell line quotes in its own way.
  spellings.push(...jsonSpellings(secret).map(jsonEscape), secret.replaceAll("'", "'\\''"));
  return [...new Set(spellings)].filter((spelling) => spelling !== "");
}

function jsonEscape(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

function jsonSpellings(text: string): string[] {
  const plain = jsonEscape(text);
  const escapeAll = (characters: RegExp): string =>
    plain.replace(characters, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
  // Python escapes what is not ASCII, Go what is markup, PHP the slash.
  return [plain, escapeAll(/[^ -~]/g), escapeAll(/[<>&]/g), plain.replaceAll("/", "\\/")];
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
