import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { embeddedJson, NestingError, parseJson } from "../../src/base/json/parse.ts";
import { definiteKeys, formatPath, parsePath } from "../../src/base/json/path.ts";
import { escapePlaceholders, expandText } from "../../src/base/json/placeholders.ts";
import { select } from "../../src/base/json/select.ts";
import { canonicalJson, stringifyJson } from "../../src/base/json/stringify.ts";
import { toPlain } from "../../src/base/json/value.ts";
import { shellLine } from "../../src/base/text/words.ts";
import { loadBaseline } from "../../src/config/baseline.ts";
import { splitCommandLine } from "../../src/config/command-line.ts";
import { loadRegistry } from "../../src/config/registry.ts";
import { loadSpecs } from "../../src/config/specs.ts";
import { WritableSpecFile } from "../../src/config/write/spec-file.ts";
import { editFile } from "../../src/config/write/user-file.ts";
import { UsageError } from "../../src/model/diagnostic.ts";
import { FrameReader, frame } from "../../src/protocol/wire/framing.ts";
import { EventReader } from "../../src/protocol/wire/http/events.ts";
import { Redactor } from "../../src/secrets/redactor.ts";
import { updateBaseline } from "../../src/verdict/baseline/update.ts";
import { ADDED_SPEC, JSON_BASELINE, JSON_FILES, MESSAGES, REGISTRY, SPEC, YAML_BASELINES } from "./samples.ts";

interface Parser {
  samples: string[];
  /** What mutation likes to put in. */
  words: string[];
  /** Throws where the parser is at fault. */
  check(input: Buffer, folder: string): void | Promise<void>;
}

const JSON_WORDS = '{ } [ ] , : " \\ \\u0031 \\ud800 - 0 1.0 e9 . null true [] {} "" "1": 1e999'.split(" ");
const REFUSED = Symbol("refused");

function orRefused<T>(parse: () => T): T | typeof REFUSED {
  try {
    return parse();
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof NestingError) return REFUSED;
    throw error;
  }
}

