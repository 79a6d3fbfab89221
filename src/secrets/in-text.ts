// Finds credentials in any text: a log, a file, a command line, or JSON that may be cut or broken.

import {
  type Credential,
  type CredentialKind,
  credentialKindOf,
  credentialsUnder,
  isUnguessable,
} from "./credentials.ts";
import { namedCellsIn } from "./tables.ts";
import { knownTokensIn } from "./token-forms.ts";

/** Most texts have none of this, and are read no further. */
const NAME_HINT =
  /pass|pwd|secret|token|key|auth|cookie|credential|bearer|jwt|signature|otp|-u |--user |(?:pin|pat)\b|[?&](?:si[gd]|appid|sessionid)|@/i;
const FORM_HINT = /[g-z][a-z]{0,2}[_.-][\w.:/-]{16}|SG\.|A[KS]IA|AIza|eyJ|dapi|ya29|bot\d|PRIVATE KEY/;
/** As in `NAME=`, `"name": `, `**API key:** `, `name is `, `--name ` and `<name>`. */
const NAME = new RegExp(
  String.raw`(?<![\w.-])((?:(?:api|access|secret|private|page|next|max|unexpected) )?[\w.-]{3,80})(?![\w.-])` +
    String.raw`(?:["'\x60*\]]{0,3}([ \t]{0,40}(?::=|=>|[=:])(?:\*\*(?= ))?[ \t]{0,40})| is (?=\S{0,40}\d)| (?<=\s--[\w-]+ )|>(?<=<[\w.-]+>))`,
  "gi",
);
const QUOTED = /"((?:[^"\\\n]|\\.){0,4096})(?:"|(?<=…))|'([^'\n]{0,4096})'|`([^`\n]{0,4096})`/y;
const BARE = /(?:(?:bearer|basic|token|bot|apikey) +)?(?![[{(])[^\s"'`\\<>]{1,4096}/iy;
const REST_OF_LINE = /[^\r\n\\"']{1,4096}/y;
/** The next field of a query or a list, and the end of a sentence. */
const AFTER_A_VALUE = /[)\]}]*[&;,][\w.-]+[=:].*|[)\]}&;,.{[]{1,20}$/;
const CALL = /^(?:[=>:!]|[A-Za-z_$][\w$.]*[([{])/;
const IDENTIFIER = /^[A-Za-z_$][A-Za-z_$.?]*$/;
const USER_INFO = /:\/\/(?:[^\s/:@"'\\]{0,256}:([^\s/"'\\]{1,512})|([^\s/:@"'\\]{16,512}))@(?=[\w[$])/g;
/** As in `curl -u me:password` and Go's `me:password@tcp(host)`. */
const USER_AND_PASSWORD =
  /(?:\s(?:-u|--user) ["']?[\w.@-]{1,256}:([^\s"'\\]{1,512})|\w:([^\s:"'\\]{1,512})(?=@tcp\())/g;
const PASSPHRASE = /[a-z]+(?: [a-z]+){2,7}(?=$|[\r\n])/y;
const BEARER = /\bbearer +([\w.~+/-]{8,}=*)/gi;

export function mayHoldCredentials(text: string, byName: boolean): boolean {
  return (byName && NAME_HINT.test(text)) || (text.length >= 20 && FORM_HINT.test(text));
}

/** Without `byName`, only tokens of well-known forms. */
export function credentialsIn(text: string, byName: boolean): Credential[] {
  if (!mayHoldCredentials(text, byName)) return [];
  const found = knownTokensIn(text).map(
    ([start, end]): Credential => ({ start, end, value: text.slice(start, end), kind: "form" }),
  );
  if (!byName) return found;
  const add = (kind: CredentialKind, written: string, at: number): void => {
    for (const { start, end, value } of credentialsUnder(kind, written)) {
      found.push({ start: at + start, end: at + end, value: value.replace(/\\(["\\/])/g, "$1"), kind });
    }
  };
  let readUpTo = 0;
  for (const match of text.matchAll(NAME)) {
    const [whole, name = "", sign = ""] = match;
    const kind = match.index < readUpTo ? undefined : credentialKindOf(name);
    if (!kind || (kind === "key" && !/[?&]/.test(text[match.index - 1] ?? ""))) continue;
    const [value, at] = valueAfterName(text, match.index + whole.length, kind, sign) ?? ["", 0];
    const before = found.length;
    add(kind, value, at);
    if (found.length > before) readUpTo = at + value.length;
  }
  for (const [name, cell] of namedCellsIn(text)) {
    const kind = credentialKindOf(name);
    if (kind && kind !== "key") add(kind, cell.text, cell.start);
  }
  for (const match of text.matchAll(USER_INFO)) {
    const [whole, password, user = ""] = match;
    add(password ? "password" : "key", password ?? user, match.index + whole.lastIndexOf(password ?? user));
  }
  for (const match of text.matchAll(USER_AND_PASSWORD)) {
    const password = match[1] ?? match[2] ?? "";
    add("password", password, match.index + match[0].length - password.length);
  }
  for (const match of text.matchAll(BEARER)) {
    const [whole, token = ""] = match;
    if (/\d/.test(token)) add("token", token.replace(/\.$/, ""), match.index + whole.length - token.length);
  }
  return found;
}

/** `sign` is what joins the value to its name. */
function valueAfterName(
  text: string,
  at: number,
  kind: CredentialKind,
  sign: string,
): [value: string, start: number] | undefined {
  const read = (pattern: RegExp, from: number): RegExpExecArray | null => {
    pattern.lastIndex = from;
    return pattern.exec(text);
  };
  const quoted = read(QUOTED, at);
  // The quote may be the one that closes a string of JSON, as in `"Enter a password: ",`.
  if (quoted) return /^.\s*[,:}\]]/.test(quoted[0]) ? undefined : [quoted[1] ?? quoted[2] ?? quoted[3] ?? "", at + 1];
  const [phrase] = (kind === "cookie" ? read(REST_OF_LINE, at) : kind === "password" && read(PASSPHRASE, at)) || [];
  if (phrase) return [phrase, at];
  const [word] = read(BARE, at) ?? [];
  if (word === undefined) return undefined;
  const value = word.replace(AFTER_A_VALUE, "");
  const after = text.slice(at + value.length, at + value.length + 2);
  // Code assigns names and calls to a `password`, and a sentence goes on after its first word.
  const isCall = CALL.test(word) && (sign !== "=" || /^=|[(,)]$/.test(word));
  const isName =
    IDENTIFIER.test(value) &&
    (/^(?:[,)]|<[A-Z])/.test(after) || / [=:]/.test(sign) || /^(?:self|this|process|config)\./.test(value));
  const isSentence = /^[A-Za-z']+$/.test(value) && sign !== "=" && /^ [^\s(]/.test(after);
  return isCall || ((isName || isSentence) && !isUnguessable(value)) ? undefined : [value, at];
}
