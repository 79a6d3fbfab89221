import { z } from "zod";

export type Block = { type: "text"; text: string } | { type: "image"; data: string; mimeType: string };

export type ToolResult = { content: Block[]; structuredContent?: Record<string, unknown> };

/** What a tool needs from whichever SDK serves it. */
export interface Call {
  root: string;
  signal: AbortSignal;
  /** Does nothing when the call has no progress token. */
  progress(progress: number, total: number): Promise<void>;
}

/** The part of a tool that both SDKs' `registerTool` take as it is. */
export interface ToolConfig<Input extends z.ZodObject = z.ZodObject> {
  description: string;
  inputSchema: Input;
  outputSchema?: z.ZodObject;
  annotations: { readOnlyHint: boolean };
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> extends ToolConfig<Input> {
  name: string;
  run(input: z.output<Input>, call: Call): ToolResult | Promise<ToolResult>;
}

/** Both SDKs turn what a tool throws into a result with `isError` and the message as its one text block. */
export class Refusal extends Error {}

/** Infers the type of `run`'s input from the schema. */
export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  return tool;
}

export function integer(minimum: number, maximum: number): z.ZodInt {
  return z.int().min(minimum).max(maximum);
}

export function textResult(text: string): ToolResult {
  return { content: [{ type: "text", text }] };
}

export function structuredResult(value: Record<string, unknown>): ToolResult {
  return { ...textResult(JSON.stringify(value)), structuredContent: value };
}

type ProgressNotification = {
  method: "notifications/progress";
  params: { progressToken: string | number; progress: number; total: number };
};

export function progressSender(
  progressToken: string | number | undefined,
  send: (notification: ProgressNotification) => Promise<void>,
): Call["progress"] {
  return async (progress, total) => {
    if (progressToken === undefined) return;
    await send({ method: "notifications/progress", params: { progressToken, progress, total } });
  };
}
