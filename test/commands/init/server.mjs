// Lists the tools in the JSON file that it is given, and notes each call in calls.jsonl.
import { appendFileSync, readFileSync } from "node:fs";

const [file, ...args] = process.argv.splice(2);
const { serve } = await import("../../../fixtures/servers/lib/serve.mjs");

serve({
  methods: {
    "tools/list": () => ({ tools: JSON.parse(readFileSync(file, "utf8")) }),
    "tools/call": ({ name, arguments: input }) => {
      appendFileSync("calls.jsonl", `${JSON.stringify({ name, input, args, env: process.env })}\n`);
      return { content: [{ type: "text", text: `done with ${process.env.API_KEY}` }] };
    },
  },
});
