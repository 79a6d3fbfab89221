// Tools that can show what they would write.
import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { BOOLEAN, copies, explored, json, object, refusal, STRING } from "./support.ts";

/** It writes only with the token from a preview of the same note. */
function notes(stored = (note) => note) {
  return {
    add_note: {
      input: object({ note: STRING }, { dry_run: BOOLEAN, confirm: STRING }),
      writes: true,
      run({ note, dry_run, confirm }, state) {
        state.previews ??= new Map();
        if (dry_run) {
          const token = randomUUID();
          state.previews.set(token, note);
          return json({ would_add: note, confirm_token: token });
        }
        if (state.previews.get(confirm) !== note) return refusal("Preview it first.");
        state.notes = [...(state.notes ?? []), stored(note)];
        return json({ added: state.notes.at(-1) });
      },
    },
    list_notes: { run: (_, { notes = [] }) => json({ notes }) },
  };
}

test("a write that needs the token of its preview is varied, and each input gets its own preview", async () => {
  const same = await copies(notes(), { runs: 20 });
  expect([same.uncompared, same.ids]).toEqual([{}, []]);

  const { cases } = await explored({ a: notes(), b: notes((note) => note.trim()) }, { runs: 20 });
  const [preview, write] = cases[0].testCase.steps.map(({ action }) => action.params.arguments);
  expect(preview).toEqual({ note: expect.stringMatching(/^\s$/), dry_run: true });
  expect(write).toEqual({ note: preview.note, confirm: expect.stringMatching(/^\$\{\w+\}$/) });
});

test("a write that has only ever been previewed has not been compared", async () => {
  const add_note = {
    input: object({ note: STRING, book_id: STRING }, { dry_run: { ...BOOLEAN, default: true } }),
    writes: true,
    run({ note, book_id, dry_run }) {
      if (book_id.length > 4) return refusal("No such book.");
      return dry_run ? json({ would_add: note }) : refusal("The store is read-only.");
    },
  };
  expect((await copies({ add_note }, { runs: 20 })).uncompared).toEqual({ add_note: "never-succeeded" });
});
