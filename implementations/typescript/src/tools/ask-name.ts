import { z } from "zod";
import { Refusal, type ToolConfig, type ToolResult, textResult } from "../tool.ts";

const config: ToolConfig = {
  description: "Asks the user for a name and greets them.",
  annotations: { readOnlyHint: true },
  inputSchema: z.object({}),
};

export const askName = {
  name: "ask_name",
  config,
  question: {
    message: "What is your name?",
    requestedSchema: {
      type: "object" as const,
      properties: { name: { type: "string" as const } },
      required: ["name"],
    },
  },

  /** An elicitation capability that names no mode means forms. */
  requireForms(capabilities: { elicitation?: { form?: unknown; url?: unknown } } | undefined): void {
    const modes = capabilities?.elicitation;
    if (!modes || (modes.url && !modes.form)) throw new Refusal("The client cannot ask the user");
  },

  greet({ action, content }: { action: string; content?: Record<string, unknown> }): ToolResult {
    const name = action === "accept" ? content?.name : undefined;
    return textResult(typeof name === "string" ? `Hello, ${name}!` : "No name given");
  },
};
