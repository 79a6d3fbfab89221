import { DEFAULT_NESTING, DEFAULT_VALUES } from "../base/json/parse.ts";

export interface Limits {
  /** One message from a server. */
  messageBytes: number;
  /** JSON values in one message. */
  messageValues: number;
  /** Depth of one JSON message. */
  nesting: number;
  /** The tail of a server's stderr that is kept. */
  stderrBytes: number;
  /** Pages of one list. */
  pages: number;
  /** Notifications that one session holds for later steps. */
  notifications: number;
  /** Times that one request may come back for more input. */
  inputRounds: number;
  /** Crashes or hangs in a row before a server is given up. */
  restarts: number;
  /** One registry, spec or baseline file. */
  specBytes: number;
  /** Values in one file once its YAML aliases, rows of `each` and inherited steps are expanded. */
  yamlValues: number;
  /** Entries that one cell may leave in its sandbox. */
  sandboxFiles: number;
  /** The body of one request to an upstream, or of one reply of its mock. */
  upstreamBytes: number;
  /** Requests to upstreams during one step. */
  upstreamRequests: number;
  /** JSON values in all the differing answers to one case. A list or an object counts as three. */
  comparedValues: number;
  /** One SQLite file with its `-wal`, for it to be compared by rows. */
  databaseBytes: number;
  /** Rows times columns in one SQLite file, likewise. */
  databaseValues: number;
  /** All that the ZIP files of one sandbox unpack to, for them to be compared by members. */
  archiveBytes: number;
  /** A longer value is cut in `results.json`, and keeps its digest. */
  storedValueBytes: number;
  /** One `results.json`, written or read. */
  reportBytes: number;
  /** One pattern or schema check. */
  checkMs: number;
}

const MIB = 1024 * 1024;

export const DEFAULT_LIMITS: Readonly<Limits> = {
  messageBytes: 64 * MIB,
  messageValues: DEFAULT_VALUES,
  nesting: DEFAULT_NESTING,
  stderrBytes: 16 * 1024,
  pages: 1000,
  notifications: 10_000,
  inputRounds: 20,
  restarts: 5,
  specBytes: 64 * MIB,
  yamlValues: 2_000_000,
  sandboxFiles: 20_000,
  upstreamBytes: 16 * MIB,
  upstreamRequests: 1000,
  comparedValues: 2_000_000,
  databaseBytes: 64 * MIB,
  databaseValues: 2_000_000,
  archiveBytes: 64 * MIB,
  storedValueBytes: 16 * 1024,
  reportBytes: 400 * MIB,
  checkMs: 2000,
};

/** The sentence that every refusal at a limit ends with. */
export function limitAdvice(name: keyof Limits, limits: Limits): string {
  return `The limit is limits.${name} (${limits[name]}); raise it in the registry or with --limit ${name}=N.`;
}

/** Something went past one of the limits. */
export class LimitError extends Error {
  constructor(problem: string, name: keyof Limits, limits: Limits) {
    super(`${problem} ${limitAdvice(name, limits)}`);
  }
}
