// A command line does not show what a script, a link or an import goes on to load. So the running server is watched.

import { readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { foldersUpFrom, pathsInFolder, realPathOf } from "../../../base/folders.ts";
import { Column, type Connect } from "../../../engine/column.ts";
import type { RunContext } from "../../../engine/context.ts";
import type { ColumnSession } from "../../../engine/surroundings.ts";
import { UsageError } from "../../../model/diagnostic.ts";
import type { Earlier, Implementation } from "../../../model/implementation.ts";
import { preloading } from "../../../preloads/preloads.ts";
import { ProcessTree } from "../../../process/tree.ts";
import { type Launch, programNameOf, programOf } from "./program.ts";
import { isInside, Relocation } from "./relocate.ts";

/** These only start the server, or pass its messages on. */
const STARTER = /^(?:sh|bash|dash|zsh|busybox|make|just|env|timeout|time|cat|tee)$/;
/** These find their code through files of the folder that they run in, which the system does not show. */
const MACHINE = /^(?:java|beam\.smp|dotnet|ruby[\d.]*|php[\d.]*)$/;
const FIX =
  "Start the server by a relative path, and have `build` install and link all that it needs in its own folder.";

interface Running extends Launch {
  /** Its program, then its libraries. */
  binaries: string[];
}

/** A column of an earlier commit. Closing it rejects with a `UsageError` if it has run anything but that commit. */
export class WatchedColumn extends Column {
  readonly #log: string;
  readonly #relocation: Relocation;
  #processes: Running[] | undefined;

  constructor(implementation: Implementation, context: RunContext, connect: Connect) {
    const { root, copy } = implementation.earlier as Earlier;
    const log = join(context.scratch.folder(), "loads");
    writeFileSync(log, "");
    const instrument: Implementation["instrument"] = (own) => ({
      ...own,
      ...preloading("loads", own),
      MCP_RIGOR_LOADS: JSON.stringify([log, root, copy]),
    });
    super({ ...implementation, instrument }, context, connect);
    this.#log = log;
    this.#relocation = new Relocation(root, copy);
  }

  override async open(...args: Parameters<Column["open"]>): Promise<ColumnSession> {
    const session = await super.open(...args);
    // A scratch copy of the project would pass for another program.
    if (session.pid !== undefined && !session.surroundings?.workplace)
      this.#processes ??= await processesUnder(session.pid);
    return session;
  }

  override async start(...args: Parameters<Column["start"]>): Promise<void> {
    await super.start(...args);
    this.#refuseOtherCode();
  }

  override async close(): Promise<void> {
    await super.close();
    this.#refuseOtherCode();
  }

  #refuseOtherCode(): void {
    const { root, copy } = this.#relocation;
    const loaded = readFileSync(this.#log, "utf8").split("\n").slice(0, -1);
    // A bundler may have followed such a link during the build.
    const linked = packagesFor(this.implementation.cwd, copy).filter((path) => isInside(root, path));
    const why = otherCodeIn([...loaded, ...linked.map(realPathOf)], this.#processes ?? [], this.#relocation);
    if (why === undefined) return;
    const message = `${this.id} would run today's code: ${why}.`;
    throw new UsageError({ message, fix: FIX, place: this.implementation.source });
  }
}

function otherCodeIn(loaded: string[], processes: Running[], relocation: Relocation): string | undefined {
  const { root, copy } = relocation;
  const servers = processes
    .filter(({ binaries: [program = ""] }) => !STARTER.test(programNameOf(program)))
    .map((one) => ({ ...one, program: programOf(one, relocation) }));
  const reached = servers.flatMap(({ binaries, cwd, program }) => [
    ...binaries,
    ...(program.isOwn || !/[/\\.]/.test(program.name) ? [] : [resolve(cwd, program.name)]),
    cwd,
  ]);
  const todays = [...loaded, ...reached].find((path) => isInside(root, path));
  if (todays) return `it uses ${todays}`;
  const isOwn = ({ binaries, cwd, program }: (typeof servers)[number]): boolean =>
    program.isOwn ||
    binaries.some((path) => isInside(copy, path)) ||
    (MACHINE.test(programNameOf(binaries[0] ?? "")) && isInside(copy, cwd));
  const last = servers.at(-1)?.program;
  if (!last || last.isOwn || loaded.length > 0 || servers.some(isOwn)) return undefined;
  return `it starts ${last.name}, a program outside the repository`;
}

/** The packages that Node finds from a folder of the copy. */
function packagesFor(cwd: string, copy: string): string[] {
  const entriesOf = (folder: string): string[] =>
    pathsInFolder(folder).flatMap((path) => (basename(path).startsWith("@") ? entriesOf(path) : path));
  return foldersUpFrom(cwd).flatMap((folder) =>
    isInside(copy, folder) ? entriesOf(join(folder, "node_modules")) : [],
  );
}

/** Empty where the system has no /proc. */
async function processesUnder(leader: number): Promise<Running[]> {
  return (await new ProcessTree(leader, 0).members()).flatMap((pid) => {
    try {
      const read = (name: string): string => readFileSync(`/proc/${pid}/${name}`, "utf8");
      const libraries = [...read("maps").matchAll(/^\S+ r-x[^/\n]*(\/.*)$/gm)].map(([, path]) => path as string);
      return {
        words: read("cmdline").split("\0").filter(Boolean),
        cwd: readlinkSync(`/proc/${pid}/cwd`),
        env: {},
        binaries: [readlinkSync(`/proc/${pid}/exe`), ...libraries],
      };
    } catch {
      return [];
    }
  });
}
