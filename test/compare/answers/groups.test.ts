import { describe, expect, it } from "vitest";
import { compare, data, differences, files, places, text } from "./support.ts";

describe("groups", () => {
  const answers = { python: text("6"), go: text("5"), rust: text("5") };

  it("needs two answers", () => {
    expect(compare([text("5")])).toMatchObject({ parity: "not-compared", groups: [["a"]], against: [] });
    expect(compare([])).toMatchObject({ parity: "not-compared", groups: [] });
  });

  it("counts against those outside the largest group", () => {
    const comparison = compare(answers);
    expect(comparison).toMatchObject({ groups: [["go", "rust"], ["python"]], against: ["python"] });
    expect(differences(comparison)).toMatchObject([
      {
        message: "python differs at `content[0].text`",
        against: ["python"],
        sides: [
          { implementations: ["go", "rust"], value: '"5"' },
          { implementations: ["python"], value: '"6"' },
        ],
      },
    ]);
  });

  it("counts against those outside the reference's group", () => {
    const comparison = compare(answers, {}, "python");
    expect(comparison).toMatchObject({ groups: [["python"], ["go", "rust"]], against: ["go", "rust"] });
    expect(differences(comparison)[0].against).toEqual(["go", "rust"]);
  });

  it("falls back to the largest group where the reference gave no answer", () => {
    expect(compare(answers, {}, "absent").against).toEqual(["python"]);
  });

  it("counts against all in a tie", () => {
    const comparison = compare([text("5"), text("6"), text("5"), text("6"), text("7")]);
    expect(comparison.against).toEqual([..."abcde"]);
    expect(differences(comparison)[0].against).toEqual([..."abcde"]);
  });

  it("judges each difference by who shares that place", () => {
    const comparison = compare([data({ x: 1 }), data({ y: 1 }), data({})]);
    expect(comparison.against).toEqual([..."abc"]);
    expect(differences(comparison).map(({ message }) => message)).toEqual([
      "a adds `structuredContent.x`",
      "b adds `structuredContent.y`",
    ]);
  });

  it("needs every pair within a tolerance", () => {
    const rules = { tolerance: { $: 1 } };
    expect(compare([data([1]), data([1.5]), data([2])], rules).parity).toBe("agree");
    expect(compare([data([1]), data([2]), data([3])], rules, "b")).toMatchObject({
      parity: "diverge",
      groups: [["a", "b"], ["c"]],
    });
  });
});

describe("the files left in the sandbox", () => {
  const binary = (digest) => ({ kind: "file", bytes: 2, digest });
  const link = (target) => ({ kind: "symlink", target });

  it.each([
    ["value", "a", "a\n"],
    ["value", "[1]", "[ 1 ]"],
    ["value", binary("00"), binary("01")],
    ["value", link("x"), link("y")],
    ["type", "x", link("x")],
    ["type", "directory", { kind: "directory" }],
    ["type", "a", { kind: "file", text: "a", executable: true }],
  ])("differ in %s: %j and %j", (kind, a, b) => {
    expect(places(compare([files({ "n/a.txt": a }), files({ "n/a.txt": b })]))).toEqual([`${kind} files["n/a.txt"]`]);
    expect(compare([files({ a }), files({ a })]).parity).toBe("agree");
  });

  it("an empty file is not no file", () => {
    expect(places(compare([files({ a: "" }), text("saved")]))).toEqual(['presence files["a"]']);
  });

  it("come with a text diff", () => {
    const [found] = differences(compare([files({ a: "one\ntwo\n" }), files({ a: "one\n2\n" })]));
    expect(found).toMatchObject({ step: undefined, diff: "@@ -1,2 +1,2 @@\n one\n-two\n+2" });
  });
});
