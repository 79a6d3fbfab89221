// Makes the HTTP requests that a call spells out, byte for byte. With `--mode NAME` it reads them from `input[NAME]`.
// BASE is the API's base URL. `read` is marked read-only, unless UNMARKED is set, and calls READ or else BASE.
// `issue` takes only an id that the pattern ID meets.
// AT_START lists requests to make as it starts, each after its `afterMs`, and without waiting for them.
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { flags, serve } from "../../../fixtures/servers/lib/serve.mjs";

function send({ base = process.env.BASE, method = "GET", path = "/", headers, body, base64, encoding }) {
  return new Promise((resolve) => {
    request(base, { method, path, headers, agent: false }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString(encoding);
      resolve({ status: response.statusCode, link: response.headers.link, text });
    })
      .on("error", ({ code }) => resolve({ failed: code }))
      .end(base64 ? Buffer.from(base64, "base64") : body);
  });
}

const viaFetch = (url, method) =>
  fetch(url, { method }).then(
    (response) => response.text(),
    () => "failed",
  );

for (const one of JSON.parse(process.env.AT_START ?? "[]")) setTimeout(() => send(one), one.afterMs);

serve({
  // It leaves only once its last request is done.
  onEnd() {},
  revisions: ["2025-11-25"],
  annotations: process.env.UNMARKED ? {} : { read: { readOnlyHint: true } },
  schemas: { issue: { properties: { id: { type: "string" } }, required: ["id"] } },
  tools: {
    async send(input) {
      const replies = [];
      for (const one of input[flags.mode] ?? input.all ?? []) replies.push(await send(one));
      return { content: [], structuredContent: input.quiet ? {} : { replies } };
    },
    later(input) {
      setTimeout(() => send(input[flags.mode]), 20);
      return "accepted";
    },
    /** Opens two connections, and answers before it has used the second. */
    async connectFirst() {
      const socket = connect(new URL(process.env.BASE).port, "127.0.0.1");
      await once(socket, "connect");
      await send({ path: "/first" });
      setTimeout(() => socket.end("GET /second HTTP/1.1\r\nhost: a\r\n\r\n").resume(), 20);
      return "accepted";
    },
    env: ({ name }) => process.env[name],
    read: () => (process.env.READ === "nothing" ? "cached" : viaFetch(`${process.env.BASE}/read`)),
    issue: ({ id }) =>
      new RegExp(process.env.ID ?? "").test(id)
        ? viaFetch(`${process.env.BASE}/issue`)
        : { content: [{ type: "text", text: "That is no id." }], isError: true },
    write: ({ url }) => viaFetch(url ?? `${process.env.BASE}/write`, "POST"),
  },
});
