// For servers that call an API: how each takes replies that are errors, pages or no replies at all.

import type { Json } from "../../base/json/value.ts";
import type { UpstreamReply } from "../../model/upstream.ts";
import type { Triage } from "../findings/triage.ts";
import { Walk } from "../run/walk.ts";
import { columnsFor, scenarioOf } from "../scenario.ts";
import type { SearchState } from "../state.ts";

const FINE: UpstreamReply = { json: {} };
const ITEM = { id: 1, name: "a", title: "a" };

function error(status: number, message: string, headers?: Record<string, string>): UpstreamReply {
  return { status, ...(headers && { headers }), json: { message, error: message } };
}

/** A page in the words of the commonest APIs at once, since nothing says which of them a server reads. */
function page(items: Json[], cursor: string | null): UpstreamReply {
  const lists = Object.fromEntries(["items", "results", "data"].map((key) => [key, items]));
  const next = {
    next: cursor,
    next_cursor: cursor,
    nextCursor: cursor,
    nextPageToken: cursor,
    has_more: cursor !== null,
  };
  return { json: { ...lists, ...next } };
}

/** In the order in which they are tried. The last reply of each repeats. Those that make a server wait come last. */
const REPLIES: [name: string, replies: UpstreamReply[]][] = [
  ["404", [error(404, "Not found")]],
  ["500 once", [error(500, "Internal error"), FINE]],
  ["an empty page", [page([], null)]],
  ["a next page", [page([ITEM], "page2"), page([{ ...ITEM, id: 2 }], null)]],
  ["a list", [{ json: [ITEM] }]],
  ["text that is not JSON", [{ text: "<html>Sign in</html>", headers: { "content-type": "text/html" } }]],
  ["204", [{ status: 204 }]],
  ["401", [error(401, "Unauthorized")]],
  ["a dropped connection", [{ drop: true }, FINE]],
  ["429 once", [error(429, "Too many requests", { "retry-after": "1" }), FINE]],
  ["500", [error(500, "Internal error")]],
];

/** Each sort of reply goes to every operation before the next sort does. True if all were tried. */
export async function replies(state: SearchState, triage: Triage, isOver: () => boolean): Promise<boolean> {
  const { sessions, findings, operations } = state;
  for (const [name, replies] of REPLIES) {
    for (const operation of operations) {
      const input = state.reachOf(operation).requesting;
      const columns = input ? columnsFor(scenarioOf(operation, input)) : [];
      if (!input || columns.length === 0 || findings.isSwamped(operation)) continue;
      if (isOver()) return false;
      state.showProgress(`${operation.name}: its API replies with ${name}`);
      // Only the replies differ from a call that was made before, so what a server remembers of that does little harm.
      const walk = await Walk.begin(sessions, input, columns, "any");
      await walk.send({ operation, input, upstream: { name, routes: [{ match: "*", replies }] } });
      await triage.examine(walk);
    }
  }
  return true;
}
