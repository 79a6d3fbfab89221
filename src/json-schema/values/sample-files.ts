// What the sandbox holds where a tool takes a path: a little of all that real folders hold.
import { posix } from "node:path";
import type { GitRepository, SandboxEntry } from "../../model/case.ts";

import { fileEndingsIn } from "./prose.ts";

export type Files = Record<string, SandboxEntry>;

const text = (content: string): SandboxEntry => ({ kind: "text", text: content });
const bytes = (base64: string): SandboxEntry => ({ kind: "bytes", base64 });
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==";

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
  "pixel.png": bytes(PIXEL),
  empty: { kind: "directory" },
  "dir/sub/code.py": text("def a(b):\n    if b:\n        return '```'\n\tpass  \n    if b:\n        return 2"),
  [LONG_FILE]: { kind: "text", text: `a${"€".repeat(200)}\n${"😀".repeat(110)}\r\nb\n`, repeat: 4 },
  "run.sh": { kind: "text", text: "#!/bin/sh\necho abc\n", executable: true },
  "Photo.PNG": bytes(PIXEL),
  ".config/kib": { kind: "text", text: "a", repeat: 1024 },
  "latin1.txt": bytes("Y2Fm6Qo="),
  // Making a link takes a privilege on Windows.
  ...(process.platform !== "win32" && {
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

const SAMPLES: Files = {
  ".csv": text('name,count,day\nabc,3,2024-01-15\n"b, é",10,2024-02-29\n,-2.5,\nabc,3,2024-01-15\n'),
  ".json": text('[{"name":"abc","count":3},{"name":"é","count":null}]\n'),
  ".png": bytes(PIXEL),
  ".yaml": text("name: abc\ncount: 3\ntags: [a, é]\n"),
  ".xml": text('<?xml version="1.0"?>\n<a name="abc"><b>3</b><b>é &amp; c</b></a>\n'),
  ".html": text(
    '<html><head><title>abc</title></head><body><h1>A</h1><p class="b">é &amp; <a href="c">d</a></p></body></html>\n',
  ),
  ".md": text("---\ntitle: abc\n---\n# A\n\n*b* é [c](a.txt)\n\n## D\n\n- e\n- [ ] f\n"),
  ".py": text(
    'import os\n\n\nclass A:\n    def b(self, c):\n        # d\n        return abc(c) if c else "é"\n\n\ndef abc(c):\n    return os.sep\n',
  ),
};

const WORDS_FOR_FORMATS: [RegExp, string][] = [
  [/\bcsv\b/i, ".csv"],
  [/\bjson file/i, ".json"],
  [/\b(?:image|picture|photo|png)s?\b/i, ".png"],
  [/\bya?ml\b/i, ".yaml"],
  [/\bxml\b/i, ".xml"],
  [/\bhtml\b/i, ".html"],
  [/\bmarkdown\b/i, ".md"],
  [/\b(?:source (?:code|file)|python|language|syntax)\b/i, ".py"],
];

/** The endings that have a sample, of the formats that the prose names by their endings or in words. */
export function sampledFormatsIn(prose: string): string[] {
  const named = WORDS_FOR_FORMATS.flatMap(([words, ending]) => (words.test(prose) ? ending : []));
  return [...new Set([...fileEndingsIn(prose).filter((ending) => Object.hasOwn(SAMPLES, ending)), ...named])];
}

/** The name of a file that exists once an input names it, for a server that goes by endings. */
export function sampleNamed(extension: string): string {
  return `sample${extension}`;
}

/** The files that are made only for an input that has one of these paths in the sandbox. */
export function extraFilesFor(paths: string[]): Files {
  const names = paths.flatMap((path) => path.split(/[/\\]/));
  const samples = names.filter((name) => /^sample\.\w+$/.test(name));
  return {
    ...Object.fromEntries(samples.map((name) => [name, SAMPLES[posix.extname(name)] ?? text("abc\n")])),
    ...(names.includes("large") && LARGE_FILES),
  };
}

/** Those of the files that these paths in the sandbox can reach. */
export function filesReachedBy(paths: string[], files: Files = { ...SEED_FILES, ...extraFilesFor(paths) }): Files {
  const names = new Set(paths.flatMap((path) => path.split(/[/\\]/)));
  for (const [name, entry] of Object.entries(files)) {
    if (entry.kind === "symlink" && names.has(name)) names.add(entry.target);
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
