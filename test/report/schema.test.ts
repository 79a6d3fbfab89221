import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, it } from "vitest";
import { greenRun, runFullOf } from "./sample.ts";

const text = readFileSync("schemas/results.schema.json", "utf8");
const validate = new Ajv2020({ strict: true }).compile(JSON.parse(text));

it("accepts results, also with keys that it does not know", () => {
  for (const run of [greenRun(), runFullOf("text"), { ...greenRun(), later: true }]) {
    expect(validate(run), JSON.stringify(validate.errors)).toBe(true);
  }
});

it("refuses an unknown status deep inside", () => {
  const run = greenRun();
  run.cases[0].cells.go.status = "fine";
  expect(validate(run)).toBe(false);
});

it.each(["result", "answer", "baseline", "rules"])("names every key and word of model/%s.ts", (file) => {
  const types = readFileSync(`src/model/${file}.ts`, "utf8").replace(
    /^import .*|\/\*[\s\S]*?\*\/|^export function[\s\S]*/gm,
    "",
  );
  const names = [...types.replace(/\/\/.*/g, "").matchAll(/(\w+)\??:|"([\w-]+)"/g)].map(
    (match) => match[1] ?? match[2],
  );
  expect(names.length).toBeGreaterThan(5);
  expect(names.filter((name) => !text.includes(`"${name}"`))).toEqual([]);
});
