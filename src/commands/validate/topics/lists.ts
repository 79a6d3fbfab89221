import type { List } from "../../../model/surface.ts";
import { itemProblems } from "../../../protocol/shape/list-item.ts";
import type { CheckedServer } from "../checked-server.ts";
import { resultOf, resultProblems } from "../expect.ts";
import type { Exchange } from "../link/exchange.ts";
import { listed, noneIn } from "../survey.ts";
import { inconclusive, judgeEach, pass, type Verdict } from "../verdict.ts";

/** What is asked of tools, resources and prompts alike. */
export async function isServed(server: CheckedServer, kind: List["kind"]): Promise<Verdict> {
  const { pages, list } = await listed(server, kind);
  for (const page of pages) resultOf(page, `The server declares ${list.capability}, but ${list.method}`);
  return judgeEach(pages, pass(), (page) => resultProblems(page, server.revision));
}

export async function areWellFormed(server: CheckedServer, kind: List["kind"]): Promise<Verdict> {
  const listing = await listed(server, kind);
  return judgeEach(listing.items, noneIn(listing), ({ list, value, name }) =>
    itemProblems(list, value, server.revision).map(({ message }) => `${kind} ${name}: ${message}`),
  );
}

export async function areUnique(server: CheckedServer, kind: List["kind"]): Promise<Verdict> {
  const listing = await listed(server, kind);
  const seen = new Set<string>();
  return judgeEach(listing.items, noneIn(listing), ({ name }) => {
    const repeated = seen.has(name);
    seen.add(name);
    return repeated && `The ${kind} ${name} is listed twice`;
  });
}

/** Judges the results among some exchanges. A refusal may be about our made-up arguments, and is no fault. */
export async function haveShape(server: CheckedServer, kind: List["kind"], exchanges: Exchange[]): Promise<Verdict> {
  const [first] = exchanges;
  return judgeEach(
    exchanges.filter(({ result }) => result !== undefined),
    first ? inconclusive(`${first.label} got ${first.outcome}.`, first) : noneIn(await listed(server, kind)),
    (exchange) => resultProblems(exchange, server.revision),
  );
}
