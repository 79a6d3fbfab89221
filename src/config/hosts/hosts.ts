// A host's own file can stand in for the registry. This file says how each host reads its own.

import { basename, dirname } from "node:path";
import { isObject, type Json, type JsonObject, member } from "../../base/json/value.ts";

export interface Host {
  /** The keys that lead to its map of servers. */
  serversAt: string[][];
  /** Tells its files by their path from those of hosts with the same keys. */
  path?: RegExp;
  /** How it names a variable: `${env:NAME}` and an editor's own names, `${NAME}`, `$NAME`, or `{env:NAME}`. */
  variables: ("editor" | "braces" | "bare" | "opencode")[];
  /** Its names for the folder that holds the file, and for the project's folder. */
  fileFolderVariable?: string;
  projectVariable?: string;
  /** Which variables of its own environment a server gets, beyond the few that every server needs. */
  passesOn: "none" | "all" | { except: RegExp };
  /** `env.PATH` is added to the inherited one, and `null` removes a variable. */
  mergesEnv?: boolean;
  /** `~` begins the home folder, and `cwd` starts at the workspace. */
  resolvesPaths?: boolean;
  /** It tries HTTP+SSE where Streamable HTTP is refused, even if the entry names a transport. */
  alwaysTriesSse?: boolean;
}

/** From `extHostMcpNode.ts` and `extHostMcp.ts` in microsoft/vscode. */
const VS_CODE: Host = {
  serversAt: [["servers"], ["mcp", "servers"]],
  variables: ["editor"],
  passesOn: "all",
  mergesEnv: true,
  resolvesPaths: true,
  alwaysTriesSse: true,
};

/** From the page on MCP and the reference of plug-ins in Claude Code's docs. Editors read `.mcp.json` too. */
const CLAUDE_CODE: Host = {
  serversAt: [["mcpServers"]],
  path: /\/\.(?:mcp|claude)\.json$|\/\.claude-plugin\/plugin\.json$/,
  variables: ["braces", "editor"],
  fileFolderVariable: "CLAUDE_PLUGIN_ROOT",
  projectVariable: "CLAUDE_PROJECT_DIR",
  passesOn: "all",
};

/** From the page on MCP in Cursor's docs, which promises no inherited variables. */
const CURSOR: Host = {
  serversAt: [["mcpServers"]],
  path: /\/\.cursor\/[^/]+$/,
  variables: ["editor", "braces"],
  passesOn: "none",
};

/** From `envVarResolver.ts`, `environmentSanitization.ts` and `mcp-client.ts` in google-gemini/gemini-cli. */
const GEMINI: Host = {
  serversAt: [["mcpServers"]],
  path: /\/\.gemini\/[^/]+$|\/gemini-extension\.json$/,
  variables: ["bare", "braces", "editor"],
  fileFolderVariable: "extensionPath",
  projectVariable: "workspacePath",
  passesOn: { except: /TOKEN|SECRET|PASSWORD|PASSWD|KEY|AUTH|CREDENTIAL|CREDS|PRIVATE|CERT/i },
};

/** From the types of `mcp_servers`, and the crate `rmcp-client`, in openai/codex. */
const CODEX: Host = {
  serversAt: [["mcp_servers"]],
  variables: [],
  passesOn: "none",
};

/** From the settings of `context_servers`, and the crate `context_server`, in zed-industries/zed. */
const ZED: Host = {
  serversAt: [["context_servers"]],
  variables: [],
  passesOn: "all",
};

/** From the page on MCP servers in opencode's docs. Its second version puts them under `mcp.servers`. */
const OPENCODE: Host = {
  serversAt: [["mcp", "servers"], ["mcp"]],
  path: /\/opencode\.jsonc?$/,
  variables: ["opencode"],
  passesOn: "all",
};

/** A server's own file has variables of its own kind, which its reader fills in. */
export const NO_HOST: Host = { serversAt: [], variables: [], passesOn: "none" };

/** Claude Desktop, Windsurf, Cline and the other hosts that write `mcpServers`. */
const OTHER: Host = { serversAt: [["mcpServers"]], variables: ["braces", "editor"], passesOn: "none" };

const HOSTS = [OPENCODE, CLAUDE_CODE, CURSOR, GEMINI, OTHER, VS_CODE, CODEX, ZED];
const SETTINGS_FILE =
  /^(?:settings\.json|opencode\.jsonc?|config\.toml|\.claude\.json|(?:.*[._-])?(?:mcp|mcp_config|desktop_config)\.json)$/;

/** Where hosts keep their servers, from a project's folder. Where two files name one server, the earlier counts. */
export const HOST_FILES = [
  ".mcp.json",
  ".vscode/mcp.json",
  ".cursor/mcp.json",
  ".gemini/settings.json",
  ".codex/config.toml",
  ".zed/settings.json",
  "opencode.json",
  "opencode.jsonc",
];

/** A server's own files. Other programs use these names too. */
export const OWN_FILES = ["manifest.json", "server.json"];

/** The host whose keys a file has, and what stands under them. */
export function hostByKeys(file: Json, path = ""): { host: Host; servers: JsonObject } | undefined {
  const holders = HOSTS.flatMap((host) =>
    host.serversAt.flatMap((keys) => {
      const servers = keys.reduce<Json | undefined>(member, file);
      return isObject(servers) ? { host, servers } : [];
    }),
  );
  const isOpencode = /\/\/opencode\.ai\//.test(String(member(file, "$schema")));
  return holders.find(({ host }) => isAt(host, path) || (isOpencode && host === OPENCODE));
}

/** The host of a file that has none of the hosts' keys, where its name says that it is not a registry. */
export function hostByName(path = ""): Host | undefined {
  if (!SETTINGS_FILE.test(basename(path))) return undefined;
  return HOSTS.find((host) => host.path && isAt(host, path)) ?? OTHER;
}

/** A plug-in's file is a map of servers, with nothing around it. */
export const HOST_OF_BARE_MAP = CLAUDE_CODE;

/** The folder of the file, or of the project or plug-in where the file is in a host's hidden folder. */
export function folderOfHostFile(path: string): { folder: string; isHidden: boolean } {
  const isHidden = /^\.(?:vscode|cursor|gemini|zed|claude-plugin)$/.test(basename(dirname(path)));
  return { folder: isHidden ? dirname(dirname(path)) : dirname(path), isHidden };
}

function isAt(host: Host, path: string): boolean {
  return host.path?.test(path.replaceAll("\\", "/")) ?? true;
}
