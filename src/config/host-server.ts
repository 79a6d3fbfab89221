import { resolve } from "node:path";
import util from "node:util";
import { spelling } from "../base/json/number.ts";
import { escapePlaceholders, expandText } from "../base/json/placeholders.ts";
import { isNumber, isObject, type Json, type JsonObject } from "../base/json/value.ts";
import { messageOf } from "../base/text/words.ts";
import { UsageError } from "../model/diagnostic.ts";
import type { Transport } from "../model/implementation.ts";
import { COMMAND_LINE_FIX, isWholeCommandLine, splitCommandLine } from "./command-line.ts";
import { translateVariables } from "./host-variables.ts";
import type { ImplementationInput } from "./input.ts";
import type { Document } from "./read/document.ts";
import { type LoadOptions, readTextFile } from "./read/text-file.ts";
import { present } from "./values.ts";

type ConvertedEntry = Partial<ImplementationInput>;

const TRANSPORTS = new Map<string, Transport>([
  ["stdio", "stdio"],
  ["local", "stdio"],
  ["http", "streamable-http"],
  ["streamablehttp", "streamable-http"],
  ["sse", "sse"],
]);

/** Where nothing names the transport, only the customary path tells the old one from the new. */
export function transportAt(url: string): Transport {
  return /\/sse\/?(?:\?|$)/.test(url) ? "sse" : "streamable-http";
}

/** Reads one server of a host's file as a registry entry. */
export class HostServer {
  readonly #view: Document;
  readonly #server: JsonObject;
  readonly #file: Json;
  readonly #options: LoadOptions;
  readonly #path: string | undefined;

  constructor(view: Document, server: JsonObject, document: Document, options: LoadOptions) {
    this.#view = view;
    this.#server = server;
    this.#file = document.parsed.value;
    this.#path = document.origin.path;
    this.#options = options;
  }

  async entry(): Promise<ConvertedEntry> {
    const server = this.#server;
    const enabled = String(server.disabled) !== "true" && String(server.enabled) !== "false";
    const seconds = Number(this.#text(server, "startup_timeout_sec"));
    const startupTimeout = seconds * 1000 || Number(this.#text(server, "startup_timeout_ms")) || undefined;
    const url = this.#text(server, "url") ?? this.#text(server, "serverUrl") ?? this.#text(server, "httpUrl");
    const transport = this.#transport() ?? (url === undefined || server.command ? "stdio" : transportAt(url));
    const connection = transport === "stdio" ? await this.#process() : { url, headers: this.#headers() };
    return present({ enabled, startupTimeout, transport, ...connection });
  }

  #transport(): Transport | undefined {
    const key = ["type", "transport", "transportType"].find((name) => typeof this.#server[name] === "string");
    if (key === undefined) return undefined;
    const written = this.#server[key] as string;
    const transport = TRANSPORTS.get(written.toLowerCase().replace(/[-_]/g, ""));
    if (!transport) this.#view.report(this.#server, key, `Unknown transport "${written}".`, "Use stdio, http or sse.");
    return transport;
  }

  async #process(): Promise<ConvertedEntry> {
    const server = this.#server;
    const cwd = this.#text(server, "cwd");
    const line = this.#text(server, "command");
    let words = line === undefined ? [] : [line];
    try {
      if (line && isWholeCommandLine(line, resolve(this.#options.cwd, cwd ?? "."))) words = splitCommandLine(line);
    } catch (error) {
      this.#view.report(server, "command", `The command cannot be run: ${messageOf(error)}.`, COMMAND_LINE_FIX);
    }
    const [command, ...args] = [...words, ...this.#list("args")];
    const inherited = this.#list("env_vars");
    const env = { ...(await this.#envFile()), ...this.#map("env") };
    return { cwd, command: line && command, args, env, inheritEnv: inherited.length > 0 && inherited };
  }

  async #envFile(): Promise<Record<string, string>> {
    const path = this.#text(this.#server, "envFile");
    if (path === undefined) return {};
    try {
      const filled = expandText(path, (name) => process.env[name.slice("env.".length)] ?? "");
      const variables = Object.entries(util.parseEnv((await readTextFile(filled, this.#options)).text));
      return Object.fromEntries(variables.map(([name, value = ""]) => [name, escapePlaceholders(value)]));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      for (const { message, fix = "" } of error.diagnostics) this.#view.report(this.#server, "envFile", message, fix);
      return {};
    }
  }

  #headers(): Record<string, string> {
    const headers = { ...this.#map("headers"), ...this.#map("http_headers") };
    for (const [name, variable] of Object.entries(this.#map("env_http_headers"))) headers[name] = `\${env.${variable}}`;
    const token = this.#text(this.#server, "bearer_token_env_var");
    return token === undefined ? headers : { ...headers, Authorization: `Bearer \${env.${token}}` };
  }

  #list(key: string): string[] {
    const list = this.#server[key] ?? [];
    if (Array.isArray(list)) return list.flatMap((_, index) => this.#text(list, index) ?? []);
    this.#view.report(this.#server, key, `"${key}" must be a list.`, 'Write ["a", "b"].');
    return [];
  }

  #map(key: string): Record<string, string> {
    const map = this.#server[key] ?? {};
    if (isObject(map))
      return present(Object.fromEntries(Object.keys(map).map((name) => [name, this.#text(map, name) as string])));
    this.#view.report(this.#server, key, `"${key}" must be a map.`, "Write it as names and values.");
    return {};
  }

  #text(holder: JsonObject | Json[], key: string | number): string | undefined {
    const value = (holder as JsonObject)[key];
    if (value === undefined || value === null) return undefined;
    if (isNumber(value)) return spelling(value);
    if (typeof value === "object") {
      this.#view.report(holder, key, `"${key}" must be text.`, "Put it in quotes.");
      return undefined;
    }
    const onUnknown = (variable: string): void => {
      const fix = "Write its value, or ${env:NAME} to take it from the environment.";
      this.#view.report(holder, key, `Only the host can resolve ${variable}.`, fix);
    };
    return translateVariables(String(value), { file: this.#file, path: this.#path, cwd: this.#options.cwd, onUnknown });
  }
}
