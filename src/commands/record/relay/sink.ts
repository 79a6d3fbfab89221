// Apart from the relay, so that the library's types need none of Node's.

/** Any writable stream is one. */
export interface ByteSink {
  write(chunk: Uint8Array | string, done?: (error?: Error | null) => void): unknown;
}
