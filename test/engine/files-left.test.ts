import { chmodSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import AdmZip from "adm-zip";
import { describe, expect, it } from "vitest";
import { filesLeft } from "../../src/engine/sandbox/files-left.ts";
import { seedSandbox } from "../../src/engine/sandbox/seed.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { Redactor } from "../../src/secrets/redactor.ts";
import { compare, compareStored, differences, places, stored, text, UUIDS } from "../compare/answers/support.ts";
import { project } from "../support/cli.ts";

/** The answer of a server that does `act` in a sandbox which began with these files. */
function left(act, { files = {}, limits = {} } = {}) {
  const folder = project();
  const seeded = seedSandbox(folder.dir, { files }, () => undefined);
  act(folder);
  return { ...text("saved"), detailed: true, files: filesLeft(folder.dir, { ...DEFAULT_LIMITS, ...limits }, seeded) };
}

describe("ZIP files", () => {
  const DOCX = 'files["a.docx"]';
  function zip(members, { method = 8, year = 2020 } = {}) {
    const archive = new AdmZip({ noSort: true });
    for (const [name, content] of Object.entries(members)) {
      Object.assign(archive.addFile(name, Buffer.from(content)).header, { method, time: new Date(year, 1) });
    }
    return archive.toBuffer();
  }
  const docx = (bytes, limits?) => left((folder) => folder.write("a.docx", bytes), { limits });
  const page = (words) => `<?xml version="1.0"?><body><p><t>Title</t><br/></p><p><t>${words}</t></p></body>`;
  const withPage = (words, more = {}) => docx(zip({ "word/document.xml": page(words), ...more }));

  it("agree whatever their order, times, compression and folder entries, also within one another", () => {
    const a = zip({ "x/a": "1", b: zip({ c: "2" }) });
    const b = zip({ b: zip({ c: "2" }, { year: 2024 }), "x/": "", "x/a": "1" }, { method: 0, year: 2024 });
    expect(places(compare([docx(a), docx(b)]))).toEqual([]);
  });

  it("name the member, and the line of its XML", () => {
    expect(differences(compare([withPage("yes"), withPage("no", { extra: "" })]))).toMatchObject([
      { kind: "presence", path: `${DOCX}.extra` },
      { path: `${DOCX}["word/document.xml"]`, pieces: [{ values: ['"<t>yes</t>"', '"<t>no</t>"'] }] },
    ]);
    expect(places(compare([withPage(""), withPage("\n")]))).toHaveLength(1);
    expect(places(compare([withPage("yes"), docx("")]))).toEqual([`value ${DOCX}`]);
  });

  it("take rules", () => {
    const answers = [0, 1].map((at) => withPage(UUIDS[at], { "meta.json": `{"at": ${at}}`, log: `${at}` }));
    const ignore = [`${DOCX}["meta.json"].at`, `${DOCX}.log`];
    expect(places(compare(answers, { ignore }))).toEqual([`value ${DOCX}["word/document.xml"]`]);
    expect(compare(answers, { ignore, mask: ["uuid"] }).parity).toBe("agree");
    expect(compare(answers, { ignore, maskAt: { [DOCX]: ["uuid"] } }).parity).toBe("agree");
  });

  it("have members that `fileFormats` can name", () => {
    const answers = ['{"a":1}', '{ "a": 1 }'].map((json) => docx(zip({ "meta.json": json })));
    expect([{}, { "**/*.json": "json" }].map((fileFormats) => compare(answers, { fileFormats }).parity)).toEqual([
      "diverge",
      "agree",
    ]);
  });

  it("are redacted and cut, and still compare once stored", () => {
    const redactor = new Redactor([{ name: "TOKEN", value: "made-up-123456" }]);
    expect(JSON.stringify(redactor.answer(withPage("made-up-123456")))).not.toContain("made-up");
    const later = (...words) => places(compareStored(words.map((one) => stored(withPage(one)))));
    expect([later("a", "a"), later("a", "b")]).toEqual([[], [`value ${DOCX}["word/document.xml"]`]]);
  });

  const bomb = () => zip({ a: Buffer.alloc(100_000) });
  const lying = () => {
    const bytes = bomb();
    bytes.writeUInt32LE(1, bytes.lastIndexOf("PK\x01\x02") + 24);
    return bytes;
  };
  it.each([
    ["too large", bomb, "limits.archiveBytes"],
    ["too large within", () => zip({ inner: bomb() }), "limits.archiveBytes"],
    ["larger than it says", lying, "cannot be read"],
    ["cut short", () => bomb().subarray(0, 50), "cannot be read"],
  ])("one that is %s is compared by its bytes, and the difference says so", (_, bytes, hint) => {
    const answers = [docx(zip({ a: "1" })), docx(bytes(), { archiveBytes: 10_000 })];
    expect(differences(compare(answers))).toMatchObject([{ path: DOCX, hint: expect.stringContaining(hint) }]);
  });
});

describe.skipIf(process.platform === "win32")("modes", () => {
  const writes = (name, mode) => (folder) => {
    folder.write(name, "made up");
    chmodSync(folder.path(name), mode);
  };
  const replaces = (name) => (folder) => {
    writeFileSync(folder.path("temporary"), "made up", { mode: 0o600 });
    renameSync(folder.path("temporary"), folder.path(name));
  };
  const judged = (acts, files?, rules?) =>
    places(
      compare(
        acts.map((act) => left(act, { files })),
        rules,
      ),
    );
  const KEY = ['value files["key.pem"]["(mode)"]'];
  const old = (name) => ({ [name]: { kind: "text", text: "old" } });

  it.each([
    [0o600, 0o666, KEY],
    [0o600, 0o644, KEY],
    [0o600, 0o640, KEY],
    [0o644, 0o664, []],
    [0o600, 0o400, []],
  ])("count by who can use the file (%o against %o)", (a, b, expected) => {
    expect(judged([writes("key.pem", a), writes("key.pem", b)])).toEqual(expected);
  });

  it("count those of the folders too", () => {
    const inClosedFolder = (folder) => {
      mkdirSync(folder.path("own"), 0o700);
      writes("own/key", 0o644)(folder);
    };
    expect(judged([inClosedFolder, writes("own/key", 0o600)])).toEqual([]);
  });

  it("leave out the 0600 of an atomic write, but not one that was chosen", () => {
    const edits = (name) => (folder) => folder.write(name, "made up");
    expect(judged([replaces("notes"), edits("notes")], old("notes"))).toEqual([]);
    expect(judged([writes("notes", 0o600), edits("notes")], old("notes"))).toHaveLength(1);
    expect(judged([replaces("key.pem"), edits("key.pem")], old("key.pem"))).toEqual(KEY);
  });

  it("can be ignored, and the bytes still count", () => {
    const acts = [writes("a.json", 0o600), (folder) => folder.write("a.json", "other")];
    expect(judged(acts, {}, { ignore: ['files[*]["(mode)"]'] })).toEqual(['value files["a.json"]']);
  });
});
