import { posix } from "node:path";
import type { SandboxEntry } from "../../model/case.ts";
import type { Role } from "../read/role.ts";

export const SANDBOX = "${sandbox}";

const text = (content: string): SandboxEntry => ({ kind: "text", text: content });

/** The file that most inputs name. Random inputs fill it with texts of their own. */
export const PLAIN_FILE = "a.txt";
const RICH_FILE = "dir/é 😀.md";

/** What the sandbox holds where a tool takes a path. No two names differ only in case or normal form. */
export const SEED_FILES: Record<string, SandboxEntry> = {
  [PLAIN_FILE]: text("a\nabc\nHello, World\n\n  a a  \n"),
  "B.txt": text("\uFEFFa\r\nb\rA\r\n\r\nabc"),
  "dir.txt": text(""),
  [RICH_FILE]: text("é É ß İ ı ſ \u212A Σ ς e\u0301 😀 a.b a*\ta\0a\va\fa\u0085a\u00A0a\u2028a\n"),
  "dir/.hidden": text('{"a":1}\n'),
  "pixel.png": {
    kind: "bytes",
    base64: "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==",
  },
  empty: { kind: "directory" },
  // Making a link takes a privilege on Windows.
  ...(process.platform !== "win32" && {
    link: { kind: "symlink", target: "dir" },
    dangling: { kind: "symlink", target: "none" },
  }),
};

/** Paths with much behind them, for the other arguments to work on. */
export const RICH_PATHS = [SANDBOX, `${SANDBOX}/${RICH_FILE}`];

/** The files that arguments, given as JSON text, can reach. Writing them is most of what a call costs. */
export function filesFor(json: string): Record<string, SandboxEntry> | undefined {
  const paths = json.match(/(?<=(?<!\$)\$\{sandbox\})[^"]*/g);
  if (!paths) return undefined;
  if (paths.some((path) => posix.normalize(`/${path}`) === "/")) return SEED_FILES;
  const names = new Set(paths.flatMap((path) => path.split(/[/\\]/)));
  for (const [name, entry] of Object.entries(SEED_FILES)) {
    if (entry.kind === "symlink" && names.has(name)) names.add(entry.target);
  }
  const isReached = (name: string): boolean => name === PLAIN_FILE || names.has(name.replace(/\/.*/, ""));
  return Object.fromEntries(Object.entries(SEED_FILES).filter(([name]) => isReached(name)));
}

const ODD_PATHS = [
  ...["dir", "none", "none/new.txt", "a.txt/", "a.txt/x", "dir/", "./a.txt", "dir//.hidden", "dir/../a.txt", "."],
  ...[
    "none/../a.txt",
    "a.txt/..",
    "A.TXT",
    "a.txt ",
    "a.txt\0",
    "*.txt",
    "a%2Etxt",
    "~",
    "dir\\.hidden",
    "n".repeat(300),
  ],
];

// Names under .invalid resolve nowhere (RFC 6761), and these addresses are kept for documentation (RFC 5737, RFC 3849).
const URLS = [
  ...["example.invalid/a", "example.invalid", "EXAMPLE.invalid:443/", "example.invalid/a%20b?c=d+e&c=%C3%A9#f"],
  ...["u:p@example.invalid:8080/a/../b//c", "example.invalid/%2F?", "xn--9ca.invalid/"],
].map((rest) => `https://${rest}`);
const HOSTS: Record<string, string[]> = {
  ipv4: ["192.0.2.1", "192.0.2.0", "203.0.113.255"],
  ipv6: ["2001:db8::1", "2001:DB8:0:0:0:0:0:1", "2001:db8::", "2001:0db8::0:1"],
  name: ["example.invalid", "EXAMPLE.Invalid", "a-1.b.invalid", "xn--9ca.invalid"],
};

/** The values of a path or an address, the plainest first. */
export function placesFor(role: Role, format: string | undefined, files: readonly string[]): string[] {
  if (role === "url") return URLS;
  if (role === "host") return HOSTS[format === "ipv4" || format === "ipv6" ? format : "name"] ?? [];
  const [first, ...others] = [...files, ...ODD_PATHS].map((name) => `${SANDBOX}/${name}`);
  return [first as string, SANDBOX, ...others];
}

/** Whether a value stays in the sandbox, or names nothing on any network. */
export function isConfined(role: Role, value: string): boolean {
  if (role === "url") return URLS.includes(value);
  if (role === "host") return Object.values(HOSTS).some((hosts) => hosts.includes(value));
  if (value !== SANDBOX && !value.startsWith(`${SANDBOX}/`)) return false;
  const rest = value.slice(SANDBOX.length);
  // Whether a backslash parts two names depends on the system, so both readings must stay inside.
  return !rest.includes("${") && [/\//, /[/\\]/].every((separator) => staysInside(rest.split(separator)));
}

function staysInside(names: string[]): boolean {
  let depth = 0;
  for (const name of names) {
    if (name === "..") depth--;
    else if (name !== "" && name !== ".") depth++;
    if (depth < 0) return false;
  }
  return true;
}
