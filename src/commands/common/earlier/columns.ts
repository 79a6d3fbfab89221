// `--against git:REF`: each selected entry once more, as it was at that commit and in a copy of its own.

import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { placeholderNames } from "../../../base/json/placeholders.ts";
import { messageOf, shellLine } from "../../../base/text/words.ts";
import { loadRegistry } from "../../../config/registry.ts";
import type { BuildStep } from "../../../model/command.ts";
import { type Diagnostic, NoPastError, UsageError } from "../../../model/diagnostic.ts";
import type { Implementation } from "../../../model/implementation.ts";
import { environmentOf, lookupEnvironment } from "../../../process/environment.ts";
import type { Project } from "../project.ts";
import { withOwnBuildFolders } from "./build-folders.ts";
import { copyOf } from "./copies.ts";
import { fixFor } from "./fix.ts";
import { commitOf, GitError, isIgnored, repositoryOf } from "./git.ts";
import { type Launch, programOf } from "./program.ts";
import { leakThrough } from "./python.ts";
import { isInside, Relocation, withEnvironment } from "./relocate.ts";

export interface EarlierColumns {
  columns: Implementation[];
  notes: string[];
}

/** A commit of one repository, checked out. */
interface EarlierCommit {
  ref: string;
  id: string;
  relocation: Relocation;
  /** The registry's entries at that commit. */
  entries: Implementation[];
}

const RECORD_INSTEAD = "Leave it out with -i, or record the old server and compare with --against FILE.";
const OWN_PORT = "Write ${port} in `url`, and in `args` or `env`.";
const OWN_ENVIRONMENT =
  'Give each commit its own packages: `build: sh -c "python3 -m venv .venv && .venv/bin/pip install -e ."` with `command: .venv/bin/python`, or `command: uv` with `args: [run, …]`.';

/** `connected` are the ids that the caller's own code serves. Rejects with one `UsageError` for all that is refused. */
export async function earlierColumns(
  project: Project,
  selected: readonly Implementation[],
  ref: string,
  connected: readonly string[],
): Promise<EarlierColumns> {
  if (!/^[^\s-]/.test(ref)) {
    throw new UsageError({ message: `"git:${ref}" names no commit.`, fix: "Write it as in --against git:main." });
  }
  const commits = new Map<string, EarlierCommit>();
  const columns: Implementation[] = [];
  const refusals: Diagnostic[] = [];
  const added: string[] = [];
  for (const today of selected) {
    const unfit = connected.includes(today.entryId)
      ? refusalOf(today, ref, "your own process serves it")
      : sharedAddressOf(today, ref);
    if (unfit) {
      refusals.push(unfit);
      continue;
    }
    const root = await rootOf(today, project);
    const commit = commits.get(root) ?? (await openCommit(project, root, ref));
    commits.set(root, commit);
    const outcome = await earlierOf(today, commit);
    if (outcome === "new") added.push(today.id);
    else if ("message" in outcome) refusals.push(outcome);
    else columns.push(await withOwnBuildFolders(outcome));
  }
  if (refusals.some(({ fix }) => fix !== RECORD_INSTEAD)) throw new UsageError(refusals);
  if (refusals.length > 0) throw new NoPastError(refusals);
  const message = `${added.join(", ")} did not exist at ${ref}, so there is nothing earlier to compare with.`;
  if (columns.length === 0) throw new NoPastError({ message, fix: "Name a later commit, or leave out --against." });
  return { columns, notes: added.length > 0 ? [message] : [] };
}

function refusalOf({ id, source }: Implementation, ref: string, why: string, fix = RECORD_INSTEAD): Diagnostic {
  return { message: `${id}@${ref} would run today's code: ${why}.`, fix, place: source };
}

function sharedAddressOf(entry: Implementation, ref: string): Diagnostic | undefined {
  if (entry.command === undefined) return refusalOf(entry, ref, "the entry is only a `url`");
  if (entry.url === undefined || placeholderNames(entry.url).includes("port")) return undefined;
  return refusalOf(entry, ref, "its `url` has no ${port}, so both columns would reach one server", OWN_PORT);
}

async function rootOf({ id, cwd, source }: Implementation, project: Project): Promise<string> {
  try {
    if (!existsSync(cwd)) throw new GitError("the folder does not exist");
    return await repositoryOf(cwd, dirname(resolve(project.cwd, project.registry.file ?? "mcp-rigor.yaml")));
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const message = `${id} runs in ${cwd}, where git finds no repository (${messageOf(error)}).`;
    throw new UsageError({ message, fix: "Set its `cwd` to the server's folder in its repository.", place: source });
  }
}

