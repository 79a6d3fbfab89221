import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { replaceFile } from "./replace-file.mjs";

/** Writes the declarations that index.ts leads to into dist/types, and none of the rest. */
export function writeTypes(root) {
  const all = mkdtempSync(join(tmpdir(), "mcp-rigor-types-"));
  try {
    const tsc = [join(root, "node_modules/typescript/bin/tsc"), "-p", join(root, "scripts/tsconfig.types.json")];
    execFileSync(process.execPath, [...tsc, "--outDir", all], { stdio: "inherit" });
    const reached = new Set([join("src", "index.d.ts")]);
    for (const file of reached) {
      const text = readFileSync(join(all, file), "utf8").replace(
        /((?:from |import\()"(\.[^"]+))\.[jt]s"/g,
        (_, start, path) => {
          reached.add(join(dirname(file), `${path}.d.ts`));
          return `${start}.js"`;
        },
      );
      replaceFile(join(root, "dist/types", file), text);
    }
  } finally {
    rmSync(all, { recursive: true, force: true });
  }
}
