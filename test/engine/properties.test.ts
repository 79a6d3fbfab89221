import fc from "fast-check";
import { expect, test } from "vitest";
import { mutant, randomFrom } from "../../bench/fuzz/mutate.mjs";
import { parsers } from "../../bench/fuzz/parsers.ts";
import { holdsMoreValues } from "../../src/base/json/parse.ts";
import { dashboardHtml } from "../../src/report/dashboard/page.ts";
import { Redactor } from "../../src/secrets/redactor.ts";
import { runFullOf } from "../report/sample.ts";
import { project } from "../support/cli.ts";

const SEEDED = { seed: 8, numRuns: 200 };

test.for(Object.keys(parsers))("the %s parser stands the fuzzer's first inputs", async (name) => {
  const [{ dir }, random] = [project(), randomFrom(8)];
  for (let count = 0; count < 150; count++) {
    await expect(Promise.resolve(parsers[name].check(mutant(parsers[name], random), dir))).resolves.toBeUndefined();
  }
});

test("values are counted as a parser would count them", () => {
  const count = (value) =>
    value && typeof value === "object" ? Object.values(value).reduce((sum, item) => sum + count(item), 1) : 1;
  const property = fc.property(fc.array(fc.jsonValue(), { minLength: 1 }), (value) => {
    const [text, values] = [JSON.stringify(value), count(value)];
    expect([holdsMoreValues(text, values - 1), holdsMoreValues(text, values)]).toEqual([true, false]);
  });
  fc.assert(property, SEEDED);
});

test("no secret is left in a text, however they overlap, and a second pass changes nothing", () => {
  const word = (minLength) => fc.string({ unit: fc.constantFrom("0", "1", "…", "é"), minLength, maxLength: 8 });
  const property = fc.property(fc.array(word(4), { minLength: 1 }), fc.array(word(0)), (values, words) => {
    const redactor = new Redactor(values.map((value) => ({ name: "K", value })));
    const safe = redactor.text([...words, ...values, ...words].join(""));
    for (const value of values) expect(safe).not.toContain(value);
    expect(redactor.text(safe)).toBe(safe);
  });
  fc.assert(property, SEEDED);
});

test("the dashboard holds any text as data, and runs one script", () => {
  const unit = fc.oneof(
    fc.constantFrom("</script>", "</SCRIPT ", "<!--", "<script>", "\n", "\r", "\0", "\ud800", "\u2028", '"', "\\"),
    fc.string({ unit: "binary", maxLength: 2 }),
  );
  const pageOf = (text) => [...dashboardHtml([runFullOf(text)])].join("");
  const DATA = /<script type="application\/x-ndjson" id="[\w-]+">([^<]*)<\/script>\n/g;
  const frame = pageOf("plain").replace(DATA, "");
  const property = fc.property(fc.string({ unit }), (text) => {
    const page = pageOf(text);
    expect(page.replace(DATA, "") === frame && page.isWellFormed()).toBe(true);
    for (const [, lines] of page.matchAll(DATA)) for (const line of lines.trimEnd().split("\n")) JSON.parse(line);
  });
  fc.assert(property, { ...SEEDED, numRuns: 50 });
});
