// The tools that ask the client for a model's reply and for its roots, without the SDKs' ways of asking.
import { z } from "zod";
import { Refusal, type ToolResult, textResult } from "../tool.ts";

type Content = { type: string; text?: string };
type Question = { messages: { role: "user"; content: { type: "text"; text: string } }[]; maxTokens: number };

export const askModel = {
  name: "ask_model",
  config: {
    description: "Asks the client's model.",
    annotations: { readOnlyHint: true },
    inputSchema: z.object({ prompt: z.string() }),
  },
  question: (text: string): Question => ({
    messages: [{ role: "user", content: { type: "text", text } }],
    maxTokens: 100,
  }),

  requireSampling(capabilities: { sampling?: unknown } | undefined): void {
    if (!capabilities?.sampling) throw new Refusal("The client has no model");
  },

  quote({ content }: { content: Content | Content[] }): ToolResult {
    const [first] = [content].flat();
    if (first?.text === undefined) throw new Refusal("The model gave no text");
    return textResult(`The model says: ${first.text}`);
  },
};

export const listRoots = {
  name: "list_roots",
  config: { description: "Lists the client's roots.", annotations: { readOnlyHint: true }, inputSchema: z.object({}) },

  requireRoots(capabilities: { roots?: unknown } | undefined): void {
    if (!capabilities?.roots) throw new Refusal("The client has no roots");
  },

  list: ({ roots }: { roots: { uri: string }[] }): ToolResult =>
    textResult(roots.map(({ uri }) => uri).join("\n") || "No roots"),
};
