/** A JSON-RPC message, as `JSON.parse` reads it. */
export interface RpcMessage {
  jsonrpc: "2.0";
  id?: string | number | null;
  method?: string;
  params?: Record<string, unknown>;
  result?: unknown;
  error?: unknown;
}

/** The server's end of one session. It fits wherever the official SDKs take a transport. */
export interface ServerTransport {
  /** Set it to receive the runner's messages. They wait until `start` is called, or `Serve` has returned. */
  onmessage?: (message: RpcMessage) => void;
  /** Set it to clean up. It is called once, when the session ends. */
  onclose?: () => void;
  start(): Promise<void>;
  /** A string is taken as JSON text, and keeps its digits. */
  send(message: object | string): Promise<void>;
  /** Ends the session. A request that is still waiting counts as a crash. */
  close(): Promise<void>;
}

/** Puts a server behind one session. `sandbox` is the folder that `${sandbox}` would be in a registry entry. */
export type Serve = (transport: ServerTransport, session: { sandbox: string }) => unknown;
