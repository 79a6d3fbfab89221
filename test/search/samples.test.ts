// Servers that only read what a person has given them.

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import AdmZip from "adm-zip";
import { expect, test } from "vitest";
import { attempt } from "../../src/base/attempt.ts";
import { BOOLEAN, copies, explored, object, refusal, STRING } from "./support.ts";

const partOf = (path, name) => attempt(() => new AdmZip(path).readAsText(name));

test.each([
  ["an Excel workbook", "xl/worksheets/sheet1.xml"],
  ["a Word document", "word/document.xml"],
])("a tool that reads %s gets one", async (what, part) => {
  const read = {
    description: `Reads ${what}.`,
    input: object({ file_path: STRING }),
    run: ({ file_path }) => (partOf(file_path, part) ? `${partOf(file_path, part).length} bytes` : refusal()),
  };
  expect((await copies({ read }, { runs: 10 })).uncompared).toEqual({});
});

test.each([
  ["notebook_path", '"output_type": "error"'],
  ["pdf_file", "%PDF"],
])("the name %s says which format a tool reads", async (name, sign) => {
  const run = (input) => (attempt(() => readFileSync(input[name], "utf8"))?.includes(sign) ? "1 page" : refusal());
  expect((await copies({ read: { input: object({ [name]: STRING }), run } }, { runs: 10 })).uncompared).toEqual({});
});

test("a tool that works on a column of a table gets the name of one", async () => {
  const sum_up = {
    description: "Sums up a part of a spreadsheet.",
    input: object({ file_path: STRING, what: STRING }),
    run: ({ file_path, what }) =>
      what && partOf(file_path, "xl/worksheets/sheet1.xml")?.includes(`>${what}</t></is></c><c r="C1"`)
        ? "11"
        : refusal(),
  };
  expect((await copies({ sum_up }, { runs: 40 })).uncompared).toEqual({});
});

test("a tool that reads a folder which only its refusal names finds a file there", async () => {
  const run = (_, { sandbox }) => {
    const folder = join(sandbox, "plans/open");
    return existsSync(folder) ? readdirSync(folder).join() : refusal("Put a plan into plans/open/ first.");
  };
  expect((await copies({ show_plans: { input: object({ topic: STRING }), run } })).uncompared).toEqual({});
});

test("a tool that copies cells of a notebook keeps the sample, and another reads each odd one in detail", async () => {
  const cellsIn = (path) => attempt(() => JSON.parse(readFileSync(path, "utf8")).cells);
  const server = (preview) => ({
    write_cells: {
      description: "Copies a Jupyter notebook without its cells.",
      input: object({ source_path: STRING, target_path: STRING }),
      writes: true,
      run({ source_path, target_path }, { sandbox }) {
        const isWritten =
          cellsIn(source_path) && attempt(() => writeFileSync(resolve(sandbox, target_path), '{"cells":[]}') ?? true);
        return isWritten ? "Done." : refusal();
      },
    },
    list_cells: {
      description: "Lists the cells of a Jupyter notebook.",
      input: object({ file_path: STRING }, { details: BOOLEAN }),
      run: ({ file_path, details }) =>
        cellsIn(file_path)
          ?.map((cell) => (details ? preview(`${cell.source}`) : cell.cell_type))
          .join() ?? refusal(),
    },
  });
  const { ids, uncompared } = await explored({ a: server((text) => text), b: server((text) => text.slice(0, 100)) });
  expect([ids, uncompared]).toEqual([[expect.stringMatching(/^list_cells.*"details":true/)], {}]);
});
