// Files for a tool that reads one format.
import { inflateSync } from "node:zlib";
import type { SandboxEntry } from "../../model/case.ts";
import { documentWith, workbookWith } from "./sample-office.ts";
import { pdfWith } from "./sample-pdf.ts";

const texts = (...all: string[]): SandboxEntry[] => all.map((text) => ({ kind: "text", text }));

export const PIXEL: SandboxEntry = {
  kind: "bytes",
  base64: "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==",
};

/** A SQLite file with three rows in `items (id INTEGER PRIMARY KEY, name TEXT NOT NULL, amount REAL DEFAULT 0)`. */
const DEFLATED_DATABASE =
  "eNoLDvTJLElVSMsvyk0sUTBmYGJgZGRwUFBgYAAyIRgGGIGYBY1PCDAx6CUz8oIUM05kAKJRQAjkMrKLi4szNlqWJCblpALjJrcYTDA5B7k6hrgqhDg6+bgqgIUUNDJTFDz9QlzdXYMUAoI8fR2DIhW8XSN1FPISc1MVQlwjQhT8/IE41MdHRyExN780r0QBaIqPgourm2OoT4iCgSYobpgZHzAwfmR8AaRGwTADbMwsDIIch1eyM7EwCDMkJiXzMrIw8LMn2f+AyAMAd/EwGg==";

const YAML = [
  "name: abc\ncount: 3\ntags: [a, é]\n",
  "a: yes\nb: 010\nc: 1.0\nd: 2024-01-15\ne: 2024-01-15T10:20:30Z\nf:\n2: 1:30\n",
  `a: "b: c --- d" # e\nf: |\n  g\n  h\ni: &j { k: 1 }\nl: *j\nm: ${"abc ".repeat(30)}\n`,
  "a: 1\na: 2\n",
  "",
  "a: [\n",
];

function notebook(minor: number, cells: [type: string, source: string | string[]][]): string {
  const data = { "text/plain": ["<abc>"], "text/html": "<b>abc</b>", "image/png": "iVBORw0KGgo=\n" };
  const outputs = (count: number): object[] => [
    { output_type: "stream", name: "stdout", text: "abc\n" },
    { output_type: "execute_result", execution_count: count, metadata: {}, data: { "text/plain": "3" } },
    { output_type: "display_data", metadata: {}, data },
    { output_type: "error", ename: "ValueError", evalue: "b", traceback: ["\u001b[31mline 1\u001b[0m", "b"] },
  ];
  const all = cells.map(([cell_type, source], at) => ({
    cell_type,
    ...(minor >= 5 && { id: `cell-${at}` }),
    metadata: { tags: [`${at}`] },
    source,
    ...(cell_type === "code" && { execution_count: at, outputs: outputs(at) }),
  }));
  const kernelspec = { name: "python3", display_name: "Python 3", language: "python" };
  return JSON.stringify({ cells: all, metadata: { kernelspec }, nbformat: 4, nbformat_minor: minor }, null, 1);
}

const crlf = (...lines: string[]): string => `${lines.join("\r\n")}\r\n`;
const event = (...lines: string[]): string[] => ["BEGIN:VEVENT", "DTSTAMP:20240101T000000Z", ...lines, "END:VEVENT"];
const calendar = (...lines: string[]): string =>
  crlf("BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:abc", ...lines, "END:VCALENDAR");

/** Of the plain Markdown sample. */
export const HEADINGS = { inner: "## Dé", outer: "# A" };

