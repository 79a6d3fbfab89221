import { createHash, randomUUID, timingSafeEqual } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { HttpOptions } from "./options.ts";

const LOCAL_ORIGIN = /^http:\/\/(127\.0\.0\.1|localhost)(:\d+)?$/;

export const JSON_TYPE = { "Content-Type": "application/json" };
export const SESSION_HEADER = "mcp-session-id";
export const UNKNOWN_SESSION = JSON.stringify({
  jsonrpc: "2.0",
  id: null,
  error: { code: -32001, message: "Session not found" },
});

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Listens on loopback, and passes on only the requests to /mcp that have a local origin and the token. */
export function serveHttp({ port, token }: HttpOptions, handle: Handler): void {
  const server = createServer((request, response) => {
    const { origin, authorization = "" } = request.headers;
    if (origin !== undefined && !LOCAL_ORIGIN.test(origin)) {
      response.writeHead(403).end();
    } else if (!timingSafeEqual(digest(authorization), digest(`Bearer ${token}`))) {
      response.writeHead(401, { "WWW-Authenticate": "Bearer" }).end();
    } else if (request.url?.split("?")[0] !== "/mcp") {
      response.writeHead(404).end();
    } else {
      handle(request, response).catch((error: unknown) => {
        console.error(error);
        if (!response.headersSent) response.writeHead(500);
        response.end();
      });
    }
  });
  server.on("error", (error) => {
    console.error(`Cannot serve on port ${port}: ${error.message}`);
    process.exit(1);
  });
  server.listen(port, "127.0.0.1");
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

interface SessionHooks {
  sessionIdGenerator(): string;
  onsessioninitialized(id: string): void;
  onsessionclosed(id: string): void;
}

/**
 * Gives the transport of a session id, or a new one for a request without an id. The handshake revisions need
 * sessions, because a cancellation or the answer to an elicitation arrives in a request of its own.
 */
export function sessionFinder<Transport>(
  open: (hooks: SessionHooks) => Promise<Transport>,
): (id: string | undefined) => Promise<Transport | undefined> {
  const sessions = new Map<string, Transport>();
  return async (id) => {
    if (id) return sessions.get(id);
    const transport: Transport = await open({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (opened) => void sessions.set(opened, transport),
      onsessionclosed: (closed) => void sessions.delete(closed),
    });
    return transport;
  };
}
