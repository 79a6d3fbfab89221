import { describe, expect, it } from "vitest";
import { StandIns } from "../../src/engine/stand-ins.ts";
import { mapContent } from "../../src/model/parts.ts";
import { compare, data, differences, places, text } from "../compare/answers/support.ts";

const D = "$.structuredContent";

/** Two steps: the first gives `made` and captures `id` from it, the second gives `later`. */
function answer(id, later = text("ok"), made = data({ id }), origin = {}) {
  const standIns = new StandIns([]);
  standIns.addOpaque("made", id, { step: 0, path: `${D}.id`, tool: "create_note", ...origin });
  const seen = { ...later, steps: [...made.steps, ...later.steps], opaque: standIns.captures };
  return mapContent(seen, standIns);
}

const parity = (a, b) => compare([a, b]).parity;
const json = (value) => text(JSON.stringify(value));
const file = (content) => ({ ...text("ok"), files: { "db.json": { kind: "file", text: content } } });

describe("a short opaque value", () => {
  it.each([
    ["its key", (id) => data({ id, count: 1 })],
    ["a key for an id", (id) => data({ noteId: id, parent_id: id, ids: [id], notes: [{ id }] })],
    ["the thing's name", (id) => data({ note: id, notes: [id], total: 1 })],
    ["a key of a map", (id) => data({ [id]: { size: 1 } })],
    ["JSON in text", (id) => json({ id, count: 1, ids: [id] })],
    ["a file", (id) => file(`{"id": ${id}, "version": 1}\n{"id": ${id}}\n`)],
    ["a sentence", (id) => text(`Deleted note ${id}, and 1 is left (id: ${id}, #${id}, '${id}'). Page 1/1, v1.1`)],
    ["an address", (id) => text(`notes://all/${id} or /get?note_id=${id}&page=1`)],
  ])("is masked under %s, and nothing beside it is", (_, later) => {
    expect(differences(compare([answer(1, later(1)), answer(7, later(7))]))).toEqual([]);
    expect(parity(answer(1, later(1)), answer(7, later(1)))).toBe("diverge");
  });

  it.each([
    (n) => data({ count: n }),
    (n) => data({ count: `${n}` }),
    (n) => data({ notes: n }),
    (n) => data({ result: n }),
    (n) => data({ scores: [n] }),
    (n) => json({ count: n }),
    (n) => file(`{"count": ${n}}`),
    (n) => text(`${n}`),
    (n) => text(`Found ${n} notes`),
    (n) => text(`notes: ${n}`),
    (n) => text(`count: "${n}"`),
  ])("is compared where no id stands (row %#)", (later) => {
    expect(parity(answer(1, later(1)), answer(7, later(7)))).toBe("diverge");
    expect(parity(answer(1, later(1)), answer(7, later(1)))).toBe("agree");
  });

  it("is compared beside the place of its capture", () => {
    const made = (id, count) => answer(id, undefined, data({ id, count }));
    expect(places(compare([made(1, 1), made(7, 7)]))).toEqual([`value ${D}.count`]);
    expect(parity(made(1, 1), made(7, 1))).toBe("agree");
  });

  it("is masked where a pattern took it, and after the same word", () => {
    const origin = { path: "$.content[0].text", before: "1 made: ticket " };
    const made = (id) => answer(id, text(`Closed ticket ${id}`), text(`1 made: ticket ${id}`), origin);
    expect(parity(made("1"), made("7"))).toBe("agree");
  });

  it("is masked under the name of an argument that it was sent in", () => {
    const standIns = new StandIns([]);
    standIns.addOpaque("made", 1);
    standIns.opaque.noteUses({ arguments: { from: "${made}", depth: 1 } });
    expect(standIns.json({ from: 1, depth: 1 })).toEqual({ from: "${made}", depth: 1 });
  });

  it("is told from another capture of the same value", () => {
    const standIns = new StandIns([]);
    standIns.addOpaque("a", 1, { step: 0, path: `${D}.id`, tool: "create_user" });
    standIns.addOpaque("b", 1, { step: 1, path: `${D}.id`, tool: "create_note" });
    expect(standIns.json({ id: 1, user_id: 1 }, 1)).toEqual({ id: "${b}", user_id: "${a}" });
  });
});

describe("any opaque value", () => {
  it.each([
    ["abcdefgh-123", null],
    ["abcdefgh-123", ""],
    ["abcdefgh-123", false],
    [1, "1"],
    [123456789, "123456789"],
    ["a", { a: 1 }],
  ])("keeps its type: %j against %j", (a, b) =>
    expect(differences(compare([answer(a), answer(b)]))).toMatchObject([{ step: 1, path: `${D}.id` }]),
  );

  it("keeps its type where it comes back", () => {
    expect(places(compare([answer(1, data({ id: 1 })), answer(7, data({ id: "7" }))]))).toEqual([`value ${D}.id`]);
  });

  it("has no type where its place is ignored, or where a stored run lacks it", () => {
    expect(compare([answer(1), answer("1")], { ignore: [`${D}.id`] }).parity).toBe("agree");
    expect(parity(answer(1), { ...answer(7), opaque: undefined })).toBe("agree");
  });

  it("is masked anywhere once it is long, but not as the start of a longer number", () => {
    const later = (id, other) => data({ label: id, said: `got ${id} and ${other}` });
    expect(
      parity(
        answer("session-1", later("session-1", "session-12")),
        answer("session-7", later("session-7", "session-12")),
      ),
    ).toBe("agree");
  });
});
