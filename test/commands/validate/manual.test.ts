import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CATALOG } from "../../../src/checks/catalog.ts";
import { revisionsOf, valueAt } from "../../../src/checks/check.ts";
import { REVISIONS } from "../../../src/model/revision.ts";

function rowOf(check) {
  const revisions = revisionsOf(check);
  const [first, last] = [revisions[0], revisions.at(-1)];
  const levelAt = (revision) => valueAt(check.level, revision).toUpperCase();
  const changed = revisions.find((revision) => levelAt(revision) !== levelAt(first));
  const level = changed ? `${levelAt(first)}; ${levelAt(changed)} from ${changed}` : levelAt(first);
  const span = first === last ? first : `${first} to ${last}`;
  return `| \`${check.id}\` | ${level} | ${revisions.length === REVISIONS.length ? "all" : span} | ${check.title} |`;
}

test("the manual lists every check as it is", () => {
  const manual = readFileSync(new URL("../../../docs/validate.md", import.meta.url), "utf8");
  const rows = manual.slice(manual.indexOf("## All checks")).match(/^\| `.*$/gm);
  expect(rows).toEqual(CATALOG.map(rowOf));
});
