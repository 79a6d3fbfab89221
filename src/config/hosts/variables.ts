import { basename, sep } from "node:path";
import { escapePlaceholders } from "../../base/json/placeholders.ts";
import { type Json, member } from "../../base/json/value.ts";
import { homeFolder } from "../../process/environment.ts";
import type { Host } from "./hosts.ts";

/** A host's file, as far as its variables depend on it. */
export interface HostFile {
  host: Host;
  content: Json;
  /** These three are absolute. */
  folder: string;
  workspace: string;
  cwd: string;
}

export interface Translation {
  /** An unset `$NAME` is empty in `env` and headers, and stays as it is written elsewhere. */
  dropsUnset: boolean;
  onUnknown(variable: string): void;
}

const VARIABLE = /\$\{([^{}]*)\}|\$([A-Za-z_]\w*)/g;
const FROM_ENVIRONMENT = /^(env[:.])?([A-Za-z_]\w*)(?::-(.*))?$/s;
// Such names as `file` and `selectedText` have a value only inside an editor.
const EDITORS_OWN = /^(?:file|relativeFile|[a-z]+(?:[A-Z][a-z]+)+)$/;

/** Respells a host's variables as a registry's. What comes from the environment stays a placeholder, so it is redacted. */
export function translateVariables(text: string, file: HostFile, { dropsUnset, onUnknown }: Translation): string {
  const { variables } = file.host;
  if (variables.length === 0) return escapePlaceholders(text);
  if (variables.includes("opencode")) {
    return escapePlaceholders(text).replace(/\{(env|file):([^{}]+)\}/g, (written, source: string, name: string) => {
      if (source === "file") onUnknown(written);
      return source === "env" ? placeholderOf(name) : "";
    });
  }
  return text.replace(VARIABLE, (written, braced: string | undefined, bare: string) => {
    if (braced !== undefined) {
      const translated = translateBraced(braced, file);
      if (translated === undefined) onUnknown(written);
      return translated ?? "";
    }
    if (!variables.includes("bare")) return written;
    if (process.env[bare] !== undefined) return placeholderOf(bare);
    return dropsUnset ? "" : written;
  });
}

export function placeholderOf(variable: string): string {
  return `\${env.${variable}}`;
}

/** The variable that gives what a host would ask its user for. */
export function inputVariable(name: string): string {
  return `INPUT_${name.replace(/^-+/, "").toUpperCase().replace(/\W/g, "_")}`;
}

function translateBraced(name: string, file: HostFile): string | undefined {
  const constant = constantOf(name, file);
  if (constant !== undefined) return escapePlaceholders(constant);
  if (name.startsWith("input:")) return inputOf(name.slice("input:".length), file.content);

  const [, prefix, variable, fallback] = FROM_ENVIRONMENT.exec(name) ?? [];
  if (variable === undefined) return undefined;
  if (EDITORS_OWN.test(name) && process.env[name] === undefined) return undefined;
  if (prefix === undefined && !file.host.variables.includes("braces")) return escapePlaceholders(`\${${name}}`);
  return fromEnvironment(variable, fallback);
}

function constantOf(name: string, { host, folder, workspace, cwd }: HostFile): string | undefined {
  if (name === host.fileFolderVariable) return folder;
  if (name === host.projectVariable || name === "workspaceFolder" || name === "workspaceRoot") return workspace;
  if (name === "workspaceFolderBasename") return basename(workspace);
  if (name === "userHome") return homeFolder();
  if (name === "cwd") return cwd;
  return name === "pathSeparator" || name === "/" ? sep : undefined;
}

/** Nobody can be prompted, so `${input:api-key}` is the variable INPUT_API_KEY, else the input's default. */
function inputOf(id: string, content: Json): string {
  const inputs = member(content, "inputs") ?? member(member(content, "mcp"), "inputs");
  const fallback = member(Array.isArray(inputs) ? inputs.find((input) => member(input, "id") === id) : null, "default");
  return fromEnvironment(inputVariable(id), typeof fallback === "string" ? fallback : undefined);
}

function fromEnvironment(variable: string, fallback: string | undefined): string {
  return fallback === undefined || process.env[variable] ? placeholderOf(variable) : escapePlaceholders(fallback);
}
