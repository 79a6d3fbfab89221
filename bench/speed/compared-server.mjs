// Gives answers that make the comparison work. The two sides, --mode a and b, never answer alike byte for byte.
import { join } from "node:path";
import { flags, serve, textResult } from "../../fixtures/servers/lib/serve.mjs";

const isSecond = flags.mode === "b";
const structured = (value) => ({ content: [], structuredContent: value });
const numbers = (count) => Array.from({ length: count }, (_, at) => at);
/** The second side has its items in another order. The step is a prime that divides no count in use. */
const shuffled = (items) => (isSecond ? items.map((_, at) => items[(at * 7919) % items.length]) : items);

const WIDE = {
  numbers: (count, last) => `[${`${last},`.repeat(count)}0]`,
  lists: (count, last) => `[${`[${last}],`.repeat(count / 2)}0]`,
  records: (count, last) => `[${numbers(count / 4).map((at) => `{"id":${at},"name":"item ${at}","n":${last}}`)}]`,
  lines: (count, last) =>
    JSON.stringify(
      numbers(count)
        .map((at) => `line ${at} of side ${last}`)
        .join("\n"),
    ),
};

function raw(call, result) {
  call.write(`{"jsonrpc":"2.0","id":${JSON.stringify(call.id)},"result":${result}}`);
}

serve({
  revisions: ["2025-11-25"],
  tools: {
    // Each side spells the same answer in its own way, and the second is wrong once in ten times where it is told to be.
    spell({ number, side = flags.mode }, call) {
      const size = side === "b" && number % 10 === 0 ? number + 1 : number;
      const body = {
        a: `{"name":"item ${number}","size":${size}}`,
        b: `{"size":${size},"name":"item ${number}"}`,
        c: `{"name":"item ${number}","size":${size}.0}`,
        d: `{"size":${size}.0,"name":"item ${number}"}`,
      }[side];
      raw(call, `{"content":[{"type":"text","text":"message ${number}"}],"structuredContent":${body}}`);
    },
    unordered: ({ count }) =>
      structured({
        items: shuffled(numbers(count).map((id) => ({ id, name: `item ${id}`, ok: !isSecond || id !== 7 }))),
      }),
    tolerance: ({ count }) =>
      structured({ items: shuffled(numbers(count).map((at) => ({ x: at + (isSecond ? 1e-4 : 0), y: count - at }))) }),
    noise: ({ count }) => structured({ items: numbers(count).map((id) => ({ id, at: Math.random() })) }),
    lines: ({ count }) =>
      textResult(
        shuffled(numbers(count).map((at) => `${isSecond ? "-" : "*"} file${at}.txt, ${at % 97} bytes`)).join("\n"),
      ),
    async rows({ count, folder }) {
      const { default: sqlite } = await import("node-sqlite3-wasm");
      const database = new sqlite.Database(join(folder, "app.db"));
      const values = shuffled(numbers(count)).map((id) => `('key ${id}', 'note ${isSecond && id === 7 ? "" : id}')`);
      database.exec(`CREATE TABLE notes (key TEXT PRIMARY KEY, title TEXT); INSERT INTO notes VALUES ${values}`);
      database.close();
      return "saved";
    },
    async sent({ count }) {
      for (const id of shuffled(numbers(count))) await (await fetch(`${process.env.API_URL}/items/${id}`)).text();
      await (await fetch(`${process.env.API_URL}/done`, { method: "POST", body: flags.mode })).text();
      return "sent";
    },
    wide({ shape, count }, call) {
      raw(call, `{"content":[],"structuredContent":{"all":${WIDE[shape](count, Number(isSecond))}}}`);
    },
    wideText({ count, blocks }) {
      const text = WIDE.numbers(count, Number(isSecond));
      return { content: numbers(blocks).map(() => ({ type: "text", text })) };
    },
  },
});
