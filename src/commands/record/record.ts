// `record`: stands between a host and a server, and writes what passes between them as a spec.

import { constants } from "node:os";
import { messageOf } from "../../base/text/words.ts";
import { WritableSpecFile } from "../../config/write/spec-file.ts";
import type { UpstreamsHost } from "../../engine/context.ts";
import { Scratch } from "../../engine/scratch.ts";
import { SurroundingsMaker } from "../../engine/surroundings.ts";
import { type Diagnostic, MachineError, UsageError } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";
import type { Redacted } from "../../model/redacted.ts";
import { StartError } from "../../model/session.ts";
import { runBuild } from "../../process/build.ts";
import type { Exit } from "../../process/child.ts";
import { lookupEnvironment } from "../../process/environment.ts";
import { stopWatchdog } from "../../process/watchdog.ts";
import { launch } from "../../protocol/wire/target.ts";
import type { Redactor } from "../../secrets/redactor.ts";
import { EXIT } from "../../verdict/problems.ts";
import { wireOf, withTransportFound } from "../common/columns.ts";
import type { ProjectOptions } from "../common/options.ts";
import { loadProject, type Project } from "../common/project.ts";
import { checkEnvironment, redactorFor } from "../common/secrets.ts";
import { Conversation } from "./conversation.ts";
import { passingOn, realAddressesOf } from "./real-upstreams.ts";
import { bridgeToUrl } from "./relay/bridge.ts";
import { proxyUrl } from "./relay/proxy.ts";
import type { HostStreams, Relay } from "./relay/relay.ts";
import type { ByteSink } from "./relay/sink.ts";
import { relayStdio } from "./relay/stdio.ts";
import { Saver } from "./saver.ts";
import { RecordedScenario } from "./scenario.ts";
import { serverToRecord } from "./server.ts";

export interface RecordOptions
  extends Pick<ProjectOptions, "cwd" | "config" | "servers" | "implementations" | "limits" | "signal"> {
  /** The spec to write or add to. */
  out: string;
  /** A command and its arguments, or a URL, in place of an entry of the registry. */
  command?: string[];
  /** Of the new test. Default: `recording`. One that is taken gets a number. */
  name?: string;
  /** `NAME=URL` for each upstream that is passed on to a real address. The only one needs no name. */
  upstreams?: string[];
  /** The port of loopback for a host that speaks HTTP, or 0 for a free one. Without it, the host is on stdio. */
  listen?: number;
  /** The host's side of stdio. Both are needed, unless `listen` is given. */
  stdin?: AsyncIterable<Uint8Array>;
  stdout?: ByteSink;
  /** Where the server's stderr goes. Default: nowhere. */
  stderr?: ByteSink;
  onListening?(url: string): void;
  /** Each warning once, as soon as it is known. */
  onWarning?(message: string): void;
}

export interface RecordResult {
  /** The server's own, 0 where the signal ended it, and 3 where the recording or the connection failed. */
  exitCode: number;
  file: string;
  /** The name of the test. Absent where there was no call to record. */
  name?: string;
  steps: number;
  /** Calls that were cancelled or never answered, and are left out. */
  unanswered: number;
  /** The environment variables that stand for its secrets, and are not set here. */
  unsetVariables: string[];
  problems: Diagnostic[];
}

const HEADER = `Written by \`mcp-rigor record\`. It holds real data: read it before you commit or share it.
Each step expects only success or an error, as it was recorded, and that the servers agree.`;

/** Settles once the server has exited, the host has left or the signal is aborted. Rejects if nothing can be started. */
export async function runRecord(options: RecordOptions): Promise<Redacted<RecordResult>> {
  const { out, command = [], implementations, servers, listen } = options;
  const project = await loadProject(options);
  const flagged = servers?.map((text) => text.replace(/=.*/s, "").trim());
  const server = serverToRecord(project, command, implementations ?? (flagged?.length ? flagged : undefined));
  checkEnvironment([server]);
  if (listen !== undefined && server.transport === "stdio") {
    const fix = "Leave --listen out, and let the host start this command in the server's place.";
    throw new UsageError({ message: `--listen is for a server at a URL, and ${server.id} is on stdio.`, fix });
  }
  if (listen === undefined && !(options.stdin && options.stdout)) {
    throw new UsageError({ message: "runRecord has no host.", fix: "Give it `stdin` and `stdout`, or `listen`." });
  }
  const addresses = realAddressesOf(options.upstreams ?? [], server);
  const spec = await WritableSpecFile.open(out, {
    cwd: project.cwd,
    limits: project.limits,
    flag: "--out",
    header: HEADER,
  });

  const all = [...project.registry.implementations, server];
  const redactor = redactorFor({ ...project, registry: { ...project.registry, implementations: all } });
  return new RecordedSession(options, project, server, spec, redactor).run(addresses);
}

class RecordedSession {
  readonly #options: RecordOptions;
  readonly #project: Project;
  readonly #server: Implementation;
  readonly #spec: WritableSpecFile;
  readonly #redactor: Redactor;
  readonly #saver = new Saver(() => this.#save());
  readonly #conversation: Conversation;
  readonly #scenario: RecordedScenario;
  readonly #warned = new Set<string>();
  readonly #problems: Diagnostic[] = [];
  #name: string | undefined;

