import { resolve } from "node:path";
import { expandText, placeholderNames } from "../base/json/placeholders.ts";
import { messageOf } from "../base/text/words.ts";
import type { BuildStep } from "../model/command.ts";
import type { Implementation, OAuthSettings } from "../model/implementation.ts";
import { lookupEnvironment } from "../process/environment.ts";
import { COMMAND_LINE_FIX, isWholeCommandLine, parseCommandLine } from "./command-line.ts";
import type { BuildInput, ImplementationInput } from "./input.ts";
import type { Document, Holder } from "./read/document.ts";
import {
  checkPlaceholders,
  durationAt,
  type PlaceholderNames,
  withoutUndefined,
  withStandIns,
  writtenTimeoutOf,
  writtenValueAt,
} from "./values.ts";

type WrittenEntry = Partial<ImplementationInput>;

export const STARTUP_TIMEOUT_MS = 20_000;
const BUILD_TIMEOUT_MS = 600_000;
const STORE_TIMEOUT_MS = 60_000;
const IN_THE_SANDBOX = /^\$\{sandbox\}(\/(?!\.\.(\/|$))[^/$]*)*$/;
const AT_START: PlaceholderNames = { known: ["sandbox", "port"], upstreams: true };
const IN_A_SESSION: PlaceholderNames = { known: ["sandbox"], upstreams: true };
export const ENVIRONMENT_ONLY: PlaceholderNames = {
  known: [],
  explain: (name) => (AT_START.known.includes(name) ? "It has a value only once a server starts." : undefined),
};

/** An id that can be typed in a list and used in a file's name. */
export function idFrom(name: string): string {
  return name.replace(/[^\p{L}\p{M}\p{N}._+-]+/gu, "-").replace(/^[._+-]+|-+$/g, "") || "server";
}

/** The columns of one entry: one for each revision that it lists. */
export function columnsOf(document: Document, entry: WrittenEntry, id: string): Implementation[] {
  if (entry.id !== undefined && idFrom(id) !== id) {
    const fix = `Use letters, digits and . _ + - as in "${idFrom(id)}". "name" takes any text.`;
    document.report(entry, "id", `"${id}" cannot be an id.`, fix);
  }
  for (const key of ["command", "args", "env", "url", "headers"]) checkPlaceholders(document, entry, key, AT_START);
  for (const key of ["reset", "observe"]) checkPlaceholders(document, entry, key, IN_A_SESSION);
  checkPlaceholders(document, entry, "oauth", ENVIRONMENT_ONLY);
  checkPlaceholders(document, entry, "build", ENVIRONMENT_ONLY);
  const sandboxCwd = IN_THE_SANDBOX.test(entry.cwd ?? "") ? entry.cwd : undefined;
  const cwd = (sandboxCwd ? undefined : pathAt(document, entry, "cwd")) ?? document.folder;
  checkCommand(document, entry, cwd);
  checkConnection(document, entry);
  const column = withoutUndefined<Implementation>({
    id,
    entryId: id,
    name: entry.name,
    language: entry.language,
    role: entry.role ?? "server",
    enabled: entry.enabled ?? true,
    optional: entry.optional ?? false,
    cwd,
    sandboxCwd,
    build: commandAt(document, entry, "build", { what: "build", cwd, timeoutMs: BUILD_TIMEOUT_MS }),
    reset: commandAt(document, entry, "reset", { what: "reset", cwd, timeoutMs: STORE_TIMEOUT_MS }),
    observe: observersOf(document, entry, cwd),
    command: entry.command,
    args: entry.args ?? [],
    env: entry.env ?? {},
    inheritEnv: entry.inheritEnv ?? false,
    url: entry.url,
    headers: entry.headers ?? {},
    oauth: oauthOf(document, entry),
    transport: entry.transport ?? (entry.url === undefined ? "stdio" : "streamable-http"),
    framing: entry.framing ?? "newline",
    protocol: "auto",
    startupTimeoutMs: durationAt(document, entry, "startupTimeout") ?? STARTUP_TIMEOUT_MS,
    expectedCategories: entry.expectedCategories,
    expectedToolCount: entry.expectedToolCount,
    toolNames: entry.toolNames ?? {},
    argumentNames: argumentNamesOf(document, entry),
    watch: entry.watch,
    disposable: entry.disposable,
    source: document.place(entry),
  });
  const { protocol = "auto" } = entry;
  if (!Array.isArray(protocol)) return [{ ...column, protocol }];
  return protocol.flatMap((revision, index) => {
    if (protocol.indexOf(revision) === index) return { ...column, id: `${id}@${revision}`, protocol: revision };
    document.report(protocol, index, `${revision} is listed twice.`, "Keep one of the two.");
    return [];
  });
}

/** A path from the document's folder. It is needed at once, so its `${env.NAME}` is filled in now. */
export function pathAt(document: Document, holder: Holder, key: string | number): string | undefined {
  const written = (holder as Record<string, string | undefined>)[key];
  if (written === undefined) return undefined;
  checkPlaceholders(document, holder, key, {
    ...ENVIRONMENT_ONLY,
    onEnvironment(name) {
      if (process.env[name] === undefined) document.report(holder, key, `${name} is not set.`, "Set that variable.");
    },
  });
  checkTilde(document, holder, key);
  const path = expandText(written, (name) => lookupEnvironment(name) ?? "");
  return resolve(document.folder, path);
}

