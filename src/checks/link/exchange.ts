import { stringifyJson } from "../../base/json/stringify.ts";
import { isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import type { Frame } from "../../model/session.ts";
import { ownId } from "../../protocol/session/envelope.ts";
import type { Flaw } from "../../protocol/wire/transport.ts";

/** One thing that the server wrote. */
export interface Heard {
  frames: Frame[];
  text: string;
  flaw?: Flaw;
  /** Absent where it is not JSON-RPC. */
  message?: JsonObject;
  /** The exchange that it answers, or over HTTP the one that carried it. */
  exchange?: Exchange;
  /** It came after something that a client should not send. */
  provoked: boolean;
}

export function isResponse({ message }: Heard): boolean {
  return message !== undefined && message.method === undefined;
}

export interface HttpFacts {
  status: number;
  headers: Record<string, string>;
  mediaType: string;
  /** Empty for an event stream. */
  body: string;
  eventIds: string[];
}

/** One thing that was sent, and all that came of it. */
export class Exchange {
  /** The method, or a few words for what has none. */
  readonly label: string;
  readonly id: Json | undefined;
  readonly params: JsonObject | undefined;
  readonly provoked: boolean;
  readonly frames: Frame[] = [];
  readonly aborter = new AbortController();
  response: JsonObject | undefined;
  http: HttpFacts | undefined;
  /** Nothing more can come of it. */
  ended = false;
  /** Why it got no response, as a sentence. */
  failure: string | undefined;
  /** The runner stopped it or could not read it, so the server owes it nothing. */
  excused = false;

  constructor(label: string, id: Json | undefined, params: JsonObject | undefined, provoked: boolean) {
    this.label = label;
    this.id = id;
    this.params = params;
    this.provoked = provoked;
  }

  get error(): Json | undefined {
    return this.response?.error ?? undefined;
  }

  get result(): Json | undefined {
    return this.error === undefined ? this.response?.result : undefined;
  }

  get code(): number | undefined {
    return isObject(this.error) ? ownId(this.error.code) : undefined;
  }

  get refusedByStatus(): boolean {
    return (this.http?.status ?? 0) >= 400;
  }

  /** What came of it, to follow "got". */
  get outcome(): string {
    const status = this.http && this.http.status !== 200 ? `HTTP ${this.http.status}` : "";
    if (!this.response) return status || `no response${this.failure ? ` (${this.failure.replace(/\.$/, "")})` : ""}`;
    const body = this.error === undefined ? "a result" : `the error ${excerpt(this.code ?? this.error)}`;
    return status ? `${status} with ${body}` : body;
  }

  record(direction: Frame["direction"], text: string): void {
    this.frames.push(frameOf(direction, text));
  }
}

export const BYTE_ORDER_MARK = /^\uFEFF/;

const FRAME_LENGTH = 1000;

export function frameOf(direction: Frame["direction"], text: string): Frame {
  return { atMs: performance.now(), direction, text: clip(text, FRAME_LENGTH) };
}

export function excerpt(value: Json | undefined): string {
  return value === undefined ? "nothing" : clip(stringifyJson(value), 120);
}