  constructor(
    options: RecordOptions,
    project: Project,
    server: Implementation,
    spec: WritableSpecFile,
    redactor: Redactor,
  ) {
    this.#options = options;
    this.#project = project;
    this.#server = server;
    this.#spec = spec;
    this.#redactor = redactor;
    this.#conversation = new Conversation(project.limits, this.#saver.changed);
    this.#scenario = new RecordedScenario(this.#conversation, server, redactor);
  }

  async run(addresses: Map<string, URL>): Promise<Redacted<RecordResult>> {
    const scratch = new Scratch();
    let exit: Exit | undefined;
    try {
      exit = await this.#serve(addresses, scratch);
    } catch (error) {
      if (!(error instanceof StartError)) throw error;
      const { message, fix, stderr } = this.#redactor.seal({ diagnosis: error.diagnosis }).diagnosis;
      throw new MachineError({ message: [message, stderr?.trimEnd()].filter(Boolean).join("\n"), fix });
    } finally {
      await this.#saver.finish();
      scratch.remove();
      await stopWatchdog();
    }

    const { failure } = this.#saver;
    if (failure instanceof UsageError) this.#problems.push(...failure.diagnostics);
    else if (failure !== undefined) throw failure;
    const { calls } = this.#conversation;
    const steps = calls.filter(({ outcome }) => outcome !== undefined).length;
    return this.#redactor.seal({
      exitCode: this.#problems.length > 0 ? EXIT.error : exitCodeOf(exit),
      file: this.#spec.shown,
      name: this.#name,
      steps,
      unanswered: calls.length - steps,
      unsetVariables: this.#scenario.variables.unset,
      problems: this.#problems,
    });
  }

  /** Gives the server's exit, if it ended by itself. Rejects with a `StartError`. */
  async #serve(addresses: Map<string, URL>, scratch: Scratch): Promise<Exit | undefined> {
    const [conversation, redactor, warn] = [this.#conversation, this.#redactor, this.#warn];
    const { limits } = this.#project;
    const signal = this.#options.signal ?? new AbortController().signal;
    const host: UpstreamsHost = {
      context: {
        limits,
        signal,
        redactor,
        scratch,
        lookup: lookupEnvironment,
        emit() {},
        starting: (start) => start(),
      },
      warn: ({ message }) => warn(message),
      calledUpstreams: new Set(),
      realUpstreams: new Map(
        [...addresses].map(([name, url]) => [name, passingOn(url, { conversation, limits, warn })]),
      ),
    };
    const wire = wireOf(host.context, this.#server, host.warn);
    const implementation = await withTransportFound(this.#server, wire);
    if (implementation.build) await runBuild(implementation.build, wire);
    for (const { name } of implementation.upstreams ?? []) {
      if (!addresses.has(name)) warn(`No --upstream gives the real address of "${name}", so its stand-in answers.`);
    }

    const sandbox = scratch.folder();
    const surroundings = await new SurroundingsMaker(implementation, host).make(sandbox, false);
    try {
      const upstreams = surroundings?.upstreams;
      this.#scenario.places.push([sandbox, "sandbox"]);
      for (const [origin, standIn] of upstreams?.addresses ?? [])
        this.#scenario.places.push([origin, standIn.slice(2, -1)]);
      const context = { ...wire, additions: upstreams };
      const target = await launch(implementation, context, sandbox);
      try {
        await this.#relay({ implementation, target, context, conversation, hold: this.#saver.hold, warn });
        return target.child?.exit;
      } finally {
        // A host that has sent a signal may soon send one that cannot be caught.
        await Promise.all([this.#saver.finish(), target.child?.stop(!target.url)]);
      }
    } finally {
      await surroundings?.close();
    }
  }

  async #relay(relay: Relay): Promise<void> {
    const { listen, onListening = () => {}, stdin, stdout, stderr } = this.#options;
    const { child, url } = relay.target;
    child?.stderr.on("data", (chunk) => stderr?.write(chunk));
    this.#warn(`${this.#spec.shown} will hold real data: read it before you commit or share it.`);
    if (listen !== undefined) return proxyUrl(relay, listen, onListening);

    const host = { input: stdin, output: stdout } as HostStreams;
    if (child && !url) return relayStdio(relay, child, host);
    const fault = await bridgeToUrl(relay, host);
    if (fault) this.#problems.push({ message: fault.message });
  }

  async #save(): Promise<void> {
    const test = this.#scenario.toCase(this.#name ?? this.#options.name ?? "recording");
    this.#conversation.dropResults();
    try {
      if (test.steps.length === 0) return;
      if (this.#name === undefined) this.#name = await this.#spec.addTest(test, this.#redactor);
      else await this.#spec.replaceTest(test, this.#redactor);
    } catch (error) {
      this.#warn(`The recording could not be saved, and will be tried again: ${messageOf(error)}`);
      throw error;
    }
  }

  readonly #warn = (message: string): void => {
    if (this.#warned.size < this.#warned.add(message).size) this.#options.onWarning?.(this.#redactor.text(message));
  };
}

/** As a shell reports it. */
function exitCodeOf({ exitCode = 0, signal }: Exit = {}): number {
  return signal ? 128 + (constants.signals[signal as NodeJS.Signals] ?? 0) : exitCode;
}
