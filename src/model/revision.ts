export const REVISIONS = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"] as const;
export type Revision = (typeof REVISIONS)[number];

export const LAST_HANDSHAKE_REVISION: Revision = "2025-11-25";
export const FIRST_STATELESS_REVISION: Revision = "2026-07-28";

export function isRevision(text: unknown): text is Revision {
  return REVISIONS.includes(text as Revision);
}

export function isStateless(revision: Revision): boolean {
  return revision >= FIRST_STATELESS_REVISION;
}
