import { attempt } from "../../base/attempt.ts";
import { clip } from "../../base/text/clip.ts";
import { messageOf } from "../../base/text/words.ts";

// The codes that sdk 1.x gives to its own timeouts and lost connections.
const LOCAL_CODES = [-32000, -32001];

interface Issue {
  path?: unknown[];
  message?: string;
}

/** Whether the client only passes on a refusal. Under an HTTP error status, it quotes the server's error. */
export function isServersError(error: unknown): boolean {
  const { code, message = "" } = error as { code?: unknown; message?: string };
  if (/^Error POSTing to endpoint.*"error"\s*:\s*\{/s.test(message)) return true;
  return typeof code === "number" && !(LOCAL_CODES.includes(code) && /timed out|connection closed/i.test(message));
}

/** A schema's refusal is pages of JSON, of which the first paths and messages say enough. */
export function describeHostError(error: unknown): string {
  const text =
    issuesOf(error)
      ?.map(({ path = [], message }) => `${path.join(".") || "the message"}: ${message}`)
      .join("; ") ?? messageOf(error).replace(/\s+/g, " ");
  return clip(text, 400).replace(/(?<![.…])$/, ".");
}

/** sdk 1.x throws the issues, and client 2 prints them. */
function issuesOf(error: unknown): Issue[] | undefined {
  const { issues } = error as { issues?: unknown };
  if (Array.isArray(issues)) return issues;
  return attempt(() => JSON.parse(/^Invalid result for \S+ (\[.*\])$/s.exec(messageOf(error))?.[1] ?? ""));
}
