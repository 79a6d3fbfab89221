// The peer: a plain loop on the official client. It tests each pattern, but compares and reports nothing.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { runJob } from "./calls.mjs";

const job = JSON.parse(process.argv[2]);

await runJob(job, async ({ command, args, cwd }) => {
  const client = new Client({ name: "peer", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, cwd, stderr: "ignore" }));
  return {
    async call({ input, pattern }) {
      const { content } = await client.callTool({ name: job.tool, arguments: input });
      if (!new RegExp(pattern).test(content[0].text)) throw new Error(`An answer does not match ${pattern}.`);
    },
    close: () => client.close(),
  };
});
