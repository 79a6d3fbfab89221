import { homedir } from "node:os";
import { basename, dirname, sep } from "node:path";
import { escapePlaceholders } from "../base/json/placeholders.ts";
import { type Json, member } from "../base/json/value.ts";

export interface HostContext {
  /** The whole of the host's file, and its absolute path. */
  file: Json;
  path?: string;
  cwd: string;
  onUnknown(variable: string): void;
}

/** Respells a host's `${…}` as a registry's. What comes from the environment stays a placeholder, so it is redacted. */
export function translateVariables(text: string, context: HostContext): string {
  // Codex expands nothing.
  if (member(context.file, "mcp_servers") !== undefined) return escapePlaceholders(text);
  return text.replace(/\$\{([^{}]*)\}/g, (variable, name: string) => {
    const translated = translate(name, context);
    if (translated === undefined) context.onUnknown(variable);
    return translated ?? "";
  });
}

function translate(name: string, context: HostContext): string | undefined {
  const constant = constantOf(name, context);
  if (constant !== undefined) return escapePlaceholders(constant);
  if (name.startsWith("input:")) return inputOf(name.slice("input:".length), context.file);
  const [, variable, fallback] = /^(?:env[:.])?([A-Za-z_]\w*)(?::-(.*))?$/s.exec(name) ?? [];
  // Such names as `file` and `selectedText` are an editor's own.
  if (variable === undefined || /^(?:file|relativeFile|[a-z]+(?:[A-Z][a-z]+)+)$/.test(name)) return undefined;
  return fromEnvironment(variable, fallback);
}

function constantOf(name: string, { path, cwd }: HostContext): string | undefined {
  const folder = path === undefined ? "" : dirname(path);
  const workspace = /^\.(?:vscode|cursor)$/.test(basename(folder)) ? dirname(folder) : cwd;
  if (name === "workspaceFolder" || name === "workspaceRoot") return workspace;
  if (name === "workspaceFolderBasename") return basename(workspace);
  if (name === "userHome") return homedir();
  if (name === "cwd") return cwd;
  return name === "pathSeparator" || name === "/" ? sep : undefined;
}

/** Nobody can be prompted, so `${input:api-key}` is the variable INPUT_API_KEY, else the input's default. */
function inputOf(id: string, file: Json): string {
  const inputs = member(file, "inputs") ?? member(member(file, "mcp"), "inputs");
  const fallback = member(Array.isArray(inputs) ? inputs.find((input) => member(input, "id") === id) : null, "default");
  const variable = `INPUT_${id.toUpperCase().replace(/\W/g, "_")}`;
  return fromEnvironment(variable, typeof fallback === "string" ? fallback : undefined);
}

function fromEnvironment(variable: string, fallback: string | undefined): string {
  return fallback === undefined || process.env[variable] ? `\${env.${variable}}` : escapePlaceholders(fallback);
}
