import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Document, isMap, isScalar, type Node, visit } from "yaml";
import { spelling, toDouble } from "../../base/json/number.ts";
import { ExactNumber } from "../../base/json/value.ts";
import { packageRoot } from "../../config/package-root.ts";
import { shownPath } from "../../config/read/text-file.ts";
import { RUNNER } from "../../model/package.ts";

const PLAIN = /^[\w./@+-][\w./@+:' -]*$/;
const ON_ONE_LINE = new Set<unknown>([
  "specs",
  "args",
  "inheritEnv",
  "onlyFor",
  "input",
  "expect",
  "files",
  "request",
  "contains",
]);

/** Comments are keyed by the path of the item that they stand above, and must be our own words. */
export function toYaml(value: unknown, comments: [path: (string | number)[], text: string][] = []): string {
  const document = new Document(value, withPlainNumbers, { aliasDuplicateObjects: false });
  visit(document, {
    // Servers choose these texts, so whatever could read as syntax is quoted.
    Scalar(_, node) {
      if (typeof node.value === "string" && !PLAIN.test(node.value)) node.type = "QUOTE_DOUBLE";
    },
    Pair(_, { key, value: member }) {
      if (isScalar(key) && ON_ONE_LINE.has(key.value) && !isScalar(member))
        Object.assign(member as Node, { flow: true });
    },
  });
  for (const [path, text] of comments) {
    const holder = document.getIn(path.slice(0, -1), true);
    const key = isMap(holder) && holder.items.find((pair) => isScalar(pair.key) && pair.key.value === path.at(-1))?.key;
    ((key || document.getIn(path, true)) as Node).commentBefore = text.replace(/^/gm, " ");
  }
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}

function withPlainNumbers(_: unknown, value: unknown): unknown {
  if (!(value instanceof ExactNumber)) return value;
  return /^-?\d+$/.test(spelling(value)) ? BigInt(spelling(value)) : toDouble(value);
}

/** The line that gives editors completion. The project's own copy of the package is the one that teammates have. */
export function schemaComment(format: "registry" | "spec", file: string, cwd: string): string {
  const installed = join(cwd, "node_modules", RUNNER.name);
  const schema = join(existsSync(installed) ? installed : packageRoot(), "schemas", `${format}.schema.json`);
  return `# yaml-language-server: $schema=${encodeURI(shownPath(schema, dirname(join(cwd, file))))}\n`;
}
