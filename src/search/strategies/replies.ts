// For servers that call an API: how each takes replies that are errors, pages or no replies at all.

import type { Json } from "../../base/json/value.ts";
import type { UpstreamReply } from "../../model/upstream.ts";
import { Variations } from "../calls/variations.ts";
import type { Search } from "../context.ts";
import type { Calls } from "../engine/walk.ts";
import type { Example } from "../progress/tool-progress.ts";
import { lastCall } from "../scenario.ts";
import type { Strategy, Task } from "../scheduler.ts";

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

export function replies(search: Search): Strategy {
  // A tool that fails on the reply has no example, but its request is worth answering in other ways all the same.
  const requesting = new Map<unknown, Example>();
  search.listen((walk, step) => {
    const { operation, input, upstream } = step.call;
    const hasRequested = [...step.cells.values()].some(({ answer }) => answer?.steps[0]?.sent?.length);
    if (!hasRequested || input.breach || upstream || requesting.has(operation)) return;
    const calls = walk.callsLeadingTo(step);
    requesting.set(operation, {
      ...walk.contents,
      calls,
      answers: [],
      hadEffect: false,
      isShared: false,
      sentRequests: true,
    });
  });

  const tasks = search.targets.map((operation): Task => {
    let variations: Variations | undefined;
    return {
      subject: operation.name,
      isReady: () => requesting.has(operation) && !variations?.isDone && search.isOpen(operation),
      turn(engine) {
        const example = requesting.get(operation) as Example;
        variations ??= new Variations(search, example, proposalsFor(example));
        return variations.turn(engine);
      },
    };
  });
  return { name: "the upstreams' replies", share: () => (search.isClosing ? 0 : 3), tasks };
}

function* proposalsFor(example: Example): Calls {
  for (const [name, replies] of REPLIES) {
    const isFailure = replies.every(({ status = 200 }) => status >= 400);
    const upstream = { name, routes: [{ match: "*", replies }] };
    yield {
      ...lastCall(example),
      takes: undefined,
      upstream,
      isInSequence: true,
      ...(isFailure && { isControl: true }),
    };
  }
}
