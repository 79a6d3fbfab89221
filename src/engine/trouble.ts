import { TimeLimitError } from "../base/text/pattern.ts";
import { messageOf } from "../base/text/words.ts";
import { LimitError } from "../model/limits.ts";
import type { CellReason } from "../model/result.ts";
import { UpstreamError } from "../model/upstream.ts";
import type { Fault } from "../protocol/wire/transport.ts";
import { ListError } from "./catalog.ts";
import type { CellVerdict } from "./needs.ts";
import { SandboxError } from "./sandbox/seed.ts";
import { ObserveError } from "./store.ts";

export const INTERRUPTED: CellVerdict = { status: "skipped", reason: "interrupted" };

export function faultVerdict({ reason, message }: Fault): CellVerdict {
  return { status: "error", reason: reason === "cancelled" ? "connection" : reason, message };
}

/** For whatever is thrown while a cell runs. It costs that cell and no other. */
export function troubleVerdict(error: unknown): CellVerdict {
  if (error instanceof ListError && error.fault) return faultVerdict(error.fault);
  return { status: "error", reason: reasonOf(error), message: messageOf(error) };
}

function reasonOf(error: unknown): CellReason {
  if (error instanceof LimitError || error instanceof TimeLimitError) return "limit";
  if (error instanceof UpstreamError) return "upstream";
  if (error instanceof ObserveError) return "observe";
  const isFromFiles = error instanceof SandboxError || (error instanceof Error && "syscall" in error);
  return isFromFiles ? "sandbox" : "protocol";
}
