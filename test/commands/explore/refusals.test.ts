import { expect, test } from "vitest";
import { fileEndingsIn } from "../../../src/json-schema/values/prose.ts";
import { isRefusal } from "../../../src/model/refusal.ts";
import { inProcess } from "../../support/in-process.ts";
import { BOOLEAN, INTEGER, idsOf, object, STRING, servers } from "./support.ts";

inProcess();

const said = (text) => ({ content: [{ type: "text", text }] });
const success = (result) => ({ method: "tools/call", outcome: "success", result });

test.each([
  "Error: no sheet b",
  "❌ Failed to save",
  "ValueError: bad row",
  "Unexpected error occurred: 'hourly'",
  "An error occurred while reading",
  "An error happened while trying to add a cell: it is no JSON",
  "Database error: no such table",
  "Request failed: 404 Not Found",
  "Errore: nessuna voce",
  "错误：没有文件",
  '{"errore":"Nessuna voce trovata","date":[]}',
  '{"errorMessage":"No"}',
  "Oje: string indices must be integers, not 'str'",
  "失败: items.map is not a function",
  "Invalid table index. Document has 0 tables.",
  `Document ${"n".repeat(300)} does not exist`,
  "Image file not found: a.txt",
  "❌ The sheet is locked",
  "Unsupported file extension: .txt",
  "The rank must be between 1 and 5",
  "A note with this title already exists",
  "文件不存在",
  '{"success":false,"message":"No"}',
  '{"status":"task_not_found"}',
  '{"error":"No such note"}',
  '{"/a.txt":{"result":"error","reason":"Stale"}}',
])("a success that says %s is a refusal", (text) => {
  expect(isRefusal(success(said(text)))).toBe(true);
  expect(isRefusal(success({ content: [], structuredContent: { result: text } }))).toBe(true);
});

test.each([
  "Errors: 0",
  "Standard error: 0.3",
  "Last error: none",
  '{"errorMessage":"","errore":null}',
  "Tests failed: 0\nTests passed: 3",
  "No notes found",
  "Missing values: 3",
  "✅ Saved. It cannot be undone",
  "Rules\nA title is required",
  "one\nfile not found\ntwo",
  '{"error":null,"items":[]}',
  '{"valid":false}',
  '{"status":"open","title":"Error on login"}',
  '{"title":"Error on login"}',
  '[{"status":"failed"}]',
])("a success that says %s is none", (text) => {
  expect(isRefusal(success(said(text)))).toBe(false);
});

test.each([
  ['{"error":"No such connection"}', true],
  ["Note abc not found", true],
  [`Error codes\n${"An error has a code. ".repeat(20)}`, false],
])("whether a resource that says %j is a refusal: %s", (text, expected) => {
  expect(isRefusal({ method: "resources/read", outcome: "success", result: { contents: [{ text }] } })).toBe(expected);
});

test("a run in which every answer is a refusal in words is inconclusive, as it has compared nothing else", async () => {
  const tools = { get: { input: object({ city: STRING }), run: '() => "Error: API_KEY is not set"' } };
  const { exitCode, stdout, results } = await servers({ a: tools, b: tools }).explore("--runs", "5");
  expect([exitCode, results.exploration.tools[0].succeeded]).toEqual([4, { a: 0, b: 0 }]);
  expect(stdout).toContain("API_KEY is not set");
});

test("refusals in other words do not hide a wrong answer at the same place", async () => {
  const run = (refusal, sum) => `({ known }) => known ? "The sum is ${sum}" : "Error: ${refusal}"`;
  const tools = (...words) => ({ get: { input: object({ known: BOOLEAN }), run: run(...words) } });
  const found = await servers({ a: tools("no such row", 1), b: tools("row missing", 2) }).explore();
  expect(idsOf(found).filter((id) => !id.includes("invalid input"))).toEqual([
    'get/{"known":false}',
    'get/{"known":true}',
  ]);
});

test("an ending counts where it stands alone", () => {
  expect(fileEndingsIn("Formats are: .xlsx,.xlsm or *.csv, not a.txt, [Types].xml or ./b")).toEqual([
    ".xlsx",
    ".xlsm",
    ".csv",
  ]);
});

/** A workbook in a format of the server's own, with sheets in it. Every refusal is a success. */
function workbookTools(firstRow) {
  const onBook = (input, work, annotations = {}) => ({
    input: object({ file_path: STRING, ...input }),
    annotations,
    run: `(args) => {
      if (!String(args.file_path).endsWith(".book")) return "Error: supported formats are .book and .bk";
      let book;
      try { book = JSON.parse(fs.readFileSync(args.file_path, "utf8")); } catch { return "Error: no such workbook"; }
      const sheet = book.find(({ name }) => name === args.sheet_name);
      const answer = (${work})(args, sheet, book);
      fs.writeFileSync(args.file_path, JSON.stringify(book));
      return answer;
    }`,
  });
  const onSheet = (input, work, annotations) =>
    onBook(
      { sheet_name: STRING, ...input },
      `(args, sheet) => sheet ? (${work})(args, sheet) : "Error: no such sheet"`,
      annotations,
    );
  return {
    create_book: {
      input: object({ file_path: STRING }),
      annotations: {},
      run: '({ file_path }) => fs.promises.writeFile(file_path, "[]").then(() => "Created", () => "Error: not written")',
    },
    add_sheet: onBook(
      { sheet_name: STRING },
      '({ sheet_name }, _, book) => (book.push({ name: sheet_name, rows: [] }), "Added")',
    ),
    add_row: onSheet(
      { kind: STRING },
      '({ kind }, { rows }) => /^(header|total)$/.test(kind) ? (rows.push(kind), "Added") : "Invalid kind. Valid options: header, total"',
    ),
    get_row: onSheet(
      { row_index: INTEGER },
      `({ row_index }, { rows }) => rows[row_index] ? "Row " + (row_index + ${firstRow}) : "Error: no such row"`,
      { readOnlyHint: true },
    ),
  };
}

test.each([1, 2, 3])("a mistake behind a file's format, a sheet and a row is found under seed %i", async (seed) => {
  const folder = servers({ a: workbookTools(1), b: workbookTools(0) });
  const { implementations } = folder.json("mcp-rigor.yaml");
  folder.write("mcp-rigor.yaml", { implementations: implementations.map((entry) => ({ ...entry, disposable: true })) });
  const { results } = await folder.explore("--writes", "--runs", "6", "--seed", `${seed}`, "--save", "found.yaml");
  expect(results.exploration.tools.filter(({ compared }) => !compared)).toEqual([]);
  expect(results.causes).toHaveLength(1);
  for (const { id } of results.cases) expect(id).toMatch(/^get_row.* after create_book, add_sheet, add_row/);
  expect((await folder.run(["test", "found.yaml"])).exitCode).toBe(1);
});
