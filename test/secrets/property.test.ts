import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { inProcess } from "../support/in-process.ts";
import { caseOf, refusal, scripted, structured } from "../support/scripted.ts";

inProcess();

const RUNS = { seed: Number(process.env.PROPERTY_SEED ?? 1), numRuns: Number(process.env.PROPERTY_RUNS ?? 6) };

const hex = (unit, width) => unit.charCodeAt(0).toString(16).padStart(width, "0");
const ENCODERS = {
  json: (text) => JSON.stringify(text).slice(1, -1),
  gson: (text) =>
    JSON.stringify(text)
      .slice(1, -1)
      .replace(/[=<>&']/g, (unit) => `\\u${hex(unit, 4)}`),
  digits: (text) =>
    JSON.stringify(text)
      .slice(1, -1)
      .replace(/[2-7]/g, (unit) => `\\u${hex(unit, 4)}`),
  url: encodeURIComponent,
  bytes: (text) => Buffer.from(text).toString("hex").replace(/../g, "%$&"),
  base64: (text) => Buffer.from(`user:${text}`).toString("base64"),
  base64url: (text) => Buffer.from(text).toString("base64url"),
};

// Written apart from the product's own decoding, which is what is being checked.
const DECODERS = [
  (text) => text.replace(/\\u[\da-f]{4}|\\["\\/]/gi, (found) => JSON.parse(`"${found}"`)),
  (text) => text.replace(/(?:%[\da-f]{2})+/gi, (found) => Buffer.from(found.replaceAll("%", ""), "hex").toString()),
  (text) =>
    (text.match(/[\w+/-]{16,}/g) ?? [])
      .flatMap((run) => [0, 1, 2, 3].map((skip) => Buffer.from(run.slice(skip), "base64").toString()))
      .join(" "),
];

function givesBack(text, core, layers = 3) {
  return text.includes(core) || (layers > 0 && DECODERS.some((decode) => givesBack(decode(text), core, layers - 1)));
}

const HOLDERS = {
  variable: (secret) => ({ entries: { a: { env: { API_KEY: secret } } } }),
  json: (secret) => ({ entries: { a: { env: { HEADERS: JSON.stringify({ Authorization: `Bearer ${secret}` }) } } } }),
  connection: (secret) => ({ entries: { a: { env: { DB: `Server=h;Password=${secret};` } } } }),
  listed: (secret) => ({ registry: { redact: [secret] } }),
  pattern: (secret) => ({ registry: { redact: [{ pattern: `Zq[A-Za-z2-7]{14}.{${secret.length - 16}}` }] } }),
};
const PLACES = {
  text: (spelled) => `got ${spelled}.`,
  key: (spelled) => structured({ [spelled]: 1 }),
  state: (spelled) => structured({ state: { type: [spelled] } }),
  error: (spelled) => refusal(spelled),
  cut: (spelled) => `${"x ".repeat(494)}${spelled} ${"x ".repeat(10_000)}`,
  "not a reply": (spelled) => ({ result: `{"content":"${"y ".repeat(12)}${ENCODERS.json(spelled)}"}` }),
};

test("no output holds a secret in a form that JSON, URL or Base64 decoding gives back", async () => {
  const letters = (unit, minLength, maxLength) => fc.string({ unit: fc.constantFrom(...unit), minLength, maxLength });
  const secrets = fc.tuple(letters("KxwPmRtyBnLc234567", 14, 14), letters("=+/&<é%", 1, 3));
  const layers = fc.array(fc.constantFrom(...Object.keys(ENCODERS)), { maxLength: 2 });
  const rows = fc.array(fc.tuple(fc.constantFrom(...Object.keys(PLACES)), layers), { minLength: 12, maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(secrets, fc.constantFrom(...Object.keys(HOLDERS)), rows, async ([core, end], holder, all) => {
      const secret = `Zq${core}${end}`;
      const spell = (names) => names.reduce((text, name) => ENCODERS[name](text), secret);
      const a = Object.fromEntries(all.map(([place, names], at) => [`c${at}`, PLACES[place](spell(names))]));
      const b = Object.fromEntries(Object.keys(a).map((key) => [key, "plain"]));
      const cases = Object.keys(a).map((key) => caseOf(key, { expect: { content: [{ text: "plain" }] } }));
      const folder = scripted({ a, b }, { cases, ...HOLDERS[holder](secret) });

      const events = [];
      const options = { trace: true, updateBaseline: true, baseline: "out/baseline.yaml", outputDir: "out" };
      const result = await folder.test({ ...options, onEvent: (event) => void events.push(event) });
      expect(result.summary.diverge).toBe(all.length);
      const files = readdirSync(folder.path("out"), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath ?? entry.path, entry.name));
      const outputs = [["events", JSON.stringify(events)], ...files.map((file) => [file, readFileSync(file, "utf8")])];
      expect(outputs.filter(([, text]) => givesBack(text, core.slice(0, 9))).map(([name]) => name)).toEqual([]);
    }),
    { ...RUNS, endOnFailure: true },
  );
});
