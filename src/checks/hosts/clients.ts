import { RUNNER } from "../../model/package.ts";
import { isStateless, type Revision } from "../../model/revision.ts";

export interface AskOptions {
  timeout: number;
  signal: AbortSignal;
}

type Ask<Params> = (params: Params, options: AskOptions) => Promise<unknown>;

export interface HostTransport {
  start(): Promise<void>;
  send(message: unknown, options?: unknown): Promise<void>;
  close(): Promise<void>;
  terminateSession?(): Promise<void>;
  onmessage?: (message: unknown) => void;
  onerror?: (error: Error) => void;
  onclose?: () => void;
}

/** The little that is used of either official client. Their own types differ, and would load with this module. */
export interface HostClient {
  connect: Ask<HostTransport>;
  close(): Promise<void>;
  getServerCapabilities(): Record<string, unknown> | undefined;
  ping(options: AskOptions): Promise<unknown>;
  listTools: Ask<undefined>;
  listResources: Ask<undefined>;
  listResourceTemplates: Ask<undefined>;
  listPrompts: Ask<undefined>;
  readResource: Ask<{ uri: string }>;
  getPrompt: Ask<{ name: string; arguments: Record<string, string> }>;
  onerror?: (error: Error) => void;
}

type HttpTransportClass = new (url: URL, options: { fetch: typeof fetch }) => unknown;

export interface OfficialClient {
  client: HostClient;
  hasPing: boolean;
  callTool: Ask<{ name: string; arguments: Record<string, unknown> }>;
  /** The client's own reader of stdio, which decides what counts as a message. */
  ReadBuffer: new () => { append(chunk: Buffer): void; readMessage(): unknown };
  httpTransport(kind: "sse" | "streamable-http"): Promise<HttpTransportClass>;
}

export async function olderClient(): Promise<OfficialClient> {
  const [{ Client }, { ReadBuffer }] = await Promise.all([
    import("@modelcontextprotocol/sdk/client/index.js"),
    import("@modelcontextprotocol/sdk/shared/stdio.js"),
  ]);
  const client = new Client(RUNNER);
  return {
    client: client as unknown as HostClient,
    callTool: (params, options) => client.callTool(params, undefined, options),
    hasPing: true,
    ReadBuffer,
    httpTransport: async (kind) =>
      kind === "sse"
        ? (await import("@modelcontextprotocol/sdk/client/sse.js")).SSEClientTransport
        : (await import("@modelcontextprotocol/sdk/client/streamableHttp.js")).StreamableHTTPClientTransport,
  };
}

export async function currentClient(revision: Revision): Promise<OfficialClient> {
  const { Client, ReadBuffer, SSEClientTransport, StreamableHTTPClientTransport } = await import(
    "@modelcontextprotocol/client"
  );
  const mode = isStateless(revision) ? { pin: revision } : "legacy";
  const client = new Client(RUNNER, { versionNegotiation: { mode } });
  return {
    client: client as unknown as HostClient,
    callTool: (params, options) => client.callTool(params, options),
    hasPing: !isStateless(revision),
    ReadBuffer,
    httpTransport: async (kind) => (kind === "sse" ? SSEClientTransport : StreamableHTTPClientTransport),
  };
}
