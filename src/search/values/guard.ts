import { SANDBOX } from "../../base/json/placeholders.ts";
import { isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { childShape, type Form, pointsOutside, type Shape } from "../../json-schema/read/form.ts";
import { isConfined, staysInside } from "../../json-schema/values/places.ts";
import { mayTakeSql, reachesOutside } from "../sql/text.ts";

/** A root, a home, a drive, a file's URL, or a variable that may stand for one of those. */
const STARTS_OUTSIDE = /^([/\\~]|[a-z]:[/\\]|file:|[a-z][\w+.-]*:\/\/\/|\$\{env\.|\$+\{?(HOME|\w+\}?[/\\])|%\w{3,}%)/i;
/** Where a server may split a text into several paths: lists, options, braces, quotes. */
const BETWEEN_PATHS = /[\s\0,;|="'`@]+|(?<!\$)\{|(?<!\$\{[^{}]*)\}/;
/** Within a longer text, these are operators, comments and escapes. */
const NO_PATH = /^(\\.*|[/~]+|\/[/*]+)$/s;
const SYSTEM_FOLDER =
  /^\/+(\.|(app|bin|boot|data|dev|etc|home|lib\w*|media|mnt|opt|private|proc|root|run|sbin|srv|sys|tmp|usr|var|work\w*|[A-Z]\w*)(\/|$))/;
const FORMATS_WITH_SLASHES = ["json-pointer", "regex", "byte", "base64"];

/**
 * Whether no text in a call's arguments, be it a value or a key, leads out of the sandbox or the working folder when it
 * is read as a path. It guesses nothing from names. Give captures their values first; `${sandbox}` stays as it is.
 *
 * With `shapes`, a text may begin with a slash where a schema declares it a JSON pointer, a pattern or one of a list.
 * `trusted` are texts that the user wrote in hints.
 */
export function staysInSandbox(value: Json, shapes: readonly Shape[] = [], trusted?: ReadonlySet<string>): boolean {
  const forms = shapes.flatMap((shape) => shape.forms);
  if (typeof value === "string") return !leadsOut(value) || isDeclared(value, forms) || Boolean(trusted?.has(value));
  const staysAt = (type: Form["type"], key: string | number, item: Json): boolean =>
    staysInSandbox(
      item,
      childShapes(
        forms.filter((form) => form.type === type),
        key,
      ),
      trusted,
    );
  if (Array.isArray(value)) return value.every((item, at) => staysAt("array", at, item));
  if (!isObject(value)) return true;
  return Object.entries(value).every(([key, item]) => staysInSandbox(key, [], trusted) && staysAt("object", key, item));
}

function leadsOut(text: string): boolean {
  const decoded = text.replace(/%(2e|2f|5c|7e)/gi, (code) => decodeURIComponent(code)).normalize("NFKC");
  return [...new Set([text, decoded])].some((reading) => {
    const parts = reading.split(BETWEEN_PATHS).filter((part) => !NO_PATH.test(part));
    return [reading.trim(), ...new Set(parts)].some(isWayOut);
  });
}

function isWayOut(text: string): boolean {
  const path = text.replace(/^file:\/\/(?=\$\{sandbox\})/, "");
  if (!path.startsWith(SANDBOX)) return STARTS_OUTSIDE.test(path) || !staysInside(path);
  const rest = path.slice(SANDBOX.length);
  return /^[^/]/.test(rest) || !staysInside(rest);
}

function isDeclared(text: string, forms: Form[]): boolean {
  const texts = forms.filter(({ type }) => type === "string");
  const declares = ({ members, format = "" }: Form): boolean =>
    text === "/"
      ? Boolean(members?.includes("/") && members.includes("*"))
      : (members?.includes(text) ?? FORMATS_WITH_SLASHES.includes(format));
  const isPlain = /^[/\\]/.test(text) && !SYSTEM_FOLDER.test(text) && staysInside(text);
  return isPlain && texts.length > 0 && texts.every(declares);
}

/** Whether no argument that seems a path or SQL leads outside, and each that seems an address names no real host. */
export function isSafe(value: Json, shapes: readonly Shape[], trusted: ReadonlySet<string>): boolean {
  const forms = shapes.flatMap((shape) => shape.forms);
  if (Array.isArray(value)) {
    const lists = forms.filter(({ type }) => type === "array");
    if (lists.length === 0 && shapes.some(pointsOutside)) return false;
    return value.every((item, at) => isSafe(item, childShapes(lists, at), trusted));
  }
  if (isObject(value)) return isSafeObject(value, forms, shapes, trusted);
  const roles = forms.flatMap(({ role }) => role ?? []);
  if (typeof value !== "string") return !shapes.some(pointsOutside);
  if (forms.some(mayTakeSql) && reachesOutside(value) && !trusted.has(value)) return false;
  // A guess at a path may be wrong, so it takes any text that stays inside.
  return roles.every((role) => (role === "path" ? !leadsOut(value) : isConfined(role, value) || trusted.has(value)));
}

function isSafeObject(
  value: JsonObject,
  forms: Form[],
  shapes: readonly Shape[],
  trusted: ReadonlySet<string>,
): boolean {
  const objects = forms.filter(({ type }) => type === "object");
  if (objects.length === 0 && shapes.some(pointsOutside)) return false;
  return Object.entries(value).every(([name, item]) => isSafe(item, childShapes(objects, name), trusted));
}

function childShapes(forms: Form[], key: string | number): Shape[] {
  return [...new Set(forms.map((form) => childShape(form, key)))];
}
