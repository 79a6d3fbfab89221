import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { attempt } from "../../base/attempt.ts";
import { isFolder } from "../../base/folders.ts";
import { suggest } from "../../base/text/words.ts";
import { idFrom } from "../../config/implementation.ts";
import type { ImplementationInput } from "../../config/input.ts";
import { shownPath } from "../../config/read/text-file.ts";
import { toYaml } from "../../config/write/yaml.ts";
import { UsageError } from "../../model/diagnostic.ts";

/** A port's folder. Where it has no manifest yet, the language's usual layout is assumed. */
interface Port {
  id: string;
  /** Empty where there is no such file. */
  read(file: string): string;
  has(file: string): boolean;
  files: string[];
}

type StartCommand = Pick<ImplementationInput, "build" | "command" | "args" | "env" | "inheritEnv">;

const LANGUAGES: Record<string, (port: Port) => StartCommand> = {
  rust({ id, read }) {
    const manifest = read("Cargo.toml");
    const nameIn = (table: string): string | undefined =>
      /^name\s*=\s*["'](.+?)["']/m.exec(manifest.split(table)[1]?.split(/^\[/m)[0] ?? "")?.[1];
    // A workspace or CARGO_TARGET_DIR would put the program elsewhere.
    const build = "cargo build --release --target-dir target";
    return { build, command: `target/release/${nameIn("[[bin]]") ?? nameIn("[package]") ?? id}` };
  },

  python({ read, has, files }) {
    const command = [".venv/bin/python", ".venv/Scripts/python.exe"].find(has) ?? "python3";
    const script = /^\[project\.scripts\]\s+\S+\s*=\s*["']([\w.]+):(\w+)["']/m.exec(read("pyproject.toml"));
    const file = ["server.py", "main.py"].find(has);
    const module = files.find((name) => has(`${name}/__main__.py`) || has(`src/${name}/__main__.py`));
    if (file || !(module || script)) return { command, args: [file ?? "server.py"] };
    const args = module ? ["-m", module] : ["-c", `from ${script?.[1]} import ${script?.[2]} as main; main()`];
    return { command, args, env: has("src") ? { PYTHONPATH: "src" } : undefined };
  },

  go: ({ id }) => ({ build: `go build -o bin/${id} .`, command: `bin/${id}` }),

  typescript({ read }) {
    const { bin, main, scripts } = manifestIn(read("package.json"));
    const program = (typeof bin === "object" ? Object.values(bin ?? {})[0] : bin) ?? main ?? "dist/index.js";
    return { build: scripts?.build ? "npm run build" : undefined, command: "node", args: [program] };
  },

  java({ id, read }) {
    const pom = read("pom.xml").replace(/<!--.*?-->/gs, "");
    const own = pom.replace(/<(parent|dependencyManagement|dependencies|build|profiles)>.*?<\/\1>/gs, "");
    const tag = (text: string, name: string): string | undefined => new RegExp(`<${name}>([^<$]+)<`).exec(text)?.[1];
    const [artifact, version] = [tag(own, "artifactId"), tag(own, "version") ?? tag(pom, "version")];
    const jar = tag(pom, "finalName") ?? (artifact && version ? `${artifact}-${version}` : id);
    return { build: "mvn -q -DskipTests package", command: "java", args: ["-jar", `target/${jar}.jar`] };
  },

  csharp({ id, read, files }) {
    const project = files.find((file) => file.endsWith(".csproj")) ?? `${id}.csproj`;
    const assembly = /<AssemblyName>([^<$]+)</.exec(read(project))?.[1] ?? basename(project, ".csproj");
    const build = { command: "dotnet", args: ["build", project, "-c", "Release", "-o", "bin/server"] };
    return { build, command: "dotnet", args: [`bin/server/${assembly}.dll`], inheritEnv: ["DOTNET_ROOT"] };
  },
};

const ALIASES: Record<string, string> = {
  "c#": "csharp",
  dotnet: "csharp",
  golang: "go",
  ts: "typescript",
  py: "python",
};

export interface EntryOptions {
  /** The folder of the registry. */
  from: string;
  /** The absolute folder of the port. By default the one named after its id, else the registry's. */
  folder?: string;
}

/** A registry entry, indented to stand under `implementations`. Throws a `UsageError`. */
export function generateEntry(id: string, written: string, { from, folder }: EntryOptions): string {
  const name = written.toLowerCase();
  const language = Object.hasOwn(ALIASES, name) ? (ALIASES[name] as string) : name;
  const startOf = Object.hasOwn(LANGUAGES, language) ? LANGUAGES[language] : undefined;
  if (!startOf) {
    throw new UsageError({
      message: `There is no entry for "${written}".`,
      fix: suggest(name, Object.keys(LANGUAGES)),
    });
  }
  if (idFrom(id) !== id) {
    throw new UsageError({
      message: `"${id}" cannot be an id.`,
      fix: `Use letters, digits and . _ + - as in "${idFrom(id)}".`,
    });
  }
  if (folder !== undefined && !isFolder(folder)) {
    throw new UsageError({ message: `${shownPath(folder, from)} is not a folder.`, fix: "Name the port's folder." });
  }
  const usual = [id, `implementations/${id}`, `../implementations/${id}`].map((path) => resolve(from, path));
  const cwd = folder ?? usual.find(isFolder) ?? from;
  const has = (file: string): boolean => existsSync(join(cwd, file));
  const read = (file: string): string => (has(file) ? readFileSync(join(cwd, file), "utf8") : "");
  const files = [cwd, join(cwd, "src")].filter(isFolder).flatMap((path) => readdirSync(path));
  const entry = {
    id,
    language,
    cwd: cwd === from ? undefined : shownPath(cwd, from),
    ...startOf({ id, read, has, files }),
  };
  return toYaml([entry]).replace(/^(?=.)/gm, "  ");
}

function manifestIn(text: string): {
  bin?: string | Record<string, string>;
  main?: string;
  scripts?: { build?: string };
} {
  return attempt(() => JSON.parse(text)) ?? {};
}
