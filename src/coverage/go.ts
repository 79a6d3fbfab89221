import { readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, posix } from "node:path";
import { digestOf } from "../base/text/digest.ts";
import { ask, countsByLine, projectOf } from "./compiled.ts";
import { hasCode } from "./lines.ts";
import { type FileCounts, probe, type RealOf, type Runtime } from "./runtime.ts";

const FUNCTION = /^func\s+(?:\([^)]*\)\s*)?(\w+)/;
const BLOCK = /^(.+):(\d+)\.(\d+),(\d+)\.(\d+) [1-9]\d* (\d+)$/gm;

export const goRuntime: Runtime = {
  async prepare(implementation, folder) {
    const project = projectOf(implementation, "go", "go.mod");
    if (project === undefined) return undefined;
    const { GOFLAGS, GOROOT, GOMODCACHE } = JSON.parse(
      await ask(project, "go", "env", "-json", "GOFLAGS", "GOROOT", "GOMODCACHE"),
    );
    const flags = ["-cover", "-covermode=atomic"];
    // Go lets no overlay into a toolchain that it has downloaded.
    if (!GOROOT.startsWith(GOMODCACHE)) {
      const overlay = join(dirname(folder), `${digestOf(GOROOT)}.json`);
      writeFileSync(
        overlay,
        JSON.stringify({ Replace: { [join(GOROOT, "src/net/http/mcp_rigor.go")]: probe("flush.go") } }),
      );
      flags.push(`'-overlay=${overlay}'`);
    }
    const withFlags = (own: string = GOFLAGS): string => [...flags, own].join(" ").trim();
    return {
      build: { GOFLAGS: withFlags(implementation.build?.env.GOFLAGS) },
      start: (own) => ({ GOCOVERDIR: folder, ...(!implementation.build && { GOFLAGS: withFlags(own.GOFLAGS) }) }),
      read: (realOf) => read(project, folder, realOf),
    };
  },
};

async function read(project: string, folder: string, realOf: RealOf): Promise<FileCounts[]> {
  if (!readdirSync(folder).some((name) => name.startsWith("covcounters."))) return [];
  const profile = join(folder, "profile.txt");
  await ask(project, "go", "tool", "covdata", "textfmt", `-i=${folder}`, `-o=${profile}`);
  const blocks = [...readFileSync(profile, "utf8").matchAll(BLOCK)];
  const names = [...new Set(blocks.map(([, name = ""]) => name))];
  // A file is named by its package, unless it was built by its own name.
  const packages = [...new Set(names.filter((name) => !isAbsolute(name)).map(posix.dirname))];
  const listed = packages.length > 0 ? await ask(project, "go", "list", "-find", "-f={{.Dir}}", ...packages) : "";
  const folders = new Map(listed.split("\n").map((one, at) => [packages[at], one]));
  return names.map((name) => {
    const path = realpathSync(
      isAbsolute(name) ? (realOf(name) ?? name) : join(folders.get(posix.dirname(name)) ?? "", posix.basename(name)),
    );
    const text = readFileSync(path, "utf8");
    const [lines, counts] = [text.split("\n").map((line) => Buffer.from(line)), new Map<number, number>()];
    for (const block of blocks.filter(([, file]) => file === name)) {
      const [first = 0, from = 0, last = 0, to = 0, count = 0] = block.slice(2).map(Number);
      for (let line = first; line <= last; line++) {
        const part = lines[line - 1]?.subarray(line === first ? from - 1 : 0, line === last ? to - 1 : undefined);
        if (hasCode(part?.toString())) counts.set(line, Math.max(count, counts.get(line) ?? 0));
      }
    }
    return countsByLine(path, text, counts, FUNCTION);
  });
}