/** By ending. The first is plain. The others hold what parsers disagree on, and what they refuse. */
export const SAMPLES: Record<string, SandboxEntry[]> = {
  ".csv": texts(
    'name,count,day,price\nabc,3,2024-01-15,1.5\n"b, é",10,2024-02-29,0\n,-2.5,,700\nabc,3,2024-01-15,1.5\nAbc,,2023-12-31,2\n',
    '\uFEFFname,count,day\r\n"a ""b""\r\nc", 007 ,NA\r\n\r\nd,1e3,null',
    "name,count,name\na\nb,1,c,d\n",
    "name,count,day\n",
    'name,count,day\n"a,1\n',
  ),
  ".json": texts(
    '[{"name":"abc","count":3,"price":10},{"name":"é","count":null,"Abc":["B",{"a":[1]}]},{"name":"é","price":2.5}]\n',
    '[{"count":4,"name":"Abc"},{"name":"abc"}]',
    '{"b":1.0,"2":9007199254740993,"a":{"":[],"c":"\\u00e9<"},"b":1e21}',
    "\uFEFF[]",
    "null",
    '[{"name":NaN},]',
  ),
  ".png": [PIXEL],
  ".db": [
    { kind: "bytes", base64: inflateSync(Buffer.from(DEFLATED_DATABASE, "base64")).toString("base64") },
    ...texts(""),
  ],
  ".pdf": [pdfWith(["abc Hello, World", "b abc ABC", "caf\\351"]), pdfWith([""]), ...texts("%PDF-1.4\n")],
  ".xlsx": [
    workbookWith({
      Sheet1: [
        ["name", "count", "price"],
        ["abc", 3, 1.5],
        ["b, é", 10, 0],
        ["abc", -2, 700],
        ["Abc", null, 2],
      ],
      abc: [["name"], ["a"]],
    }),
    workbookWith({ Sheet1: [[], [null, " a ", "007"], [0, "", 1e21]], "é b": [] }),
  ],
  ".docx": [
    documentWith(
      [["abc Hello, World"], ["b a", "bc ABC é"]],
      [
        ["name", "count"],
        ["abc", "3"],
      ],
    ),
    documentWith([[], [" a "]]),
  ],
  ".yaml": texts(...YAML, "a: 1\n---\n- b\n"),
  ".xml": texts(
    '<?xml version="1.0"?>\n<a name="abc"><b>3</b><b>é &amp; c</b></a>\n',
    '<a xmlns="urn:a" xmlns:n="urn:n" n:c="">d<!-- e --><b/> <n:b>007</n:b><![CDATA[<f>]]>&#233;</a>',
    "<a><b></a>",
  ),
  ".html": texts(
    '<html><head><title>abc</title></head><body><h1>A</h1><p class="b">é &amp; <a href="c">d</a></p></body></html>\n',
    "<P>a<br>b&nbsp;&copy<!-- c --><script>d<e</script><ul><li>f<li><b><i>g</b></ul><table><td>h</table><pre> i\n j",
  ),
  ".md": texts(
    `---\ntitle: abc\n---\n${HEADINGS.outer}\n\n*b* é [c](a.txt)\n\n${HEADINGS.inner}\n\n- e\n- [ ] f\n`,
    "A\n===\n\n```\n# b\n```\n#c [[d|e]] ![f](<g h> 'i')\n\n## D ##\n## D\n1. j\n   * [X] k\n\n---\n|l|m|\n|-|-|\n|n|",
    "---\ntitle: abc\n",
    "---\r\ntitle: abc\r\n---\r\n# A\r\n",
    ...YAML.map((matter) => `---\n${matter}---\n# A\n`),
  ),
  ".py": texts(
    'import os\n\n\nclass A:\n    def b(self, c):\n        # d\n        return abc(c) if c else "é"\n\n\ndef abc(c):\n    return os.sep\n',
    'from . import a as b\r\n@b\r\nasync def é(c, /, *d, e=lambda: 1):\r\n\t"""def f():"""\r\n\tdef g(): pass',
    "def abc(:\n",
  ),
  ".js": texts(
    'import a from "./a.js";\n\n// b\nexport function abc(c) {\n  return c ? a(c) : "é";\n}\n\nclass A {\n  b() {}\n}\n',
    "const abc = async (a, ...b) => `function c() {}`;\r\n/* class D {} */",
    "function abc( {\n",
  ),
  ".ipynb": texts(
    notebook(5, [
      ["markdown", "# A\n\nabc b Abc"],
      ["code", ["abc = 3\n", "print(abc, 'é')"]],
      ["raw", "b"],
      ["markdown", "## B"],
    ]),
    notebook(4, [
      ["code", ""],
      ["code", "abc ".repeat(40)],
    ]),
    notebook(5, []),
    "{}",
  ),
  ".jsonl": texts('{"name":"abc","count":3}\n{"name":"é","count":0}\n{"name":"Abc"}\n', '{"a":1}\r\n\n[1]\n{"a":'),
  ".toml": texts(
    'name = "abc"\ncount = 3 # a\n\n[abc]\nb = ["é"]\n',
    "a.b = 1.0\nc = 2024-01-15\n'd e' = 0x10\n[[f]]\ng = { h = '' }\n",
    "a = 1\na = 2\n",
  ),
  ".ini": texts("[abc]\nname = abc\nCount = 3\n\n; a\n[b]\nname = é\n", 'a=1\r\n[b]\r\nc: "d" ; e\r\nc=%\r\n  f\r\ng'),
  ".ics": texts(
    calendar(
      ...event("UID:abc", "SUMMARY:abc", "DTSTART:20240115T102030Z", "DTEND:20240115T112030Z"),
      ...event("UID:b", "SUMMARY:é\\, Abc", "DTSTART;VALUE=DATE:20240229"),
    ),
    calendar(...event("UID:abc", "SUMMARY:a\\n", " b", "DTSTART:20240131T102030", "RRULE:FREQ=MONTHLY;COUNT=3")),
    "BEGIN:VCALENDAR\n",
  ),
  ".vcf": texts(
    crlf("BEGIN:VCARD", "VERSION:3.0", "FN:abc", "N:abc;é;;;", "EMAIL:abc@example.invalid", "END:VCARD"),
    "begin:vcard\nVERSION:4.0\nFN:a\\, \n b\nTEL;TYPE=home,voice:+12025550100\nend:vcard",
  ),
  ".bib": texts(
    "@article{abc,\n  title = {abc {B} é},\n  year = 2024\n}\n\n@book{b,\n  title = {Abc},\n  year = 2023\n}\n",
    '% a\n@string{c = "d"}\n@MISC{ abc , Title = " 5\\% {\\"e} " # c, NOTE={ f%g },}\n@misc{Abc}\n@misc{h, title = {i',
  ),
  ".srt": texts(
    "1\n00:00:01,000 --> 00:00:02,500\nabc\n\n2\n01:02:03,004 --> 01:02:05,000\nAbc\né\n",
    "\uFEFF7\r\n00:00:02.5 --> 00:00:01,000\r\n<i>a</i>\r\n\r\n\r\nb",
  ),
  ".svg": texts('<svg xmlns="http://www.w3.org/2000/svg" width="3" height="2"><text id="abc" y="1.5">é</text></svg>\n'),
};

