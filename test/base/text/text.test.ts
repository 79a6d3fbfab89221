import { execFileSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { clip, clipStart } from "../../../src/base/text/clip.ts";
import { textDiff } from "../../../src/base/text/diff.ts";
import { lookAlikeHint } from "../../../src/base/text/look-alike.ts";
import { escapePattern, patternOf } from "../../../src/base/text/pattern.ts";
import { plural, shellLine, suggest } from "../../../src/base/text/words.ts";

describe("a pattern", () => {
  it.each([
    ["not found", "Not Found", false],
    ["(?i)not found", "Not Found", true],
    ["^b$", "a\nb", false],
    ["(?m)^b$", "a\nb", true],
    ["^.$", "😀", true],
    ["a\\-b", "a-b", true],
    [`^${escapePattern("a.b(c)[d]$\\")}$`, "a.b(c)[d]$\\", true],
  ])("%s on %j is %s, every time", (source, text, expected) => {
    expect([1, 2].map(() => patternOf(source).test(text, 1000))).toEqual([expected, expected]);
  });

  it.each([
    ["^(a+)+$", `${"a".repeat(64)}!`],
    ["^(a|a)*$", `${"a".repeat(64)}!`],
    ["^(?:a?){60}a{60}$", `${"a".repeat(119)}!`],
    [`^${"a?".repeat(60)}${"a".repeat(60)}$`, `${"a".repeat(119)}!`],
    [`${"a*".repeat(12)}b`, "a".repeat(200)],
    ["\\s+$", `${" ".repeat(2_000_000)}!`],
  ])("that would not end is stopped at limits.checkMs (row %#)", (source, text) => {
    expect(() => patternOf(source).test(text, 30)).toThrow(
      "took more than 30 ms. Simplify it, or raise limits.checkMs.",
    );
    expect(() => patternOf(source).replace(text, "", 30)).toThrow("limits.checkMs");
    expect(patternOf("(a+)+").test("a", 5000)).toBe(true);
  });

  it("replaces no empty match, and takes its replacement as text", () => {
    expect(patternOf("\\d*").replace("a12b", "$&", 1000)).toBe("a$&b");
  });

  it("that is malformed is refused", () => {
    expect(() => patternOf("(")).toThrow(SyntaxError);
  });
});

it("cuts text between characters", () => {
  expect([clip("ab", 2), clip("a😀b", 2), clipStart("a😀b", 2)]).toEqual(["ab", "a…", "…b"]);
});

it("keeps a diff short, and shows a missing last newline", () => {
  expect(textDiff("a\n", "a")).toBe("@@ -1,1 +1,1 @@\n-a\n+a\n \\ No newline at end of file");
  expect(textDiff("a", "a\nb")).toBe("@@ -1,1 +1,2 @@\n a\n+b");
  expect(textDiff("a\n".repeat(50), "b\n".repeat(50)).split("\n").at(-1)).toBe("@@ 61 more lines @@");
  expect(textDiff("a\n".repeat(900), "b\n".repeat(900))).toBeUndefined();
});

it.each([
  ["cat", "dog", undefined],
  ["a b", "a\u00a0b", "Code points: U+0020 against U+00A0."],
  ["a\n", "a\r\n", "Code points: nothing against U+000D."],
  ["😀", "😁", "Code points: U+1F600 against U+1F601."],
  [`${"x".repeat(99)}a`, `${"x".repeat(99)}b`, expect.stringContaining("They part at character 100")],
])("hints at where %j and %j part", (a, b, hint) => {
  expect(lookAlikeHint(a, b)).toEqual(hint);
});

it("suggests a name", () => {
  expect(suggest("readFile", ["grep", "read_file"])).toBe('Did you mean "read_file"?');
  expect(suggest("zzzzzz", ["go", "rust"])).toBe("Choose from: go, rust.");
  expect([plural(1, "case"), plural(0, "case")]).toEqual(["1 case", "0 cases"]);
});

it.skipIf(process.platform === "win32")("writes words that a shell reads back", () => {
  const words = ["plain", "a b", "it's", "$HOME `x` *", "", "é\\"];
  expect(execFileSync("sh", ["-c", shellLine(["printf", "%s|", ...words])], { encoding: "utf8" })).toBe(
    `${words.join("|")}|`,
  );
});
