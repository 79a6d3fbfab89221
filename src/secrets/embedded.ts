import { spelling } from "../base/json/number.ts";
import { embeddedJson } from "../base/json/parse.ts";
import { entriesOf, isNumber, isObject, type Json } from "../base/json/value.ts";

export type NamedSetting = [name: string, value: string];

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\{(?:[^}]|\}\})*\}`;
const NAME = String.raw`(?<![\w.-])([\w.-]+)["']?`;
/** As in `Server=h;Password=two words;`. */
const UP_TO_A_SEMICOLON = new RegExp(`${NAME} *= *(${QUOTED}|[^;]+)`, "g");
/** As in `host=h password=x`, `a=1,key=x`, `Authorization: Bearer x` and `--token x`. */
const UP_TO_A_SPACE = new RegExp(
  String.raw`${NAME}(?: *[=:] *|(?<=(?:^|\s)--[\w-]+) +)(?=(${QUOTED}|(?:(?:bearer|basic|token) +)?[^\s,&;"']+))`,
  "gi",
);
/** With or without a scheme, as in `user:password@tcp(host)/db`. */
const USER_AND_PASSWORD = /(?:^|:\/\/|[\s"'=,])[\w.%+-]*:(?!\/\/)([^\s"']+?)@(?=[\w[(/][^@\s,"]*(?:$|[\s,"]))/g;
/** As in Oracle's `user/password@host:1521/service`. */
const USER_SLASH_PASSWORD = /(?:^|[\s"'=:])\w+\/([^\s/@"']+)@(?:\/\/)?[\w.-]+:\d+[/:]/g;

/** The settings that one value holds, where it is JSON, a connection string or a list of options. */
export function settingsIn(text: string): NamedSetting[] {
  const json = embeddedJson(text);
  if (json !== undefined) return membersOf(json, "");
  const pairs = [...(text.includes(";") ? text.matchAll(UP_TO_A_SEMICOLON) : []), ...text.matchAll(UP_TO_A_SPACE)];
  const settings = pairs.map(([, name = "", value = ""]): NamedSetting => [name.replace(/^-+/, ""), unquoted(value)]);
  // In a connection string, a value runs on past its first space.
  const whole = settings.filter(([name, value], at) =>
    settings.slice(0, at).every(([other, longer]) => other !== name || !longer.startsWith(value)),
  );
  const passwords = [USER_AND_PASSWORD, USER_SLASH_PASSWORD].flatMap((form) => [...text.matchAll(form)]);
  return [...whole, ...passwords.map(([, value = ""]): NamedSetting => ["password", value])];
}

function membersOf(value: Json, name: string): NamedSetting[] {
  if (typeof value === "string") return [[name, value], ...settingsIn(value)];
  if (isNumber(value)) return [[name, spelling(value)]];
  if (Array.isArray(value)) return value.flatMap((item) => membersOf(item, name));
  return isObject(value) ? entriesOf(value).flatMap(([key, item]) => membersOf(item, key)) : [];
}

function unquoted(value: string): string {
  if (/^\{.*\}$/s.test(value)) return value.slice(1, -1).replaceAll("}}", "}");
  return /^(["']).*\1$/s.test(value) ? value.slice(1, -1).replace(/\\(["'\\])/g, "$1") : value.trim();
}
