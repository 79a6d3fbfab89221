import { expect, test } from "vitest";
import { readShape } from "../../src/json-schema/read/read.ts";
import { staysInSandbox } from "../../src/search/values/guard.ts";
import { inputsFor, object, STRING } from "./support.ts";

test("a text that leads out is refused as a value and as a key, at any depth", () => {
  const texts = [
    ...["/1", "/", " /a", "\\a", "C:\\a", "c:/a", "~", "~/a", "~root", "$HOME", "$DIR/a", "%APPDATA%", "${env.HOME}"],
    ...[
      "..",
      "../a",
      "a/../..",
      "a\\..\\..",
      "**/../a",
      "%2e%2e/a",
      "．．/a",
      "{..,a}/b",
      "a,/etc",
      "a\n../b",
      "--out=/a",
    ],
    ...['{"to":"/a"}', "file:///a", "FILE:a", "sqlite:///a", "${sandbox}/..", "${sandbox}x", "file://${sandbox}/../a"],
  ];
  const placings = (text) => [{ a: text }, { a: [{ b: [text] }] }, { a: { [text]: 1 } }];
  expect(texts.filter((text) => placings(text).some((value) => staysInSandbox(value)))).toEqual([]);
});

test("harmless texts stay available", () => {
  const texts = [
    ...[
      "",
      ".",
      "a/b.txt",
      "**/*",
      "package.json",
      ".env",
      "a/../b",
      "...",
      "1..2",
      "1 / 2",
      "a // b",
      "<a></a>",
      "$1",
    ],
    ...["${sandbox}", "${sandbox}/dir/../a", "file://${sandbox}/a", "https://example.invalid/a/../b?c=d", "%s", "a~"],
  ];
  expect(texts.filter((text) => !staysInSandbox({ a: text, [text]: null }))).toEqual([]);
});

test.each([
  [{ format: "json-pointer" }, "/a/0", true],
  [{ format: "json-pointer" }, "/etc/hosts", false],
  [{ format: "json-pointer" }, "/", false],
  [{ enum: ["+", "-", "*", "/"] }, "/", true],
  [{ enum: ["/", "/posts"] }, "/", false],
  [{ enum: ["/", "/posts"] }, "/posts", true],
  [{ enum: ["/tmp/a", "~/a"] }, "/tmp/a", false],
  [{ enum: ["/tmp/a", "~/a"] }, "~/a", false],
  [{ pattern: "^/" }, "/a", false],
])("where a schema declares %j, %j is allowed: %s", (schema, text, isAllowed) => {
  expect(staysInSandbox({ a: text }, [readShape(object({ a: { ...STRING, ...schema } }))])).toBe(isAllowed);
});

test("a pattern that allows slashes gets no absolute path", async () => {
  const { sent } = await inputsFor(object({ project: { ...STRING, pattern: "^[A-Za-z0-9._/-]+$" } }), { writes: true });
  expect(sent.length).toBeGreaterThan(20);
  expect(sent.filter(({ project }) => /^(\/|\.\.(\/|$))/.test(project))).toEqual([]);
});