function checkJson(input: Buffer): void {
  const text = input.toString();
  embeddedJson(text);
  const [ours, theirs] = [orRefused(() => parseJson(text)), orRefused(() => JSON.parse(text))];
  if (ours === REFUSED) {
    assert(theirs === REFUSED || text.split(/[[{]/).length > 256, "refuses what JSON.parse reads");
    return;
  }
  assert.deepEqual(toPlain(ours), theirs, "differs from JSON.parse");
  const written = stringifyJson(ours);
  assert.equal(stringifyJson(parseJson(written)), written, "changes when it is read again");
  assert.equal(canonicalJson(parseJson(canonicalJson(ours))), canonicalJson(ours), "has two canonical forms");
}

function checkFraming(input: Buffer): void {
  const read = (size: number): unknown[][] =>
    (["newline", "content-length", "events"] as const).map((framing) => {
      const found: unknown[] = [];
      const reader =
        framing === "events"
          ? new EventReader(1_000_000, { event: (event) => found.push(event), retry: (ms) => found.push(ms) })
          : new FrameReader(framing, 150, (text, flaw) => found.push([text, flaw]));
      for (let at = 0; at < input.length; at += size) reader.push(input.subarray(at, at + size));
      if (reader instanceof FrameReader) reader.end();
      return found;
    });
  assert.deepEqual(read(1 + (input.length % 7)), read(input.length), "depends on how the bytes are split");
}

function checkPath(input: Buffer): void {
  const path = orRefused(() => parsePath(input.toString()));
  if (path === REFUSED) return;
  select(parseJson(MESSAGES[0] as string), path);
  const keys = definiteKeys(path);
  if (!keys?.every((key) => typeof key === "string" || (Number.isSafeInteger(key) && !Object.is(key, -0)))) return;
  assert.deepEqual(definiteKeys(parsePath(formatPath(path.root, keys))), keys, "changes when it is written and read");
}

function checkLine(input: Buffer): void {
  const text = input.toString();
  const escaped = expandText(escapePlaceholders(text), () => undefined);
  assert.equal(escaped, text, "escaped text is expanded");
  const words = orRefused(() => splitCommandLine(text));
  // A control character is written in a form that only a shell reads.
  if (words === REFUSED || /\p{Cc}/u.test(words.join(""))) return;
  assert.deepEqual(splitCommandLine(shellLine(words)), words, "changes when it is written and read");
}

/** A file loads, or is refused with a `UsageError`. Nothing that it names is run. */
function checkFile(name: string): Parser["check"] {
  return async (input, cwd) => {
    writeFileSync(join(cwd, name), input);
    const isRegistry = /implementations|mcpServers/.test(input.toString());
    await (isRegistry ? loadRegistry(name, { cwd }) : loadSpecs([name], { cwd })).catch((error) => {
      if (!(error instanceof UsageError)) throw error;
      assert(error.diagnostics.length > 0, "is refused without a reason");
      for (const { place } of error.diagnostics) assert(!place || place.line * place.column >= 1, "has a bad place");
    });
  };
}

/** A baseline or a spec is changed as was asked, or is refused with a `UsageError` and left as it was. */
function checkEdit(name: string): Parser["check"] {
  return async (input, cwd) => {
    const path = join(cwd, name);
    writeFileSync(path, input);
    try {
      await (input.includes("entries") ? editBaseline : editSpec)(name, cwd, input);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      assert(readFileSync(path).equals(input), "is changed although the edit was refused");
    }
  };
}

async function editBaseline(name: string, cwd: string, input: Buffer): Promise<void> {
  const { entries: held } = await loadBaseline(name, { cwd });
  const repinned = held.slice(1, 2).map(({ source: _, ...entry }) => ({ ...entry, value: '"a: #b"' }));
  const added = { implementation: "b", case: "new/case", failure: "crash" };
  const stale = [...held.keys()].filter((at) => (input.length >> at) % 2 === 1);
  const { change, entries } = updateBaseline(held, [...held, ...repinned, added], stale);
  await editFile(name, { cwd }, { header: "", value: {} }, async () => [change]);
  const after = (await loadBaseline(name, { cwd })).entries.map(({ source: _, ...entry }) => entry);
  assert.equal(canonicalJson(after), canonicalJson(entries), "holds other entries than were meant");
  assert(!input.includes("kept\n") || readFileSync(join(cwd, name)).includes("kept\n"), "loses a comment");
}

async function editSpec(name: string, cwd: string, input: Buffer): Promise<void> {
  const idsIn = async (): Promise<string[]> => (await loadSpecs([name], { cwd })).cases.map(({ id }) => id);
  const before = await idsIn();
  const { cases } = await loadSpecs([ADDED_SPEC], { cwd });
  await (await WritableSpecFile.open(name, { cwd, flag: "--out", header: "" })).add(cases, new Redactor());
  const after = await idsIn();
  assert.deepEqual(
    after.filter((id) => !id.endsWith("/added")),
    before,
    "changes the cases that it held",
  );
  assert.equal(after.length, before.length + cases.length, "lacks a case that was added");
  const lines = readFileSync(join(cwd, name), "latin1").split("\n");
  const changed = input
    .toString("latin1")
    .split("\n")
    .filter((line) => !lines.includes(line));
  // Each of the two lists may need a comma and an insertion, in a line that was there.
  assert(changed.length <= 4, "changes lines that it need not");
}

const YAML_WORDS = [
  ...JSON_WORDS,
  ..."*base *a &a <<: ~ !!str ? | > # ${ ${x} .inf 0o7 --- x-".split(" "),
  "\n  - ",
  ": ",
];
const JSONC_WORDS = [...JSON_WORDS, "//", "/*", "*/", "${"];

export const parsers: Record<string, Parser> = {
  yaml: {
    samples: [SPEC, REGISTRY],
    words: YAML_WORDS,
    check: checkFile("fuzz.yaml"),
  },
  jsonc: { samples: JSON_FILES, words: JSONC_WORDS, check: checkFile("fuzz.json") },
  "edit-yaml": { samples: [SPEC, ...YAML_BASELINES], words: [...YAML_WORDS, "\r\n"], check: checkEdit("fuzz.yaml") },
  "edit-json": {
    samples: [...JSON_FILES.slice(0, 2), JSON_BASELINE],
    words: JSONC_WORDS,
    check: checkEdit("fuzz.json"),
  },
  json: { samples: MESSAGES, words: JSON_WORDS, check: checkJson },
  framing: {
    samples: [
      `${MESSAGES.join("\r\n")}\n`,
      MESSAGES.map((text) => frame(text, "content-length")).join(""),
      MESSAGES.map((text, id) => `: hi\r\nid: ${id}\nretry: 5\rdata: ${text}\r\n\r\n`).join(""),
    ],
    words: ["\r\n", "\n", "\r", "Content-Length: ", "0", "9", "data:", "event: ", "\uFEFF"],
    check: checkFraming,
  },
  path: {
    samples: [
      "$.result.content[0].text.a[-1]",
      "$..content[?(@.type == 'te\\'xt')].*",
      'files["a b"][*]',
      "error.code",
    ],
    words: [...JSON_WORDS, "..", "*", "[?(@", ")]", "==", "!=", "'", "$"],
    check: checkPath,
  },
  line: {
    samples: [`K=v node "a \\" b" 'c d' e\\ f --x=\${env.A}/$\${y}`],
    words: ["'", '"', "\\", " ", "$", "${", "}", "$(", "|", "''"],
    check: checkLine,
  },
};
