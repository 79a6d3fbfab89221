import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { type Command, isInstalled } from "./command.ts";

/**
 * On Windows `npx` and its like are .cmd shims, which need cmd.exe and its quoting. execa does that. It is loaded only
 * here, since loading it takes longer than most servers take to start.
 */
export async function windowsLauncher(command: Command): Promise<() => ChildProcessWithoutNullStreams> {
  // execa hands what it cannot find to cmd.exe too, and that hides the cause.
  if (!isInstalled(command)) throw Object.assign(new Error("not found"), { code: "ENOENT" });
  const { execa } = await import("execa");
  const { file, args, cwd, env } = command;
  // Not detached: Windows has no groups to signal, and would open a console.
  const options = { cwd, env, extendEnv: false, cleanup: false, buffer: false, reject: false };
  return () => execa(file, args, options) as unknown as ChildProcessWithoutNullStreams;
}