function checkTilde(document: Document, holder: Holder, key: string | number): void {
  if (!String(writtenValueAt(holder, key)).startsWith("~/")) return;
  document.report(holder, key, "~ needs a shell, and none is used.", "Write ${env.HOME} in its place.");
}

function checkCommand(document: Document, holder: Partial<BuildInput>, cwd: string): void {
  const { command = "", env = {} } = holder;
  if (holder.command?.trim() === "") document.report(holder, "command", '"command" is empty.', "Name the program.");
  checkTilde(document, holder, "command");
  if (isWholeCommandLine(command, cwd)) {
    const message = '"command" holds a whole command line, but no shell is used.';
    const fix = 'Put the program in "command" and the rest in "args". Begin a path that has spaces with ./';
    document.report(holder, "command", message, fix);
  }
  for (const name of Object.keys(env).filter((name) => /^$|[=\0]/.test(name))) {
    document.report(env, name, `"${name}" cannot name a variable.`, "Write NAME: value.", "key");
  }
}

function checkConnection(document: Document, entry: WrittenEntry): void {
  const { command, url, transport } = entry;
  const refuse = (keys: (keyof WrittenEntry)[], needed: string): void => {
    for (const key of keys.filter((key) => entry[key] !== undefined)) {
      document.report(
        entry,
        key,
        `"${key}" has no effect without "${needed}".`,
        `Add "${needed}", or remove it.`,
        "key",
      );
    }
  };
  checkHeaders(document, entry.headers);
  if (command === undefined && url === undefined) {
    document.reportLack(entry, 'This has neither "command" nor "url".', "Add the program to start, or its address.");
  } else if (url === undefined) {
    refuse(["headers", "oauth"], "url");
    if (transport && transport !== "stdio") {
      document.reportLack(entry, `The transport ${transport} needs "url".`, "Add url: http://127.0.0.1:${port}/mcp");
    }
  } else {
    if (command === undefined) refuse(["args", "env"], "command");
    if (transport === "stdio")
      document.report(entry, "url", 'The transport stdio has no "url".', "Remove one of the two.");
    if (
      !url.startsWith("${env.") &&
      !(/^https?:\/\//i.test(url) && (url.includes("${env.") || URL.canParse(withStandIns(url))))
    ) {
      document.report(
        entry,
        "url",
        "This is not an http:// or https:// URL.",
        "Write it as in https://example.com/mcp",
      );
    } else if (command === undefined && placeholderNames(url).includes("port")) {
      document.report(entry, "url", '${port} has no value without "command".', "Write the port, or add the command.");
    }
  }
}

export function checkHeaders(document: Document, headers: Record<string, string | null> = {}): void {
  for (const [name, value] of Object.entries(headers)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) {
      document.report(headers, name, `"${name}" cannot name a header.`, "Write Name: value.", "key");
    } else if (value && /[\r\n\0]/.test(value)) {
      document.report(headers, name, `The header ${name} holds a line end.`, "Write it on one line.");
    }
  }
}

/** A command that is written as a line or in its parts. `what` names it in a problem; the rest are its defaults. */
export function commandAt(
  document: Document,
  holder: Holder,
  key: string,
  { what, cwd, timeoutMs }: { what: string; cwd: string; timeoutMs: number },
): BuildStep | undefined {
  const written = writtenValueAt(holder, key) as string | BuildInput | undefined;
  if (written === undefined) return undefined;
  if (typeof written === "string") {
    try {
      return { ...parseCommandLine(written), cwd, timeoutMs };
    } catch (error) {
      document.report(holder, key, `The ${what} cannot be run: ${messageOf(error)}.`, COMMAND_LINE_FIX);
      return undefined;
    }
  }
  const { command, args = [], env = {} } = written;
  const folder = pathAt(document, written, "cwd") ?? cwd;
  checkCommand(document, written, folder);
  return { command, args, cwd: folder, env, timeoutMs: writtenTimeoutOf(document, written) ?? timeoutMs };
}

function observersOf(document: Document, { observe = {} }: WrittenEntry, cwd: string): Implementation["observe"] {
  const commands = Object.keys(observe).flatMap((name) => {
    const command = commandAt(document, observe, name, { what: "command", cwd, timeoutMs: STORE_TIMEOUT_MS });
    return command ? [[name, command]] : [];
  });
  return commands.length > 0 ? Object.fromEntries(commands) : undefined;
}

function argumentNamesOf(document: Document, { argumentNames }: WrittenEntry): Implementation["argumentNames"] {
  for (const names of Object.values(argumentNames ?? {})) {
    const pairs = Object.entries(names ?? {});
    for (const [ours, theirs] of pairs.filter(([, name], at) => pairs.findIndex((one) => one[1] === name) < at)) {
      document.report(names, ours, `Two arguments are both sent as "${theirs}".`, "Give each a name of its own.");
    }
  }
  return argumentNames;
}

function oauthOf(document: Document, { oauth }: WrittenEntry): OAuthSettings | undefined {
  if (!oauth) return undefined;
  if (oauth === true) return { grant: "authorization-code" };
  const { clientId, clientSecret, scope, issuer } = oauth;
  const grant = oauth.grant ?? (clientSecret === undefined ? "authorization-code" : "client-credentials");
  if (grant === "client-credentials" && (clientId === undefined || clientSecret === undefined)) {
    const fix = 'Add both, the secret as "${env.NAME}".';
    document.reportLack(oauth, 'The grant client-credentials needs "clientId" and "clientSecret".', fix);
  }
  return withoutUndefined({ grant, clientId, clientSecret, scope, issuer });
}
