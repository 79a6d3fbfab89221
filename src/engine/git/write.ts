// Makes a git repository from its description, without git, so that it has the same ids on every side and machine.
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import type { GitRepository } from "../../model/case.ts";

export interface RepositoryFiles {
  /** By path inside `.git`. */
  own: Map<string, string | Buffer>;
  /** What is checked out, by path beside `.git`. */
  workTree: Tree;
}

/** Texts by path. */
type Tree = Map<string, string>;

interface Commit {
  id: string;
  tree: Tree;
}

/** Tells `snapshot` that the repository is one of ours. */
export const MARKER = "mcp-rigor";

const MAIN = "main";
const FILE_MODE = 0o100644;
const FIRST_DATE = Date.UTC(2024, 0, 10, 12) / 1000;
const BETWEEN_COMMITS = 10 * 24 * 3600;
const AUTHOR = { name: "Test Author", email: "author@example.invalid" };
const CONFIG = `[core]
\trepositoryformatversion = 0
\tbare = false
\tautocrlf = false
[user]
\tname = ${AUTHOR.name}
\temail = ${AUTHOR.email}
[commit]
\tgpgsign = false
[gc]
\tauto = 0
[maintenance]
\tauto = false
`;

export function repositoryFiles({ commits = [], head = MAIN, staged, merging }: GitRepository): RepositoryFiles {
  const own = new Map<string, string | Buffer>([
    [MARKER, ""],
    ["config", CONFIG],
  ]);
  const store = (type: string, body: string | Buffer): string => {
    const object = Buffer.concat([Buffer.from(`${type} ${Buffer.byteLength(body)}\0`), Buffer.from(body)]);
    const id = createHash("sha1").update(object).digest("hex");
    own.set(`objects/${id.slice(0, 2)}/${id.slice(2)}`, deflateSync(object));
    return id;
  };

  const branches = new Map<string, Commit>();
  const tags = new Map<string, Commit>();
  for (const [at, { message, branch = MAIN, tag, files }] of commits.entries()) {
    const parent = branches.get(branch) ?? branches.get(MAIN);
    const tree = changed(parent?.tree, files);
    const signature = `${AUTHOR.name} <${AUTHOR.email}> ${FIRST_DATE + at * BETWEEN_COMMITS} +0100`;
    const header = [`tree ${storeTree(tree, store)}`, ...(parent ? [`parent ${parent.id}`] : [])];
    const text = [...header, `author ${signature}`, `committer ${signature}`, "", message, ""].join("\n");
    const commit = { id: store("commit", text), tree };
    branches.set(branch, commit);
    own.set(`refs/${branch.startsWith("origin/") ? "remotes" : "heads"}/${branch}`, `${commit.id}\n`);
    if (tag === undefined) continue;
    tags.set(tag, commit);
    own.set(`refs/tags/${tag}`, `${commit.id}\n`);
  }

  const detached = branches.has(head) ? undefined : tags.get(head);
  own.set("HEAD", detached ? `${detached.id}\n` : `ref: refs/heads/${head}\n`);
  if (merging !== undefined) {
    own.set("MERGE_HEAD", `${branches.get(merging)?.id}\n`);
    own.set("MERGE_MSG", `Merge branch '${merging}'\n`);
  }
  const workTree = changed((detached ?? branches.get(head))?.tree, staged);
  own.set("index", indexOf(workTree, store));
  return { own, workTree };
}

type ObjectStore = (type: string, body: string | Buffer) => string;

function changed(before: Tree = new Map(), changes: Record<string, string | null> = {}): Tree {
  const tree = new Map(before);
  for (const [path, text] of Object.entries(changes)) {
    if (text === null) tree.delete(path);
    else tree.set(path, text);
  }
  return tree;
}

/** Git orders by bytes, and a folder as if its name ended in a slash. Sorting whole paths does both. */
function inGitOrder(tree: Tree): [string, string][] {
  return [...tree].sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
}

function storeTree(tree: Tree, store: ObjectStore): string {
  const children = new Map<string, string | Tree>();
  for (const [path, text] of inGitOrder(tree)) {
    const [name = "", ...below] = path.split("/");
    const known = children.get(name);
    children.set(
      name,
      below.length === 0 ? text : (known instanceof Map ? known : new Map()).set(below.join("/"), text),
    );
  }
  const entries = [...children].flatMap(([name, child]) => {
    const [mode, id] =
      typeof child === "string" ? [FILE_MODE, store("blob", child)] : [0o40000, storeTree(child, store)];
    return [Buffer.from(`${mode.toString(8)} ${name}\0`), Buffer.from(id, "hex")];
  });
  return store("tree", Buffer.concat(entries));
}

/** Version 2. Times and inodes stay zero, so git looks at each file's content. */
function indexOf(tree: Tree, store: ObjectStore): Buffer {
  const header = Buffer.from("DIRC\0\0\0\x02\0\0\0\0");
  header.writeUInt32BE(tree.size, 8);
  const entries = inGitOrder(tree).map(([path, text]) => {
    const name = Buffer.from(path);
    const entry = Buffer.alloc((62 + name.length + 8) & ~7);
    entry.writeUInt32BE(FILE_MODE, 24);
    entry.writeUInt32BE(Buffer.byteLength(text), 36);
    entry.write(store("blob", text), 40, "hex");
    entry.writeUInt16BE(Math.min(name.length, 0xfff), 60);
    name.copy(entry, 62);
    return entry;
  });
  const body = Buffer.concat([header, ...entries]);
  return Buffer.concat([body, createHash("sha1").update(body).digest()]);
}