async function openCommit({ cwd, registry, limits }: Project, root: string, ref: string): Promise<EarlierCommit> {
  const id = await commitOf(root, ref);
  const relocation = new Relocation(root, await copyOf(root, id));
  const file = registry.file && relocation.path(resolve(cwd, registry.file));
  if (!file || !isInside(relocation.copy, file) || !existsSync(file)) return { ref, id, relocation, entries: [] };
  // A registry that cannot be read there says nothing of how its servers ran.
  const entries = await loadRegistry(file, { cwd, limits }).then(
    ({ implementations }) => implementations,
    (error) => (error instanceof UsageError ? [] : Promise.reject(error)),
  );
  return { ref, id, relocation, entries };
}

/** The entry as the commit's own registry starts it. Today's stands in where that has none, or one that is refused. */
async function earlierOf(today: Implementation, commit: EarlierCommit): Promise<Implementation | Diagnostic | "new"> {
  const then =
    commit.entries.find(({ id }) => id === today.id) ?? commit.entries.find(({ entryId }) => entryId === today.entryId);
  for (const entry of then && !sharedAddressOf(then, commit.ref) ? [then, today] : [today]) {
    const column = columnOf(today, entry, commit);
    const obstacle = await obstacleTo(column, today, commit);
    if (!obstacle) return column;
    if (entry === today) return obstacle;
  }
  return "new";
}

function columnOf(
  today: Implementation,
  entry: Implementation,
  { ref, id: commit, relocation }: EarlierCommit,
): Implementation {
  const { cwd, command, args, env, inheritEnv, url, headers, transport, framing, toolNames, argumentNames } = entry;
  const protocol = entry.id === today.id ? entry.protocol : today.protocol;
  const launch = {
    cwd,
    command,
    args,
    env,
    inheritEnv,
    url,
    headers,
    transport,
    framing,
    toolNames,
    argumentNames,
    protocol,
  };
  const column = relocation.entry({ ...today, ...launch });
  const builds = buildsOf(today, entry).map((step) => step && relocation.build(step));
  const earlier = {
    of: today.id,
    ref,
    commit,
    copy: relocation.copy,
    root: relocation.root,
    builds,
    fix: fixFor(column, ref, builds[0], relocation),
  };
  return { ...column, id: `${today.id}@${ref}`, build: builds[0], expectedToolCount: undefined, earlier };
}

/** The builds to try in turn. A build that was added or lengthened since is what makes a fresh checkout run. */
function buildsOf(today: Implementation, entry: Implementation): (BuildStep | undefined)[] {
  const lineOf = ({ command, args }: BuildStep): string => [command, ...args].join(" ");
  const [now, then] = [today.build, entry.build];
  if (!now || entry === today) return [then];
  if (!then)
    return entry.command === today.command && entry.args.join() === today.args.join() ? [now] : [now, undefined];
  if (lineOf(now) === lineOf(then)) return [then];
  return lineOf(now).endsWith(` ${lineOf(then)}`) ? [now] : [then, now];
}

async function obstacleTo(
  column: Implementation,
  today: Implementation,
  { ref, relocation }: EarlierCommit,
): Promise<Diagnostic | "new" | undefined> {
  const { command = "", args, cwd, build } = column;
  if (!isInside(relocation.copy, cwd)) return refusalOf(today, ref, `it runs in ${cwd}, outside the repository`);
  const isNew = async (path: string): Promise<boolean> => {
    const now = relocation.today(path);
    return !existsSync(path) && existsSync(now) && !(await isIgnored(now));
  };
  if (await isNew(cwd)) return "new";

  const env = environmentOf(column.env, column.inheritEnv, (name) => lookupEnvironment(name) ?? "");
  const launch: Launch = { words: [command, ...args].map(withEnvironment), cwd, env };
  const program = programOf(launch, relocation);
  if (!program.isOwn) return refusalOf(today, ref, `${program.name} is a program outside the repository`);
  if (!build && program.file && (await isNew(program.file))) return "new";
  const line = build ? shellLine([build.command, ...build.args]) : "";
  const leak = program.python && (await leakThrough(program.python, launch, line, relocation));
  return leak ? refusalOf(today, ref, leak, OWN_ENVIRONMENT) : undefined;
}
