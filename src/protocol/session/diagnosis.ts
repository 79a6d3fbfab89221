import { stringifyJson } from "../../base/json/stringify.ts";
import { member } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import type { Implementation } from "../../model/implementation.ts";
import type { Reply } from "../../model/session.ts";
import { START_INTERRUPTED, type StartProblem } from "../wire/target.ts";
import type { Fault } from "../wire/transport.ts";
import { ERROR_CODES, errorCodeOf } from "./envelope.ts";
import { META } from "./meta.ts";

export const BARE_VERSION_FIX = `It must read the version from _meta["${META.protocolVersion}"].`;

export const BARE_VERSION: StartProblem = {
  message: "The server reads a bare _meta.protocolVersion, which no host sends.",
  fix: BARE_VERSION_FIX,
};

export const NO_DISCOVER: StartProblem = {
  message: "The server is stateless, but has no server/discover.",
  fix: "Implement server/discover: 2026-07-28 requires it, and hosts learn the revision and capabilities from it.",
};

export const WRONG_FRAMING: StartProblem = {
  message: "The server frames its messages with Content-Length headers, but MCP puts one message on each line.",
  fix: "Set `framing: content-length`.",
};

const EXCERPT_LENGTH = 300;

/** Ends a sentence that begins "The server answered … with". */
export function describeReply(reply: Reply): string {
  if (reply.kind === "http" || reply.kind === "fault") return reply.message;
  if (reply.kind !== "error") return `the result ${clip(stringifyJson(reply.result), EXCERPT_LENGTH)}.`;
  const status = reply.httpStatus && reply.httpStatus >= 300 ? `HTTP ${reply.httpStatus} and ` : "";
  return `${status}the error ${clip(stringifyJson(reply.error), EXCERPT_LENGTH)}.`;
}

/** Whether an error says that a request had no version. One that only quotes the request, with its version, does not. */
export function missesVersion(reply: Reply): boolean {
  const message = reply.kind === "error" && member(reply.error, "message");
  const code = errorCodeOf(reply);
  const malformed = code === ERROR_CODES.invalidRequest || code === ERROR_CODES.invalidParams;
  return malformed && typeof message === "string" && /protocol ?version(?!\\*["']: ?\\*["']\d)/i.test(message);
}

/** Why the first request of a session got no usable answer, and the likely fix. */
export function explain(method: string, reply: Reply, implementation: Implementation, stderr: string): StartProblem {
  if (reply.kind === "fault") return explainFault(method, reply, implementation, stderr);
  const message = `The server answered ${method} with ${describeReply(reply)}`;
  const status = reply.httpStatus ?? 0;
  if (status === 401) {
    return {
      message: `The server wants credentials, or other ones. It answered ${method} with ${describeReply(reply)}`,
      fix: implementation.oauth
        ? "It refused a new token. Check `oauth`, and the issuer and audience that the server accepts."
        : `Give them in \`headers\`, such as Authorization: "Bearer \${env.TOKEN}". For OAuth, run: mcp-rigor login ${implementation.entryId}`,
    };
  }
  if (status === 403) return { message, fix: "Check what the credentials in `headers` allow, and the host in `url`." };
  if (status >= 300 && status < 400) return { message, fix: "Put the address that it redirects to in `url`." };
  if (reply.kind === "http" && (status === 404 || status === 405 || status === 400)) {
    const other = implementation.transport === "sse" ? "streamable-http" : "sse";
    return {
      message,
      fix: `Check the path in \`url\`. If the server uses the other transport, set \`transport: ${other}\`.`,
    };
  }
  return { message };
}

function explainFault(
  method: string,
  why: Fault,
  { transport, framing }: Implementation,
  stderr: string,
): StartProblem {
  const { reason, message } = why;
  if (why.fix) return { message, fix: why.fix };
  if (reason === "cancelled") return { message: START_INTERRUPTED };
  const byLines = transport === "stdio" && framing === "newline";
  if (byLines && /content-length/i.test(stderr)) return { message, fix: WRONG_FRAMING.fix };
  if (reason === "crash") {
    const fix = /^\s*$/.test(stderr)
      ? "Check that `command` and `args` start an MCP server, and that it stays running."
      : "Read its stderr. It sees only a few of your variables: pass others with `env` or `inheritEnv`.";
    return { message: `${message} It had not answered ${method}.`, fix };
  }
  if (reason === "connection") return { message, fix: "Check `url`, and that the server is up." };
  if (reason !== "timeout") return { message };
  const slow = "If it is only slow, raise `startupTimeout`.";
  if (transport !== "stdio") return { message, fix: `Check \`url\` and \`transport\`. ${slow}` };
  const other = byLines
    ? "If it wants Content-Length headers, set `framing: content-length`."
    : "Try `framing: newline`.";
  return { message, fix: `Check that it serves MCP on stdio and flushes each message. ${other} ${slow}` };
}

export function disagreement({ protocol }: Implementation, wanted: string, offered: string): StartProblem {
  if (protocol === "auto") {
    return {
      message: `The server has no revision in common with the runner: asked for ${wanted}, it ${offered}`,
      fix: "It must agree to a revision from 2024-11-05 to 2025-11-25 in initialize, or list 2026-07-28 in discovery.",
    };
  }
  return {
    message: `The server does not agree to ${wanted}, which \`protocol\` asks for: it ${offered}`,
    fix: "Set `protocol` to a revision that it speaks, or to auto.",
  };
}
