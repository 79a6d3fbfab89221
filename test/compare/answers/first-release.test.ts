import { expect, test } from "vitest";
import { compareStored, differences, places, step } from "./support.ts";

const request = (more = {}) => ({ upstream: "api", method: "POST", path: "/", query: {}, headers: {}, ...more });
const sends = (one) => ({ steps: [{ ...step({ content: [] }), sent: [request(one)] }] });
const leaves = (file) => ({ steps: [], files: { a: { kind: "file", bytes: 1, digest: "00", ...file } } });
const today = (answer) => ({ ...answer, detailed: true });
const multipart = (type, body) => sends({ headers: { "content-type": `multipart/${type}` }, body });
const related = (text) =>
  multipart("related", [
    { headers: {}, body: { a: 1 } },
    { headers: {}, body: text },
  ]);
const RELATED = multipart("related", '--x\r\n\r\n{"a":1}\r\n--x\r\n\r\nhi\r\n--x--');
const columns = { t: ["a"] };

test.each([
  ["requests at start-up", sends(), { ...sends(), startup: [request()] }],
  ["a scheme, a port and an agent", sends(), sends({ scheme: "http", port: 1, headers: { "user-agent": "a" } })],
  ["the parts of a body", RELATED, related("hi")],
  [
    "a field of bytes",
    multipart("form-data", { a: "\ufffd" }),
    multipart("form-data", { a: { bytes: 1, digest: "00" } }),
  ],
  [
    "an unquoted name",
    multipart("form-data", "--x\r\nContent-Disposition: form-data; name=a\r\n\r\n1\r\n--x--"),
    multipart("form-data", { a: "1" }),
  ],
  ["a mode", leaves(), leaves({ access: "owner" })],
  ["members", leaves(), leaves({ archive: { members: {} } })],
  [
    "a schema and rowids",
    leaves({ database: { tables: { t: [{ a: "[1]" }] }, columns } }),
    leaves({
      digest: "11",
      database: {
        tables: { t: [{ rowid: 1, a: "[1]" }] },
        columns,
        schema: { database: { user_version: 1 }, tables: {}, derived: [] },
      },
    }),
  ],
])("an answer stored by 0.1.0 does not differ for want of %s", (_, old, live) => {
  expect(places(compareStored([old, today(live)]))).toEqual([]);
});

test("a ZIP file of which it has other bytes asks for a new recording", () => {
  const answers = [leaves(), today(leaves({ digest: "11", archive: { members: {} } }))];
  expect(differences(compareStored(answers))).toMatchObject([{ hint: expect.stringContaining("Record again") }]);
});

test("what it knew still counts, and all counts between the others", () => {
  expect(places(compareStored([RELATED, today(related("ho"))]))).toEqual(["value sent[0].body[1]"]);
  const three = [leaves(), today(leaves()), today(leaves({ access: "owner" }))];
  expect(places(compareStored(three))).toEqual(['value files["a"]["(mode)"]']);
});
