import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { defineTool, integer, Refusal, textResult } from "../tool.ts";

export const echoText = defineTool({
  name: "echo_text",
  description: "Returns the text unchanged.",
  annotations: { readOnlyHint: true },
  inputSchema: z.object({ text: z.string() }),
  run: ({ text }) => textResult(text),
});

export const addNumbers = defineTool({
  name: "add_numbers",
  description: "Adds two numbers.",
  annotations: { readOnlyHint: true },
  inputSchema: z.object({ a: z.number(), b: z.number() }),
  run({ a, b }) {
    const sum = a + b;
    if (!Number.isFinite(sum)) throw new Refusal("Sum is out of range");
    return textResult(String(sum));
  },
});

export const countTo = defineTool({
  name: "count_to",
  description: "Counts up, reporting progress.",
  annotations: { readOnlyHint: true },
  inputSchema: z.object({ n: integer(0, 100), delay_ms: integer(0, 1000).default(0) }),
  async run({ n, delay_ms }, { signal, progress }) {
    for (let count = 1; count <= n; count++) {
      await sleep(delay_ms, undefined, { signal });
      await progress(count, n);
    }
    return textResult(`Counted to ${n}`);
  },
});
