import type { Route } from "../../model/upstream.ts";

/** What the servers' API replies during a call, before what the registry says. */
export interface Replies {
  /** Follows "when the API replies with". */
  name: string;
  routes: Route[];
  /** What sets them apart from the plainest success or failure. */
  trait?: string;
  /** They are those that have been learnt for the tool, and make way for any that are learnt later. */
  isUsual?: true;
}

export const NO_REPLY: Replies = { name: "a dropped connection", routes: [{ match: "*", replies: [{ drop: true }] }] };

/** Whether a server may well wait, and then ask its API again. */
export function invitesRetry(upstream: Replies | undefined): boolean {
  const replies = upstream?.routes.flatMap((route) => route.replies) ?? [];
  return replies.some(({ status = 200, drop }) => drop || status >= 500 || status === 429);
}
