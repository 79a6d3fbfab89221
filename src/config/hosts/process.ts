import { delimiter, resolve } from "node:path";
import util from "node:util";
import { escapePlaceholders, expandText } from "../../base/json/placeholders.ts";
import { isObject, type JsonObject, member } from "../../base/json/value.ts";
import { messageOf } from "../../base/text/words.ts";
import { UsageError } from "../../model/diagnostic.ts";
import { homeFolder, lookupEnvironment } from "../../process/environment.ts";
import { COMMAND_LINE_FIX, isWholeCommandLine, splitCommandLine } from "../command-line.ts";
import type { TargetInput } from "../input.ts";
import { type LoadOptions, readTextFile } from "../read/text-file.ts";
import type { HostValues } from "./values.ts";
import { type HostFile, placeholderOf } from "./variables.ts";

/** How a host starts one of its servers. */
export async function processOf(entry: JsonObject, values: HostValues, options: LoadOptions): Promise<TargetInput> {
  // Zed's older files keep `path`, `args` and `env` under `command`.
  const [server, key] = isObject(entry.command) ? [entry.command, "path"] : [entry, "command"];
  const { file } = values;
  const cwd = folderOf(values.text(server, "cwd"), file);
  // opencode's command is a list of words.
  const isList = Array.isArray(server[key]);
  const line = isList ? undefined : values.text(server, key);
  let words = isList ? values.texts(server, key) : line === undefined ? [] : [withHome(line, file)];
  try {
    if (line && isWholeCommandLine(words[0] as string, resolve(options.cwd, cwd ?? ".")))
      words = splitCommandLine(line);
  } catch (error) {
    values.document.report(server, key, `The command cannot be run: ${messageOf(error)}.`, COMMAND_LINE_FIX);
  }
  const [command, ...args] = [...words, ...values.texts(server, "args")].map((word) => withHome(word, file));

  const env = {
    ...(await envFileOf(server, values, options)),
    ...values.map(server, "env"),
    ...values.map(server, "environment"),
  };
  const removed = file.host.mergesEnv ? Object.keys(server.env ?? {}).filter((name) => !(name in env)) : [];
  if (file.host.mergesEnv && env.PATH !== undefined) env.PATH = placeholderOf("PATH") + delimiter + env.PATH;
  return {
    cwd,
    command: isList ? command : line && command,
    args,
    env,
    inheritEnv: inheritedBy(server, values, removed),
  };
}

/** The variables that an entry asks for by name, as Codex's do. */
function namedVariables(server: JsonObject, values: HostValues): string[] {
  const list = values.list(server, "env_vars");
  return list.flatMap((item, index) => (isObject(item) ? values.text(item, "name") : values.text(list, index)) ?? []);
}

function inheritedBy(server: JsonObject, values: HostValues, removed: string[]): boolean | string[] {
  const { passesOn } = values.file.host;
  if (passesOn === "none") {
    const named = namedVariables(server, values);
    return named.length > 0 && named;
  }
  if (passesOn === "all" && removed.length === 0) return true;
  const isWithheld = (name: string): boolean =>
    passesOn === "all" ? removed.includes(name) : passesOn.except.test(name);
  return Object.keys(process.env).filter((name) => !isWithheld(name));
}

function withHome(text: string, { host }: HostFile): string {
  return host.resolvesPaths ? text.replace(/^~(?=$|[/\\])/, () => escapePlaceholders(homeFolder())) : text;
}

function folderOf(written: string | undefined, file: HostFile): string | undefined {
  if (written === undefined || !file.host.resolvesPaths || written.startsWith("${env.")) return written;
  return resolve(escapePlaceholders(file.workspace), withHome(written, file));
}

async function envFileOf(
  server: JsonObject,
  values: HostValues,
  options: LoadOptions,
): Promise<Record<string, string>> {
  const path = values.text(server, "envFile");
  if (path === undefined) return {};
  try {
    const filled = expandText(path, (name) => lookupEnvironment(name) ?? "");
    const variables = Object.entries(util.parseEnv((await readTextFile(filled, options)).text));
    const kept = variables.filter(([name]) => member(server.env, name) !== null);
    return Object.fromEntries(kept.map(([name, value = ""]) => [name, escapePlaceholders(value)]));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    for (const { message, fix = "" } of error.diagnostics) values.document.report(server, "envFile", message, fix);
    return {};
  }
}
