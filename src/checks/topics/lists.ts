import { clip } from "../../base/text/clip.ts";
import { plural } from "../../base/text/words.ts";
import type { List } from "../../model/surface.ts";
import { ERROR_CODES } from "../../protocol/session/envelope.ts";
import { itemProblems } from "../../protocol/shape/list-item.ts";
import type { CheckedServer } from "../checked-server.ts";
import { isExcused, resultOf, resultProblems } from "../expect.ts";
import type { Exchange } from "../link/exchange.ts";
import { MOST_SAMPLES, type Samples } from "../samples.ts";
import { listed, noneIn, textAt } from "../survey.ts";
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
    (exchange) => resultProblems(exchange, server.revision, { name: describeSample(exchange) }),
  );
}

function describeSample({ label, params }: Exchange): string {
  return `${label} of ${textAt(params, "name") ?? textAt(params, "uri")}`;
}

/** Names each entry that the server lists and then refuses. */
export async function allWork(server: CheckedServer, kind: List["kind"], samples: Samples): Promise<Verdict> {
  const refusal = (exchange: Exchange): string => {
    const words = textAt(exchange.error, "message");
    return `${describeSample(exchange)} got ${exchange.outcome}${words ? ` (${clip(words, 100)})` : ""}`;
  };
  const isRefused = ({ result, code }: Exchange): boolean =>
    result === undefined && code !== ERROR_CODES.missingCapability;
  const mayBeOurFault = (exchange: Exchange): boolean =>
    isExcused(exchange) ||
    (exchange.code === ERROR_CODES.invalidParams && Object.keys(exchange.params?.arguments ?? {}).length > 0);

  const { exchanges, untried } = samples;
  const verdict = judgeEach(
    exchanges,
    noneIn(await listed(server, kind), kind === "resource" ? "resource of its own" : kind),
    (exchange) => isRefused(exchange) && !mayBeOurFault(exchange) && refusal(exchange),
  );
  if (verdict.status !== "pass") return verdict;
  const [unclear, ...others] = exchanges.filter(isRefused);
  if (unclear) {
    const more = others.length > 0 ? `, and ${plural(others.length, `other ${kind}`)} too gave no result` : "";
    return inconclusive(`${refusal(unclear)}${more}. What the check sent may be why.`, unclear);
  }
  if (untried === 0) return verdict;
  const limits = `At most ${MOST_SAMPLES} are tried, for at most three times --timeout.`;
  return inconclusive(
    `${exchanges.length} of ${plural(exchanges.length + untried, kind)} were tried, and work. ${limits}`,
  );
}
