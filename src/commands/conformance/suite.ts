import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../../base/text/words.ts";
import type { Command } from "../../model/command.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Revision } from "../../model/revision.ts";
import { describeExit, type Exit } from "../../process/child.ts";
import { environmentOf, IS_WINDOWS } from "../../process/environment.ts";
import { runOnce } from "../../process/run-once.ts";
import { HEADERS_VARIABLE, LAUNCH_VARIABLE, LAUNCHER, PRELOAD } from "./programs.ts";

export interface SuiteSettings {
  node: string;
  folder: string;
  /** For one scenario. */
  timeoutMs: number;
  signal: AbortSignal;
  newFolder(): string;
}

/** What is left of one scenario. */
export interface ScenarioOutput {
  /** The text of `checks.json`, if the suite got as far as writing it. */
  checks?: string;
  /** Absent where the suite had to be stopped. */
  exit?: Exit;
  /** The end of what the suite printed. */
  output: string;
  clientOutput?: string;
}

const LEAST_NODE = 22;
const OVERHEAD_MS = 30_000;
const OUTPUT_BYTES = 64 * 1024;
const NODE_FIX = `Name a Node ${LEAST_NODE} binary with --node or MCP_RIGOR_NODE.`;

/** The official suite, as an outside program. Each scenario gets a process, since only then is a client's exit judged. */
export class OfficialSuite {
  readonly settings: SuiteSettings;
  readonly #home: string;

  constructor(settings: SuiteSettings) {
    this.settings = settings;
    this.#home = settings.newFolder();
    writeFileSync(join(this.#home, "preload.cjs"), PRELOAD);
    writeFileSync(join(this.#home, "launch.cjs"), LAUNCHER);
  }

  /** The text of `conformance list`. Rejects with a `UsageError` where the suite cannot run at all. */
  async list(): Promise<string> {
    const { node, signal } = this.settings;
    const { output } = await this.#node(["--version"]).catch((error: unknown) => {
      throw new UsageError({ message: messageOf(error), fix: NODE_FIX });
    });
    const version = /^v(\d+)\S*/m.exec(output);
    if (!signal.aborted && !(Number(version?.[1]) >= LEAST_NODE)) {
      const found = version ? `is ${version[0]}` : "is not Node";
      throw new UsageError({ message: `The suite needs Node ${LEAST_NODE}, and ${node} ${found}.`, fix: NODE_FIX });
    }
    const listing = await this.#suite(["list"]);
    if (listing.exit?.exitCode === 0 || signal.aborted) return listing.output;
    const how = listing.exit ? describeExit(listing.exit) : "did not end";
    throw new UsageError({ message: `The suite ${how}: ${listing.output.trim()}`, fix: "Install it again." });
  }

  testServer(url: URL, headers: Record<string, string>, scenario: string, revision: Revision): Promise<ScenarioOutput> {
    const env = { [HEADERS_VARIABLE]: JSON.stringify({ origin: url.origin, headers }) };
    return this.#scenario(["server", "--url", url.href], scenario, revision, env);
  }

  testClient(client: Command, scenario: string, revision: Revision): Promise<ScenarioOutput> {
    const command = IS_WINDOWS ? '"%MCP_RIGOR_NODE%" launch.cjs' : 'exec "$MCP_RIGOR_NODE" launch.cjs';
    const env = { MCP_RIGOR_NODE: process.execPath, [LAUNCH_VARIABLE]: JSON.stringify(client) };
    return this.#scenario(["client", "--command", command], scenario, revision, env);
  }

  async #scenario(args: string[], name: string, revision: Revision, env?: Command["env"]): Promise<ScenarioOutput> {
    const results = this.settings.newFolder();
    const common = ["--scenario", name, "--spec-version", revision, "--force", "--output-dir", results];
    const ran = await this.#suite([...args, ...common, "--timeout", String(this.settings.timeoutMs)], env);
    const files = readdirSync(results, { recursive: true, encoding: "utf8" });
    const read = (wanted: string): string | undefined => {
      const file = files.find((path) => basename(path) === wanted);
      return file && readFileSync(join(results, file), "utf8");
    };
    return { ...ran, checks: read("checks.json"), clientOutput: read("stderr.txt") };
  }

  #suite(args: string[], env?: Command["env"]): Promise<ScenarioOutput> {
    const program = join(this.settings.folder, "dist", "index.js");
    const cache = { NODE_COMPILE_CACHE: join(this.#home, "cache") };
    return this.#node(["--require", "./preload.cjs", program, ...args], { ...env, ...cache });
  }

  async #node(args: string[], own?: Command["env"]): Promise<ScenarioOutput> {
    const { node: file, timeoutMs, signal } = this.settings;
    const env = { ...environmentOf({}, ["NODE_EXTRA_CA_CERTS"], () => undefined), ...own };
    const { exit, evidence } = await runOnce(
      { stage: "start", file, args, cwd: this.#home, env },
      { timeoutMs: timeoutMs + OVERHEAD_MS, signal, tailBytes: OUTPUT_BYTES },
    );
    return { exit, output: stripVTControlCharacters(evidence.stderr ?? "") };
  }
}
