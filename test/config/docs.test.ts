import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { registry, specs } from "./support.ts";

const read = (file) => readFileSync(new URL(`../../${file}`, import.meta.url), "utf8");

function keysOf(schema) {
  if (typeof schema !== "object" || schema === null) return [];
  const { properties = {}, ...rest } = schema;
  return [...Object.keys(properties), ...[...Object.values(properties), ...Object.values(rest)].flatMap(keysOf)];
}

describe.each([
  ["docs/registry.md", "registry", registry],
  ["docs/specs.md", "spec", specs],
])("%s", (page, format, load) => {
  const examples = [...read(page).matchAll(/^```(yaml|ts)\n(.*?)^```/gms)].map(([, ending, text]) => [ending, text]);

  test.each(examples)("%s example %# loads", async (ending, text) => {
    await expect(load(text, `example.${ending}`)).resolves.toBeDefined();
  });

  test("names every key of its schema", () => {
    const code = [
      ...["registry", "specs", "scenarios", "limits", "comparison", "upstreams", "oauth"]
        .map((name) => read(`docs/${name}.md`))
        .join("")
        .replace(/```.*?```/gs, "")
        .matchAll(/`([^`]+)`/g),
    ];
    const words = new Set(code.flatMap(([, text]) => text.split(/[^\w$]+/)));
    expect(keysOf(JSON.parse(read(`schemas/${format}.schema.json`))).filter((key) => !words.has(key))).toEqual([]);
  });
});

test.each(Object.entries(DEFAULT_LIMITS))("the default of %s is documented", (name, value) => {
  const [, amount, unit] = new RegExp(`\\| \`${name}\` \\| ([\\d,]+) (KiB|MiB)?`).exec(read("docs/limits.md"));
  expect(Number(amount.replaceAll(",", "")) * ({ KiB: 2 ** 10, MiB: 2 ** 20 }[unit] ?? 1)).toBe(value);
});
