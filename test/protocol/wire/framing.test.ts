import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FrameReader, frame } from "../../../src/protocol/wire/framing.ts";
import { EventReader } from "../../../src/protocol/wire/http/events.ts";

const SEEDED = { seed: 20_260_728, numRuns: 300 };
const unit = fc.oneof(
  fc.constantFrom("\u2028", "😀", "\n", "\r", "\uFFFD", "\uFEFF", ":"),
  fc.string({ unit: "binary", maxLength: 1 }),
);
const messages = fc.array(fc.string({ unit }).map((text) => JSON.stringify({ text })));
const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

function* split(bytes, sizes) {
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const end = at + sizes[turn % sizes.length];
    yield bytes.subarray(at, end);
    at = end;
  }
}

function readFrames(framing, input, sizes = [Number.POSITIVE_INFINITY], limit = 10_000) {
  const frames = [];
  const reader = new FrameReader(framing, limit, (text, flaw) => frames.push(flaw ? { flaw, text } : text));
  for (const chunk of split(Buffer.from(input), sizes)) reader.push(chunk);
  reader.end();
  return frames;
}

function readEvents(input, sizes) {
  const events = [];
  const reader = new EventReader(10_000, { event: (event) => events.push(event) });
  for (const chunk of split(Buffer.from(input), sizes)) reader.push(chunk);
  return events;
}

describe("any split of the bytes gives the same messages", () => {
  test.for([
    ["newline", (text) => frame(text, "newline")],
    ["newline", (text) => `${text}\r\n`],
    ["content-length", (text) => frame(text, "content-length")],
    ["content-length", (text) => `content-type: application/json\r\n${frame(text, "content-length")}\r\n`],
  ])("with %s framing", ([framing, write]) => {
    const property = fc.property(messages, sizes, (texts, sizes) => {
      expect(readFrames(framing, texts.map(write).join(""), sizes)).toEqual(texts);
    });
    fc.assert(property, SEEDED);
  });

  test("as server-sent events", () => {
    const property = fc.property(messages, sizes, fc.constantFrom("\n", "\r\n", "\r"), (texts, sizes, end) => {
      const stream = texts.map((text, id) => [": comment", `id: ${id}`, `data: ${text}`, "", ""].join(end)).join("");
      expect(readEvents(stream, sizes)).toEqual(texts.map((data, id) => ({ type: "message", id: String(id), data })));
    });
    fc.assert(property, SEEDED);
  });

  test.for(["newline", "content-length"])("even of garbage, with %s framing and a small limit", (framing) => {
    const word = fc.constantFrom(
      "\n",
      "\r\n",
      "Content-Length: 3\r\n\r\n",
      "Content-Length: 0\r\n\r\n",
      "Content-Length: 99\n\n",
    );
    const piece = fc.oneof(
      word.map((text) => Buffer.from(text)),
      fc.uint8Array(),
    );
    const property = fc.property(fc.array(piece), sizes, (pieces, sizes) => {
      const bytes = Buffer.concat(pieces);
      expect(readFrames(framing, bytes, sizes, 24)).toEqual(readFrames(framing, bytes, undefined, 24));
    });
    fc.assert(property, SEEDED);
  });
});

test("a frame may be exactly as long as the limit", () => {
  expect(readFrames("newline", "1234\n12345\nlost\n", [3], 4)).toEqual(["1234", { flaw: "size", text: "1234" }]);
  expect(readFrames("content-length", "Content-Length: 31\r\n\r\n", [3], 30)).toEqual([{ flaw: "size", text: "" }]);
});

test("what stands outside a frame is handed over as such", () => {
  expect(readFrames("newline", "whole\nhalf")).toEqual(["whole", { flaw: "unframed", text: "half" }]);
  expect(readFrames("content-length", `banner\n${frame("{}", "content-length")}`)).toEqual([
    { flaw: "unframed", text: "banner" },
    "{}",
  ]);
});

test("a byte order mark before the first event is passed over", () => {
  for (const size of [1, 2, 100]) expect(readEvents("\uFEFFdata: 1\n\n", [size])).toMatchObject([{ data: "1" }]);
});
