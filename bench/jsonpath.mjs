// Measures paths against the JSONPath Compliance Test Suite: `node bench/jsonpath.mjs PATH/TO/cts.json`.
// The suite is at https://github.com/jsonpath-standard/jsonpath-compliance-test-suite.
import { readFileSync } from "node:fs";
import { createJiti } from "jiti";

const load = (name) => createJiti(import.meta.url).import(`../src/base/json/${name}.ts`);
const { definiteKeys, parsePath } = await load("path");
const { select } = await load("select");
const { jsonEquals } = await load("stringify");

function outcomeOf({ selector, document, result, results = [result], invalid_selector: invalid }) {
  let path;
  try {
    path = parsePath(selector, ["$"]);
  } catch {
    return invalid ? "invalid, refused" : "valid, refused";
  }
  if (invalid) return "invalid, accepted";
  const found = select(document, path);
  const matches = found === undefined ? [] : definiteKeys(path) ? [found] : found;
  return results.some((due) => jsonEquals(due, matches)) ? "valid, right" : "valid, WRONG";
}

const selectors = {};
for (const test of JSON.parse(readFileSync(process.argv[2], "utf8")).tests) {
  const outcome = outcomeOf(test);
  selectors[outcome] = [...(selectors[outcome] ?? []), test.selector];
}
for (const [outcome, list] of Object.entries(selectors).sort()) {
  console.log(`${outcome}: ${list.length}`);
  if (!["valid, right", "invalid, refused"].includes(outcome)) console.log(`  ${JSON.stringify(list)}`);
}
