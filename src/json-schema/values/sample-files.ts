// What the sandbox holds where a tool takes a path: a little of all that real folders hold.
import { posix } from "node:path";
import type { GitRepository, SandboxEntry } from "../../model/case.ts";
import { PIXEL, SAMPLES } from "./sample-formats.ts";

export type Files = Record<string, SandboxEntry>;

const text = (content: string): SandboxEntry => ({ kind: "text", text: content });
const bytes = (base64: string): SandboxEntry => ({ kind: "bytes", base64 });
/** Making a link takes a privilege on Windows. */
const HAS_LINKS = process.platform !== "win32";

/** The file that most inputs name. Random inputs fill it with texts of their own. */
export const PLAIN_FILE = "a.txt";
export const RICH_FILE = "dir/é 😀.md";
/** A few lines of it cross any small buffer, in the middle of a character. */
export const LONG_FILE = "long.txt";

/** No two names differ only in case or normal form. */
export const SEED_FILES: Files = {
  [PLAIN_FILE]: text("a\nabc\nHello, World\n\n  a a  \n"),
  "B.txt": text("\uFEFFa\r\nb\rA\r\n\r\nabc"),
  "dir.txt": text(""),
  [RICH_FILE]: text("é É ß İ ı ſ \u212A Σ ς e\u0301 😀 a.b a*\ta\0a\va\fa\u0085a\u00A0a\u2028a\n"),
  "dir/.hidden": text('{"a":1}\n'),
  "pixel.png": PIXEL,
  empty: { kind: "directory" },
  "dir/sub/code.py": text("def a(b):\n    if b:\n        return '```'\n\tpass  \n    if b:\n        return 2"),
  [LONG_FILE]: { kind: "text", text: `a${"€".repeat(200)}\n${"😀".repeat(110)}\r\nb\n`, repeat: 4 },
  "run.sh": { kind: "text", text: "#!/bin/sh\necho abc\n", executable: true },
  "Photo.PNG": PIXEL,
  ".config/kib": { kind: "text", text: "a", repeat: 1024 },
  "latin1.txt": bytes("Y2Fm6Qo="),
  ...(HAS_LINKS && {
    link: { kind: "symlink", target: "dir" },
    dangling: { kind: "symlink", target: "none" },
    "alias.txt": { kind: "symlink", target: PLAIN_FILE },
  }),
};

/** Made only for an input that names their folder, since they are slow to write and compare. */
const LARGE_FILES: Files = {
  "large/text.txt": { kind: "text", text: "€€€€€€€€€€€ a\n", repeat: 4000 },
  "large/mib": { kind: "text", text: "a", repeat: 1024 * 1024 },
};

/** The name of a file that exists once an input names it, for a server that goes by endings. */
export function sampleNamed(extension: string): string {
  return `sample${extension}`;
}

/** The files that are made only for an input that has one of these paths in the sandbox. */
export function extraFilesFor(paths: string[]): Files {
  const names = paths.flatMap((path) => path.split(/[/\\]/));
  const samples = names.filter((name) => /^sample\.\w+$/.test(name));
  return {
    ...Object.fromEntries(samples.map((name) => [name, SAMPLES[posix.extname(name)]?.[0] ?? text("abc\n")])),
    ...(names.includes("large") && LARGE_FILES),
    ...(names.includes("inner") && HAS_LINKS && { inner: { kind: "symlink", target: "dir/sub" } }),
  };
}

/** The seed files for a server that looks only at those with one ending. Folders and links get it too. */
export function seedFilesEndingIn(ending: string): Files {
  const renamed = (name: string): string =>
    name.replace(/(?<=[^/])\.\w+$|$/, (old) => (/[A-Z]/.test(old) ? ending.toUpperCase() : ending));
  return Object.fromEntries(
    Object.entries(SEED_FILES).map(([name, entry]) => {
      const isAlias = entry.kind === "symlink" && Object.hasOwn(SEED_FILES, entry.target);
      return [renamed(name), isAlias ? { ...entry, target: renamed(entry.target) } : entry];
    }),
  );
}

/** Those of the files that these paths in the sandbox can reach. */
export function filesReachedBy(paths: string[], files: Files = { ...SEED_FILES, ...extraFilesFor(paths) }): Files {
  const names = new Set(paths.flatMap((path) => path.split(/[/\\]/)));
  for (const [name, entry] of Object.entries(files)) {
    if (entry.kind === "symlink" && names.has(name)) names.add(entry.target.replace(/\/.*/, ""));
  }
  const isWhole = paths.some((path) => posix.normalize(`/${path}`) === "/");
  const isReached = (name: string): boolean => isWhole || name === PLAIN_FILE || names.has(name.replace(/\/.*/, ""));
  return Object.fromEntries(Object.entries(files).filter(([name]) => isReached(name)));
}

/** Long enough for the context of a change in the middle to end before the file does. */
const notes = (middle: string): string => `${[1, 2, 3, 4, 5, middle, 7, 8, 9, 10, 11].join("\n")}\n`;

const HISTORY: GitRepository["commits"] = [
  { message: "First", tag: "v1.0", files: { "notes.md": notes("a"), "old.txt": "a\n" } },
  { message: "Second é\n\nWith a body.", files: { "notes.md": notes("b"), "src/b.txt": "é\r\nb", "old.txt": null } },
  { message: "Aside", branch: "feature", files: { "feature.txt": "a\n" } },
  { message: "Elsewhere", branch: "origin/main" },
  { message: "Third", files: { "src/c.txt": "c\n" } },
];

const repository = (git: GitRepository): SandboxEntry => ({ kind: "git", git });

/** It has a history, branches and a tag, and one change each that is staged, unstaged and untracked. */
export const REPOSITORY: Files = {
  ".git": repository({ commits: HISTORY, staged: { "notes.md": notes("c") } }),
  "notes.md": text(notes("d")),
  [PLAIN_FILE]: SEED_FILES[PLAIN_FILE] as SandboxEntry,
};

/** The other states that a repository is often in: clean, detached, merging, and without a commit. */
export const OTHER_REPOSITORIES: Files[] = [
  { commits: HISTORY },
  { commits: HISTORY, head: "v1.0", staged: { "b.txt": "b\n" } },
  { commits: HISTORY, merging: "feature" },
  { staged: { "b.txt": "b\n" } },
  {},
].map((git) => ({ ".git": repository(git) }));
