import type { CheckResult } from "../model/result.ts";
import type { Warning } from "../model/session.ts";

/** The checks that look for what a session warns of. */
const CHECKS_FOR: Record<string, string[]> = {
  "stray-output": ["stdio/stdout-purity", "http/stream-purity"],
  "unreadable-message": ["stdio/stdout-purity", "http/stream-purity"],
  "server-request": ["stateless/no-server-requests"],
  "bare-version": ["stateless/version-key"],
  "byte-order-mark": ["jsonrpc/utf-8"],
  "invalid-utf8": ["jsonrpc/utf-8"],
  "null-id": ["jsonrpc/one-response"],
  "unknown-id": ["jsonrpc/one-response"],
  "duplicate-response": ["jsonrpc/one-response"],
  "bad-envelope": ["jsonrpc/response-shape"],
  batch: ["jsonrpc/response-shape"],
  "media-type": ["http/media-type"],
  "invalid-header-annotation": ["tools/header-annotations"],
};

/** A fault is reported once, and as a failed check where it can be, since a baseline can excuse only that. */
export function unreported(warnings: Warning[], checks: CheckResult[]): Warning[] {
  const failed = checks.filter(({ status }) => status === "fail").map(({ id }) => id);
  return warnings.filter(({ code }) => !CHECKS_FOR[code]?.some((id) => failed.includes(id)));
}
