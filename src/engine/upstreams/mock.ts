import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import type { BuildStep } from "../../model/command.ts";
import { StartError } from "../../model/session.ts";
import type { HttpReply } from "../../model/upstream.ts";
import { commandOf } from "../../process/build.ts";
import { type Child, describeExit, startChild } from "../../process/child.ts";
import { pause, within } from "../../process/wait.ts";
import { freePort, isListening } from "../../protocol/wire/port.ts";
import { EXIT_FOLLOWS_MS } from "../../protocol/wire/target.ts";
import type { RunContext } from "../context.ts";
import { readBody } from "./body.ts";
import { targetOf, withoutConnection } from "./request.ts";

const POLL_MS = 15;

/** The user's own mock of an API, started for one session. */
export class Mock {
  readonly #child: Child;
  readonly #url: URL;
  readonly #context: RunContext;

  /** Rejects with a `StartError`. */
  static async start(name: string, step: BuildStep, context: RunContext): Promise<Mock> {
    const port = await freePort();
    const command = commandOf(step, "start", (key) => (key === "port" ? port : context.lookup(key)));
    const child = await startChild(command, context.limits.stderrBytes);
    child.tailStdout();
    const url = new URL(`http://127.0.0.1:${port}`);
    const deadline = performance.now() + step.timeoutMs;
    while (!(await isListening(url))) {
      if (child.exit || context.signal.aborted || performance.now() > deadline) {
        const what = child.exit ? describeExit(await child.exited) : `did not listen within ${step.timeoutMs} ms`;
        const evidence = child.evidence();
        await child.stop(false);
        const fix = "It must stay in the foreground, and serve HTTP on 127.0.0.1 at ${port}.";
        throw new StartError({ ...evidence, message: `The mock of the upstream "${name}" ${what}.`, fix });
      }
      await pause(POLL_MS, context.signal);
    }
    return new Mock(child, url, context);
  }

  private constructor(child: Child, url: URL, context: RunContext) {
    this.#child = child;
    this.#url = url;
    this.#context = context;
  }

  /** How it ended, if it has. */
  get ending(): string | undefined {
    const { exit } = this.#child;
    const lastWords = exit && this.#child.tail().trim().split("\n").at(-1);
    return exit && `its mock ${describeExit(exit)}${lastWords ? ` (${lastWords})` : ""}`;
  }

  /** Undefined where the mock drops the connection. `origin` takes the place of its own address, as in a next page's link. */
  async replyTo(message: IncomingMessage, body: Buffer, origin: string): Promise<HttpReply | undefined> {
    const headers = { ...withoutConnection(message), "accept-encoding": "identity", "content-length": body.length };
    const outgoing = request(this.#url, { method: message.method, path: targetOf(message), headers, agent: false });
    try {
      const [response] = (await once(outgoing.on("error", () => {}).end(body), "response")) as [IncomingMessage];
      const bytes = await readBody(response, "A reply of an upstream's mock", this.#context.limits);
      const ownAddress = new RegExp(`http://(?:127\\.0\\.0\\.1|localhost):${this.#url.port}(?!\\d)`, "g");
      return {
        status: response.statusCode ?? 200,
        headers: JSON.parse(JSON.stringify(withoutConnection(response)).replace(ownAddress, origin)),
        body: Buffer.from(bytes.toString("latin1").replace(ownAddress, origin), "latin1"),
      };
    } catch (error) {
      // A mock may drop a connection on purpose. It has failed only if it has gone too.
      if ((error as NodeJS.ErrnoException).code !== "ECONNRESET") throw error;
      await within(EXIT_FOLLOWS_MS, this.#child.exited);
      if (this.#child.exit) throw error;
      return undefined;
    }
  }

  stop(): Promise<void> {
    return this.#child.stop(false);
  }
}
