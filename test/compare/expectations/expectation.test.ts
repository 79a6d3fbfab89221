import { describe, expect, it } from "vitest";
import { parseJson } from "../../../src/base/json/parse.ts";
import { digestOf } from "../../../src/base/text/digest.ts";
import { checkExpectation } from "../../../src/compare/expectations/expectation.ts";
import { checkFiles } from "../../../src/compare/expectations/files.ts";
import { context, messages } from "./support.ts";

const blocks = (...content) => ({ outcome: "success", result: { content } });
const text = (value) => blocks({ type: "text", text: value });
const toolError = (value) => ({ ...text(value), outcome: "tool-error" });
const rpcError = (code, message = "no") => ({ outcome: "protocol-error", error: { code, message } });
const check = (wanted, { httpStatus, progress = [], logs = [], ...answer }) =>
  checkExpectation(
    { status: "success", ...wanted },
    { answer: { method: "tools/call", ...answer }, httpStatus, progress, logs },
    context,
  );

const ERRORS = ["tool-error", "protocol-error"];

it.each([
  ["success", ["success"]],
  ["error", ERRORS],
  ["any", ["success", ...ERRORS, "input-required"]],
  ["input_required", ["input-required"]],
  ["cancelled", ["cancelled"]],
])("the status %s is met by %j alone", async (status, meeting) => {
  for (const outcome of ["success", ...ERRORS, "http-error", "input-required", "cancelled", "unknown"]) {
    expect(await check({ status }, { outcome })).toHaveLength(meeting.includes(outcome) ? 0 : 1);
  }
});

const failing = (error) => ({ status: "error", error });
const one = (block) => ({ content: [block] });

// Each row: an expectation, what meets it, what does not, and why.
it.each([
  [{}, text(""), toolError(""), "expected success, got a result with isError"],
  [
    failing({ code: -32602 }),
    rpcError(parseJson("-32602.0")),
    rpcError(-32601),
    "the error code is not the expected one",
  ],
  [failing({ code: -32602 }), rpcError(-32602), toolError("-32602"), "the error code is not the expected one"],
  [
    failing({ message: "no ${sandbox}" }),
    toolError("no /tmp/a.b"),
    rpcError(1),
    "the error message is not the expected one",
  ],
  [
    failing({ matches: "(?i)not found" }),
    rpcError(1, "Not Found"),
    toolError("gone"),
    "the error message does not match /(?i)not found/",
  ],
  [{ ...failing({ code: 1 }), status: "any" }, text(""), rpcError(2), "the error code is not the expected one"],
  [
    { status: "error", json: [{ path: "$.code", equals: 1 }] },
    rpcError(1),
    rpcError(2),
    "$.code is not the expected value",
  ],
  [{ content: [] }, blocks(), text(""), "$.content does not have exactly 0 blocks"],
  [one({}), text(""), blocks({}, {}), "$.content does not have exactly 1 block"],
  [one({ type: "text" }), text(""), blocks({ type: "image" }), "$.content[0].type is not the expected value"],
  [one({ text: "" }), text(""), blocks({ type: "text" }), "$.content[0].text is not the expected value"],
  [one({ textPattern: "^\\d+$" }), text("5"), text(5), "$.content[0].text does not match /^\\d+$/"],
  [one({ minLength: 2 }), text("ab"), text("😀"), "$.content[0].text is shorter than 2"],
  [one({ maxLength: 4 }), blocks({ data: "AAAA" }), blocks({ data: "AAAAAAAA" }), "$.content[0].data is longer than 4"],
  [
    one({ mimeType: "a/b" }),
    blocks({ resource: { mimeType: "a/b" } }),
    text(""),
    "$.content[0].mimeType is not the expected value",
  ],
  [{ httpStatus: 200 }, { ...text(""), httpStatus: 200 }, text(""), "the HTTP status is not the expected one"],
  ...["asked", "progress", "logs"].map((part) => [
    { [part]: [{ path: "$", length: 1 }] },
    { ...text(""), [part]: [{}] },
    text(""),
    `${part} does not have the length 1`,
  ]),
])("%j", async (wanted, good, bad, message) => {
  expect(await check(wanted, good)).toEqual([]);
  expect(messages(await check(wanted, bad))).toEqual([message]);
});

describe("files", () => {
  const files = {
    "d/a.txt": { kind: "file", text: "é\ntwo\n" },
    run: { kind: "file", text: "", executable: true },
    raw: { kind: "file", bytes: 1, digest: digestOf(Buffer.from([255])) },
    link: { kind: "symlink", target: "run" },
  };

  it.each([
    ["./d/a.txt", { text: "é\ntwo\n" }, { text: "é\ntwo" }],
    ["d/a.txt", { size: 7 }, { size: 6 }],
    ["d/a.txt", { matches: "two" }, { matches: "^two" }],
    ["d/a.txt", { base64: "w6kKdHdvCg==" }, { base64: "" }],
    ["raw", { base64: "/w==" }, { base64: "/g==" }],
    ["raw", { size: 1 }, { matches: "" }],
    ["run", { executable: true, text: "" }, { executable: false }],
    ["link", { exists: true }, { text: "" }],
    ["d/", { exists: true }, { exists: false }],
    ["constructor", { exists: false }, {}],
  ])("%s meets %j, not %j", (name, good, bad) => {
    expect(checkFiles({ [name]: good }, files, context)).toEqual([]);
    expect(checkFiles({ [name]: bad }, files, context)).toHaveLength(1);
  });

  it("takes a path that begins with the sandbox's", () => {
    expect(checkFiles({ "${sandbox}/run": {} }, files, context)).toEqual([]);
    expect(checkFiles({ "${sandbox}/run": { exists: false } }, files, context)).toHaveLength(1);
    expect(checkFiles({ "d//./a.txt": { exists: false } }, files, context)).toHaveLength(1);
  });

  it("shows a diff", () => {
    expect(checkFiles({ "d/a.txt": { text: "é\n2\n" } }, files, context)).toMatchObject([
      { message: 'files["d/a.txt"] does not have the expected text', diff: "@@ -1,2 +1,2 @@\n é\n-2\n+two" },
    ]);
  });
});
