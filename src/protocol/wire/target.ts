import { mkdirSync } from "node:fs";
import { expandText, type Lookup, needsOnlyVariables, placeholderNames } from "../../base/json/placeholders.ts";
import { messageOf } from "../../base/text/words.ts";
import type { Command } from "../../model/command.ts";
import type { Implementation } from "../../model/implementation.ts";
import { type Diagnosis, StartError } from "../../model/session.ts";
import { type Child, describeExit, type Exit, startChild } from "../../process/child.ts";
import { startedIn } from "../../process/command.ts";
import { environmentOf } from "../../process/environment.ts";
import { type HeadStart, takeStarted } from "../../process/head-start.ts";
import { pause, within } from "../../process/wait.ts";
import { freePort, isListening, isLoopback } from "./port.ts";
import { type Fault, fault, type WireContext } from "./transport.ts";

/** An implementation that is running or deployed: a process, an address, or both. */
export interface Target {
  child?: Child;
  url?: URL;
  headers: Record<string, string>;
}

/** How long after a pipe or a connection breaks an exit still counts as its cause. */
export const EXIT_FOLLOWS_MS = 500;
export const START_INTERRUPTED = "The start was interrupted.";

const LONGEST_RETRY_GAP_MS = 25;
const PORT_TRIES = 3;
const PORT_TAKEN = /EADDRINUSE|AddrInUse|(address|port \d*) ?(is )?(already )?in use|only one usage of each socket/i;

/** Starts the command, if there is one, and waits until its URL, if any, takes connections. Rejects with a `StartError`. */
export async function launch(implementation: Implementation, context: WireContext, sandbox: string): Promise<Target> {
  if (context.signal.aborted) throw new StartError({ stage: "start", message: START_INTERRUPTED });
  if (context.serve) return { headers: {} };
  const { command, url, headers } = await fillIn(implementation, context, sandbox);
  if (!command) return { url, headers };
  if (url && !usesPort(implementation) && isLoopback(url) && (await isListening(url))) {
    throw new StartError({
      stage: "start",
      command: url.href,
      message: `Something already listens on ${url.host}, and would be tested in this server's place.`,
      fix: "Write ${port} in `url` and in `args` or `env`, so that each start gets a free port.",
    });
  }
  const child = takeStarted(command) ?? (await startChild(command, context.limits.stderrBytes));
  const target = { child, url, headers };
  if (!url) return target;
  child.tailStdout();
  const problem = await untilListening(child, url, implementation.startupTimeoutMs, context.signal);
  if (problem) throw await abandon(target, problem);
  return target;
}

/** Starts a server before its first session, unless a build, a sandbox or anything else has to come first. */
export async function launchAhead(
  headStart: HeadStart,
  implementation: Implementation,
  context: Pick<WireContext, "lookup" | "limits">,
): Promise<void> {
  const { command = "", args, sandboxCwd = "", env, transport, build, reset, upstreams } = implementation;
  const isReady = needsOnlyVariables([command, args, sandboxCwd, env]);
  if (!isReady || transport !== "stdio" || build || reset || upstreams) return;
  try {
    const filled = await fillIn(implementation, context, "");
    await headStart.start(filled.command as Command, context.limits.stderrBytes);
  } catch (error) {
    // The first session meets the same fault, and reports it.
    if (!(error instanceof StartError)) throw error;
  }
}

/** Another program can take a free port before the server binds it. Then `start` is run again. */
export async function retryingTakenPorts<T>(implementation: Implementation, start: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await start();
    } catch (error) {
      const taken = error instanceof StartError && PORT_TAKEN.test(error.diagnosis.stderr ?? "");
      if (!taken || tries === PORT_TRIES || !usesPort(implementation)) throw error;
    }
  }
}

export type StartProblem = Pick<Diagnosis, "message" | "fix">;

/** Stops a target that could not be used, and gives the error that says why. */
export async function abandon({ child, url }: Target, problem: StartProblem): Promise<StartError> {
  const evidence = child?.evidence() ?? { stage: "connect", command: url?.href };
  await child?.stop(false);
  return new StartError({ ...evidence, ...problem });
}

export function crashOf(exit: Exit): Fault {
  return fault("crash", `The server ${describeExit(exit)}.`);
}

/** A broken connection to a server of ours is a crash if the process has gone too. */
export async function blameExit({ child }: Target, broken: Fault): Promise<Fault> {
  if (!child || broken.reason !== "connection") return broken;
  await within(EXIT_FOLLOWS_MS, child.exited);
  return child.exit ? crashOf(await child.exited) : broken;
}

function usesPort({ command = "", args, env, url = "" }: Implementation): boolean {
  return placeholderNames([command, args, env, url]).includes("port");
}

async function fillIn(
  implementation: Implementation,
  { lookup: outer, additions }: Pick<WireContext, "lookup" | "additions">,
  sandbox: string,
): Promise<{ command?: Command; url?: URL; headers: Record<string, string> }> {
  const { command, args, cwd, sandboxCwd, env, inheritEnv, url, headers, transport } = implementation;
  try {
    const port = usesPort(implementation) ? await freePort() : undefined;
    const lookup: Lookup = (name) =>
      name === "sandbox" ? sandbox : name === "port" ? port : (additions?.lookup(name) ?? outer(name));
    const fill = (text: string): string => expandText(text, lookup);
    const commandOf = (file: string): Command => {
      const own = environmentOf(env, inheritEnv, lookup);
      let filled: Command = { stage: "start", file, args: args.map(fill), cwd, env: additions?.env?.(own) ?? own };
      if (sandboxCwd) {
        filled = startedIn(fill(sandboxCwd), filled);
        mkdirSync(filled.cwd, { recursive: true });
      }
      filled = additions?.move?.(filled) ?? filled;
      return { ...filled, env: implementation.instrument?.(filled.env) ?? filled.env };
    };
    if (transport === "stdio") return { command: commandOf(fill(command ?? "")), headers: {} };
    return {
      command: command === undefined ? undefined : commandOf(fill(command)),
      url: httpUrl(fill(url ?? "")),
      headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, fill(value)])),
    };
  } catch (error) {
    throw new StartError({ stage: "start", message: messageOf(error), command: command ?? url });
  }
}

function httpUrl(text: string): URL {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw new Error(`"${text}" is not an http:// or https:// URL.`);
}

async function untilListening(
  child: Child,
  url: URL,
  ms: number,
  signal: AbortSignal,
): Promise<StartProblem | undefined> {
  const startedAt = performance.now();
  while (!(await isListening(url))) {
    if (signal.aborted) return { message: START_INTERRUPTED };
    if (child.exit) {
      const message = `The server ${describeExit(await child.exited)} before it listened on ${url.host}.`;
      return { message, fix: "Read its output. It must stay in the foreground and serve HTTP at `url`." };
    }
    const waitedMs = performance.now() - startedAt;
    if (waitedMs > ms) {
      const message = `The server did not listen on ${url.host} within ${ms} ms.`;
      return {
        message,
        fix: "Pass it ${port} in `args` or `env`, check the host in `url`, or raise `startupTimeout`.",
      };
    }
    // A quick server is found at once, and a slow one is not crowded.
    await pause(Math.min(waitedMs / 10, LONGEST_RETRY_GAP_MS), signal);
  }
  return undefined;
}
