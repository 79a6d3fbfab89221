// How each field of our own structures is redacted. One that is not named here is read as a name: an id, a path, or a
// sentence of ours about them. That takes out every secret except one that is also an ordinary word.

const fields = (names: string): ReadonlySet<string> => new Set(names.trim().split(/\s+/));

/** Our own words, ids of implementations, the user's rules, digests, and answers, which were redacted before they were cut. */
export const KEPT = fields(`
  type status parity kind harm phase severity level state transport protocolVersion revision direction stage startedAt runner
  isolation compare masked answer answers digest inputDigest groups against implementation reference columns`);

/** JSON that a server chose, or that is sent to one. Its keys are names, and its values are not ours. */
export const DATA = fields("params serverInfo input arguments files each respond headers upstream");

/** Text that may quote a value as it was sent or received, with all that stands below it. */
export const QUOTING = fields("stderr diagnosis warnings mismatches evidence sourceLine start problem");

/** Below `QUOTING`, these are names again, or were made from redacted values. */
export const NAMING = fields("subject source code expected actual diff");
