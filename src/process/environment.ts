import { homedir } from "node:os";
import { expandText, type Lookup, variableNamed } from "../base/json/placeholders.ts";
import { UsageError } from "../model/diagnostic.ts";

export const IS_WINDOWS = process.platform === "win32";

const POSIX_BASICS = ["PATH", "HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "LANG", "LC_ALL", "LC_CTYPE", "TZ"];
const WINDOWS_BASICS = [
  ...["PATH", "PATHEXT", "COMSPEC", "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "TEMP", "TMP", "PROCESSOR_ARCHITECTURE"],
  ...["USERNAME", "USERPROFILE", "HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA", "PROGRAMFILES", "PROGRAMDATA"],
];

/** A child's whole environment: its own variables, over those of ours that it may see. */
export function environmentOf(
  own: Record<string, string>,
  inherit: boolean | string[],
  lookup: Lookup,
): Record<string, string> {
  const basics = IS_WINDOWS ? WINDOWS_BASICS : POSIX_BASICS;
  const environment: Record<string, string> = {};
  for (const name of inherit === true ? Object.keys(process.env) : [...basics, ...(inherit || [])]) {
    const value = process.env[name];
    if (value !== undefined) environment[foldCase(name)] = value;
  }
  for (const [name, value] of Object.entries(own)) environment[foldCase(name)] = expandText(value, lookup);
  return environment;
}

/** Throws a `UsageError` where there is none, as for a container's user who has no passwd entry. */
export function homeFolder(): string {
  try {
    return homedir();
  } catch {
    throw new UsageError({ message: "This user has no home folder.", fix: "Set HOME to a folder of your own." });
  }
}

// On Windows, `Path` and `PATH` are one variable.
function foldCase(name: string): string {
  return IS_WINDOWS ? name.toUpperCase() : name;
}

/** The value of `${env.NAME}`. */
export function lookupEnvironment(name: string): string | undefined {
  const variable = variableNamed(name);
  return variable === undefined ? undefined : process.env[variable];
}
