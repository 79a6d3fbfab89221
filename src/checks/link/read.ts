import { NestingError, parseJson } from "../../base/json/parse.ts";
import type { JsonObject } from "../../base/json/value.ts";
import type { Limits } from "../../model/limits.ts";
import { isEnvelope } from "../../protocol/session/envelope.ts";
import type { Flaw } from "../../protocol/wire/transport.ts";
import { BYTE_ORDER_MARK } from "./exchange.ts";

const NO_MESSAGE = [undefined];

/** The messages in one frame, or one gap where it holds anything else, or the limit that it passes. */
export function messagesIn(
  text: string,
  flaw: Flaw | undefined,
  limits: Limits,
): (JsonObject | undefined)[] | keyof Limits {
  if (flaw === "size") return "messageBytes";
  if (flaw === "unframed") return NO_MESSAGE;
  try {
    const messages = [parseJson(text.replace(BYTE_ORDER_MARK, ""), limits.nesting)].flat();
    return messages.length > 0 && messages.every(isEnvelope) ? messages : NO_MESSAGE;
  } catch (error) {
    return error instanceof NestingError ? "nesting" : NO_MESSAGE;
  }
}
