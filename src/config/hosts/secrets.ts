import { escapePlaceholders, expandText, placeholderNames } from "../../base/json/placeholders.ts";
import { mapStrings } from "../../base/json/value.ts";
import { escapePattern } from "../../base/text/pattern.ts";
import type { Implementation } from "../../model/implementation.ts";
import { isCredentialName, SecretFinder } from "../../secrets/secrets.ts";

export interface Separated {
  /** With `${env.NAME}` in each secret's place. */
  column: Implementation;
  /** The secrets by that name. */
  values: Map<string, string>;
}

const PLACEHOLDER = /\$\$\{|\$\{[^{}]*\}/;
const PATH = /^(?:\.{0,2}[/\\]|[a-z]:[/\\])/i;
// A long run of letters with digits among them, or a UUID.
const KEY_LIKE = /(?=[a-z]{0,14}\d[a-z]{0,14}\d)[a-z\d]{16}|[a-f\d]{8}-[a-f\d]{4}-/i;
const PLAIN_VALUE = /^(?:.{0,7}|production|development|localhost|[\d.:]+|https?:\/\/[\w.:-]+(?:\/[a-z]*\d?)*)$/s;
/** Its place tells a URL's password, however short or ordinary it is. */
const URL_PASSWORD = /(?<=:\/\/[^/:@\s]{0,256}:)[^/\s]+(?=@)/;
const SHORTEST_SECRET = 4;

/**
 * Takes the secrets out of a server. Given `siblings`, the servers of its host file, any variable that is not plainly
 * harmless counts as one, since that file can give it back.
 */
export function separateSecrets(server: Implementation, siblings?: Implementation[]): Separated {
  const values = new Map<string, string>();
  const own = (label: string): string => `${server.id}_${label}`.toUpperCase().replace(/\W+|^(?=\d)/g, "_");
  const placeholderFor = (wanted: string, value: string): string => {
    let name = [...values].find(([, known]) => known === value)?.[0] ?? wanted;
    for (let count = 2; (values.get(name) ?? value) !== value; count++) name = `${wanted}_${count}`;
    values.set(name, value);
    return `\${env.${name}}`;
  };
  const whole: Record<string, string> = {};
  for (const [name, value] of Object.entries(server.env)) {
    if (placeholderNames(value).length > 0 || /^(?:true|false|[01]?)$/i.test(value)) continue;
    const isContested = siblings?.some(({ env }) => (env[name] ?? value) !== value) || !/^[a-z_]\w*$/i.test(name);
    const isCredential = isCredentialName(name);
    if (isCredential || (siblings && !PLAIN_VALUE.test(value) && !PATH.test(value))) {
      whole[name] = placeholderFor(
        isCredential && !isContested ? name : own(name),
        expandText(value, () => ""),
      );
    }
  }
  const rest = { ...server, env: { ...server.env, ...whole } };
  const labels = new Map([...values, ...secretsIn(rest)].map(([label, value]) => [escapePlaceholders(value), label]));
  const secrets = [...labels.keys()].filter(({ length }) => length >= SHORTEST_SECRET);
  const longestFirst = secrets.sort((a, b) => b.length - a.length).map(escapePattern);
  const pattern = new RegExp([...longestFirst, PLACEHOLDER.source].join("|"), "g");
  const takenOut = (found: string, label: string | undefined): string =>
    label === undefined
      ? found
      : placeholderFor(
          own(label),
          expandText(found, () => ""),
        );
  const withoutSecrets = (text: string): string => {
    const [password = ""] = URL_PASSWORD.exec(text) ?? [];
    const isWord = /^(?:[a-z]+|[^$]{1,3})$/.test(password);
    // In postgres://postgres:postgres@host, the word is a password only once.
    const safe = text.replace(pattern, (found) =>
      isWord && found === password ? found : takenOut(found, labels.get(found)),
    );
    return isWord
      ? safe.replace(URL_PASSWORD, () => takenOut(password, labels.get(password) ?? "url-credential"))
      : safe;
  };
  return { column: withTexts(rest, withoutSecrets), values };
}

/** Puts back those secrets whose variables are not set. */
export function restoreSecrets(column: Implementation, values: Map<string, string>): Implementation {
  const restore = (found: string): string => {
    const [, name = ""] = /^\$\{env\.(.*)\}$/.exec(found) ?? [];
    const value = process.env[name] ? undefined : values.get(name);
    return value === undefined ? found : escapePlaceholders(value);
  };
  return withTexts(column, (text) => text.replace(new RegExp(PLACEHOLDER, "g"), restore));
}

function withTexts(column: Implementation, change: (text: string) => string): Implementation {
  const { args, env, headers, url, oauth } = column;
  const texts = { args, env, headers, ...(url !== undefined && { url }), ...(oauth && { oauth: { ...oauth } }) };
  const changed = mapStrings(texts, change);
  return { ...column, ...(changed as Partial<Implementation>) };
}

function secretsIn(server: Implementation): [label: string, value: string][] {
  const texts = [...server.args, ...Object.values(server.env), ...Object.values(server.headers), server.url ?? ""];
  // What a variable gives is already out of the file, so it only divides the text around it.
  const variables = placeholderNames([...texts, server.oauth?.clientSecret ?? ""]).map((name) => [
    name.replace(/^env\./, ""),
    "\0",
  ]);
  const finder = new SecretFinder(Object.fromEntries(variables));
  finder.implementation({ ...server, inheritEnv: false, build: undefined });
  const keyLike = texts
    .filter((text) => !PATH.test(text))
    .flatMap((text) => text.split(PLACEHOLDER).flatMap((part) => part.match(/[\w.+-]{20,}={0,2}/g) ?? []))
    .filter((word) => KEY_LIKE.test(word));
  const named = finder.secrets.flatMap(({ name, value }) =>
    value.split(/\0|\$\{(?:sandbox|port)\}/).map((part): [string, string] => [name, part.trim()]),
  );
  return [...keyLike.map((value): [string, string] => ["secret", value]), ...named].filter(
    ([, value]) => !/^(?:bearer|basic|token)$/i.test(value),
  );
}
