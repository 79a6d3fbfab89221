import { expect, test } from "vitest";
import { inProcess } from "../support/in-process.ts";
import { caseOf, scripted } from "../support/scripted.ts";

inProcess();

test("no digest of a run tells one weak password from another, and each still tells other inputs apart", async () => {
  const folder = scripted({ a: { x: "1" } });
  async function digests(password, user = "ann") {
    folder.specify([
      caseOf("argument", { input: { key: "x", user, password } }),
      caseOf("url", { input: { key: "x", url: `postgres://${user}:${password}@db/main` } }),
      caseOf("file", { input: { key: "x" }, files: { ".env": `USER=${user}\nDB_PASSWORD=${password}\n` } }),
    ]);
    const { cases, selection } = await folder.test();
    return [selection.digest, ...cases.map(({ inputDigest }) => inputDigest)];
  }
  const first = await digests("hunter22");
  expect(await digests("letmein2024")).toEqual(first);
  expect((await digests("hunter22", "bob")).filter((digest) => first.includes(digest))).toEqual([]);
});
