// A folder with copies of one server, their databases and their registry. Nothing that runs there writes outside it.
import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { execa, execaSync } from "execa";
import { stringify } from "yaml";
import { applyMutants } from "./mutants.mjs";

export const CLI = resolve(process.env.MCP_RIGOR_CLI ?? fileURLToPath(new URL("../../dist/cli.js", import.meta.url)));

export const quoted = (word) => (/^[\w./=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

export class Workspace {
  #server;
  #mutated;
  #entries = [];

  /** It writes two scripts: `rigor` runs the command with a scratch home, and `stop` ends the databases. */
  constructor(server, { mutated }) {
    this.#server = server;
    this.#mutated = mutated;
    this.folder = realpathSync(mkdtempSync(join(tmpdir(), `field-${server.name}-`)));
    // PostgreSQL may run as another user.
    chmodSync(this.folder, 0o755);
    for (const name of ["home", "tmp"]) mkdirSync(this.path(name));
    const script = (name, ...lines) =>
      writeFileSync(this.path(name), ["#!/bin/sh", `cd ${quoted(this.folder)} || exit`, ...lines, ""].join("\n"), {
        mode: 0o755,
      });
    const cli = `"\${MCP_RIGOR_CLI:-${CLI}}"`;
    script("rigor", `HOME="$PWD/home" TMPDIR="$PWD/tmp" exec ${quoted(process.execPath)} ${cli} "$@"`);
    script("stop", "rm stop");
  }

  path(...parts) {
    return join(this.folder, ...parts);
  }

  /** Adds a copy with these mutants in it, unless there is one with this id. The first is the reference. */
  async add(id, mutants = []) {
    if (this.#entries.some((entry) => entry.id === id)) return;
    const server = this.#server;
    const cwd = this.path(id);
    mkdirSync(cwd);
    const copy = server.copyTo(server.name, cwd);
    applyMutants(copy, mutants, server.language);
    server.build?.(copy);

    const database = await server.database?.(this.path(`${id}-database`));
    if (database) appendFileSync(this.path("stop"), `kill -INT ${database.pid}\n`);
    const { command, args, env } = server.command(server.name, copy, this.#mutated ? this.folder : undefined);
    if (this.#entries.length === 0) this.#writeFixture({ command, args, env });
    const withPort = (text) => text.replace("${database}", database?.port);
    this.#entries.push({
      ...{
        id,
        cwd: server.cwd ?? cwd,
        command,
        reset: database?.reset,
        disposable: server.disposable,
        startupTimeout: "60s",
      },
      args: [...args, ...(server.args ?? []).map(withPort)],
      env: { ...env, ...server.env, FIELD_FOLDER: this.folder, GIT_CEILING_DIRECTORIES: this.path("tmp") },
    });
    const registry = {
      version: 1,
      reference: this.#entries[0].id,
      upstreams: server.upstream && { api: server.upstream },
      implementations: this.#entries,
    };
    writeFileSync(this.path("mcp-rigor.yaml"), stringify(registry));
  }

  #writeFixture({ command, args, env }) {
    const { fixture = {}, makeFixture } = this.#server;
    const cwd = this.path("fixture");
    mkdirSync(cwd);
    for (const [name, text] of Object.entries(fixture)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text);
    }
    if (makeFixture)
      execaSync(command, [...args, ...makeFixture], {
        cwd,
        env: { ...env, FIELD_FOLDER: this.folder, HOME: this.path("home") },
      });
  }

  /** Gives the command's results, what it printed, and the numbers of the mutants that ran. */
  async run(...args) {
    const [results, ran] = [this.path("test-results/results.json"), this.path("ran")];
    rmSync(results, { force: true });
    writeFileSync(ran, "");
    const options = { env: { MCP_RIGOR_CLI: CLI }, reject: false, all: true };
    const { exitCode, all, durationMs } = await execa(this.path("rigor"), args, options);
    if (!existsSync(results)) throw new Error(`${args[0]} exited with ${exitCode}, and wrote no results:\n${all}`);
    return {
      results: JSON.parse(readFileSync(results, "utf8")),
      printed: all,
      seconds: Math.round(durationMs / 1000),
      ran: [...new Set(readFileSync(ran, "utf8").match(/\d+/g))].map(Number),
    };
  }
}

export async function withWorkspace(server, options, work) {
  const workspace = new Workspace(server, options);
  const remove = () => {
    execaSync(workspace.path("stop"), { reject: false });
    rmSync(workspace.folder, { recursive: true, force: true, maxRetries: 5 });
  };
  process.once("exit", remove);
  try {
    return await work(workspace);
  } finally {
    process.off("exit", remove);
    remove();
  }
}