const WORDS_FOR_FORMATS: [RegExp, string][] = [
  [/\bfront[ -]?matter\b/i, ".md"],
  [/\bpdfs?\b/i, ".pdf"],
  [/\bcsv\b/i, ".csv"],
  [/\b(?:excel|xlsx|workbook|spreadsheet)s?\b/i, ".xlsx"],
  [/\bdocx\b|\bword (?:document|file)/i, ".docx"],
  [/\b(?:sqlite3?|database|db)\b/i, ".db"],
  [/\bjson file/i, ".json"],
  [/\b(?:image|picture|photo|png)s?\b/i, ".png"],
  [/\b(?:jupyter|ipynb|notebook)\b/i, ".ipynb"],
  [/\b(?:jsonl|ndjson|json lines)\b/i, ".jsonl"],
  [/\btoml\b/i, ".toml"],
  [/\bini\b/i, ".ini"],
  [/\b(?:ics|ical(?:endar)?)\b/i, ".ics"],
  [/\b(?:vcf|vcard)s?\b/i, ".vcf"],
  [/\bbibtex\b/i, ".bib"],
  [/\b(?:srt|subtitle)s?\b/i, ".srt"],
  [/\bsvg\b/i, ".svg"],
  [/\b(?:java|type)script\b/i, ".js"],
  [/\bya?ml\b/i, ".yaml"],
  [/\bxml\b/i, ".xml"],
  [/\bhtml\b/i, ".html"],
  [/\bmarkdown\b/i, ".md"],
  [/\b(?:source (?:code|file)|python|language|syntax)\b/i, ".py"],
];

/** The endings that have samples, of the formats that the prose names by their endings or in words. */
export function sampledFormatsIn(prose: string): string[] {
  const endings = (prose.match(/\.[a-z]+\b/g) ?? []).filter((ending) => Object.hasOwn(SAMPLES, ending));
  const named = WORDS_FOR_FORMATS.flatMap(([words, ending]) => (words.test(prose) ? ending : []));
  return [...new Set([...endings, ...named])];
}
