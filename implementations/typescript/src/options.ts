import { realpathSync, statSync } from "node:fs";
import { parseArgs } from "node:util";

export const TOKEN_VARIABLE = "WORKSPACE_TOKEN";

export interface HttpOptions {
  port: number;
  token: string;
}

export interface Options {
  /** Absolute, with its links resolved. */
  root: string;
  http?: HttpOptions;
}

/** Reads the command line, or exits with 2. */
export function readOptions(): Options {
  try {
    const { values } = parseArgs({ options: { root: { type: "string" }, http: { type: "string" } } });
    return { root: openRoot(values.root), http: values.http === undefined ? undefined : httpOptions(values.http) };
  } catch (error) {
    console.error(`${(error as Error).message}\nUsage: SERVER --root DIR [--http PORT]`);
    process.exit(2);
  }
}

function openRoot(directory: string | undefined): string {
  if (!directory) throw new Error("--root is required");
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`--root must be a folder that exists: ${directory}`);
  }
  return realpathSync.native(directory);
}

function httpOptions(port: string): HttpOptions {
  if (!/^\d+$/.test(port) || Number(port) > 65535) throw new Error(`--http must be a port number: ${port}`);
  const token = process.env[TOKEN_VARIABLE];
  if (!token) throw new Error(`--http needs a token in ${TOKEN_VARIABLE}, because the server runs commands`);
  return { port: Number(port), token };
}
