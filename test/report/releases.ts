import { join } from "node:path";
import { ROOT } from "../support/cli.ts";

export const SERVER = join(ROOT, "test/dashboard/server.mjs");

const COLOURS = Array.from({ length: 18 }, (_, at) => `colour number ${at + 10}`);
const prose = (word) => `${"It goes on and on. ".repeat(12)}Then it is ${word}. ${"And on again. ".repeat(12)}`;
const lines = Array.from({ length: 40 }, (_, at) => `row ${at + 1}`);
const tool = (name, properties, more) => ({ name, inputSchema: { type: "object", properties, ...more } });
const nullable = (type) => ({ type: [type, "null"] });

const TOOLS = {
  old: [
    { ...tool("paint", { colour: { enum: COLOURS } }), description: prose("dry") },
    tool("create", { priority: nullable("integer") }),
    tool("update", { due: nullable("string") }),
    tool("find", {}),
  ],
  new: [
    { ...tool("paint", { colour: { enum: COLOURS.toSpliced(15, 1) } }), description: prose("wet") },
    tool("create", { priority: { type: "integer" } }),
    tool("update", { due: { type: "string" } }),
    tool("find", { page: { type: "integer" }, token: { type: "string" } }, { required: ["token"] }),
    tool("extra", {}),
  ],
};

/** Two releases of a server, which differ in each way that is hard to show. */
export const RELEASES = ["old", "new"].map((id) => ({
  id,
  command: process.execPath,
  args: [SERVER, id],
  env: { MORE_TOOLS: JSON.stringify(TOOLS[id]) },
}));

const says = (before, after) => ({ old: { text: before }, new: { text: after } });
const call = (input, more) => ({ tool: { name: "say", arguments: input }, ...more });
const structured = '{"content":[{"type":"text","text":"done"}],"structuredContent":{"a":1}}';
const path = "${sandbox}/a.txt";

export const RELEASES_SPEC = {
  tools: [
    {
      name: "say",
      testCases: [
        { name: "adds", input: { new: { raw: structured } } },
        { name: "refuses", input: { old: { text: prose("fine") }, new: { error: `No such note. ${prose("gone")}` } } },
      ],
    },
    { name: "page", testCases: [{ name: "long", input: says(prose("dry"), prose("wet")) }] },
    {
      name: "save",
      testCases: [
        { name: "ends", input: { path, old: { write: lines.join("\n") }, new: { write: lines.join("\r\n") } } },
      ],
    },
    {
      name: "update",
      testCases: [{ name: "lines", input: says(lines.join("\n"), lines.toSpliced(20, 0, "").join("\n")) }],
    },
    ...["paint", "create", "find"].map((name) => ({ name, testCases: [{ name: "agrees", input: {} }] })),
  ],
  tests: [
    {
      suite: "say",
      name: "sequence",
      steps: [
        call(says("rec1", "rec7"), { capture: { id1: { path: "$.content[0].text", opaque: true } } }),
        call({ id: "${id1}", ...says("open", "closed") }),
      ],
    },
  ],
};
