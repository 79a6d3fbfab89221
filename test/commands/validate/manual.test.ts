import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CATALOG } from "../../../src/checks/catalog.ts";
import { revisionsOf, valueInRevision } from "../../../src/checks/check.ts";

function rowOf(topic) {
  const checks = CATALOG.filter(({ id }) => id.startsWith(`${topic}/`));
  const named = (level) =>
    checks
      .filter((check) => valueInRevision(check.level, revisionsOf(check).at(-1)) === level)
      .map(({ id }) => `\`${id.slice(topic.length + 1)}\``)
      .join(", ");
  return `| \`${topic}\` | ${named("must")} | ${named("should")} |`.replaceAll("  ", " ");
}

test("the manual lists every check at its level", () => {
  const manual = readFileSync(new URL("../../../docs/validate.md", import.meta.url), "utf8");
  const rows = manual.slice(manual.indexOf("## All checks")).match(/^\| `.*$/gm);
  expect(rows).toEqual([...new Set(CATALOG.map(({ id }) => id.split("/")[0]))].map(rowOf));
});
