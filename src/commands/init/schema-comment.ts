import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { packageRoot } from "../../config/package-root.ts";
import { shownPath } from "../../config/read/text-file.ts";
import { RUNNER } from "../../model/package.ts";

/** The line that gives editors completion. The project's own copy of the package is the one that teammates have. */
export function schemaComment(format: "registry" | "spec", file: string, cwd: string): string {
  const installed = join(cwd, "node_modules", RUNNER.name);
  const schema = join(existsSync(installed) ? installed : packageRoot(), "schemas", `${format}.schema.json`);
  return `# yaml-language-server: $schema=${encodeURI(shownPath(schema, dirname(join(cwd, file))))}\n`;
}
