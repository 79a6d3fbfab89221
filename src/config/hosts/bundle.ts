// The `manifest.json` of an MCP bundle. From MANIFEST.md and `config.ts` in anthropics/mcpb.

import { join, sep } from "node:path";
import { escapePlaceholders, SANDBOX } from "../../base/json/placeholders.ts";
import { isObject, type Json, type JsonObject, member } from "../../base/json/value.ts";
import { homeFolder } from "../../process/environment.ts";
import type { ImplementationInput } from "../input.ts";
import type { HostValues } from "./values.ts";
import { inputVariable, placeholderOf } from "./variables.ts";

const VARIABLE = /\$\{([^{}]*)\}/g;
const USER_FOLDERS = new Map([
  ["HOME", ""],
  ["DESKTOP", "Desktop"],
  ["DOCUMENTS", "Documents"],
  ["DOWNLOADS", "Downloads"],
]);

export function isBundle({ server, manifest_version, dxt_version }: JsonObject): boolean {
  return isObject(server) && (manifest_version ?? dxt_version ?? server.mcp_config) !== undefined;
}

export function entryOfBundle(server: JsonObject, values: HostValues): Partial<ImplementationInput> {
  const { folder, content } = values.file;
  const usual = isObject(server.mcp_config) ? server.mcp_config : uvCommand(server);
  const own = member(usual.platform_overrides, process.platform);
  const holderOf = (key: string): JsonObject => (isObject(own) && own[key] !== undefined ? own : usual);

  /** What a variable stands for: several words where a setting has several values, and none where it is not set. */
  const wordsOf = (name: string, place: JsonObject): string[] => {
    const userFolder = USER_FOLDERS.get(name);
    if (userFolder !== undefined) return [escapePlaceholders(join(homeFolder(), userFolder))];
    if (name === "__dirname") return [escapePlaceholders(folder)];
    if (name === "pathSeparator" || name === "/") return [sep];
    const key = /^user_config\.(.+)$/.exec(name)?.[1] ?? "";
    const setting = member(member(content, "user_config"), key);
    if (isObject(setting)) return settingWords(key, setting).map((word) => expand(word, setting));
    values.document.report(place, undefined, `The manifest does not define \${${name}}.`, 'Add it to "user_config".');
    return [];
  };
  const expand = (text: string, place: JsonObject): string =>
    text.replace(VARIABLE, (written, name: string) => {
      const isOurs = place !== usual && (written === SANDBOX || name.startsWith("env."));
      const isCircle = place !== usual && name.startsWith("user_config.");
      return isOurs ? written : isCircle ? escapePlaceholders(written) : wordsOf(name, place).join(",");
    });
  const words = (escaped: string): string[] => {
    const text = escaped.replaceAll("$${", "${");
    const only = /^\$\{([^{}]*)\}$/.exec(text)?.[1];
    return only === undefined ? [expand(text, usual)] : wordsOf(only, usual);
  };

  const env = Object.entries(values.map(holderOf("env"), "env")).map(([name, text]) => [name, words(text)] as const);
  return {
    cwd: escapePlaceholders(folder),
    command: words(values.text(holderOf("command"), "command") ?? "").join("") || undefined,
    args: values.texts(holderOf("args"), "args").flatMap(words),
    env: Object.fromEntries(env.flatMap(([name, parts]) => (parts.length > 0 ? [[name, parts.join(",")]] : []))),
  };
}

/** A bundle that uv runs may leave the command to its host. */
function uvCommand({ type, entry_point = null }: JsonObject): JsonObject {
  return type === "uv" ? { command: "uv", args: ["run", entry_point] } : {};
}

/** A default in the user's own folders becomes the sandbox, since a test may write there. */
function settingWords(key: string, setting: JsonObject): string[] {
  const variable = inputVariable(key);
  if (process.env[variable]) return [placeholderOf(variable)];
  const isFolder = setting.type === "directory";
  const inSandbox = (value: Json): string => {
    const [, name = "", rest = ""] = /^\$\{(\w+)\}(.*)$/s.exec(String(value)) ?? [];
    return USER_FOLDERS.has(name) ? SANDBOX + (isFolder ? "" : rest) : String(value);
  };
  const defaults = [setting.default ?? []].flat().filter((value) => value !== "");
  if (defaults.length > 0 || setting.required !== true) return [...new Set(defaults.map(inSandbox))];
  return [isFolder ? SANDBOX : placeholderOf(variable)];
}
